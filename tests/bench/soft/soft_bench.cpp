// Soft bodies: the spring kernel against Bullet's links, a ball against Jolt's, twenty bouncing bodies, a
// sheet, a pile, spawning, how costs grow, and a drop of every mesh.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "formats/asset.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/soft_model.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/soft/jolt_soft_body.hpp"
#include "tests/physics/soft/rig.hpp"

// Last, since it declares globals with everyday names.
#include <BulletSoftBody/btSoftBody.h>
#include <BulletSoftBody/btSoftBodyHelpers.h>

using namespace tetrachord;
using namespace tetrachord::test;

namespace {

/// Millions of springs a second for each of two steps. They take turns and each counts at its best, since
/// other programs share the core.
std::array<double, 2> update_rates(std::size_t springs, const std::array<std::function<void()>, 2>& steps) {
    const std::size_t count = 1 + 1'000'000 / springs;
    std::array<double, 2> rates{};
    for (int round = 0; round < 120; ++round) {
        const double seconds = bench::cpu_seconds([&] {
            for (std::size_t i = 0; i < count; ++i) steps[round % 2]();
        });
        rates[round % 2] = std::max(rates[round % 2], 1e-6 * static_cast<double>(springs * count) / seconds);
    }
    return rates;
}

std::unique_ptr<btSoftBody> bullet_links(const SoftNetwork& network, btSoftBodyWorldInfo& info) {
    std::vector<btVector3> positions;
    positions.reserve(network.positions.size());
    for (const Vec3 p : network.positions) positions.emplace_back(p.x, p.y, p.z);
    auto body = std::make_unique<btSoftBody>(&info, static_cast<int>(positions.size()), positions.data(),
                                             network.masses.data());
    for (const SoftNetwork::Spring& spring : network.springs)
        body->appendLink(static_cast<int>(spring.ends[0]), static_cast<int>(spring.ends[1]));
    btSoftBodyHelpers::ReoptimizeLinkOrder(body.get());  // so that no link waits for the one before
    body->updateConstants();
    body->m_nodes[0].m_x *= 1.01F;
    return body;
}

/// Ours is the whole of an audible step but the radiation: springs, dampers, volume terms and the advance.
void kernel_row(const soft::Model& shape) {
    const std::shared_ptr<const sound::SoftModel> model = must(sound::SoftModel::create(shape.network));
    const sound::SoftKernels kernels = sound::vector_soft_kernels();
    std::vector<float> position(model->field_size());
    std::vector<float> velocity(model->modes.begin(), model->modes.begin() + std::ssize(position));
    std::vector<Vec4> nodes(position.size() / 3, Vec4(0));
    const float step = 1 / model->step_rate();
    bool backwards = false;
    const auto our_step = [&] {
        backwards = !backwards;
        kernels.accelerate(model->resting.matrix, nodes.data(), step, backwards, velocity.data());
        kernels.advance(position, velocity.data(), 1, step, 0, nodes.data());
    };
    btSoftBodyWorldInfo info;
    const std::unique_ptr<btSoftBody> body = bullet_links(shape.network, info);
    const auto [ours, peer] = update_rates(shape.network.springs.size(),
                                           {our_step, [&] { btSoftBody::PSolve_Links(body.get(), 1, 0); }});
    bench::print_row(fmt::format("spring updates, {} springs", shape.network.springs.size()),
                     fmt::format("{:.0f} M/s", ours), fmt::format("Bullet btSoftBody links {:.0f} M/s", peer),
                     fmt::format("{:.1f}x", ours / peer));
}

#ifdef TETRACHORD_JOLT
/// A body that is dropped, and how it fares.
struct Drop {
    static constexpr int ticks = 2 * ticks_per_second;

    double ms = 0;      // a tick
    float overlap = 0;  // m, the deepest
    float rebound = 0;  // m, the highest

    /// `lowest` gives its height above the ground.
    Drop(const std::function<void()>& tick, const std::function<float()>& lowest) {
        for (int i = 0; i < ticks; ++i) {
            const float before = lowest();
            ms += 1000 * bench::cpu_seconds(tick) / ticks;
            overlap = std::max(overlap, -lowest());
            if (lowest() > before) rebound = std::max(rebound, lowest());
        }
    }

