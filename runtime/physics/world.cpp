#include "runtime/physics/world.hpp"

#include <cmath>

#include "runtime/base/pose_check.hpp"
#include "runtime/physics/rigid/contact_events.hpp"
#include "runtime/physics/rigid/stepper.hpp"

namespace tetrachord::physics {
namespace {

constexpr double lightest =
    1e-12;  // kg; within these, the solver's products stay in single precision's range
constexpr double heaviest_mass = 1e15;

Status require(bool holds, const char* fault, const char* remedy) {
    if (holds) return {};
    return Error::of(fault, remedy);
}

Status check_gravity(Vec3 gravity) {
    return require(length(gravity) <= max_gravity, "gravity is too strong, or is not a number",
                   "Keep it within 1000 m/s^2");
}

Status check(const Velocity& velocity) {
    TETRACHORD_TRY(require(length(velocity.linear) <= max_speed,
                           "the velocity is too high, or is not a number", "Keep it within 500 m/s"));
    return require(length(velocity.angular) <= max_spin, "the spin is too fast, or is not a number",
                   "Keep it within 5000 rad/s");
}

Status check(const Finish& finish) {
    const auto within = [](float value, float most) { return value >= 0 && value <= most; };
    TETRACHORD_TRY(
        require(within(finish.friction, 100), "the friction is out of range", "Give a value from 0 to 100"));
    TETRACHORD_TRY(require(within(finish.restitution, 1), "the restitution is out of range",
                           "Give a value from 0 to 1"));
    return require(within(finish.rolling_resistance, 1), "the rolling resistance is out of range",
                   "Give a value from 0 to 1");
}

Status check(const Resilience& resilience) {
    const Material& material = resilience.material;
    const bool finite = std::isfinite(material.density + material.young + material.poisson);
    if (const Fault fault = finite ? material.fault() : "a property is not a number")
        return Error::of(std::string("in the body's material, ") + fault, "Start from a preset");
    return require(material.contact_loss.has_value(), "the body's material has no contact loss",
                   "Give it one, or leave out the resilience");
}

Status check_push(Vec3 first, Vec3 second) {
    return require(std::isfinite(length(first) + length(second)), "the push is not a finite number",
                   "Check what it was computed from");
}

Status give_mass(Body& body, const BodyDef& def) {
    const Collider& collider = *body.collider;
    if (collider.kind() == ShapeKind::plane)
        return require(!body.dynamic(), "a plane cannot be dynamic",
                       "Make it fixed or kinematic, or use a box");
    const double mass = def.mass == 0 ? def.density * collider.volume() : def.mass;
    TETRACHORD_TRY(require(mass > 0 && (!body.dynamic() || (mass >= lightest && mass <= heaviest_mass)),
                           "the mass is out of range",
                           "Choose a size and density, or a mass, that give from 1e-12 to 1e15 kg"));
    body.mass = static_cast<float>(mass);
    if (!body.dynamic()) return {};
    body.inverse_mass = 1 / body.mass;
    if (collider.turns()) body.inverse_inertia_local = Mat3(inverse(DMat3(collider.inertia_per_kg()) * mass));
    return {};
}

Velocity velocity_of(const Body& body) noexcept {
    return {body.velocity.linear, body.velocity.angular};
}

void set_moving(Body& body, const Velocity& velocity) noexcept {
    body.velocity = body.drift = {velocity.linear, body.collider->turns() ? velocity.angular : Vec3(0)};
    body.arrived = false;
    body.target.reset();
}

/// The velocity that leads from one pose to another in a tick.
Velocity velocity_between(const Body& body, const Pose& to) noexcept {
    Quat turn = normalize(to.rotation) * conjugate(body.rotation);
    if (turn.w < 0) turn = -turn;
    const Vec3 axis(turn.x, turn.y, turn.z);
    const float angle = length(axis) > 1e-7F ? 2 * std::atan2(length(axis), turn.w) : 0;
    return {Vec3(DVec3(to.position) - body.position) / tick_seconds,
            unit_or(axis, Vec3(0)) * (angle / tick_seconds)};
}

bool ray_meets(const Bounds& box, Vec3 from, Vec3 inverse_direction, float reach) noexcept {
    const Vec3 first = (box.lower - from) * inverse_direction;
    const Vec3 second = (box.upper - from) * inverse_direction;
    const Vec3 enter = min(first, second);
    const Vec3 leave = max(first, second);
    return std::max({enter.x, enter.y, enter.z, 0.0F}) <= std::min({leave.x, leave.y, leave.z, reach});
}

Error body_is_gone() {
    return Error::of("the body is not in this world", "Use the handle that `add` gave, before removing it");
}

}  // namespace

Distance BodyView::distance(Vec3 point, float within) const noexcept {
    const Distance local = collider->distance(pose.to_local(point), within);
    return {local.distance, pose.rotation * local.normal};
}

Touch BodyView::touch(Vec3 point, Vec3 push, Vec3 drag) const noexcept {
    return make_touch(id, *collider, mat3_cast(pose.rotation), point - pose.position, push, drag);
}

struct World::State {
    HandlePool<BodyId> handles;
    ContactGraph graph;
    Stepper stepper;

