#include "runtime/physics/soft/world.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/base/pose_check.hpp"
#include "runtime/physics/soft/impacts.hpp"
#include "runtime/physics/soft/model/packing.hpp"
#include "runtime/physics/soft/world_state.hpp"

namespace tetrachord::physics::soft {
namespace {

bool is_within(Vec3 value, float limit) {
    return all(lessThanEqual(abs(value), Vec3(limit)));
}

Status check_settings(const Settings& settings) {
    if (!is_within(settings.gravity, max_gravity))
        return Error::of("gravity is out of range", "Use at most 1000 m/s^2");
    if (settings.sub_steps < 0 || settings.sub_steps > max_soft_sub_steps)
        return Error::of("the sub-steps are out of range", "Use 1 to 1024, or 0 to have them chosen");
    if (settings.capacity < 1 || settings.capacity > max_capacity)
        return Error::of("the capacity is out of range", "Use 1 to 1000000 bodies");
    return {};
}

Status check_parameters(const Parameters& parameters) {
    if (parameters.stiffness >= 1 / max_factor && parameters.stiffness <= max_factor &&
        parameters.damping >= 0 && parameters.damping <= max_factor &&
        std::abs(parameters.pressure) <= max_pressure) {
        return {};
    }
    return Error::of("a soft body's stiffness, damping or pressure is out of range",
                     "Use a stiffness of 1e-6 to 1e6, a damping of 0 to 1e6 and a pressure within 1e8 Pa");
}

Status check_velocity(const Velocity& velocity) {
    if (is_within(velocity.linear, max_speed) && is_within(velocity.angular, max_spin)) return {};
    return Error::of("the velocity is out of range", "Use at most 500 m/s and 5000 rad/s");
}

Error gone() {
    return Error::of("the soft body has been removed", "Use the id that `add` gave, until `remove`");
}

}  // namespace

std::vector<Vec3> inflated_shape(const std::shared_ptr<const Model>& model, const Parameters& parameters) {
    World world = *World::create({.capacity = 1});
    std::vector<Vec3> shape;
    if (const Result<SoftId> id = world.add({.model = model, .tone = parameters}))
        world.read_nodes(*id, shape);
    return shape;
}

World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<World> World::create(const Settings& settings) {
    TETRACHORD_TRY(check_settings(settings));
    return World(std::make_unique<State>(settings));
}

const Settings& World::settings() const noexcept {
    return state_->settings;
}

Status World::configure(const Settings& settings) {
    TETRACHORD_TRY(check_settings(settings));
    const std::uint32_t capacity = std::exchange(state_->settings, settings).capacity;
    state_->settings.capacity = capacity;
    for (SoftBody* body : state_->bodies) body->wake();
    return {};
}

Result<SoftId> World::add(const BodyDef& def) {
    if (!def.model) return Error::of("a soft body has no model", "Make one with make_model");
    TETRACHORD_TRY(check_pose(def.pose, max_distance));
    TETRACHORD_TRY(check_velocity(def.velocity));
    TETRACHORD_TRY(check_parameters(def.tone));
    if (!is_within({def.finish.friction / 10 - 0.5F, def.finish.restitution - 0.5F,
                    def.finish.rolling_resistance - 0.5F},
                   0.5F))
        return Error::of("the finish is out of range",
                         "Use a friction of 0 to 10, and the others from 0 to 1");
    if (!def.shape.empty() &&
        (def.shape.size() != def.model->network.masses.size() || !are_places(def.shape)))
        return Error::of("the shape does not suit the model", "Give what inflated_shape does, or none");
    const SoftId id = state_->pool.acquire();
    if (!id) {
        return Error::of("there are already " + std::to_string(state_->settings.capacity) + " soft bodies",
                         "Remove some first");
    }
    state_->slots.resize(std::max<std::size_t>(state_->slots.size(), id.slot + 1));
    SoftBody& body = *(state_->slots[id.slot] = std::make_unique<SoftBody>(id, def));
    state_->ids.push_back(id);
    state_->bodies.push_back(&body);
    body.measure_terms(state_->stepper.kernels(), true);
    if (def.tone.pressure != 0 && body.gas.rest_volume > 0) state_->stepper.inflate(body, !def.shape.empty());
    body.add_velocity(def.velocity, Vec3(0));
    body.refresh();
    return id;
}

void World::remove(SoftId id) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return;
    state_->stepper.forget(*body);
    std::erase(state_->ids, id);
    std::erase(state_->bodies, body);
    state_->slots[id.slot].reset();
    state_->pool.release(id);
}

std::span<const SoftId> World::bodies() const noexcept {
    return state_->ids;
}

void World::step(physics::World& rigid) {
    begin_step(rigid);
    rigid.step();
    end_step(rigid);
}

void World::begin_step(physics::World& rigid) {
    state_->stepper.begin_step(state_->bodies, state_->settings, rigid);
}

void World::end_step(physics::World& rigid) {
    state_->stepper.end_step(rigid);
}

void World::trace(SoftId id, Index spring) {
    SoftBody* body = state_->find(id);
    if (body != nullptr && spring < body->model->network.springs.size()) body->traced = spring;
}

Status World::set_parameters(SoftId id, const Parameters& parameters) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    TETRACHORD_TRY(check_parameters(parameters));
    if (std::exchange(body->parameters, parameters) != parameters) body->wake();
    return {};
}

