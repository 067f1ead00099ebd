#pragma once

#include <algorithm>
#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord {

/// The point of the surface that is farthest in a direction.
[[nodiscard]] inline Vec3 farthest_towards(const Surface& surface, Vec3 direction) {
    return std::ranges::max(surface.positions, {}, [&](const Vec3& point) { return dot(point, direction); });
}

/// How a cooked body rolls best: about the principal axis for which its height varies least.
struct Wheel {
    Vec3 axis{0};
    Vec3 down{0};      // at first
    float radius = 0;  // m

    explicit Wheel(const Asset& asset) {
        constexpr int steps = 24;
        const Mat3& axes = asset.acoustics.pattern_axes;
        float least = HUGE_VALF;
        for (int i = 0; i < 3; ++i) {
            std::array<float, steps> heights{};
            float mean = 0;
            for (int step = 0; step < steps; ++step) {
                const Vec3 way =
                    angleAxis(static_cast<float>(2 * pi * step / steps), axes[i]) * axes[(i + 1) % 3];
                heights[step] = dot(farthest_towards(asset.surface, way), way);
                mean += heights[step] / steps;
            }
            const float wobble = (std::ranges::max(heights) - std::ranges::min(heights)) / mean;
            if (wobble >= least) continue;
            least = wobble;
            axis = axes[i];
            down = axes[(i + 1) % 3];
            radius = mean;
        }
    }
};

}  // namespace tetrachord
