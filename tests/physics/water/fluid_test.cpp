#include <hwy/targets.h>

#include <set>

#include "runtime/base/random.hpp"
#include "runtime/physics/water/neighbours.hpp"
#include "tests/physics/water/basin.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using water::Drop;

/// A cloud about as dense as water, and some spray far enough off for the grid to wrap.
std::vector<Vec4> cloud(Random& random) {
    std::vector<Vec4> points;
    for (int i = 0; i < 251; ++i) {
        const float side = i % 10 == 0 ? 3000 : 6;
        points.push_back(
            {random.uniform(0, side), random.uniform(0, side), random.uniform(0, side), random.uniform()});
    }
    return points;
}

double largest_gap(const water::Column& a, const water::Column& b, std::size_t count) {
    double gap = 0;
    for (std::size_t i = 0; i < count; ++i) gap = std::max<double>(gap, std::abs(a[i] - b[i]));
    return gap;
}

double largest_gap(const water::Columns& a, const water::Columns& b, std::size_t count) {
    return std::max(
        {largest_gap(a.x, b.x, count), largest_gap(a.y, b.y, count), largest_gap(a.z, b.z, count)});
}

TEST_CASE(
    "on every instruction set, the grid finds just the neighbours, and the sums match the plain loops") {
    Random random(3);
    const std::vector<Vec4> loose = cloud(random);
    const std::size_t count = loose.size();
    std::vector<Vec4> velocities = cloud(random);
    for (Vec4& velocity : velocities) velocity = fract(velocity);
    velocities.resize(count + water::group_size, Vec4(0));
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        INFO(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        const water::PairSums fast = water::vector_sums();
        const water::PairSums plain = water::reference_sums();
        hwy::SetSupportedTargetsForTest(0);

        water::Neighbours grid(fast);
        water::Neighbours plain_grid(plain);
        plain_grid.sort(loose);
        std::vector<Vec4> points;
        for (const Index i : grid.sort(loose)) points.push_back(loose[i]);
        for (const Vec4& point : points) {
            std::set<Index> expected;
            for (Index j = 0; j < count; ++j) {
                if (distance(Vec3(point), Vec3(points[j])) < water::list_reach) expected.insert(j);
            }
            water::Nearby room;
            for (const water::Neighbours* each : {&grid, &plain_grid}) {
                const std::span found = each->near(Vec3(point), water::list_reach, room);
                REQUIRE(found.size() == expected.size());
                REQUIRE(std::set(found.begin(), found.end()) == expected);
            }
        }

        points.resize(count + water::group_size, Vec4(1e9F, 1e9F, 1e9F, 0));
        water::PairLists lists;
        grid.list(0, lists);
        std::array<water::Column, 2> densities;
        std::array<water::Columns, 2> pushes;
        std::array<water::SlowSums, 2> slow;
        std::array<water::Columns, 2> corrections;
        water::VirialTerms terms;
        for (water::Column* column : {&terms.pressure, &terms.cohesion})
            std::ranges::generate(*column, [&] { return random.uniform(); });
        std::vector<water::Stress> stresses(points.size());
        for (std::size_t i = 0; i < count; ++i) stresses[i] = {velocities[i], velocities[count - 1 - i]};
        for (const int i : {0, 1}) {
            const water::PairSums& sums = i == 0 ? fast : plain;
            sums.density(lists, points.data(), densities[i]);
            sums.pressure(lists, points.data(), {0.2F, 1}, pushes[i]);
            sums.slow(lists, points.data(), velocities.data(), {0.2F, 0.1F, 1}, terms, slow[i]);
            sums.divergence(lists, points.data(), stresses.data(), corrections[i]);
        }
        // The forces, which are about 1, take a reciprocal root that is good to 12 bits.
        CHECK(largest_gap(densities[0], densities[1], count) < 1e-5);
        CHECK(largest_gap(pushes[0], pushes[1], count) < 5e-3);
        CHECK(largest_gap(slow[0].acceleration, slow[1].acceleration, count) < 5e-3);
        CHECK(largest_gap(slow[0].outward, slow[1].outward, count) < 5e-3);
        CHECK(largest_gap(slow[0].normal_virial, slow[1].normal_virial, count) < 5e-3);
        CHECK(largest_gap(slow[0].shear_virial, slow[1].shear_virial, count) < 5e-3);
        CHECK(largest_gap(corrections[0], corrections[1], count) < 5e-3);
        CHECK(largest_gap(slow[0].response, slow[1].response, count) < 5e-3);
    }
}

