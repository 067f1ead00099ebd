#include "runtime/tetplay/strike.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "formats/materials/materials.hpp"
#include "runtime/tetplay/strike_rig.hpp"
#include "runtime/tetplay/wav_file.hpp"

namespace tetrachord::tetplay {
namespace {

/// A point far from the object was most likely given in the source's units.
void warn_if_far(const DVec3& at, const Facts& facts) {
    const DVec3 local = at - facts.origin;
    const double gap = distance(local, clamp(local, facts.lower, facts.upper));
    if (gap <= 10 * distance(facts.lower, facts.upper)) return;
    fmt::print(stderr,
               "--at lies {:.3g} m from the object, so its nearest point is tapped. Give metres: the "
               "source's coordinates times {:g}.\n",
               gap, facts.scale);
}

Result<StrikeRig> set_up_rig(const StrikeOptions& options) {
    Result<Asset> asset = load_asset(options.asset);
    TETRACHORD_TRY(asset);
    if (options.at) warn_if_far(*options.at, asset->facts);
    const DVec3 origin = asset->facts.origin;
    const auto model = sound::Model::create(std::make_shared<const Asset>(*std::move(asset)));
    if (!model) return model.error().in(options.asset.string());
    const Result<Material> steel = MaterialLibrary().find("steel");
    TETRACHORD_TRY(steel);

    StrikeRig rig{
        .model = *model,
        .settings = {.sample_rate = options.output.sample_rate,
                     .seed = options.seed,
                     .gain_db = static_cast<float>(options.gain_db),
                     .max_voices = 2,
                     .max_events = 16},
        .listener = options.listener ? Vec3(*options.listener - origin) : sound::listening_point(**model),
        .point = options.at ? Vec3(*options.at - origin) : sound::liveliest_point(**model),
        .striker = {.material = options.with.value_or(*steel),
                    .diameter = static_cast<float>(options.ball),
                    .speed = static_cast<float>(options.speed)}};
    TETRACHORD_TRY(check(rig.settings));
    return rig;
}

Status play_live(const sound::Clip& clip, const device::Settings& output) {
    std::size_t played = 0;
    const auto speaker = device::open(output, [&](std::span<float> stereo) {
        for (float& sample : stereo) sample = played < clip.samples.size() ? clip.samples[played++] : 0;
    });
    TETRACHORD_TRY(speaker);
    if (!(*speaker)->audible() && output.backend != device::Backend::none) {
        return Error{"", "there is no sound device", "Write the sound to a file with --wav"};
    }
    std::this_thread::sleep_for(
        std::chrono::milliseconds(1000 * clip.frames() / clip.sample_rate + 2 * output.latency_ms));
    if (!(*speaker)->audible() && output.backend != device::Backend::none) {
        return Error{"", "the sound device was lost",
                     "Connect it again, or write the sound to a file with --wav"};
    }
    return {};
}

}  // namespace

Status run_strike(const StrikeOptions& options) {
    const Result<StrikeRig> rig = set_up_rig(options);
    TETRACHORD_TRY(rig);
    if (rig->model->resonators().empty()) {
        fmt::print(stderr, "{} has no audible mode, so all that is heard is its click.\n",
                   options.asset.string());
    }
    if (options.variations > 0) return write_variations(*rig, options);

    const Result<Take> take = record(*rig, options.seconds);
    TETRACHORD_TRY(take);
    const double peak_db = 20 * std::log10(std::max(take->peak, 1e-10F));
    if (peak_db > -1)
        fmt::print(stderr, "The limiter took off {:.1f} dB. Use --gain {:.0f} to keep clear of it.\n",
                   peak_db + 1, std::floor(options.gain_db - peak_db - 1));
    if (options.wav.empty()) return play_live(take->clip, options.output);
    TETRACHORD_TRY(write_wav(options.wav, take->clip, options.bits == 0 ? 32 : options.bits));
    fmt::print(stderr, "Wrote {}: {:.1f} s, peak {:.1f} dBFS.\n", options.wav.string(),
               static_cast<double>(take->clip.frames()) / take->clip.sample_rate, std::min(peak_db, -1.0));
    return {};
}

}  // namespace tetrachord::tetplay
