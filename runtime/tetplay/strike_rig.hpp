// One asset hung in the air with a ball and a microphone: what a single strike and its banks share.
#pragma once

#include <functional>

#include "formats/wav/wav.hpp"
#include "runtime/sound/modal/strike.hpp"
#include "runtime/tetplay/strike.hpp"

namespace tetrachord::tetplay {

struct StrikeRig {
    std::shared_ptr<const sound::Model> model;
    sound::Settings settings;
    Vec3 listener;  // local, as is the point
    Vec3 point;
    sound::Striker striker;
};

struct Take {
    Clip clip;
    float peak = 0;  // before the limiter
};

/// One hit, handed to `take` a stereo block at a time. With no length given, it runs until it has fallen 80
/// dB, for 1 to 30 s. Returns its peak before the limiter.
Result<float> render_hit(const StrikeRig& rig, std::optional<double> seconds,
                         const std::function<Status(std::span<const float>)>& take);

/// The same, in memory.
Result<Take> record(const StrikeRig& rig, std::optional<double> seconds);

/// The folder of an asset's variations and loops.
[[nodiscard]] Path bank_folder(const StrikeOptions& options);
[[nodiscard]] SampleFormat bank_format(const StrikeOptions& options);

/// The one gain for a set of sounds, given the highest of their peaks.
[[nodiscard]] float bank_gain(float peak, const StrikeOptions& options);

/// Writes a folder of loops of scraping and rolling.
Status write_loops(const StrikeRig& rig, const StrikeOptions& options);

/// Writes a folder of different hits.
Status write_variations(const StrikeRig& rig, const StrikeOptions& options);

}  // namespace tetrachord::tetplay
