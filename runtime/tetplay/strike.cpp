#include "runtime/tetplay/strike.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "formats/materials/materials.hpp"
#include "formats/os/asset_files.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"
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

Status play_live(const Clip& clip, const device::Settings& output) {
    std::size_t played = 0;
    const auto speaker = device::open(output, [&](std::span<float> stereo) {
        for (float& sample : stereo) sample = played < clip.samples.size() ? clip.samples[played++] : 0;
    });
    TETRACHORD_TRY(speaker);
    if (!(*speaker)->audible() && output.backend != device::Backend::none) {
        return Error::of("there is no sound device", "Write the sound to a file with --wav");
    }
    std::this_thread::sleep_for(
        std::chrono::milliseconds(1000 * clip.frames() / clip.sample_rate + 2 * output.latency_ms));
    if (!(*speaker)->audible() && output.backend != device::Backend::none) {
        return Error::of("the sound device was lost",
                         "Connect it again, or write the sound to a file with --wav");
    }
    return {};
}

/// Returns the peak after the limiter, in dBFS.
double warn_if_limited(float peak, const StrikeOptions& options) {
    const double peak_db = 20 * std::log10(std::max(peak, 1e-10F));
    if (peak_db > -1)
        fmt::print(stderr, "The limiter took off {:.1f} dB. Use --gain {:.0f} to keep clear of it.\n",
                   peak_db + 1, std::floor(options.gain_db - peak_db - 1));
    return std::min(peak_db, -1.0);
}

Status write_hit(const StrikeRig& rig, const StrikeOptions& options) {
    const int rate = rig.settings.sample_rate;
    Result<WavFile> wav = WavFile::create(options.wav, {rate, 2, sample_format(options.bits)});
    TETRACHORD_TRY(wav);
    if (options.seconds) TETRACHORD_TRY(wav->reserve(std::lround(*options.seconds * rate)));
    std::int64_t frames = 0;
    const Result<float> peak = render_hit(rig, options.seconds, [&](std::span<const float> block) {
        return wav->write(std::exchange(frames, frames + std::ssize(block) / 2), block);
    });
    TETRACHORD_TRY(peak);
    const double peak_db = warn_if_limited(*peak, options);
    TETRACHORD_TRY(wav->finish(frames));
    TETRACHORD_TRY(wav->file().commit());
    fmt::print(stderr, "Wrote {}: {:.1f} s, peak {:.1f} dBFS.\n", options.wav.string(),
               static_cast<double>(frames) / rate, peak_db);
    return {};
}

Status strike_one(const StrikeOptions& options) {
    const Result<StrikeRig> rig = set_up_rig(options);
    TETRACHORD_TRY(rig);
    if (rig->model->resonators().empty()) {
        fmt::print(stderr, "{} has no audible mode, so all that is heard is its click.\n",
                   options.asset.string());
    }
    if (options.loops) TETRACHORD_TRY(write_loops(*rig, options));
    if (options.bank()) return options.variations > 0 ? write_variations(*rig, options) : Status();
    if (!options.wav.empty()) return write_hit(*rig, options);

    const Result<Take> take = record(*rig, options.seconds);
    TETRACHORD_TRY(take);
    warn_if_limited(take->peak, options);
    return play_live(take->clip, options.output);
}

/// The tree is mirrored in the output's folder, and a bad asset fails alone.
Status strike_folder(const StrikeOptions& options) {
    const Result<std::vector<Path>> assets = asset_files(options.asset);
    TETRACHORD_TRY(assets);
    std::ranges::for_each(*assets, note_input);
    Path folder = options.folder.empty() ? Path(options.wav).replace_extension() : options.folder;
    if (folder.empty() && options.bank()) {
        StrikeOptions whole = options;
        whole.asset = (real_path(options.asset) / "").parent_path() += ".tetc";
        folder = bank_folder(whole);
    }
    std::size_t failed = 0;
    for (const Path& asset : *assets) {
        StrikeOptions one = options;
        one.asset = asset;
        one.folder = folder / asset.lexically_relative(options.asset).replace_extension();
        one.wav = folder.empty() || options.bank() ? Path() : Path(one.folder) += ".wav";
        if (folder.empty()) fmt::print(stderr, "{}\n", printable(asset.string()));
        Status status = one.wav.empty() ? Status() : claim_output(one.wav);
        if (status) status = strike_one(one);
        if (status) continue;
        ++failed;
        fmt::print(stderr, "tetplay: {}\n", printable(status.error().in(asset.string()).message()));
    }
    if (failed == 0) return {};
    return Error{options.asset.string(), fmt::format("{} of its {} assets failed", failed, assets->size())};
}

}  // namespace

Status run_strike(const StrikeOptions& options) {
    std::error_code ignored;
    return std::filesystem::is_directory(options.asset, ignored) ? strike_folder(options)
                                                                 : strike_one(options);
}

}  // namespace tetrachord::tetplay
