// The rigid world beside Jolt's and Bullet's, at ten times the size, and on cooked shapes.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tests/bench/bench.hpp"
#include "tests/bench/physics/contenders.hpp"
#include "tests/physics/rig.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/collision/collision.hpp"

namespace tetrachord::bench {
namespace {

using namespace physics;

struct TickTimes {
    std::vector<double> ms;

    [[nodiscard]] double mean() const { return std::accumulate(ms.begin(), ms.end(), 0.0) / ms.size(); }
    [[nodiscard]] std::string text() const {
        return fmt::format("{:.2f} ms a tick, worst {:.1f}", mean(), percentile(ms, 1));
    }
};

TickTimes time_ticks(const std::function<void()>& tick, double seconds) {
    TickTimes times{std::vector<double>(std::lround(seconds * ticks_per_second))};
    for (double& ms : times.ms) ms = 1e3 * cpu_seconds(tick);
    return times;
}

/// One world's part in a comparison.
struct Entrant {
    std::string name;
    std::unique_ptr<Contender> world;
    TickTimes times;
    float overlap = 0;  // m, the deepest

    [[nodiscard]] std::string text() const {
        return fmt::format("{}{:.2f} ms, {:.1f} mm deep", name, times.mean(), 1e3 * overlap);
    }
};

/// The worlds take turns, so that a change in the machine's speed falls on all. Ours is the first.
void compare(std::vector<Entrant>& entrants, const std::string& work, int seconds) {
    constexpr int ticks_in_turn = 6;
    for (Entrant& entrant : entrants) entrant = {entrant.name, std::move(entrant.world)};
    for (int turn = 0; turn < seconds * ticks_per_second / ticks_in_turn; ++turn) {
        for (auto& [name, world, times, overlap] : entrants) {
            for (int i = 0; i < ticks_in_turn; ++i)
                times.ms.push_back(1e3 * cpu_seconds(std::bind_front(&Contender::tick, world.get())));
            overlap = std::max(overlap, world->deepest_overlap());
        }
    }
    for (const Entrant& peer : std::span(entrants).subspan(1)) {
        print_row(work, entrants[0].text(), peer.text(),
                  fmt::format("{:.1f}x", peer.times.mean() / entrants[0].times.mean()));
    }
}

void heap_rows() {
    const std::vector<BodyDef> defs = test::mixed_heap(500);
    std::vector<Entrant> entrants;
    entrants.push_back({"", make_our_world(defs)});
#ifdef TETRACHORD_JOLT
    entrants.push_back({"Jolt ", make_jolt_world(defs)});
#endif
    entrants.push_back({"Bullet ", make_bullet_world(defs)});
    compare(entrants, "A tick of 500 mixed bodies, falling in", 1);
    compare(entrants, "A tick of 500 mixed bodies in a heap, awake", 4);
}

Cost heap_cost(int times) {
    const double before = heap_megabytes();
    test::Rig rig({.sleeping = false});
    for (const BodyDef& def : test::mixed_heap(500 * times)) rig.add(def);
    return {time_ticks([&] { rig.world.step(); }, 3).mean(), heap_megabytes() - before};
}

void ring_row() {
    constexpr int count = 300;
    const Mesh ring = test::cooked(test::ring_surface(0.027, 0.003));
    test::Rig rig;
    rig.add_ground();
    Random random(1);
    int dropped = 0;
    const auto tick = [&] {
        const Vec3 place{random.uniform(-0.3F, 0.3F), 1, random.uniform(-0.3F, 0.3F)};
        if (dropped++ < count) rig.add({.shape = ring, .pose = {place, test::random_rotation(random)}});
        rig.world.step();
    };
    print_row("A shower of 300 cooked rings", time_ticks(tick, 6).text());
}

/// Each is set down `pitch` above the last, a little loosely, and the time is that of the ticks until they
/// sleep.
void stack_row(const std::string& name, float pitch) {
    const test::Workspace space;
    const Path source = test::source_folder() / "assets/source/meshes" / (name + ".obj");
    space.run_ok({"tetconvert", source.string(), "--mesh-only", "-o", "shape.tetc"});
    const auto asset = std::make_shared<Asset>(test::must(load_asset(space / "shape.tetc")));
    asset->collision = springgen::cook_collision(boundary_mesh(asset->solid.mesh));
    test::Rig rig;
    rig.add_ground();
    for (int i = 0; i < 20; ++i)
        rig.add({.shape = Mesh{asset},
                 .pose = {Vec3(asset->facts.origin) + Vec3(0, pitch * i, 0)},
                 .at_rest = true});
    const double settling = cpu_seconds([&] { rig.run(tick_seconds); });
    TickTimes times;
    do {
        times.ms.push_back(1e3 * cpu_seconds([&] { rig.run(tick_seconds); }));
    } while (rig.world.counts().awake > 0 && times.ms.size() < 600);
    print_row(
        fmt::format("A stack of twenty {}s, awake", name),
        fmt::format("{}; {} impacts; let down in {:.2f} s", times.text(), rig.impacts.size(), settling));
}

/// Cooks each surface at 0.3 m, drops it from 0.5 m, and waits for it to fall asleep.
void mesh_rows(const Path& folder) {
    const test::Workspace space;
    static_cast<void>(space.run(
        {"tetconvert", absolute(folder).string(), "--size", "0.3", "--mesh-only", "-o", "cooked/"}));
    std::vector<Path> files(std::filesystem::directory_iterator(space / "cooked"), {});
    std::ranges::sort(files);
    std::vector<double> seconds;
    std::vector<double> megabytes;
    int rested = 0;
    for (const Path& file : files) {
        const auto asset = std::make_shared<Asset>(test::must(load_asset(file)));
        const std::size_t bytes = test::must(encode_asset(*asset)).size();
        seconds.push_back(cpu_seconds(
            [&] { asset->collision = springgen::cook_collision(boundary_mesh(asset->solid.mesh)); }));
        megabytes.push_back(1e-6 * (test::must(encode_asset(*asset)).size() - bytes));
        test::Rig rig;
        rig.add_ground();
        Random random(1);
        const BodyId body =
            rig.add({.shape = Mesh{asset}, .pose = {{0, 0.5F, 0}, test::random_rotation(random)}});
        rig.run(60);
        rested += static_cast<int>(rig.world.asleep(body));
    }
    if (files.empty()) return;
    print_row(fmt::format("Collision data of {} meshes", files.size()),
              fmt::format("median {:.2f} s, worst {:.2f} s and {:.1f} MB", percentile(seconds, 0.5),
                          percentile(seconds, 1), percentile(megabytes, 1)));
    print_row("The same, dropped on the ground", fmt::format("{} come to rest", rested));
}

}  // namespace
}  // namespace tetrachord::bench

int main(int argc, char** argv) {
    using namespace tetrachord::bench;
    heap_rows();
    report_scaling("A tick of 500 bodies that fall in and settle", heap_cost);
    ring_row();
    stack_row("bowl", 0.0168F);
    stack_row("plate", 0.0085F);
    if (const auto folder = mesh_folder(argc, argv)) mesh_rows(*folder);
}
