#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "runtime/base/events.hpp"

namespace tetrachord::device {

[[nodiscard]] inline std::int16_t to_16_bits(float sample) noexcept {
    return static_cast<std::int16_t>(std::lrint(std::clamp(sample, -1.0F, 1.0F) * INT16_MAX));
}

inline constexpr Frame fade_frames = 128;

/// Ramps up sound that resumes after a gap. `faded` counts the frames of the ramp that are done.
inline void fade_in(std::span<float> stereo, Frame& faded) noexcept {
    for (std::size_t i = 0; i < stereo.size() && faded < fade_frames; i += 2, ++faded) {
        for (float& sample : stereo.subspan(i, 2)) sample *= static_cast<float>(faded) / fade_frames;
    }
}

}  // namespace tetrachord::device
