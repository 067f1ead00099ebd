#include "runtime/physics/water/rigid_coupling.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/water/solid.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float watched_speed = 20;      // m/s; a faster body's path into the water is taken as straight
constexpr float speck_radius = 0.9F;     // spacings
constexpr float resting_speed = 0.005F;  // m/s
constexpr float least_support = 0.1F;    // of its weight, for a body to count as lying on something
constexpr float speck_drag = 0.5F;       // a sphere's coefficient
constexpr float speck_settling = 1.5F;   // damps its bobbing, which no waves carry off
constexpr float falling_speed = 4;       // m/s, from which water with nothing below it is given up

Velocity rate_of_change(const Velocity& from, const Velocity& to) {
    return {(to.linear - from.linear) / tick_seconds, (to.angular - from.angular) / tick_seconds};
}

/// Water that falls for ever would keep the whole of it on short steps.
void drain_lost_water(const World& world, Water& water) {
    const Vec3 gravity = world.settings().gravity;
    if (gravity == Vec3(0) || water.asleep()) return;
    const Vec3 size = abs(gravity);
    const int axis = size.y >= std::max(size.x, size.z) ? 1 : (size.x >= size.z ? 0 : 2);
    Vec3 down(0);
    down[axis] = gravity[axis] > 0 ? 1 : -1;
    std::optional<Vec3> lowest;
    for (std::size_t i = 0; i < water.count(); ++i) {
        const Drop drop = water.drop(i);
        if (dot(drop.velocity, down) > falling_speed && (!lowest || dot(drop.position - *lowest, down) > 0))
            lowest = drop.position;
    }
    if (!lowest) return;
    const Vec3 level = *lowest - down * (falling_speed * tick_seconds + 10 * water.settings().spacing);
    Bounds below{Vec3(-max_distance), Vec3(max_distance)};
    (down[axis] > 0 ? below.lower : below.upper)[axis] = level[axis];
    std::vector<BodyId> found;
    world.overlapping(below, found);
    if (found.empty()) water.drain(level, down);
}

}  // namespace

std::span<const Reaction> RigidCoupling::step(World& world, Water& water) {
    prepare(world, water);
    world.step();
    const std::vector<Obstacle> near = obstacles(world, water);
    const std::span reactions = water.step(tick(world), near);
    finish(world, water, reactions);
    return reactions;
}

void RigidCoupling::prepare(World& world, const Water& water) {
    start_ = world.now();
    std::vector<BodyId> watched;
    if (const std::optional<Bounds> reach = water.reach())
        world.overlapping(reach->widened(watched_speed * tick_seconds), watched);
    std::erase_if(tracked_,
                  [&](const auto& entry) { return !std::ranges::binary_search(watched, entry.first); });
    for (const BodyId id : watched) {
        const BodyView body = *world.view(id);
        const auto [entry, fresh] = tracked_.try_emplace(id);
        Tracked& tracked = entry->second;
        if (fresh || tracked.pose != body.pose) tracked = {body.pose, body.velocity};
        if (body.motion == Motion::dynamic) tracked.velocity = body.velocity;
        if (!world.apply_force(id, tracked.force, tracked.torque)) tracked.force = tracked.torque = Vec3(0);
    }
}

Obstacle RigidCoupling::obstacle(const BodyView& body, Tracked& tracked) const {
    const bool dynamic = body.motion == Motion::dynamic;
    const Velocity velocity = dynamic ? body.velocity : mean_velocity(tracked.pose, body.pose);
    return {.from = tracked.pose,
            .to = body.pose,
            .acceleration = rate_of_change(std::exchange(tracked.velocity, velocity), velocity),
            .bounds = body.bounds,
            .convex = body.collider->kind() != ShapeKind::mesh,
            .flat = body.collider->kind() == ShapeKind::plane || body.collider->kind() == ShapeKind::box,
            .arrived = tracked.arrived,
            .mass = dynamic ? body.mass : 0,
            .inverse_inertia = body.inverse_inertia,
            .guessed_force = tracked.force,
            .guessed_torque = tracked.torque,
            .held = body.asleep,
            .film = tracked.film,
            .nearest =
                [body](Vec3 point, float within) {
                    const Distance near = body.distance(point, within);
                    return Nearest{near.distance, near.normal};
                },
            .volume = dynamic ? static_cast<float>(body.collider->displacement()) : 0};
}

