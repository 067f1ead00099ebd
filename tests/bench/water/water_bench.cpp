// Water: a dam break with its sound at two sizes, the vector sums against the plain ones, a glass for half a
// minute, sloshing, and a pool at rest.
#include <fmt/core.h>

#include <numeric>

#include "runtime/base/stopwatch.hpp"
#include "runtime/physics/water/neighbours.hpp"
#include "tests/bench/bench.hpp"
#include "tests/physics/water/glass.hpp"
#include "tests/physics/water/swing.hpp"
#include "tests/script/rehearsal.hpp"

namespace tetrachord::bench {
namespace {

namespace water = physics::water;

constexpr int dam_seconds = 2;

/// A column 0.2 m long and deep falls along a tank 0.6 m long.
std::string dam_break(double breadth, int threads) {
    return fmt::format("local breadth, threads = {}, {}", breadth, threads) + R"(
        ground { sound = "none" }
        local function wall(size, position)
            body { shape = "box", size = size, position = position, fixed = true, sound = "none" }
        end
        for _, side in ipairs { -1, 1 } do
            wall({ 0.01, 1, breadth + 0.02 }, { side * 0.305, 0.5, 0 })
            wall({ 0.62, 1, 0.01 }, { 0, 0.5, side * (breadth + 0.01) / 2 })
        end
        water { min = { -0.3, 0, -breadth / 2 }, max = { -0.1, 0.2, breadth / 2 }, threads = threads })";
}

/// The scene with its sound, and what it has cost so far.
struct DamBreak {
    DamBreak(double breadth, int threads) { test::must(rehearsal.open(dam_break(breadth, threads))); }

    void tick() {
        const double heap = heap_megabytes();
        const Stopwatch stopwatch;
        cost.milliseconds += 1000.0 / dam_seconds * cpu_seconds([&] {
                                 test::must(rehearsal.session->tick());
                                 rehearsal.session->engine().render(stereo);
                             });
        clock_ms.push_back(stopwatch.milliseconds());
        cost.megabytes += heap_megabytes() - heap;
    }

    test::Rehearsal rehearsal;
    std::vector<float> stereo = std::vector<float>(2 * default_sample_rate / ticks_per_second);
    Cost cost;  // the calling thread's time for a second of the scene, and what the heap has gained
    std::vector<double> clock_ms;  // of each tick
};

void bench_dam_breaks() {
    for (const int threads : {1, 2}) {
        DamBreak dam(0.1, threads);
        for (int tick = 0; tick < dam_seconds * ticks_per_second; ++tick) dam.tick();
        print_row(
            fmt::format("water: dam break, 4,000 particles, {}", threads == 1 ? "one thread" : "two threads"),
            fmt::format("{:.2f} of real time",
                        std::reduce(dam.clock_ms.begin(), dam.clock_ms.end()) / (1000 * dam_seconds)),
            fmt::format("ticks: median {:.1f}, worst {:.1f} ms", percentile(dam.clock_ms, 0.5),
                        percentile(dam.clock_ms, 1)),
            fmt::format("{} bubbles", dam.rehearsal.session->scene().tally.bubbles));
    }
    // They take turns, so that a change in the machine's speed falls on both.
    DamBreak usual(0.1, 1);
    DamBreak tenfold(1, 1);
    for (int tick = 0; tick < dam_seconds * ticks_per_second; ++tick) {
        usual.tick();
        tenfold.tick();
    }
    report_scaling("water: a second of that, on one thread",
                   [&](int times) { return times == 1 ? usual.cost : tenfold.cost; });
}

void bench_sums() {
    constexpr int side = 16;
    std::vector<Vec4> lattice;
    lattice.reserve(side * side * side);
    for (int i = 0; i < side * side * side; ++i)
        lattice.emplace_back(glm::ivec4(i % side, i / side % side, i / side / side, 1));
    water::Neighbours grid;
    std::vector<Vec4> points;
    for (const Index i : grid.sort(lattice)) points.push_back(lattice[i]);
    points.resize(lattice.size() + water::group_size, Vec4(1e9F));
    std::vector<water::PairLists> lists(lattice.size() / water::chunk_size);
    for (Index chunk = 0; chunk < lists.size(); ++chunk) grid.list(chunk * water::chunk_size, lists[chunk]);

    const auto nanoseconds = [&](const water::PairSums& sums) {
        constexpr int rounds = 100;
        water::Column densities;
        water::Columns pushes;
        const double seconds = cpu_seconds([&] {
            for (std::size_t i = 0; i < rounds * lists.size(); ++i) {
                sums.density(lists[i % lists.size()], points.data(), densities);
                sums.pressure(lists[i % lists.size()], points.data(), {}, pushes);
            }
        });
        return 1e9 * seconds / static_cast<double>(rounds * lattice.size());
    };
    const double fast = nanoseconds(water::vector_sums());
    const double plain = nanoseconds(water::reference_sums());
    print_row("water: one particle's density and pressure force", fmt::format("{:.0f} ns", fast),
              fmt::format("plain loops: {:.0f} ns", plain),
              fmt::format("{:.1f} times as fast", plain / fast));
}

void bench_glass() {
    for (const bool shaken : {false, true}) {
        test::FilledGlass scene(physics::Motion::kinematic);
        if (shaken) {
            scene.shake(30);
        } else {
            scene.run(30);
        }
        print_row(fmt::format("water: 30 s in a {} wine glass", shaken ? "shaken" : "still"),
                  fmt::format("{} of {} particles lost", scene.poured - scene.held(), scene.poured));
    }
}

void bench_sloshing() {
    for (const auto& [depth, height] :
         {std::pair(0.05F, 0.004F), {0.1F, 0.005F}, {0.1F, 0.01F}, {0.1F, 0.02F}, {0.2F, 0.02F}}) {
        const Vec3 size{0.4F, depth, 0.1F};
        const test::Swing swing = test::slosh(size, height, 4);
        print_row(
            fmt::format("water: a {:.0f} mm wave, {} m deep in a 0.4 m tank", 1000 * height, depth),
            fmt::format("keeps {:.2f} at least", swing.kept.empty() ? 0 : std::ranges::min(swing.kept)),
            fmt::format("period {:+.1f}%", 100 * (swing.period / test::wave_period(pi / size.x, depth) - 1)));
    }
}

void bench_settled_pool() {
    test::Basin basin;
    basin.add_tank({0.25F, 1, 0.2F});
    basin.fill({0.25F, 0.08F, 0.2F});
    int ticks = 0;
    for (; ticks < 20 * ticks_per_second && !basin.liquid.asleep(); ++ticks) basin.tick();
    print_row(fmt::format("water: a pool of 4,000 particles, {:.1f} s after it is made",
                          1.0 * ticks / ticks_per_second),
              fmt::format("{:.4f} of real time", cpu_seconds([&] { basin.run(10); }) / 10),
              basin.liquid.asleep() ? "asleep" : "awake");
}

}  // namespace
}  // namespace tetrachord::bench

int main() {
    tetrachord::bench::bench_dam_breaks();
    tetrachord::bench::bench_sums();
    tetrachord::bench::bench_glass();
    tetrachord::bench::bench_sloshing();
    tetrachord::bench::bench_settled_pool();
}
