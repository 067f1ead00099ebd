// The mixer's loops over a block, on Highway. Audio thread.
#pragma once

#include <span>

#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/dsp/sinc.hpp"

namespace tetrachord::sound {

struct MixKernels {
    /// Whether every sample is a number smaller than `limit`.
    bool (*is_within)(const Block& block, float limit) noexcept;

    float (*mean_square)(const Block& block) noexcept;

    /// Adds `in` to `out`, by a gain that goes evenly from `from` to `to`, which it reaches at the last
    /// frame.
    void (*add_ramped)(std::span<const float> in, float from, float to, float* out) noexcept;

    /// Reads `samples` through the sinc at `start`, `start + step` and so on. With a `step` over 1,
    /// whatever it lifts past the Nyquist frequency folds down.
    void (*interpolate)(const Sinc& sinc, const float* samples, double start, double step,
                        std::span<float> out) noexcept;
};

/// The best that this processor can run.
[[nodiscard]] MixKernels mix_kernels();

}  // namespace tetrachord::sound