    [[nodiscard]] Body* find(BodyId id) noexcept {
        return handles.contains(id) ? &graph.bodies[id.slot] : nullptr;
    }
};

World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<World> World::create(const WorldSettings& settings) {
    TETRACHORD_TRY(check_gravity(settings.gravity));
    TETRACHORD_TRY(require(settings.sample_rate >= ticks_per_second, "the sample rate is too low",
                           "Give that of the audio, in Hz"));
    TETRACHORD_TRY(require(settings.sub_steps >= 1 && settings.sub_steps <= max_sub_steps,
                           "the number of sub-steps is out of range", "Give from 1 to 64"));
    TETRACHORD_TRY(require(settings.capacity >= 1 && settings.capacity <= max_capacity,
                           "the capacity is out of range", "Give from 1 to 1000000 bodies"));
    return World(
        std::make_unique<State>(State{HandlePool<BodyId>(settings.capacity), ContactGraph(settings), {}}));
}

const WorldSettings& World::settings() const noexcept {
    return state_->graph.settings;
}

Status World::set_gravity(Vec3 gravity) {
    TETRACHORD_TRY(check_gravity(gravity));
    ContactGraph& graph = state_->graph;
    if (gravity == graph.settings.gravity) return {};
    graph.settings.gravity = gravity;
    for (Index slot = 0; slot < graph.bodies.size(); ++slot) graph.wake(slot);
    return {};
}

Result<BodyId> World::add(const BodyDef& def) {
    TETRACHORD_TRY(check_pose(def.pose, max_distance));
    TETRACHORD_TRY(check(def.velocity));
    TETRACHORD_TRY(check(def.finish));
    if (def.resilience) TETRACHORD_TRY(check(*def.resilience));
    Result<Collider> collider = Collider::create(def.shape);
    TETRACHORD_TRY(collider);
    Body body{.motion = def.motion,
              .position = def.pose.position,
              .collider = std::make_unique<Collider>(*std::move(collider)),
              .finish = def.finish};
    TETRACHORD_TRY(give_mass(body, def));
    if (def.resilience) body.elastic = std::make_unique<ElasticBody>(*def.resilience, body.collider->kind());
    body.set_rotation(normalize(def.pose.rotation));
    if (def.motion != Motion::fixed) set_moving(body, def.velocity);
    const BodyId id = body.id = state_->handles.acquire();
    if (!id) {
        return Error::of("the world is full, at " + std::to_string(settings().capacity) + " bodies",
                         "Remove some, or raise its capacity");
    }
    state_->graph.insert(std::move(body));
    if (def.at_rest && def.motion == Motion::dynamic) state_->stepper.settle_first(id);
    return id;
}

void World::remove(BodyId id) {
    if (!contains(id)) return;
    state_->graph.erase(id.slot);
    state_->handles.release(id);
}

bool World::contains(BodyId id) const noexcept {
    return state_->handles.contains(id);
}

Pose World::pose(BodyId id) const noexcept {
    return contains(id) ? state_->find(id)->pose() : Pose{};
}

Velocity World::velocity(BodyId id) const noexcept {
    return contains(id) ? velocity_of(*state_->find(id)) : Velocity{};
}

bool World::asleep(BodyId id) const noexcept {
    return contains(id) && state_->find(id)->asleep();
}

std::optional<BodyView> World::view(BodyId id) const noexcept {
    const Body* body = state_->find(id);
    if (body == nullptr) return {};
    return BodyView{id,
                    body->motion,
                    body->pose(),
                    velocity_of(*body),
                    body->mass,
                    body->inverse_mass,
                    body->inverse_inertia,
                    body->finish,
                    body->bounds(),
                    body->asleep(),
                    body->collider.get(),
                    body->applied,
                    body->arrived && !body->target};
}

Status World::set_pose(BodyId id, const Pose& pose) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check_pose(pose, max_distance));
    if (body->target) set_moving(*body, {});
    body->position = pose.position;
    body->set_rotation(normalize(pose.rotation));
    state_->graph.destroy_contacts(id.slot);
    return {};
}

Status World::set_velocity(BodyId id, const Velocity& velocity) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check(velocity));
    TETRACHORD_TRY(require(body->motion != Motion::fixed, "a fixed body cannot be given a velocity",
                           "Make it kinematic"));
    set_moving(*body, velocity);
    state_->graph.wake(id.slot);
    return {};
}

