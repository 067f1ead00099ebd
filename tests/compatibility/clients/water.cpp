// runtime/physics/water/water.hpp and rigid_coupling.hpp, with the library tetrachord_water.
#include "runtime/physics/water/water.hpp"

#include "runtime/physics/water/rigid_coupling.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;
using namespace tetrachord::physics;
using namespace tetrachord::physics::water;

namespace {

void names() {
    AGGREGATE(Settings, FIELD(spacing, float), FIELD(density, float), FIELD(viscosity, float),
              FIELD(surface_tension, float), FIELD(capacity, std::uint32_t), FIELD(threads, int),
              FIELD(sleeping, bool), FIELD(seed, std::uint64_t));
    AGGREGATE(Block, FIELD(bounds, Bounds), FIELD(velocity, Vec3), FIELD(admits, std::function<bool(Vec3)>));
    AGGREGATE(Tap, FIELD(position, Vec3), FIELD(velocity, Vec3), FIELD(carried, Vec3), FIELD(flow, float),
              FIELD(limit, std::uint32_t));
    AGGREGATE(Drop, FIELD(position, Vec3), FIELD(velocity, Vec3), FIELD(density, float),
              FIELD(pressure, float), FIELD(source, Source));
    AGGREGATE(Sample, FIELD(wetness, float), FIELD(velocity, Vec3), FIELD(pressure, float),
              FIELD(source, Source));
    AGGREGATE(Tick, FIELD(gravity, Vec3), FIELD(start, Frame), FIELD(end, Frame));
    AGGREGATE(Trapped, FIELD(bubble, Bubble), FIELD(source, Source));
    are<float>(min_spacing, max_spacing, max_water_speed, max_reach);
    are<std::uint32_t>(max_particles);
    are<int>(max_threads);
    AGGREGATE(Nearest, FIELD(distance, float), FIELD(normal, Vec3), FIELD(swell, float),
              FIELD(feature, Index));
    AGGREGATE(Film, FIELD(force, Vec3), FIELD(torque, Vec3));
    AGGREGATE(Obstacle, FIELD(from, Pose), FIELD(to, Pose), FIELD(acceleration, Velocity),
              FIELD(bounds, Bounds), FIELD(convex, bool), FIELD(flat, bool), FIELD(arrived, bool),
              FIELD(mass, float), FIELD(inverse_inertia, Mat3), FIELD(guessed_force, Vec3),
              FIELD(guessed_torque, Vec3), FIELD(held, bool), FIELD(supports, std::vector<Vec3>),
              FIELD(film, Film), FIELD(creep, Vec3),
              FIELD(nearest, std::function<Nearest(Vec3 point, float within)>));
    AGGREGATE(Wetting, FIELD(point_local, Vec3), FIELD(area, float), FIELD(feature, Index),
              FIELD(force, Vec3));
    AGGREGATE(Splash, FIELD(time, float), FIELD(point_local, Vec3), FIELD(normal_local, Vec3),
              FIELD(speed, float));
    AGGREGATE(Reaction, FIELD(force, Vec3), FIELD(torque, Vec3), FIELD(pose, Pose), FIELD(gain, Velocity),
              FIELD(share, float), FIELD(film, Film), FIELD(wetted, std::vector<Wetting>),
              FIELD(splashes, std::vector<Splash>));
    are<float>(guess_rate);
}

/// An eighth of a litre, on the plane y = 0.
Water puddle() {
    Water liquid = must(Water::create({.spacing = 0.01F, .threads = 1}));
    EXPECT(must(liquid.add(Source{3}, {.bounds = {Vec3(0), Vec3(0.05F)}})) == 125);
    return liquid;
}

void with_own_obstacle() {
    Water liquid = puddle();
    const std::vector<Obstacle> floor{{.bounds = {{-1, -1, -1}, {1, 0, 1}},
                                       .convex = true,
                                       .flat = true,
                                       .nearest = [](Vec3 point, float /*within*/) {
                                           return Nearest{point.y, {0, 1, 0}};
                                       }}};
    float force = 0;
    for (Frame tick = 0; tick < 30; ++tick) {
        const std::span<const Reaction> reactions =
            liquid.step(Tick{{0, -9.81F, 0}, 800 * tick, 800 * (tick + 1)}, floor);
        force -= reactions[0].force.y / 30;
    }
    EXPECT(within(force, 0.125 * 9.81, 0.15) && liquid.steps() > 0);
    const Drop drop = liquid.drop(0);
    EXPECT(drop.source == 3 && drop.position.y > -0.005F && liquid.can_be_sampled());
    const Sample wet = liquid.sample(drop.position);
    EXPECT(wet.wetness > 0 && liquid.sample({0, 1, 0}).wetness == 0);
    EXPECT(liquid.reach().value().overlaps({drop.position, drop.position}));
    liquid.trap_air(drop.position, 1e-4F, 2);
    are<std::span<const Trapped>>(liquid.bubbles());
    are<std::vector<Vec3>>(liquid.air());
    liquid.wake();
    EXPECT(!liquid.asleep() && liquid.settings() != Settings{.spacing = 0.5F});
    liquid.remove(3);
    EXPECT(liquid.count() == 0);
}

void with_rigid_world() {
    World world = must(World::create());
    const BodyId ground = must(world.add({.shape = Plane{}, .motion = Motion::fixed}));
    EXPECT(!is_within(world.view(ground).value(), {0, 1, 0}, {0, -1, 0}));
    Water liquid = puddle();
    EXPECT(liquid.set_tap(4, Tap{.position = {0, 0.2F, 0}, .flow = 1e-4F}));
    RigidCoupling coupling;
    for (int tick = 0; tick < 6; ++tick) {
        EXPECT(coupling.step(world, liquid).size() == 1);

        coupling.prepare(world, liquid);
        world.step();
        const std::vector<Obstacle> obstacles = coupling.obstacles(world, liquid);
        coupling.finish(world, liquid, liquid.step(coupling.tick(world), obstacles));
    }
    EXPECT(coupling.bodies()[0] == ground && within(liquid.count(), 125 + 20, 0.05));
    liquid.drain({0, -1, 0}, {0, 1, 0});
    EXPECT(liquid.count() == 0);
}

}  // namespace

int main() {
    names();
    with_own_obstacle();
    with_rigid_world();
}