Status World::set_pose(SoftId id, const Pose& pose) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    TETRACHORD_TRY(check_pose(pose, max_distance));
    body->carry_to(pose);
    const Velocity velocity = body->motion.velocity;
    std::ranges::fill(body->v, Vec4(0));
    body->add_velocity(velocity, Vec3(0));
    state_->restart(*body);
    return {};
}

Status World::set_velocity(SoftId id, const Velocity& velocity) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    TETRACHORD_TRY(check_velocity(velocity));
    const Velocity old = body->rigid_motion().velocity;
    body->add_velocity({velocity.linear - old.linear, velocity.angular - old.angular}, Vec3(0));
    body->refresh();
    body->wake();
    return {};
}

Status World::nudge(SoftId id, const Pose& pose, const Velocity& gain) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    TETRACHORD_TRY(check_pose(pose, max_distance));
    TETRACHORD_TRY(check_velocity(gain));
    const float waking = waking_share * length(state_->settings.gravity) * tick_seconds;
    if (body->asleep && length(gain.linear) + length(gain.angular) * body->model->radius <= waking) return {};
    if (body->asleep) body->wake();
    if (body->pin_count == 0) body->carry_to(pose);
    body->add_velocity(gain, Vec3(0));
    body->refresh();
    return {};
}

Status World::set_node(SoftId id, Index node, const Node& state) {
    SoftBody* body = state_->find(id);
    if (body == nullptr || node >= body->size()) return gone();
    TETRACHORD_TRY(check_pose({state.position}, max_distance));
    TETRACHORD_TRY(check_velocity({state.velocity}));
    const Node old = this->node(id, node);
    if (old.position == state.position && old.velocity == state.velocity) return {};
    body->x[node] += Vec4(state.position - old.position, 0);
    if (!body->pinned[node]) body->v[node] = Vec4(state.velocity, 0);
    state_->restart(*body);
    return {};
}

Status World::set_nodes(SoftId id, std::span<const Vec3> positions) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    if (positions.size() != body->size() || !are_places(positions))
        return Error::of("the positions do not suit the body", "Give a finite one for each node");
    body->origin = positions[0];
    for (std::size_t i = 0; i < body->size(); ++i) body->x[i] = Vec4(positions[i] - positions[0], 0);
    std::ranges::fill(body->v, Vec4(0));
    state_->restart(*body);
    return {};
}

Status World::apply_forces(SoftId id, std::span<const Vec3> forces) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    if (forces.size() != body->points.size() ||
        !std::ranges::all_of(forces, [](Vec3 f) { return is_within(f, 1e12F); }))
        return Error::of("the forces do not suit the body", "Give a finite one for each point of its shell");
    if (std::ranges::all_of(forces, [](Vec3 force) { return force == Vec3(0); })) return {};
    body->applied.resize(body->size(), Vec4(0));
    for (std::size_t i = 0; i < forces.size(); ++i) {
        const Embedded& point = body->model->shell.points[i];
        for (int k = 0; k < 4; ++k) body->applied[point.nodes[k]] += Vec4(forces[i] * point.weights[k], 0);
    }
    return {};
}

Result<NodeForce> World::apply_impulse(SoftId id, Vec3 impulse, Vec3 point) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    const Vec3 arm = point - body->world(Vec3(0));
    const Velocity change{impulse / body->model->mass, body->motion.inverse_inertia * cross(arm, impulse)};
    TETRACHORD_TRY(check_velocity(change));
    // A node alone would be shot through the body by an impulse that moves the whole of it.
    body->add_velocity(change, Vec3(0));
    body->refresh();
    body->wake();
    return node_force(id, impulse, point, length(change.linear));
}

NodeForce World::node_force(SoftId id, Vec3 impulse, Vec3 point, float speed) const {
    const SoftBody* body = state_->find(id);
    if (body == nullptr || !(speed > 0) || !is_within(point, max_distance)) return {};
    return outside_impact(*body, nearest_on_shell(*body, point).place, impulse, speed);
}

Status World::pin(SoftId id, Index node, const std::optional<BodyView>& rigid) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    if (node >= body->size())
        return Error::of("the body has no node " + std::to_string(node), "Count them from 0");
    unpin(id, node);
    if (rigid) {
        body->anchors.push_back({node, rigid->id, rigid->pose.to_local(body->world(body->x[node]))});
        return {};
    }
    body->pinned[node] = true;
    ++body->pin_count;
    body->v[node] = body->v_trend[node] = body->x_trend[node] = Vec4(0);
    return {};
}

void World::unpin(SoftId id, Index node) {
    SoftBody* body = state_->find(id);
    if (body == nullptr || node >= body->size()) return;
    body->pin_count -= body->pinned[node] ? 1 : 0;
    body->pinned[node] = false;
    body->factor.arms.clear();
    std::erase_if(body->anchors, [&](const Anchor& anchor) { return anchor.node == node; });
    body->wake();
}

Status World::drag(SoftId id, Vec3 point_local, Vec3 target) {
    SoftBody* body = state_->find(id);
    if (body == nullptr) return gone();
    TETRACHORD_TRY(check_pose({target}, max_distance));
    const std::vector<Embedded>& points = body->model->shell.points;
    const auto nearest = std::ranges::min_element(points, {}, [&](const Embedded& point) {
        return distance(point.of(body->model->network.positions), point_local);
    });
    body->drag_joint = {static_cast<Index>(nearest - points.begin()), target};
    body->wake();
    return {};
}

}  // namespace tetrachord::physics::soft