Status World::nudge(BodyId id, const Pose& pose, const Velocity& gain) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check_pose(pose, max_distance));
    TETRACHORD_TRY(check(gain));
    if (!body->dynamic() || body->asleep()) return {};
    body->position += DVec3(pose.position - Vec3(body->position));
    body->set_rotation(normalize(pose.rotation));
    set_moving(*body, {body->velocity.linear + gain.linear, body->velocity.angular + gain.angular});
    body->limit_velocity();
    for (const Index pair : body->pairs) state_->graph.pairs[pair].stale = true;
    return {};
}

Status World::set_finish(BodyId id, const Finish& finish) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check(finish));
    if (finish.restitution != body->finish.restitution) body->elastic.reset();
    body->finish = finish;
    ContactGraph& graph = state_->graph;
    for (const Index index : body->pairs) {
        ContactPair& pair = graph.pairs[index];
        pair.finish = combine_finishes(graph.bodies[pair.a].finish, graph.bodies[pair.b].finish);
        if (pair.linked) graph.wake(graph.bodies[pair.a].dynamic() ? pair.a : pair.b);
    }
    return {};
}

Status World::move_to(BodyId id, const Pose& target) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(require(body->motion == Motion::kinematic, "only a kinematic body can be carried",
                           "Make it kinematic, or set its pose"));
    TETRACHORD_TRY(check_pose(target, max_distance));
    const Velocity velocity = velocity_between(*body, target);
    TETRACHORD_TRY(check(velocity));
    set_moving(*body, velocity);
    body->target = {target.position, normalize(target.rotation)};
    return {};
}

Status World::apply_impulse(BodyId id, Vec3 impulse, Vec3 point) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check_push(impulse, point));
    if (!body->dynamic() || impulse == Vec3(0)) return {};
    state_->graph.wake(id.slot);
    body->velocity.linear += impulse * body->inverse_mass;
    body->velocity.angular += body->inverse_inertia * cross(Vec3(DVec3(point) - body->position), impulse);
    body->limit_velocity();
    return {};
}

Status World::apply_force(BodyId id, Vec3 force, Vec3 torque) {
    Body* body = state_->find(id);
    if (body == nullptr) return body_is_gone();
    TETRACHORD_TRY(check_push(force, torque));
    if (!body->dynamic()) return {};
    // No more than would reach the limits of speed within the tick.
    Wrench sum{body->applied.force + force, body->applied.torque + torque};
    sum.force /= std::max(1.0F, length(sum.force) * body->inverse_mass * tick_seconds / max_speed);
    sum.torque /= std::max(
        1.0, length(DMat3(Mat3(body->inverse_inertia)) * DVec3(sum.torque)) * tick_seconds / max_spin);
    body->applied = sum;
    return {};
}

void World::wake(BodyId id) {
    if (contains(id)) state_->graph.wake(id.slot);
}

void World::overlapping(const Bounds& bounds, std::vector<BodyId>& found) const {
    found.clear();
    const BoundsA within{bounds.lower, bounds.upper};
    const ContactGraph& graph = state_->graph;
    graph.for_each_near([&](const BoundsA& box) { return box.overlaps(within); },
                        [&](Index slot) {
                            const Body& body = graph.bodies[slot];
                            const bool plane = body.collider->kind() == ShapeKind::plane;
                            if (plane ? dips_below(within, body) : body.bounds().overlaps(within))
                                found.push_back(body.id);
                        });
    std::ranges::sort(found);
}

std::optional<RayHit> World::cast_ray(Vec3 from, Vec3 direction, float reach) const {
    if (!check_push(from, direction) || length(direction) == 0 || !(reach >= 0)) return {};
    direction = normalize(direction);
    const Vec3 inverse_direction = 1.0F / (direction + 1e-30F);
    const ContactGraph& graph = state_->graph;
    std::optional<RayHit> hit;
    graph.for_each_near([&](const Bounds& box) { return ray_meets(box, from, inverse_direction, reach); },
                        [&](Index slot) {
                            const Body& body = graph.bodies[slot];
                            const Vec3 local = Vec3(DVec3(from) - body.position) * body.axes;
                            const auto found = body.collider->cast_ray(local, direction * body.axes, reach);
                            if (!found) return;
                            reach = found->distance;
                            hit = {body.id, reach, from + reach * direction, body.axes * found->normal};
                        });
    return hit;
}

void World::step() {
    state_->stepper.step(state_->graph);
}

Frame World::now() const noexcept {
    return state_->stepper.now(settings().sample_rate);
}

std::span<const Impact> World::impacts() const noexcept {
    return state_->stepper.impacts();
}

std::span<const Contact> World::contacts() const noexcept {
    return state_->stepper.contacts();
}

TickCounts World::counts() const noexcept {
    return state_->graph.counts;
}

}  // namespace tetrachord::physics
