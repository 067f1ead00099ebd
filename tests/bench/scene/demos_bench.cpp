// What the demos cost to play, against the time that they have.
#include <fmt/core.h>

#include <numeric>

#include "runtime/base/stopwatch.hpp"
#include "runtime/tetplay/demos.hpp"
#include "runtime/tetplay/launch.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::bench {
namespace {

constexpr int demo_ticks = 8 * ticks_per_second;

/// Plays a scene, and keeps the milliseconds that each part of each tick took.
struct Run {
    explicit Run(const std::string& scene) : session(test::must(launch({.scene = scene}, false))) {}

    void tick() {
        const double moving = 1e3 * cpu_seconds([&] { test::must(session->tick()); });
        audio.push_back(1e3 * cpu_seconds([&] { session->engine().render(stereo); }));
        whole.push_back(moving + audio.back());
        collision.push_back(session->scene().tally.collision_ms);
        oscillation.push_back(session->scene().tally.oscillation_ms);
    }

    void play(int ticks) {
        for (int i = 0; i < ticks; ++i) tick();
    }

    std::unique_ptr<Session> session;
    std::vector<float> stereo = std::vector<float>(2 * default_sample_rate / ticks_per_second);
    std::vector<double> whole, audio, collision, oscillation;
};

void print_against_real_time(const std::string& work, const std::vector<double>& ticks_ms) {
    const double mean = std::reduce(ticks_ms.begin(), ticks_ms.end()) / static_cast<double>(ticks_ms.size());
    print_row(work,
              fmt::format("{:.3f} ms, worst {:.2f}", percentile(ticks_ms, 0.5), percentile(ticks_ms, 1)),
              "real time", fmt::format("{:.1f} times faster", 1e3 / ticks_per_second / mean));
}

void demo_rows() {
    for (const Demo& demo : list_demos()) {
        const Stopwatch opening;
        Run run(demo.name);
        const float opening_ms = opening.milliseconds();
        run.play(demo_ticks);
        print_against_real_time(fmt::format("A tick of {}, which opens in {:.0f} ms", demo.name, opening_ms),
                                run.whole);
        if (demo.name == "xylophone") print_against_real_time("  its sound alone", run.audio);
        if (demo.name != "rain") continue;
        print_row(
            "  its sound alone",
            fmt::format("{:.2f} ms, p99 {:.2f}", percentile(run.audio, 0.5), percentile(run.audio, 0.99)),
            "budget 2 ms");
    }
}

void shooting_rows() {
    Run run("playground");
    fire_shots(*run.session, 200, [&] { run.tick(); });
    for (auto* part : {&run.collision, &run.oscillation, &run.audio}) part->clear();
    fire_shots(*run.session, 40, [&] { run.tick(); });
    const auto row = [](const char* part, const std::vector<double>& ms, int budget_ms) {
        print_row(fmt::format("Playground, still firing after 200 shots: {}", part),
                  fmt::format("{:.2f} ms, p99 {:.2f}", percentile(ms, 0.5), percentile(ms, 0.99)),
                  fmt::format("budget {} ms", budget_ms));
    };
    row("collision", run.collision, 4);
    row("oscillation", run.oscillation, 8);
    row("audio", run.audio, 2);
}

Cost scripted_balls(int times) {
    const test::Workspace folder;
    folder.write("balls.lua", balls_script(200 * times));
    const double before = heap_megabytes();
    Run run((folder / "balls.lua").string());
    const double seconds = cpu_seconds([&] { run.play(ticks_per_second); });
    return {1e3 * seconds / ticks_per_second, heap_megabytes() - before};
}

}  // namespace
}  // namespace tetrachord::bench

int main() {
    using namespace tetrachord::bench;
    shooting_rows();
    demo_rows();
    report_scaling("A tick of a scene of 200 bouncing, sounding balls", scripted_balls);
}