    [[nodiscard]] std::string text() const {
        return fmt::format("{:.3f} ms, {:.1f} mm, {:.2f} m", ms, 1000 * overlap, rebound);
    }
};

/// Too few sub-steps damp a body, so the rebound shows what each solver gets for them.
void jolt_rows(const SoftShape& ball) {
    constexpr float height = 0.6F;             // m, of its centre
    for (const int sub_steps : {5, 20, 80}) {  // the first is Jolt's default
        SoftRig rig({.sub_steps = sub_steps, .sleeping = false});
        const soft::SoftId id = rig.add(ball, {0, height, 0});
        const Drop ours([&] { rig.world.step(rig.rigid); },
                        [&] { return rig.world.shell(id).bounds.lower.y; });
        bench::JoltSoftBody body(ball->network, height, sub_steps);
        const Drop peer([&] { body.tick(); }, [&] { return body.lowest(); });
        bench::print_row(fmt::format("a ball's drop, {} sub-steps: a tick, overlap, rebound", sub_steps),
                         ours.text(), "Jolt " + peer.text(), fmt::format("{:.1f}x", peer.ms / ours.ms));
    }
}
#endif

struct Crowd {
    std::array<std::vector<double>, 3> costs;  // ms in each tick: motion, collision and audio
    std::uint32_t sounding = 0;
    double megabytes = 0;

    [[nodiscard]] bench::Cost mean_cost() const {
        double total = 0;
        for (const std::vector<double>& part : costs) total += std::reduce(part.begin(), part.end());
        return {total / static_cast<double>(costs[0].size()), megabytes};
    }
};

/// They are thrown about in a pen, twenty to 3.2 m^2, so that they meet each other as well as the ground.
Crowd run_crowd(const SoftShape& shape, const std::shared_ptr<const sound::SoftModel>& model, int count,
                int ticks) {
    const int across = static_cast<int>(std::ceil(std::sqrt(count)));
    SoftRig rig;
    for (const Vec3 side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
        must(rig.rigid.add({.shape = physics::Box{Vec3(8)},
                            .motion = physics::Motion::fixed,
                            .pose = {(4 + 0.18F * static_cast<float>(across)) * side + Vec3(0, 4, 0)}}));
    }
    sound::Engine engine;
    Crowd crowd{.megabytes = -bench::heap_megabytes()};
    Random random(1);
    std::vector<VoiceId> voices;
    for (int i = 0; i < count; ++i) {
        const Vec3 place = Vec3(i % across - across / 2, 0, i / across - across / 2) * 0.32F +
                           Vec3(0, random.uniform(0.3F, 1.5F), 0);
        rig.add(shape, place, {{random.uniform(-1, 1), 0, random.uniform(-1, 1)}});
        voices.push_back(
            must(engine.add(sound::SoftDef{.model = model, .sound = sound::SoftSound::springs})));
    }
    std::vector<float> stereo(2 * default_sample_rate / ticks_per_second);
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    for (int tick = 0; tick < ticks; ++tick) {
        const Frame start = rig.rigid.now();
        const double stepping = 1000 * bench::cpu_seconds([&] { rig.world.step(rig.rigid); });
        const double reading = 1000 * bench::cpu_seconds([&] {
                                   for (const soft::SoftId id : rig.world.bodies())
                                       rig.world.read_vertices(id, positions, normals);
                               });
        const auto post = [&](soft::SoftId id, NodeForce force, double time) {
            force.start = start + std::lround(time * default_sample_rate);
            if (id && force.energy > 0) engine.post(voices[id.slot], force);
        };
        for (const soft::SoftImpact& impact : rig.world.impacts()) {
            for (const soft::SoftImpact::Side& side : {impact.a, impact.b})
                post(side.soft, side.force, impact.time);
        }
        for (const soft::SoftContact& load : rig.world.contacts()) post(load.soft, load.scrape, 0);
        for (const soft::Rub& rub : rig.world.rubs()) post(rub.soft, rub.scrape, 0);
        const double audio = 1000 * bench::cpu_seconds([&] { engine.render(stereo); });
        crowd.sounding = std::max(crowd.sounding, engine.statistics().soft_on_springs);
        const soft::Counts counts = rig.world.counts();
        const double collision = stepping * counts.collision_ms / (counts.collision_ms + counts.motion_ms);
        crowd.costs[0].push_back(stepping - collision + reading);
        crowd.costs[1].push_back(collision);
        crowd.costs[2].push_back(audio);
    }
    crowd.megabytes += bench::heap_megabytes();
    return crowd;
}

void crowd_rows(const Asset& asset) {
    const SoftShape shape = must(soft::make_model(asset));
    const std::shared_ptr<const sound::SoftModel> model =
        must(sound::SoftModel::create(shape->network, {}, &asset));
    // Every run does the same work, so each tick counts at its median, without other programs' interruptions.
    std::array<Crowd, 3> runs;
    for (Crowd& run : runs) run = run_crowd(shape, model, 20, 5 * ticks_per_second);
    const std::array parts{std::pair{"oscillation", 8}, std::pair{"collision", 4}, std::pair{"audio", 2}};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        std::vector<double> costs(runs[0].costs[i].size());
        for (std::size_t tick = 0; tick < costs.size(); ++tick)
            costs[tick] = bench::percentile(
                {runs[0].costs[i][tick], runs[1].costs[i][tick], runs[2].costs[i][tick]}, 0.5);
        bench::print_row(fmt::format("{} soft balls of {} tets sounding: {}", runs[0].sounding,
                                     shape->network.cells.size(), parts[i].first),
                         fmt::format("{:.2f} ms a frame, p99 {:.2f}", bench::percentile(costs, 0.5),
                                     bench::percentile(costs, 0.99)),
                         fmt::format("budget {} ms", parts[i].second));
    }
    bench::report_scaling("20 soft balls: a frame, with sound", [&](int times) {
        return run_crowd(shape, model, 20 * times, 2 * ticks_per_second).mean_cost();
    });
}

