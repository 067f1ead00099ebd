// Late reverberation: a feedback delay network (Jot and Chaigne, "Digital Delay Networks for Designing
// Artificial Reverberators", 1991) behind three lossless stages of diffusion. Every delay carries its own
// loss, so the response is a lossless one times a single exponential, and its level is known without
// measuring it.
#pragma once

#include <array>

#include "runtime/sound/dsp/delay_line.hpp"

namespace tetrachord::sound {

class Reverb {
public:
    /// `treble` is the T60 at 8 kHz as a share of `t60`.
    Reverb(double t60, double treble, double sample_rate);

    /// But for its decay, each channel's response to a unit impulse has a mean square of 1. It swells, and
    /// holds as much energy as if it began abruptly after so many frames.
    [[nodiscard]] double onset_frames() const noexcept { return mean_delay_ / 4; }

    /// The longest that anything can stay inside and unheard.
    [[nodiscard]] double memory_frames() const noexcept { return 3 * mean_delay_; }

    /// Audio thread, as is `clear`.
    void process(std::span<const float> in, StereoBlock& out) noexcept;
    void clear() noexcept;

private:
    static constexpr std::size_t channel_count = 16;
    struct Line {
        DelayLine past;
        std::size_t delay = 0;
        float gain = 0;
    };
    using Lines = std::array<Line, channel_count>;
    using Blocks = std::array<Block, channel_count>;

    void absorb_treble(Blocks& blocks) noexcept;

    double mean_delay_;  // frames, of the loop's lines
    std::array<Lines, 3> diffusers_;
    Lines loop_;
    std::array<float, channel_count> poles_{};  // of a low-pass in each of the loop's lines
    std::array<float, channel_count> lows_{};
};

}  // namespace tetrachord::sound
