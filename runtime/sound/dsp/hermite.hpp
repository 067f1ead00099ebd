// From a slow signal to the output rate.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "formats/math.hpp"
#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/dsp/state_variable_filter.hpp"

namespace tetrachord::sound {

/// A cubic between two values with the given slopes.
struct HermiteSpan {
    HermiteSpan() = default;
    HermiteSpan(float from, float to, float from_slope, float to_slope) noexcept
        : terms{from, from_slope, 3 * (to - from) - 2 * from_slope - to_slope,
                2 * (from - to) + from_slope + to_slope} {}

    [[nodiscard]] float at(float t) const noexcept {
        return terms[0] + t * (terms[1] + t * (terms[2] + t * terms[3]));
    }

    std::array<float, 4> terms{};
};

/// Cubic Hermite interpolation, four samples late. Its slopes are of sixth order: Catmull and Rom's would
/// leave images some 15 dB stronger.
class HermiteUpsampler {
public:
    void push(float sample) noexcept {
        const std::array<float, 6> s =
            std::exchange(past_, {past_[1], past_[2], past_[3], past_[4], past_[5], sample});
        const float slope = (45 * (s[4] - s[2]) - 9 * (s[5] - s[1]) + (sample - s[0])) / 60;
        span_ = {s[2], s[3], std::exchange(slope_, slope), slope};
    }

    /// `phase` is the first frame's, and runs from 0 to 1 between pushes.
    void fill(std::span<float> out, float phase, float stride) const noexcept {
        const HermiteSpan cubic = span_;
        for (int i = 0; i < static_cast<int>(out.size()); ++i)
            out[i] = cubic.at(phase + static_cast<float>(i) * stride);
    }

private:
    std::array<float, 6> past_{};
    float slope_ = 0;
    HermiteSpan span_;
};

/// Fourth-order Butterworth filters that keep what lies between hearing's lower limit and the images.
class AudibleBand {
public:
    /// `lowest` is a share of the slow signal's rate, and `highest` of the output's.
    void tune(double lowest, double highest) noexcept {
        constexpr std::array<double, 2> dampings{1.847759, 0.765367};
        for (std::size_t i = 0; i < 4; ++i)
            sections_[i].tune(std::min(i < 2 ? lowest : highest, 0.45), dampings[i % 2]);
    }

    [[nodiscard]] float above_lowest(float sample) noexcept {
        return static_cast<float>(sections_[1].process(sections_[0].process(sample).high).high);
    }

    void below_highest(Block& block) noexcept {
        for (float& sample : block)
            sample = static_cast<float>(sections_[3].process(sections_[2].process(sample).low).low);
    }

private:
    std::array<StateVariableFilter, 4> sections_{};
};

}  // namespace tetrachord::sound
