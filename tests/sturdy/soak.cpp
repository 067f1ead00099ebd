#include "tests/sturdy/soak.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/base/random.hpp"
#include "runtime/script/session.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

// Over the 108,000 ticks between an hour's two readings, this catches a leak of 20 bytes a tick.
constexpr double allowed_growth_megabytes = 2;
constexpr double longest_rest_seconds = 600;  // a steel ball at 5 m/s rolls on stone for minutes
constexpr int silent_ticks = 5 * ticks_per_second;

class Soaker {
public:
    explicit Soaker(const SoakPlan& plan)
        : plan_(plan),
          random_(plan.seed),
          session_(must(Session::open({.script = source_folder() / "assets/source/scenes/playground.lua",
                                       .sound = {.seed = plan.seed},
                                       .cache = {.supplied = {source_folder() / "assets/cooked"},
                                                 .tools = build_folder() / "bin"}}))) {}

    SoakReport run() {
        const std::int64_t ticks = std::llround(plan_.seconds * ticks_per_second);
        for (std::int64_t i = 0; i < ticks; ++i) {
            if (i == 0 || random_.uniform() * ticks_per_second < plan_.shots_per_second) shoot();
            tick();
            if (i % ticks_per_second != 0) continue;
            const double heap = bench::heap_megabytes();
            if (4 * i / ticks == 1) report_.early_megabytes = std::max(report_.early_megabytes, heap);
            if (4 * i / ticks == 3) report_.late_megabytes = std::max(report_.late_megabytes, heap);
            if (plan_.progress && i % (60 * ticks_per_second) == 0) {
                plan_.progress(fmt::format("{:.0f} min: {} shots, {} entities, {:.2f} MB",
                                           session_->scene().time() / 60, report_.shots,
                                           session_->scene().entities().size(), heap));
            }
        }
        come_to_rest();
        const sound::Statistics sound = session_->engine().statistics();
        report_.bad_numbers += sound.voices_reset;
        report_.events_dropped = sound.events_dropped;
        report_.voices_left = sound.voices_running;
        return report_;
    }

private:
    Vec3 within(Vec3 lower, Vec3 upper) {
        return mix(lower, upper, Vec3{random_.uniform(), random_.uniform(), random_.uniform()});
    }

    /// Through the scene's own keys: from anywhere before the table, at anything on it or above it.
    void shoot() {
        Camera camera = session_->scene().camera();
        const Vec3 eye = within({-1.2F, 0.9F, 0.5F}, {1.2F, 1.7F, 1.5F});
        camera.aim(eye, within({-0.7F, 0.7F, -0.5F}, {0.7F, 1.3F, 0.3F}));
        session_->scene().fly_to(camera.pose);
        for (const std::string& key : {std::to_string(1 + random_.next() % 5), std::string("space")}) {
            if (!session_->key(key, true) || !session_->key(key, false))
                throw std::runtime_error("the playground does not bind the key " + key);
        }
        if (session_->problem()) throw std::runtime_error(session_->problem()->message());
        ++report_.shots;
    }

    /// Returns the tick's highest sample.
    float tick() {
        must(session_->tick());
        session_->engine().render(stereo_);
        float peak = 0;
        for (const float sample : stereo_) {
            report_.bad_numbers += std::isfinite(sample) ? 0 : 1;
            peak = std::max(peak, std::abs(sample));
        }
        const Scene& scene = session_->scene();
        for (const EntityId id : scene.entities()) {
            const Pose& pose = scene.find(id)->pose;
            report_.bad_numbers += std::isfinite(length(pose.position) + length(pose.rotation)) ? 0 : 1;
        }
        report_.impacts += scene.impacts().size();
        report_.peak = std::max(report_.peak, peak);
        return peak;
    }

    void pick_up() {
        Scene& scene = session_->scene();
        for (const EntityId id : std::vector(scene.entities().begin(), scene.entities().end())) {
            const Entity* entity = scene.find(id);
            if (entity != nullptr && entity->birth > 0 && entity->pose != entity->previous_pose)
                scene.remove(id);
        }
    }

    void come_to_rest() {
        int quiet = 0;
        int ticks = 0;
        for (; quiet < silent_ticks && ticks < longest_rest_seconds * ticks_per_second; ++ticks) {
            if (plan_.pick_up && ticks == 2 * ticks_per_second) pick_up();
            quiet = tick() == 0 && session_->engine().statistics().voices_running == 0 ? quiet + 1 : 0;
        }
        report_.silent = quiet == silent_ticks;
        report_.seconds_to_rest = static_cast<double>(ticks - quiet) / ticks_per_second;
    }

    const SoakPlan& plan_;
    Random random_;
    std::unique_ptr<Session> session_;
    std::array<float, 2 * default_sample_rate / ticks_per_second> stereo_{};
    SoakReport report_;
};

}  // namespace

std::vector<std::string> SoakReport::faults() const {
    std::vector<std::string> found;
    if (impacts < shots) found.emplace_back("The shots hit nothing.");
    if (bad_numbers != 0) found.emplace_back("A number was not finite.");
    if (events_dropped != 0) found.emplace_back("Events were dropped.");
    if (!(peak > 0.01F && peak < 0.8913F)) found.emplace_back("The peak is outside -40 to -1 dBFS.");
    if (late_megabytes > early_megabytes + allowed_growth_megabytes) found.emplace_back("The heap grew.");
    if (!silent) found.emplace_back("The scene never fell silent.");
    return found;
}

std::string SoakReport::summary() const {
    return fmt::format(
        "{} shots, {} impacts, peak {:.1f} dBFS, {} bad numbers, {} events dropped\n"
        "heap: {:.2f} MB in the second quarter, {:.2f} MB in the last\n"
        "{} {:.0f} s after the last shot, with {} voices running\n",
        shots, impacts, 20 * std::log10(peak), bad_numbers, events_dropped, early_megabytes, late_megabytes,
        silent ? "silent" : "still sounding", seconds_to_rest, voices_left);
}

SoakReport soak(const SoakPlan& plan) {
    return Soaker(plan).run();
}

}  // namespace tetrachord::test
