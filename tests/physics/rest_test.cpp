// Bodies that rock, whirr and stack: no energy from nowhere, and rest with no help.
#include <cmath>

#include "tests/physics/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {

using namespace physics;

namespace {

constexpr Finish no_resistance{.rolling_resistance = 0};

Mesh ellipsoid(DVec3 radii, float roughness = 0, int seed = 1) {
    Random random(seed);
    TriangleMesh surface = sphere_surface(1, 3);
    for (DVec3& vertex : surface.vertices) vertex *= radii * (1.0 + roughness * random.uniform(-1, 1));
    return cooked(surface);
}

constexpr float coin_radius = 0.02F;

/// In steady precession, with its centre at rest.
BodyId spin_coin(Rig& rig, float tilt) {
    constexpr float thickness = 0.001F;
    const Quat leaning = angleAxis(tilt, Vec3(0, 0, 1));
    const float spin = std::sqrt(4 * earth_gravity * std::sin(tilt) / coin_radius);
    return rig.add({.shape = Cylinder{coin_radius, thickness},
                    .pose = {{0, coin_radius * std::sin(tilt) + thickness / 2 * std::cos(tilt), 0}, leaning},
                    .velocity = {.angular = leaning * Vec3(spin, 0, 0)}});
}

/// Nested bowls, each `lift` above the one below.
std::vector<BodyId> stack_bowls(Rig& rig, int count, float lift, bool at_rest) {
    static const Mesh bowl = cooked(bowl_surface(0.07, 0.003, 32));
    std::vector<BodyId> bowls(count);
    for (int i = 0; i < count; ++i) {
        const Vec3 place = Vec3(bowl.asset->facts.origin) + Vec3(0, 0.073F + lift * i, 0);
        bowls[i] =
            rig.add({.shape = bowl, .pose = {place, angleAxis(1.0F * i, Vec3(0, 1, 0))}, .at_rest = at_rest});
    }
    return bowls;
}

}  // namespace

TEST_CASE("an egg that nothing damps rocks as hard after a minute as at first, and no harder") {
    Rig rig({.sleeping = false});
    rig.add_ground(no_resistance);
    const BodyId egg = rig.add({.shape = ellipsoid({0.09, 0.06, 0.06}),
                                .pose = {{0, 0.0603F, 0}, angleAxis(0.09F, Vec3(0, 0, 1))},
                                .finish = no_resistance});
    const auto peak_spin = [&](double seconds) {
        float peak = 0;
        rig.run(seconds, [&] { peak = std::max(peak, length(rig.world.velocity(egg).angular)); });
        return peak;
    };
    const float first = peak_spin(3);
    CHECK(peak_spin(54) < 1.02F * first);
    CHECK(peak_spin(3) > 0.8F * first);
}

TEST_CASE("a lumpy stone that nothing damps never regains a hundredth of its energy") {
    const int seed = GENERATE(1, 2, 3, 4);
    CAPTURE(seed);
    Random random(seed);
    Rig rig({.sleeping = false});
    rig.add_ground(no_resistance);
    const BodyId stone = rig.add({.shape = ellipsoid({0.1, 0.06, 0.08}, 0.01F * seed, seed),
                                  .pose = {{0, 0.12F, 0}, random_rotation(random)},
                                  .finish = no_resistance});
    rig.run(1);
    double least = rig.energy(stone);
    double growth = 0;
    rig.run(59, [&] {
        least = std::min(least, rig.energy(stone));
        growth = std::max(growth, rig.energy(stone) / least - 1);
    });
    CHECK(growth < 0.01);
}

TEST_CASE("a coin whirrs down to three degrees at the rate of Euler's disc") {
    Rig rig;
    rig.add_ground();
    const BodyId coin = spin_coin(rig, 0.25F);
    std::uint32_t most_steps = 0;
    for (float tilt = 1; tilt > 3 * pi / 180;) {
        REQUIRE(rig.world.now() < 10 * default_sample_rate);
        rig.run(tick_seconds);
        const Vec3 axis = rig.world.pose(coin).rotation * Vec3(0, 1, 0);
        tilt = std::asin(std::hypot(axis.x, axis.z));
        const float rate = length(cross(rig.world.velocity(coin).angular, axis)) / std::sin(tilt);
        CAPTURE(tilt);
        REQUIRE(rate == Approx(std::sqrt(4 * earth_gravity / (coin_radius * std::sin(tilt)))).epsilon(0.1));
        most_steps = std::max(most_steps, rig.world.counts().most_sub_steps);
    }
    CHECK(rig.impacts.empty());
    CHECK(most_steps >= 16);
    rig.run(2);
    CHECK(rig.world.asleep(coin));
    CHECK(rig.world.counts().most_sub_steps == 4);
}

