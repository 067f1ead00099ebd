// The mixer's loops over a block, on Highway. Audio thread.
#pragma once

#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/dsp/sinc.hpp"

namespace tetrachord::sound {

struct MixKernels {
    /// Whether every sample is a number smaller than `limit`.
    bool (*is_within)(const Block& block, float limit) noexcept;

    /// Adds `in` to `out`, by a gain that goes evenly from `from` to `to`, which it reaches at the last
    /// frame.
    void (*add_ramped)(const Block& in, float from, float to, Block& out) noexcept;

    /// Reads `samples` through the sinc at `start`, `start + step` and so on. `step` is at most 1.
    void (*interpolate)(const Sinc& sinc, const float* samples, double start, double step,
                        Block& out) noexcept;
};

/// The best that this processor can run.
[[nodiscard]] MixKernels mix_kernels();

}  // namespace tetrachord::sound
