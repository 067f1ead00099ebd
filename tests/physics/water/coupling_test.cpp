#include "tests/physics/water/glass.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

constexpr Vec3 pool_size{0.12F, 0.07F, 0.12F};

struct Pool : Basin {
    Pool() {
        add_tank({pool_size.x, 1, pool_size.z});
        fill(pool_size);
    }
    BodyId put(const physics::Shape& shape, float density, float height, float speed = 0) {
        return add({.shape = shape,
                    .pose = {{pool_size.x / 2, height, pool_size.z / 2}},
                    .velocity = {{0, -speed, 0}},
                    .density = density});
    }
};

TEST_CASE("a block of half water's density floats half under, even if it starts on the bottom") {
    constexpr Vec3 block{0.06F, 0.04F, 0.06F};
    Pool pool;
    const BodyId wood = pool.put(physics::Box{block}, 500, block.y / 2 + GENERATE(0.0F, pool_size.y));
    pool.run(2);
    double bottom = 0;
    for (int i = 0; i < 30; ++i, pool.tick()) bottom += (pool.world.pose(wood).position.y - block.y / 2) / 30;
    // The water stands higher by what the block displaces.
    const double area = pool_size.x * pool_size.z;
    const double draught =
        (static_cast<double>(pool.liquid.count()) * 1e-6 / area - bottom) / (1 - block.x * block.z / area);
    CHECK(draught == Approx(block.y / 2).epsilon(0.1));
}

TEST_CASE("steel sinks to the very bottom, and weighs less there") {
    constexpr float side = 0.04F;
    Pool pool;
    const BodyId steel = pool.put(physics::Box{Vec3(side)}, 7800, pool_size.y + side / 2);
    pool.run(2);
    CHECK(pool.world.pose(steel).position.y == Approx(side / 2).margin(5e-4));
    CHECK(length(pool.world.velocity(steel).linear) < 1e-3);
    CHECK(pool.reactions.back().force.y == Approx(1000 * gravity * side * side * side).epsilon(0.05));
}

TEST_CASE("a ball of nearly water's density does not hang in mid-water") {
    const float density = GENERATE(850.0F, 1150.0F);
    Basin basin;
    basin.add_tank({0.08F, 1, 0.08F});
    basin.fill({0.08F, 0.1F, 0.08F});
    const BodyId ball =
        basin.add({.shape = physics::Sphere{0.015F}, .pose = {{0.04F, 0.055F, 0.04F}}, .density = density});
    basin.run(2.5);
    CHECK((basin.world.pose(ball).position.y - 0.055) * (density < 1000 ? 1 : -1) > 0.025);
}

TEST_CASE("a ball a little denser than water stays on the bottom, and has Archimedes' lift there") {
    constexpr float radius = 0.015F;
    Basin basin;
    basin.add_tank({0.06F, 1, 0.06F});
    basin.fill({0.06F, 0.1F, 0.06F});
    const BodyId ball =
        basin.add({.shape = physics::Sphere{radius}, .pose = {{0.03F, radius, 0.03F}}, .density = 1150});
    basin.run(1);
    double lift = 0;
    float highest = 0;
    for (int i = 0; i < 30; ++i, basin.tick()) {
        lift += basin.reactions.back().force.y / 30;
        highest = std::max(highest, basin.world.pose(ball).position.y);
    }
    CHECK(highest == Approx(radius).margin(5e-4));
    CHECK(lift == Approx(1000 * gravity * 4 * pi / 3 * std::pow(radius, 3)).epsilon(0.03));
}

TEST_CASE("a ball far lighter than the particles that touch it floats calmly") {
    Pool pool;
    const BodyId ball = pool.put(physics::Sphere{0.02F}, 80, 0.1F, 1);
    pool.run(1.5);
    CHECK(pool.world.pose(ball).position.y == Approx(pool_size.y + 0.013).margin(0.005));
    CHECK(length(pool.world.velocity(ball).linear) < 0.03);
}

TEST_CASE("bodies smaller than a particle sink or float too, and make bubbles") {
    Pool pool;
    const BodyId shot = pool.put(physics::Sphere{0.003F}, 7800, 0.09F, 1);
    const BodyId cork =
        pool.add({.shape = physics::Sphere{0.003F}, .pose = {{0.03F, 0.02F, 0.03F}}, .density = 250});
    pool.run(1.2);
    CHECK(pool.world.pose(shot).position.y < 0.005);
    CHECK(pool.world.pose(cork).position.y == Approx(pool_size.y).margin(0.006));
    CHECK(!pool.bubbles.empty());
}