/// The cost of each tick in ms, at its median over three runs.
std::vector<double> tick_costs(int ticks, const std::function<void(SoftRig&)>& build) {
    std::array<std::vector<double>, 3> runs;
    for (std::vector<double>& run : runs) {
        SoftRig rig;
        build(rig);
        for (int tick = 0; tick < ticks; ++tick)
            run.push_back(1000 * bench::cpu_seconds([&] { rig.world.step(rig.rigid); }));
    }
    for (int tick = 0; tick < ticks; ++tick)
        runs[0][tick] = bench::percentile({runs[0][tick], runs[1][tick], runs[2][tick]}, 0.5);
    return runs[0];
}

void sheet_rows() {
    const SoftShape shape = must(soft::make_model(cook_soft(box_surface({0.4, 0.002, 0.4}), 1.5e6, 600, 4)));
    const auto row = [&](const char* what, const std::function<void(SoftRig&, soft::SoftId)>& arrange) {
        const std::vector<double> costs = tick_costs(3 * ticks_per_second, [&](SoftRig& rig) {
            arrange(rig,
                    must(rig.world.add(
                        {.model = shape, .pose = {{0, 0.5F, 0}}, .tone = {.damping = 5}, .finish = {0.9F}})));
        });
        bench::print_row(fmt::format("a 0.4 m sheet of 2 mm, {}", what),
                         fmt::format("{:.2f} ms a tick, p99 {:.2f}", bench::percentile(costs, 0.5),
                                     bench::percentile(costs, 0.99)),
                         "budget 4 ms");
    };
    row("swinging from an edge",
        [](SoftRig& rig, soft::SoftId id) { rig.pin_where(id, [](Vec3 p) { return p.x < -0.198F; }); });
    row("dropped over a ball", [](SoftRig& rig, soft::SoftId) {
        must(rig.rigid.add(
            {.shape = physics::Sphere{0.08F}, .motion = physics::Motion::fixed, .pose = {{0.01F, 0.3F, 0}}}));
    });
}

