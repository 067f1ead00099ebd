// A folder of hits for a game's random container: mono, trimmed, and at one common gain, so that soft hits
// stay soft.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/materials/materials.hpp"
#include "formats/os/output_file.hpp"
#include "runtime/base/random.hpp"
#include "runtime/tetplay/strike_rig.hpp"

namespace tetrachord::tetplay {
namespace {

constexpr float onset_share = 1e-3F;  // of a hit's own peak, as is the tail's
constexpr float tail_share = 5e-4F;
constexpr double tail_fade_seconds = 0.02;

/// A vertex that faces outward, where a striker could reach; near `centre` if there is one.
Vec3 random_point(const sound::Model& model, const std::optional<Vec3>& centre, Random& random) {
    const Surface& surface = model.asset().surface;
    if (centre) {
        Vec3 offset(0);
        for (int axis = 0; axis < 3; ++axis) offset[axis] = random.uniform(-0.1F, 0.1F);
        return *centre + model.radius() * offset;
    }
    std::size_t vertex = 0;
    for (int attempt = 0; attempt < 16; ++attempt) {
        vertex = random.next() % surface.positions.size();
        if (dot(surface.positions[vertex], surface.normals[vertex]) > 0) break;
    }
    return surface.positions[vertex];
}

std::vector<StrikeRig> vary(const StrikeRig& rig, const StrikeOptions& options) {
    std::vector<Material> strikers{rig.striker.material};
    if (!options.with) {
        const MaterialLibrary presets;
        for (const char* name : {"glass", "wood", "abs"}) strikers.push_back(*presets.find(name));
    }
    Random random(options.seed);
    std::vector<StrikeRig> hits(options.variations, rig);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        StrikeRig& hit = hits[i];
        hit.settings.limiter = false;
        hit.settings.gain_db = 0;
        hit.point = random_point(*rig.model, options.at ? std::optional(rig.point) : std::nullopt, random);
        hit.striker.material = strikers[i % strikers.size()];
        // A lighter material makes a larger ball of about the same mass, so that the hits are of a family.
        hit.striker.diameter *=
            static_cast<float>(std::cbrt(rig.striker.material.density / hit.striker.material.density)) *
            random.uniform(0.9F, 1.1F);
        hit.striker.speed *= std::exp2(random.uniform(-0.6F, 0.6F));
    }
    return hits;
}

/// The listener faces the object, so both channels are the same and the left will do.
Clip trimmed_mono(const Take& take, float gain) {
    Clip mono{.sample_rate = take.clip.sample_rate, .channels = 1};
    std::vector<float>& samples = mono.samples;
    for (std::size_t i = 0; i < take.clip.samples.size(); i += 2)
        samples.push_back(gain * take.clip.samples[i]);

    const auto above = [&](float share) {
        return [level = share * gain * take.peak](float x) { return std::abs(x) >= level; };
    };
    const auto fade = static_cast<std::ptrdiff_t>(tail_fade_seconds * mono.sample_rate);
    const std::ptrdiff_t quiet =
        std::find_if(samples.rbegin(), samples.rend(), above(tail_share)) - samples.rbegin();
    samples.resize(samples.size() - std::max<std::ptrdiff_t>(0, quiet - fade));
    const auto onset = std::ranges::find_if(samples, above(onset_share));
    if (onset != samples.begin()) samples.erase(samples.begin(), onset - 1);
    for (std::ptrdiff_t i = 0; i < std::min(fade, std::ssize(samples)); ++i)
        samples.rbegin()[i] *= static_cast<float>(i) / fade;
    return mono;
}

}  // namespace

Status write_variations(const StrikeRig& rig, const StrikeOptions& options) {
    const std::string name = options.asset.stem().string();
    const Path folder = bank_folder(options);
    const std::size_t digits = std::max<std::size_t>(2, std::to_string(options.variations).size());
    std::vector<Path> files;
    for (int number = 1; number <= options.variations; ++number) {
        files.push_back(folder / fmt::format("{}_{:0{}}.wav", name, number, digits));
        TETRACHORD_TRY(prepare_output(files.back()));
    }

    // Each hit is rendered twice, first for its peak, so that memory does not grow with their number.
    const std::vector<StrikeRig> hits = vary(rig, options);
    float peak = 1e-12F;
    for (const StrikeRig& hit : hits) {
        const Result<Take> take = record(hit, options.seconds);
        TETRACHORD_TRY(take);
        peak = std::max(peak, take->peak);
    }
    const float gain = bank_gain(peak, options);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Result<Take> take = record(hits[i], options.seconds);
        TETRACHORD_TRY(take);
        const Result<std::string> bytes = encode_wav(trimmed_mono(*take, gain), bank_format(options));
        TETRACHORD_TRY(bytes);
        TETRACHORD_TRY(write_file(files[i], *bytes));
    }
    fmt::print(stderr, "Wrote {} hits into {}, all with a gain of {:+.1f} dB.\n", hits.size(),
               folder.string(), 20 * std::log10(gain));
    return {};
}

}  // namespace tetrachord::tetplay