void RigidCoupling::find_supports(const World& world, std::span<Obstacle> obstacles) const {
    const Vec3 gravity = world.settings().gravity;
    const auto support = [&](const Touch& touch, float load) {
        const auto found = std::ranges::lower_bound(bodies_, touch.body);
        if (found == bodies_.end() || *found != touch.body) return;
        Obstacle& obstacle = obstacles[found - bodies_.begin()];
        const Vec3 push = obstacle.to.rotation * touch.push_local;
        obstacle.supports.push_back(push);
        const Velocity moved = mean_velocity(obstacle.from, obstacle.to);
        const float radius = distance(obstacle.bounds.lower, obstacle.bounds.upper) / 2;
        obstacle.held |= -load * dot(push, gravity) > least_support * obstacle.mass * dot(gravity, gravity) &&
                         length(moved.linear) + radius * length(moved.angular) < resting_speed;
    };
    for (const Contact& contact : world.contacts()) {
        for (const Touch& touch : {contact.a, contact.b}) support(touch, contact.load);
    }
    for (const Impact& impact : world.impacts()) {
        for (const Touch& touch : {impact.a, impact.b}) support(touch, 0);
    }
}

std::vector<Obstacle> RigidCoupling::obstacles(const World& world, const Water& water) {
    bodies_.clear();
    specks_.clear();
    std::vector<BodyId> near;
    if (const std::optional<Bounds> reach = water.reach()) world.overlapping(*reach, near);
    std::vector<Obstacle> found;
    for (const BodyId id : near) {
        const BodyView body = *world.view(id);
        const Pose earlier{body.pose.position - body.velocity.linear * tick_seconds,
                           turned(body.pose.rotation, -body.velocity.angular * tick_seconds)};
        Tracked& tracked = tracked_.try_emplace(id, Tracked{earlier, body.velocity}).first->second;
        tracked.near = true;
        if (body.motion == Motion::dynamic &&
            body.collider->radius() < speck_radius * water.settings().spacing) {
            specks_.push_back(id);
        } else {
            bodies_.push_back(id);
            found.push_back(obstacle(body, tracked));
        }
    }
    find_supports(world, found);
    for (std::size_t i = 0; i < found.size(); ++i) tracked_[bodies_[i]].held = found[i].held;
    return found;
}

void RigidCoupling::react(World& world, BodyId id, Tracked& tracked, const Reaction& reaction) {
    const bool dry = reaction.force == Vec3(0);
    const float rate = dry ? 1 : std::min(reaction.share, guess_rate);
    tracked.force += (reaction.force - tracked.force) * rate;
    tracked.torque += (reaction.torque - tracked.torque) * rate;
    tracked.film = reaction.film;
    if (!tracked.held && (reaction.gain.linear != Vec3(0) || reaction.gain.angular != Vec3(0)))
        static_cast<void>(
            world.nudge(id, reaction.pose, reaction.gain));  // refused only at the world's limits
}

/// Buoyancy, drag and added mass, from the water at its middle. It does not push back.
void RigidCoupling::carry_speck(const World& world, Water& water, BodyId id, Tracked& tracked) {
    const BodyView body = *world.view(id);
    const Settings& settings = water.settings();
    const Sample around = water.sample(body.pose.position + body.velocity.linear * (tick_seconds / 2));
    const float wetness = std::clamp((around.wetness - 0.1F) / 0.4F, 0.0F, 1.0F);
    const Vec3 flow = around.velocity - body.velocity.linear;
    const float area = static_cast<float>(pi) * square(body.collider->radius());
    if (std::exchange(tracked.wetness, wetness) < 0.5F && wetness >= 0.5F)
        water.trap_air(body.pose.position, 4 * area, length(flow));

    const Vec3 gravity = world.settings().gravity;
    const float displaced = wetness * settings.density * static_cast<float>(body.collider->displacement());
    const float inertia = body.mass + displaced / 2;
    const float drag = wetness * speck_drag * settings.density * area * length(flow) / 2 +
                       displaced * speck_settling * std::sqrt(length(gravity) / settings.spacing);
    const Vec3 acceleration =
        ((body.mass - displaced) * gravity + drag * flow) / (inertia + drag * tick_seconds);
    tracked.force = wetness > 0 ? body.mass * (acceleration - gravity) : Vec3(0);
}

void RigidCoupling::finish(World& world, Water& water, std::span<const Reaction> reactions) {
    for (std::size_t i = 0; i < bodies_.size() && water.steps() > 0; ++i) {
        if (world.view(bodies_[i])->motion == Motion::dynamic)
            react(world, bodies_[i], tracked_[bodies_[i]], reactions[i]);
    }
    for (const BodyId id : specks_) carry_speck(world, water, id, tracked_[id]);
    for (auto& [id, tracked] : tracked_) {
        if (!std::exchange(tracked.near, false)) {
            const Velocity moved = mean_velocity(tracked.pose, world.pose(id));
            tracked = {.velocity = moved};
        }
        tracked.pose = world.pose(id);
        tracked.arrived = false;
    }
    drain_lost_water(world, water);
}

}  // namespace tetrachord::physics::water
