// Seamless loops of scraping and rolling, for middleware that blends between speeds. Each is rendered until
// its modes are in a steady state, and the end is then faded into the beginning at constant power, which
// leaves noise-driven modes their statistics. The file starts far from that fade, so its seam is two
// neighbouring samples of one render.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/materials/materials.hpp"
#include "formats/os/output_file.hpp"
#include "formats/support/wheel.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/tetplay/strike_rig.hpp"
#include "runtime/tetplay/wav_file.hpp"

namespace tetrachord::tetplay {
namespace {

constexpr double default_loop_seconds = 4;
constexpr double shortest_loop_seconds = 0.25;
constexpr double longest_loop_seconds = 20;
constexpr double blended_share = 0.25;        // of a loop
constexpr double longest_run_up = 6;          // s
constexpr float weight_per_kilogram = 9.81F;  // N

struct Loop {
    bool rolling;
    double speed;  // m/s
    Path file;
};

class LoopRig {
public:
    LoopRig(const StrikeRig& rig, const StrikeOptions& options)
        : rig_(rig),
          asset_(rig.model->asset()),
          floor_(options.on ? *options.on : *MaterialLibrary().find("stone")),
          wheel_(asset_),
          frames_(std::lround(options.seconds.value_or(default_loop_seconds) * rig.settings.sample_rate)) {
        // It stands on its base, leaning a little, so that a flat one touches at its rim.
        Vec3 down(0.013F, 0.021F, 0.008F);
        down[static_cast<int>(asset_.upright.axis)] = -1;
        const sound::SurfacePoint at = rig.model->locate(rig.point);
        foot_ = options.at ? rig.model->position(at) : farthest_towards(asset_.surface, down);
        foot_push_ = options.at ? -rig.model->normal(at) : -normalize(down);
        // After three time constants, a mode has all but a four-hundredth of its steady power.
        for (const sound::Model::Resonator& resonator : rig.model->resonators())
            run_up_ = std::clamp(3.0 / resonator.decay_rate, run_up_, longest_run_up);
    }

    [[nodiscard]] Result<std::vector<float>> render(const Loop& loop) const {
        const auto blended = static_cast<std::size_t>(blended_share * frames_);
        const Result<std::vector<float>> take = steady_take(loop, frames_ + blended);
        TETRACHORD_TRY(take);
        std::vector<float> samples(take->begin(), take->begin() + std::ptrdiff_t(frames_));
        for (std::size_t i = 0; i < blended; ++i) {
            const double angle = pi / 2 * square(std::sin(pi / 2 * i / blended));
            samples[i] =
                static_cast<float>(std::sin(angle) * samples[i] + std::cos(angle) * (*take)[frames_ + i]);
        }
        // Starting where it is nearly still, near zero, also spares a click when play begins.
        std::pair<float, std::size_t> quietest{HUGE_VALF, 0};
        for (std::size_t i = blended + 1; i < frames_; ++i)
            quietest =
                std::min(quietest, {8 * std::abs(samples[i] - samples[i - 1]) + std::abs(samples[i]), i});
        std::ranges::rotate(samples, samples.begin() + std::ptrdiff_t(quietest.second));
        return samples;
    }

private:
    /// The listener faces the object, so both channels are the same and the left will do.
    [[nodiscard]] Result<std::vector<float>> steady_take(const Loop& loop, std::size_t frames) const {
        sound::Settings settings = rig_.settings;
        settings.limiter = false;
        settings.gain_db = 0;
        sound::Engine engine(settings);
        const Result<VoiceId> body = engine.add(sound::BodyDef{.model = rig_.model});
        const Result<VoiceId> floor = engine.add(sound::BodyDef{.material = floor_, .fixed = true});
        TETRACHORD_TRY(body);
        TETRACHORD_TRY(floor);
        engine.set_listener(sound::looking_at(rig_.listener, Vec3(0)));

        const Frame rate = settings.sample_rate;
        const auto total = static_cast<std::size_t>(run_up_ * rate) + frames;
        std::vector<float> mono;
        std::vector<float> stereo;
        for (Frame tick = 0; mono.size() < total; ++tick) {
            const Frame start = std::ssize(mono);
            const Quat turn = turn_at(loop, start);
            VoiceContact contact = contact_of(loop, turn);
            contact.start = start;
            contact.a.body = *body;
            contact.b.body = *floor;
            engine.set_pose(*body, {.rotation = turn}, start);
            engine.post(contact);
            stereo.resize(2 * ((tick + 1) * rate / ticks_per_second - start));
            engine.render(stereo);
            for (std::size_t i = 0; i < stereo.size(); i += 2) mono.push_back(stereo[i]);
        }
        mono.erase(mono.begin(), mono.end() - std::ptrdiff_t(frames));
        return mono;
    }

