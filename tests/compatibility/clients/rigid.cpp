// runtime/physics/world.hpp, with the library tetrachord_physics.
#include "runtime/physics/world.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;
using namespace tetrachord::physics;

namespace {

void names() {
    AGGREGATE(Sphere, FIELD(radius, float));
    AGGREGATE(Box, FIELD(size, Vec3));
    AGGREGATE(Capsule, FIELD(radius, float), FIELD(length, float));
    AGGREGATE(Cylinder, FIELD(radius, float), FIELD(length, float));
    AGGREGATE(Particle, FIELD(radius, float));
    AGGREGATE(Mesh, FIELD(asset, std::shared_ptr<const Asset>));
    AGGREGATE(Bounds, FIELD(lower, Vec3), FIELD(upper, Vec3));
    AGGREGATE(WorldSettings, FIELD(gravity, Vec3), FIELD(sample_rate, int), FIELD(sub_steps, int),
              FIELD(sleeping, bool), FIELD(capacity, std::uint32_t));
    AGGREGATE(Finish, FIELD(friction, float), FIELD(restitution, float), FIELD(rolling_resistance, float));
    AGGREGATE(Velocity, FIELD(linear, Vec3), FIELD(angular, Vec3));
    AGGREGATE(BodyDef, FIELD(shape, Shape), FIELD(motion, Motion), FIELD(pose, Pose),
              FIELD(velocity, Velocity), FIELD(density, float), FIELD(mass, float), FIELD(finish, Finish));
    AGGREGATE(BodyView, FIELD(id, BodyId), FIELD(motion, Motion), FIELD(pose, Pose),
              FIELD(velocity, Velocity), FIELD(mass, float), FIELD(inverse_mass, float),
              FIELD(inverse_inertia, Mat3), FIELD(finish, Finish), FIELD(bounds, Bounds), FIELD(asleep, bool),
              FIELD(collider, const Collider*));
    AGGREGATE(RayHit, FIELD(body, BodyId), FIELD(distance, float), FIELD(point, Vec3), FIELD(normal, Vec3));
    AGGREGATE(TickCounts, FIELD(bodies, std::uint32_t), FIELD(awake, std::uint32_t),
              FIELD(pairs, std::uint32_t), FIELD(pairs_dropped, std::uint32_t),
              FIELD(blows_absorbed, std::uint32_t));
    are<Motion>(Motion::dynamic, Motion::fixed, Motion::scripted);
    are<float>(tick_seconds, max_speed, max_spin, max_gravity, max_distance, min_size, max_size);
    are<int>(max_sub_steps);
    are<std::uint32_t>(max_capacity);
    are<Shape>(Sphere{}, Box{}, Capsule{}, Cylinder{}, Plane{}, Particle{}, Mesh{});
    EXPECT(std::holds_alternative<Box>(Shape(Box{})));
}

void drop() {
    World world = must(World::create());
    const BodyId ground = must(world.add({.shape = Plane{}, .motion = Motion::fixed}));
    const BodyId ball = must(world.add({.shape = Sphere{0.01F}, .pose = {{0, 0.51F, 0}}, .density = 2500}));
    std::vector<Impact> impacts;
    bool touched = false;
    for (int tick = 0; tick < 240; ++tick) {
        world.step();
        const std::span<const Impact> latest = world.impacts();
        impacts.insert(impacts.end(), latest.begin(), latest.end());
        for (const Contact& contact : world.contacts()) touched |= contact.load > 0;
    }
    EXPECT(touched && !impacts.empty() && world.now() == 4 * 48000);
    EXPECT(within(impacts[0].speed, std::sqrt(9.81), 0.02));
    EXPECT(within(impacts[0].start / 48000.0, std::sqrt(1 / 9.81), 0.02));
    EXPECT(world.asleep(ball) && within(world.pose(ball).position.y, 0.01, 0.05));
    world.wake(ball);
    const TickCounts counts = world.counts();
    EXPECT(!world.asleep(ball) && counts.bodies == 2);

    const std::optional<RayHit> hit = world.cast_ray({1, 2, 0}, {0, -1, 0});
    EXPECT(hit && hit->body == ground && within(hit->distance, 2, 1e-3));
    EXPECT(!world.cast_ray({1, 2, 0}, {0, -1, 0}, 1));
}

void handle() {
    World world = must(World::create(WorldSettings{{0, -1, 0}, 44100, 2, false, 16}));
    EXPECT(world.set_gravity(Vec3(0)) && world.settings().sample_rate == 44100);
    const BodyId box = must(world.add(
        BodyDef{Box{Vec3(0.1F)}, Motion::dynamic, Pose{}, Velocity{}, 1000, 2, Finish{0.4F, 0.3F, 0}}));
    EXPECT(world.apply_impulse(box, {2, 0, 0}, Vec3(0)) && within(world.velocity(box).linear.x, 1, 1e-4));
    EXPECT(world.apply_force(box, {60, 0, 0}) && world.apply_force(box, {60, 0, 0}, Vec3(0)));
    world.step();
    EXPECT(within(world.velocity(box).linear.x, 1 + 60 * tick_seconds, 0.01));
    EXPECT(world.set_pose(box, {}) && world.set_velocity(box, {{0, 1, 0}, Vec3(0)}) &&
           world.set_finish(box, {}));
    EXPECT(world.nudge(box, Pose{}, Velocity{}));

    const BodyView view = world.view(box).value();
    const Distance distance = view.distance({0.25F, 0, 0});
    EXPECT(within(distance.distance, 0.2, 1e-3) && distance.normal.x > 0.99F &&
           view.distance({1, 0, 0}, 0.1F).distance > 0.1F);
    EXPECT(view.touch({0.05F, 0, 0}, {-1, 0, 0}).body == box &&
           view.touch({0.05F, 0, 0}, {-1, 0, 0}, Vec3(0)).push_local.x < 0);
    EXPECT(view.velocity_at(Vec3(0)).y == 1 && within(view.inverse_mass_at(Vec3(0), {1, 0, 0}), 0.5, 1e-4));

    std::vector<BodyId> found;
    const Bounds around{Vec3(-1), Vec3(1)};
    world.overlapping(around, found);
    EXPECT(found == std::vector{box} && around.overlaps(view.bounds));
    world.remove(box);
    EXPECT(!world.contains(box));

    const BodyId paddle = must(world.add({.shape = Capsule{0.1F, 1}, .motion = Motion::scripted}));
    EXPECT(world.move_to(paddle, {{0.1F, 0, 0}}));
    World moved = std::move(world);
    moved.step();
    EXPECT(within(moved.pose(paddle).position.x, 0.1, 1e-3));
}

}  // namespace

int main() {
    names();
    drop();
    handle();
}
