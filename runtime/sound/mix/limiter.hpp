#pragma once

#include <array>

#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// A look-ahead limiter. The gain that each frame needs is held over the look-ahead and then averaged over
/// it, so it arrives smoothly and in time. Below the ceiling the sound is only delayed. Audio thread.
class Limiter {
public:
    static constexpr int look_ahead = 64;     // frames
    static constexpr float ceiling = 0.891F;  // -1 dBFS

    /// A limiter that is not `enabled` delays the sound just the same.
    Limiter(int sample_rate, bool enabled) noexcept;

    /// Returns the block's peak as it came in.
    float process(StereoBlock& block) noexcept;

private:
    using Span = std::array<float, look_ahead + block_frames>;  // the end of the last block, then this one
    void apply_gain(StereoBlock& block) noexcept;

    bool enabled_;
    float release_;  // the share of the cut that is left after a frame
    Span left_{};
    Span right_{};
    Span cuts_{};  // 1 - gain, before averaging
};

}  // namespace tetrachord::sound