    /// A loop holds a whole number of turns, so the two ends that are blended touch at one place.
    [[nodiscard]] Quat turn_at(const Loop& loop, Frame frame) const {
        if (!loop.rolling) return no_rotation;
        const double distance = loop.speed * frames_ / rig_.settings.sample_rate;
        const double turns = std::max(1.0, std::round(distance / (2 * pi * wheel_.radius)));
        return angleAxis(static_cast<float>(2 * pi * std::fmod(turns * frame / frames_, 1)), wheel_.axis);
    }

    [[nodiscard]] VoiceContact contact_of(const Loop& loop, const Quat& turn) const {
        const auto speed = static_cast<float>(loop.speed);
        VoiceContact contact{.b = {.push_local = {0, -1, 0}, .curvature = 0},
                             .load = weight_per_kilogram * static_cast<float>(asset_.mass()),
                             .travel_speed_b = speed};
        if (loop.rolling) {
            const Vec3 down = conjugate(turn) * wheel_.down;
            // The lean keeps a cylinder on one of its rims.
            contact.a = {.point_local = farthest_towards(asset_.surface, down + 0.02F * wheel_.axis),
                         .push_local = -down};
            contact.travel_speed_a = speed;
        } else {
            const Vec3 across = std::abs(foot_push_.z) < 0.9F ? Vec3(0, 0, 1) : Vec3(0, 1, 0);
            const auto friction = static_cast<float>(std::sqrt(asset_.material.friction * floor_.friction));
            contact.a = {.point_local = foot_,
                         .push_local = foot_push_,
                         .drag_local = friction * normalize(cross(foot_push_, across))};
            contact.slip_speed = speed;
        }
        return contact;
    }

    const StrikeRig& rig_;
    const Asset& asset_;
    Material floor_;
    Wheel wheel_;
    std::size_t frames_;
    Vec3 foot_{0};  // local, as is the next
    Vec3 foot_push_{0};
    double run_up_ = 0.2;  // s
};

}  // namespace

Status write_loops(const StrikeRig& rig, const StrikeOptions& options) {
    const double seconds = options.seconds.value_or(default_loop_seconds);
    if (seconds < shortest_loop_seconds || seconds > longest_loop_seconds) {
        return Error::of(
            fmt::format("a loop cannot be {:g} s long", seconds),
            fmt::format("Give --seconds from {:g} to {:g}", shortest_loop_seconds, longest_loop_seconds));
    }
    const Path folder = bank_folder(options);
    std::vector<Loop> loops;
    for (const bool rolling : {false, true}) {
        for (const double speed : options.loop_speeds) {
            const std::string name = fmt::format("{}_{}_{:04.0f}.wav", options.asset.stem().string(),
                                                 rolling ? "roll" : "scrape", 1000 * speed);
            TETRACHORD_TRY(prepare_output(loops.emplace_back(Loop{rolling, speed, folder / name}).file));
        }
    }

    const LoopRig loop_rig(rig, options);
    std::vector<Clip> clips;
    float peak = 1e-12F;
    for (const Loop& loop : loops) {
        Result<std::vector<float>> samples = loop_rig.render(loop);
        TETRACHORD_TRY(samples);
        for (const float sample : *samples) peak = std::max(peak, std::abs(sample));
        clips.push_back({rig.settings.sample_rate, 1, *std::move(samples)});
    }
    const float gain = bank_gain(peak, options);
    for (std::size_t i = 0; i < loops.size(); ++i) {
        for (float& sample : clips[i].samples) sample *= gain;
        const Result<std::string> bytes = encode_looped_wav(clips[i], bank_format(options));
        TETRACHORD_TRY(bytes);
        TETRACHORD_TRY(write_file(loops[i].file, *bytes));
    }
    fmt::print(stderr, "Wrote {} loops into {}, all with a gain of {:+.1f} dB.\n", loops.size(),
               folder.string(), 20 * std::log10(gain));
    return {};
}

}  // namespace tetrachord::tetplay