TEST_CASE("a body that takes finer steps leaves the others' times alone, and can be struck by them") {
    Rig rig;
    rig.add_ground();
    const BodyId coin = spin_coin(rig, 0.2F);
    rig.add({.shape = Sphere{0.01F}, .pose = {{1, 0.21F, 0}}});
    const BodyId striker = rig.add({.shape = Sphere{0.005F}, .pose = {{0, 0.32F, 0}}});
    rig.run(0.22);
    REQUIRE(rig.world.counts().most_sub_steps > 4);
    REQUIRE(rig.impacts.size() == 1);
    CHECK(rig.seconds_of(rig.impacts[0]) == Approx(std::sqrt(0.4 / earth_gravity)).margin(5e-5));
    rig.run(0.05);
    REQUIRE(rig.impacts.size() > 1);
    CHECK((rig.impacts[1].a.body == striker && rig.impacts[1].b.body == coin));
    CHECK(rig.seconds_of(rig.impacts[1]) == Approx(std::sqrt(0.621 / earth_gravity)).margin(5e-4));
    CHECK(std::ranges::is_sorted(rig.impacts, {}, &Impact::start));
}

TEST_CASE("nested bowls that are set down loosely come to stand, and stay out of each other") {
    const bool at_rest = GENERATE(false, true);
    CAPTURE(at_rest);
    Rig rig;
    rig.add_ground();
    // Hemispheres of 70 and 73 mm nest at sqrt(73^2 - 70^2) = 20.7 mm.
    const std::vector<BodyId> bowls = stack_bowls(rig, 12, 0.022F, at_rest);
    rig.run(at_rest ? 1 : 3);
    CHECK(rig.impacts.empty() == at_rest);
    CHECK(rig.world.counts().awake == 0);
    for (std::size_t i = 1; i < bowls.size(); ++i)
        CHECK(distance(rig.position(bowls[i]), rig.position(bowls[i - 1])) == Approx(0.0207).margin(0.001));
}

TEST_CASE("a stack of bowls rides on a moving tray in silence") {
    Rig rig;
    const BodyId tray =
        rig.add({.shape = Box{{0.4F, 0.02F, 0.4F}}, .motion = Motion::kinematic, .pose = {{0, -0.01F, 0}}});
    const BodyId top = stack_bowls(rig, 8, 0.021F, true).back();
    rig.run(0.1);
    const Vec3 start = rig.position(top) - rig.position(tray);
    float speed = 0;
    rig.run(1, [&] { REQUIRE(rig.world.set_velocity(tray, {{speed += 0.01F, 0, 0}})); });
    CHECK(rig.impacts.empty());
    CHECK(distance(rig.position(top) - rig.position(tray), start) < 0.001F);
}

TEST_CASE("while a body is let down to rest, the clock and the other bodies wait") {
    Rig rig;
    rig.add_ground();
    const BodyId box = rig.add({.shape = Box{Vec3(0.1F)}, .pose = {{0, 0.4F, 0}}, .at_rest = true});
    rig.world.remove(rig.add({.shape = Sphere{0.1F}, .pose = {{2, 1, 0}}, .at_rest = true}));
    const BodyId ball = rig.add({.shape = Sphere{0.01F}, .pose = {{1, 1, 0}}, .velocity = {{2, 0, 0}}});
    rig.run(0.1);
    CHECK(rig.impacts.empty());
    CHECK(rig.world.now() == default_sample_rate / 10);
    CHECK(rig.position(box).y == Approx(0.05).margin(2e-4));
    CHECK(distance(rig.position(ball), Vec3(1.2F, 1 - earth_gravity * 0.005F, 0)) < 1e-4F);
}

}  // namespace tetrachord::test