TEST_CASE("water that hits a loose body gives it the momentum that it loses") {
    Basin basin;
    must(basin.world.set_gravity(Vec3(0)));
    const BodyId board = basin.add(
        {.shape = physics::Box{{0.02F, 0.12F, 0.12F}}, .pose = {{0.08F, 0.025F, 0.025F}}, .density = 600});
    must(basin.liquid.add(0, {{Vec3(0), Vec3(0.05F)}, {1, 0, 0}}));
    std::size_t splashes = 0;
    for (int tick = 0; tick < 20; ++tick) {
        basin.tick();
        for (const water::Reaction& reaction : basin.reactions) splashes += reaction.splashes.size();
    }
    const double taken = basin.world.view(board)->mass * basin.world.velocity(board).linear.x;
    CHECK(taken > 0.04);
    CHECK(taken + 0.125 * basin.mean([](const water::Drop& drop) { return drop.velocity.x; }) ==
          Approx(0.125).epsilon(0.02));
    CHECK(splashes >= 25);
}

TEST_CASE("a stone makes bubbles, and a faster one makes more") {
    const auto bubbles = [](float speed) {
        Pool pool;
        pool.put(physics::Sphere{0.018F}, 2600, pool_size.y + 0.02F, speed);
        pool.run(0.6);
        return pool.bubbles;
    };
    const std::vector<Bubble> slow = bubbles(1);
    const std::vector<Bubble> fast = bubbles(3);
    CHECK(slow.size() > 5);
    CHECK(fast.size() > 2 * slow.size());
    const auto [early, late] =
        std::ranges::minmax(fast, {}, [](const Bubble& bubble) { return bubble.start % 800; });
    CHECK(late.start % 800 - early.start % 800 > 750);  // all over the tick
}

TEST_CASE("a vessel is filled to the level that was asked for") {
    const FilledGlass fine(physics::Motion::fixed, 0.0045F);
    const FilledGlass coarse(physics::Motion::fixed, 0.009F);
    CHECK(static_cast<double>(8 * coarse.poured) == Approx(fine.poured).epsilon(0.06));
}

TEST_CASE("no particle leaves a glass with 1.5 mm walls as it is shaken") {
    FilledGlass scene(physics::Motion::kinematic);
    REQUIRE(scene.poured > 400);
    scene.shake(2.5);
    CHECK(scene.held() == scene.poured);
}

TEST_CASE("water that has been swirled in a glass comes to rest, and sleeps") {
    FilledGlass scene(physics::Motion::kinematic, 0.008F, true);
    scene.shake(1.2);
    REQUIRE(scene.rms_speed() > 0.1);
    scene.run(6);
    CHECK(scene.liquid.asleep());
    CHECK(scene.held() == scene.poured);
}

TEST_CASE("a loose glass lands with its water, stands still, and bears on the table with both weights") {
    FilledGlass scene(physics::Motion::dynamic, 0.008F);
    scene.add({.shape = physics::Plane{},
               .motion = physics::Motion::fixed,
               .pose = {{0, -0.01F, 0}},
               .finish = {.restitution = 0.1F}});
    float load = 0;
    for (int tick = 0; tick < 150; ++tick) {
        scene.tick();
        for (const Contact& contact : scene.world.contacts()) load = contact.load;
    }
    CHECK(scene.held() == scene.poured);
    CHECK(length(scene.world.velocity(scene.glass).linear) < 1e-3);
    const double water_mass = static_cast<double>(scene.poured) * 1000 * std::pow(0.008, 3);
    CHECK(load == Approx((scene.world.view(scene.glass)->mass + water_mass) * gravity).epsilon(0.05));
}

TEST_CASE("a jet of 8 m/s does not pass through a sheet 0.2 mm thick") {
    Basin basin;
    basin.add_fixed(physics::Box{{10, 2e-4F, 10}});
    must(basin.liquid.set_tap(0, {.position = {0, 0.05F, 0}, .velocity = {0, -8, 0}, .flow = 2e-3F}));
    basin.run(0.15);
    CHECK(basin.liquid.count() > 290);
    CHECK(basin.most([](const water::Drop& drop) { return -drop.position.y; }) < 0);
}

}  // namespace
}  // namespace tetrachord::test