TEST_CASE("a column at rest has the hydrostatic pressure and water's density, stays still, and is silent") {
    constexpr float depth = 0.16F;
    Basin basin;
    basin.add_tank({0.08F, 0.3F, 0.08F});
    basin.fill({0.08F, depth, 0.08F});
    basin.run(2.5);

    const double surface = 2 * basin.mean([](const Drop& drop) { return drop.position.y; });
    CHECK(surface == Approx(depth).epsilon(0.02));
    for (const int layer : {0, 1, 2}) {
        const auto in_layer = [&](const Drop& drop) {
            return static_cast<int>(4 * drop.position.y / depth) == layer;
        };
        const double measured =
            basin.mean([&](const Drop& drop) { return in_layer(drop) ? drop.pressure : 0; });
        const double expected = basin.mean([&](const Drop& drop) {
            return in_layer(drop) ? 1000 * gravity * (surface - drop.position.y) : 0;
        });
        CHECK(measured == Approx(expected).epsilon(0.05));
    }
    CHECK(basin.most([](const Drop& drop) {
        return drop.position.y < depth - 0.03F ? std::abs(drop.density - 1000) : 0;
    }) < 10);
    CHECK(-basin.reactions[0].force.y == Approx(1000 * gravity * depth * 0.08 * 0.08).epsilon(0.02));
    CHECK(basin.rms_speed() < 0.01 * std::sqrt(gravity * depth));
    CHECK(basin.bubbles.empty());

    const std::vector<Vec3> air = basin.liquid.air();
    CHECK(air.size() > 40);
    CHECK(std::ranges::all_of(
        air, [&](Vec3 point) { return point.y > surface - 0.005 && point.y < surface + 0.02; }));
}

TEST_CASE("still water goes to sleep, and wakes when something falls in") {
    Basin basin;
    basin.add_tank({0.12F, 0.4F, 0.12F});
    basin.fill({0.12F, 0.06F, 0.12F});
    for (int second = 0; second < 10 && !basin.liquid.asleep(); ++second) basin.run(1);
    REQUIRE(basin.liquid.asleep());
    const std::size_t count = basin.liquid.count();
    basin.add({.shape = physics::Sphere{0.015F}, .pose = {{0.06F, 0.2F, 0.06F}}, .density = 2600});
    basin.run(0.25);
    CHECK(basin.rms_speed() > 0.05);
    CHECK(basin.liquid.count() == count);
}

TEST_CASE("a shallow pool sloshes, comes to rest and sleeps, down to a single layer of particles") {
    const auto [layers, spacing] =
        GENERATE(table<float, float>({{1, 0.01F}, {2, 0.01F}, {3, 0.006F}, {3, 0.003F}}));
    INFO(layers << " layers, " << spacing << " m apart");
    Basin basin({.spacing = spacing, .threads = 1});
    basin.add_tank(Vec3(10, 20, 10) * spacing);
    basin.fill(Vec3(5, 2 * layers, 10) * spacing);
    for (int second = 0; second < 6 && !basin.liquid.asleep(); ++second) basin.run(1);
    basin.tick();
    CHECK(basin.liquid.asleep());
    CHECK(basin.liquid.steps() == 0);
}

TEST_CASE("a dam break's front follows Martin and Moyce's measurements") {
    // Nothing was fitted to this curve.
    // A column 2.25 inches wide and twice as high: the time times sqrt(2 g / width), and the front in widths.
    // The points are those that the PySPH project read from the paper's figure 3.
    constexpr std::array<Vec2, 10> measured{{{0.832, 1.217},
                                             {1.219, 1.474},
                                             {1.997, 2.292},
                                             {2.547, 2.995},
                                             {3.345, 4.134},
                                             {4.034, 4.944},
                                             {4.418, 5.881},
                                             {5.091, 6.980},
                                             {5.685, 7.945},
                                             {6.306, 8.966}}};
    constexpr float width = 0.05715F;
    Basin basin({.spacing = width / 8, .threads = 1});
    basin.add_tank({1, 0.2F, width});
    basin.fill({width, 2 * width, width});
    std::vector<double> fronts{1};
    for (int tick = 0; tick < 21; ++tick) {
        basin.tick();
        fronts.push_back(basin.most([](const Drop& drop) { return drop.position.x / width + 1.0 / 16; }));
    }
    for (const Vec2 point : measured) {
        const double ticks = point.x / std::sqrt(2 * gravity / width) * ticks_per_second;
        const auto before = static_cast<std::size_t>(ticks);
        CHECK(std::lerp(fronts[before], fronts[before + 1], ticks - std::floor(ticks)) ==
              Approx(point.y).epsilon(0.15));
    }
}

TEST_CASE("a thick liquid spreads more slowly") {
    const auto front = [](float viscosity) {
        Basin basin({.viscosity = viscosity, .threads = 1});
        basin.add_tank({0.5F, 0.1F, 0.24F});
        basin.fill({0.05F, 0.08F, 0.24F});
        basin.run(0.25);
        return basin.most([](const Drop& drop) { return drop.position.x; }) - 0.05;
    };
    CHECK(front(0.3F) < 0.8 * front(0.001F));
    // Huppert (1982): a viscous current of section A reaches 1.411 (g A^3 t / (3 nu))^(1/5). The front is
    // half a spacing beyond the first particle.
    CHECK(front(5) + 0.055 ==
          Approx(1.411 * std::pow(gravity * std::pow(0.004, 3) * 0.25 / 0.015, 0.2)).epsilon(0.15));
}

