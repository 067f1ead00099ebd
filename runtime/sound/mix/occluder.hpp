// What a wall between a source and the listener lets through. By the mass law that falls 6 dB an octave.
#pragma once

#include <cmath>

#include "formats/math.hpp"
#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// Audio thread.
class Occluder {
public:
    /// From 0, for no wall, to 1.
    void aim_at(float occlusion) noexcept { wanted_ = occlusion; }

    /// At low frequencies.
    [[nodiscard]] float gain() const noexcept { return wanted_ == 0 ? 1 : gain_at(wanted_); }

    /// `fresh` if the voice has been silent, so that there is nothing to glide from.
    void process(StereoBlock& block, bool both_channels, bool fresh, float sample_rate) noexcept {
        if (fresh) lows_ = Vec2(0);
        const float from = fresh ? wanted_ : now_;
        const float most = block_frames / (glide_seconds * sample_rate);
        now_ = std::abs(wanted_ - from) <= most ? wanted_ : from + std::copysign(most, wanted_ - from);
        if (from + now_ == 0) return;

        const auto setting = [&](float occlusion) {  // the gain, and the low-pass's pole
            const float omega = static_cast<float>(2 * pi) * corner_hz / sample_rate;
            return Vec2(gain_at(occlusion), std::exp(-omega / (square(occlusion) + 1e-6F)));
        };
        const Vec2 first = setting(from);
        const Vec2 step = (setting(now_) - first) / static_cast<float>(block_frames);
        for (int channel = 0; channel < (both_channels ? 2 : 1); ++channel) {
            Vec2 at = first;
            float low = lows_[channel];
            for (float& sample : channel == 0 ? block.left : block.right) {
                at += step;
                low = sample + at.y * (low - sample);
                sample = at.x * low;
            }
            lows_[channel] = low;
        }
    }

private:
    // These two are about a hollow door's.
    static constexpr float loss_db = 15;
    static constexpr float corner_hz = 500;
    static constexpr float glide_seconds =
        0.1F;  // from one end to the other, as a ray that is cast each tick flips

    [[nodiscard]] static float gain_at(float occlusion) noexcept {
        return std::pow(10.0F, -loss_db * occlusion / 20);
    }

    float wanted_ = 0;
    float now_ = 0;
    Vec2 lows_{0};
};

}  // namespace tetrachord::sound
