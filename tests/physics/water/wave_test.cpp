// Waves on water, against linear theory.
#include "tests/physics/water/swing.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("gentle sloshing in a 0.4 m tank keeps most of its swing, with the period of a gravity wave") {
    const auto [depth, height] = GENERATE(table<float, float>({{0.1F, 0.01F}, {0.16F, 0.018F}}));
    INFO(depth << " m deep");
    const Vec3 size{0.4F, depth, 0.06F};
    const Swing swing = slosh(size, height, 3);
    REQUIRE(swing.kept.size() >= 3);
    CHECK(std::ranges::min(swing.kept) > 0.8);
    CHECK(std::ranges::max(swing.kept) < 1);
    CHECK(swing.period == Approx(wave_period(pi / size.x, depth)).epsilon(0.03));
}

TEST_CASE("water leans with gravity, and when that is put right it levels out and sleeps in silence") {
    constexpr Vec3 size{0.16F, 0.06F, 0.05F};
    Basin basin;
    basin.add_tank({size.x, 1, size.z});
    basin.fill(size);
    const auto settled_lean = [&](float slope) {
        must(basin.world.set_gravity({slope * gravity, -gravity, 0}));
        basin.tick();
        for (int second = 0; second < 15 && !basin.liquid.asleep(); ++second) basin.run(1);
        CHECK(basin.liquid.asleep());
        return basin.mean([&](const water::Drop& drop) { return drop.position.x - size.x / 2; });
    };
    const double tilted = settled_lean(0.1F);
    CHECK(tilted == Approx(0.1 * square(size.x) / (12 * size.y)).epsilon(0.1));
    CHECK(std::abs(settled_lean(0)) < 0.1 * tilted);
    CHECK(basin.bubbles.empty());
}

TEST_CASE("water in a round tub sloshes at the Bessel function's root, and comes to rest without spinning") {
    // No constant was chosen with this case in view.
    constexpr float radius = 0.08F;
    constexpr float depth = 0.09F;
    const std::vector<water::Obstacle> tub{
        {.bounds = {Vec3(-1), Vec3(1)}, .nearest = [](Vec3 point, float /*within*/) {
             const Vec3 out(point.x, 0, point.z);
             const float gap = radius - length(out);
             return point.y < gap ? water::Nearest{point.y}
                                  : water::Nearest{gap, -out / (length(out) + 1e-9F)};
         }}};
    Basin basin;
    must(basin.liquid.add(0, {.bounds = {{-radius, 0, -radius}, {radius, depth, radius}},
                              .admits = [](Vec3 point) { return std::hypot(point.x, point.z) < radius; }}));
    const auto tick = [&](float slope) { basin.liquid.step({{slope * gravity, -gravity, 0}}, tub); };
    const double period = wave_period(1.8412 / radius, depth);
    for (int i = 0; i < ticks_per_second; ++i) tick(0);
    const Swing swing = excite(period, 0.04F, 2, [&](float slope) {
        tick(slope);
        return basin.mean([](const water::Drop& drop) { return drop.position.x; });
    });
    CHECK(swing.period == Approx(period).epsilon(0.03));
    for (int i = 0; i < 10 * ticks_per_second; ++i) tick(0);
    CHECK(basin.liquid.asleep());
}

TEST_CASE("a weightless drop rings at about Rayleigh's frequency") {
    constexpr float spacing = 0.002F;
    constexpr Vec3 half = Vec3(6, 4.5F, 4.5F) * spacing;
    Basin basin({.spacing = spacing, .threads = 1});
    must(basin.world.set_gravity(Vec3(0)));
    const std::size_t count =
        must(basin.liquid.add(0, {.bounds = {Vec3(-half.x), Vec3(half.x)},
                                  .admits = [&](Vec3 point) { return length(point / half) < 1; }}));
    const double mass = 1000 * std::pow(spacing, 3) * static_cast<double>(count);
    const double period = std::sqrt(3 * pi * mass / (8 * 0.072));
    std::vector<double> stretches;
    for (int tick = 0; tick < 3 * period * ticks_per_second; ++tick) {
        basin.tick();
        stretches.push_back(basin.mean([](const water::Drop& drop) {
            return 3 * square(drop.position.x) - dot(drop.position, drop.position);
        }));
    }
    CHECK(measure_swing(stretches, period).period == Approx(period).epsilon(0.15));
}

}  // namespace
}  // namespace tetrachord::test