TEST_CASE("with no gravity, surface tension rounds a drop, and its momentum is kept") {
    const auto elongation = [](float tension) {
        Basin basin({.spacing = 0.003F, .surface_tension = tension, .threads = 1});
        must(basin.world.set_gravity(Vec3(0)));
        must(basin.liquid.add(0, {{{0, 0, 0}, {0.03F, 0.015F, 0.015F}}, {0, 0, 0.1F}}));
        basin.run(1);
        CHECK(basin.mean([](const Drop& drop) { return drop.velocity.z; }) == Approx(0.1).epsilon(1e-3));
        return std::sqrt(basin.mean([](const Drop& drop) { return square(drop.position.x - 0.015); }) /
                         basin.mean([](const Drop& drop) { return square(drop.position.y - 0.0075); }));
    };
    CHECK(elongation(0) == Approx(2).epsilon(0.05));
    CHECK(elongation(0.072F) < 1.3);
}

TEST_CASE("the result is the same with any number of threads") {
    const auto outcome = [](int threads) {
        Basin basin({.threads = threads});
        basin.add_tank({0.16F, 0.3F, 0.1F});
        basin.fill({0.12F, 0.09F, 0.1F});
        const BodyId block = basin.add(
            {physics::Box{Vec3(0.04F)}, physics::Motion::dynamic, {{0.06F, 0.12F, 0.05F}}, {{0, -2, 0}}});
        basin.run(0.2);
        REQUIRE(!basin.bubbles.empty());
        std::vector<Vec3> numbers{basin.world.pose(block).position};
        for (const Drop& drop : basin.drops()) numbers.insert(numbers.end(), {drop.position, drop.velocity});
        for (const Bubble& bubble : basin.bubbles)
            numbers.emplace_back(bubble.start, bubble.radius, bubble.position.x);
        return numbers;
    };
    CHECK((outcome(1) == outcome(3)));
}

TEST_CASE("a tap gives its flow, and at a limit takes back its oldest water") {
    const auto [capacity, limit] = GENERATE(std::pair(120U, 1000U), std::pair(1000U, 100U));
    Basin basin({.capacity = capacity, .threads = 1});
    must(basin.world.set_gravity(Vec3(0)));
    must(basin.liquid.add(0, {{{0, 1, 0}, {0.02F, 1.02F, 0.05F}}}));
    must(basin.liquid.set_tap(1, {.velocity = {0.5F, 0, 0}, .flow = 2e-4F, .limit = limit}));
    basin.run(0.25);
    CHECK(basin.liquid.count() == Approx(20 + 50).margin(4));
    basin.run(1.75);
    CHECK(basin.liquid.count() == 120);
    CHECK(basin.mean([](const Drop& drop) { return drop.source == 0 ? 120 : 0; }) == Approx(20));
    // What is left is the last half second of the stream.
    CHECK(basin.most([](const Drop& drop) { return drop.position.x; }) == Approx(0.25).margin(0.03));
}

TEST_CASE("water is not put where there is water already, and is given up when it falls out of the world") {
    Basin basin;
    CHECK(basin.fill({0.04F, 0.04F, 0.04F}) == 64);
    CHECK(basin.fill({0.04F, 0.06F, 0.04F}) == 32);
    basin.run(0.25);
    CHECK(basin.mean([](const Drop& drop) { return drop.velocity.y; }) == Approx(-gravity / 4).epsilon(1e-3));
    basin.run(0.5);
    CHECK(basin.liquid.count() == 0);
    basin.run(0.1);
}

TEST_CASE("water out of range is refused") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    CHECK(!water::Water::create({.spacing = 0}));
    CHECK(!water::Water::create({.viscosity = nan}));
    CHECK(!water::Water::create({.capacity = water::max_particles + 1}));
    water::Water liquid = must(water::Water::create({.capacity = 1000, .threads = 1}));
    CHECK_THAT(liquid.add(0, {{Vec3(0), Vec3(0.11F)}}).error().message(), Catch::Contains("1331 particles"));
    CHECK(!liquid.add(0, {{Vec3(-1e5F), Vec3(1e5F)}}));
    CHECK(!liquid.add(0, {{Vec3(0), Vec3(nan)}}));
    CHECK(!liquid.add(0, {{Vec3(0), Vec3(0.1F)}, Vec3(nan)}));
    CHECK(!liquid.set_tap(0, {.velocity = Vec3(0)}));
    CHECK(!liquid.set_tap(0, {.flow = -1}));
    CHECK(liquid.count() == 0);
}

}  // namespace
}  // namespace tetrachord::test