void pile_row() {
    const SoftShape shape = must(soft::make_model(cook_soft(sphere_surface(0.1, 3), 1.5e6, 200, 4)));
    SoftRig rig;
    for (const Vec3 side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
        must(rig.rigid.add(
            {.shape = physics::Box{Vec3(4)}, .motion = physics::Motion::fixed, .pose = {2.25F * side}}));
    Random random(1);
    for (int i = 0; i < 16; ++i) {
        const Vec3 place = Vec3(i % 2, i / 4, i / 2 % 2) * 0.225F +
                           Vec3(random.uniform(-0.11F, -0.1F), 0.12F, random.uniform(-0.11F, -0.1F));
        must(rig.world.add(
            {.model = shape, .pose = {place}, .tone = {.damping = 5}, .finish = {0.9F, 0.8F, 0.015F}}));
    }
    int ticks = 0;
    do {
        rig.world.step(rig.rigid);
    } while (++ticks < 15 * ticks_per_second && rig.world.counts().awake > 0);
    bench::print_row(
        fmt::format("a pile of 16 balls, after {:.1f} s", 1.0 * ticks / ticks_per_second),
        fmt::format("{:.3f} ms a tick", 1000 * bench::cpu_seconds([&] { rig.run(1); }) / ticks_per_second),
        "budget 0.2 ms");
}

/// All that a scene does on the tick when a body starts.
void spawn_row(const Asset& asset) {
    const SoftShape shape = must(soft::make_model(asset));
    const std::shared_ptr<const sound::SoftModel> model =
        must(sound::SoftModel::create(shape->network, {}, &asset));
    const soft::Parameters pumped{.pressure = 1e4F};
    const std::vector<Vec3> inflated = soft::inflated_shape(shape, pumped);
    SoftRig rig;
    sound::Engine engine;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<double> costs(9);
    for (double& cost : costs) {
        cost = 1000 * bench::cpu_seconds([&] {
                   const soft::SoftId id =
                       must(rig.world.add({.model = shape, .tone = pumped, .shape = inflated}));
                   engine.post(must(engine.add(sound::SoftDef{.model = model})),
                               Retune{.tensions = rig.world.tensions(id)});
                   rig.world.read_vertices(id, positions, normals);
               });
    }
    bench::print_row("spawning an inflated ball, with its voice",
                     fmt::format("{:.2f} ms", bench::percentile(costs, 0.5)), "budget 2 ms");
}

/// `fine` is the same ball with ten times the tets.
void lattice_rows(const Asset& usual, const Asset& fine) {
    const std::string name = fmt::format("soft ball of {} tets: ", usual.lattice.mesh.tets.size());
    std::map<int, SoftShape> shapes;
    std::map<int, std::shared_ptr<const sound::SoftModel>> models;
    bench::report_scaling(name + "made ready", [&](int times) {
        const Asset& asset = times == 1 ? usual : fine;
        const double before = bench::heap_megabytes();
        const double seconds = bench::cpu_seconds([&] {
            shapes[times] = must(soft::make_model(asset));
            models[times] = must(sound::SoftModel::create(shapes[times]->network, {}, &asset));
        });
        return bench::Cost{1000 * seconds, bench::heap_megabytes() - before};
    });
    bench::report_scaling(name + "a frame, with sound", [&](int times) {
        return run_crowd(shapes[times], models[times], 1, 3 * ticks_per_second).mean_cost();
    });
}

void drop_row(const Path& folder) {
    const Workspace space;
    std::ignore =
        space.run({"tetconvert", std::filesystem::absolute(folder).string(), "-o", "cooked", "--size=0.3",
                   "--material=rubber", "--tets=400", "--modes=20", "--tolerance=0.05"});
    int dropped = 0;
    int survived = 0;
    double worst = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(space / "cooked")) {
        if (entry.path().extension() != ".tetc") continue;
        const Asset asset = must(load_asset(entry.path()));
        SoftRig rig;
        rig.may_reset = true;
        const soft::SoftId id = must(rig.world.add({.model = must(soft::make_model(asset)),
                                                    .pose = {{0, 1 - asset.facts.lower.y, 0}},
                                                    .finish = {0.9F}}));
        const double start = rig.world.energy(id);
        double most = 0;
        const double seconds =
            bench::cpu_seconds([&] { rig.run(2, [&] { most = std::max(most, rig.world.energy(id)); }); });
        const double change = std::abs(rig.world.measures(id).volume / asset.facts.volume - 1);
        const bool sound =
            change < 0.05 && most < 1.001 * start && rig.world.shell(id).bounds.lower.y > -0.003F;
        ++dropped;
        survived += sound ? 1 : 0;
        worst = std::max(worst, change);
        if (sound && seconds < 2) continue;
        bench::print_row(
            "  " + entry.path().stem().string(),
            fmt::format("volume off {:.1f}%, energy {:.3f}, {:.1f} s", 100 * change, most / start, seconds));
    }
    bench::print_row("meshes dropped 1 m as 0.3 m of rubber",
                     fmt::format("{} of {} survive; volume within {:.2f}%", survived, dropped, 100 * worst));
}

}  // namespace

int main(int argc, char** argv) {
    const Asset& ball = *soft_ball_asset();
    kernel_row(*must(soft::make_model(ball)));
    kernel_row(*soft_shape(box_surface(DVec3(0.2)), {.cells = 729}));
#ifdef TETRACHORD_JOLT
    jolt_rows(must(soft::make_model(ball)));
#endif
    crowd_rows(ball);
    sheet_rows();
    pile_row();
    spawn_row(ball);
    lattice_rows(ball, cook_soft(sphere_surface(0.1, 3), 1e6, 4000, 40));
    if (const std::optional<Path> folder = bench::mesh_folder(argc, argv)) drop_row(*folder);
}
