// The sound of one bubble. Its pitch is Minnaert's (1933) and its damping is from van den Doel,
// "Physically-based Models for Liquid Sounds" (2005). He sweeps the pitch at a chosen rate; we let the bubble
// float up, and take the pitch from its distance to the surface.
#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/base/bubble.hpp"

namespace tetrachord::sound {

[[nodiscard]] inline float minnaert_hz(float radius) noexcept {
    return 3.287F / radius;
}

/// In 1/s: radiation and heat conduction.
[[nodiscard]] inline float bubble_decay_rate(float radius) noexcept {
    return (0.13F + 0.0072F / std::sqrt(radius)) / radius;
}

/// The peak pressure in the air at 1 m, in Pa. Water is incompressible, so the surface heaves by just the
/// volume that the bubble gains, and radiates into half of space.
[[nodiscard]] inline float bubble_pressure(const Bubble& bubble) noexcept {
    const double omega = 2 * pi * minnaert_hz(bubble.radius);
    return static_cast<float>(2 * air_density * square(bubble.radius) * omega * bubble.wall_speed);
}

/// The pitch after `seconds`, as a multiple of that at the start: at most 1.51. A bubble near the surface has
/// less water to move (Strasberg, 1953). It floats up at Mendelson's speed (1967), or Stokes's if it is tiny.
[[nodiscard]] inline float bubble_pitch_rise(const Bubble& bubble, float seconds) noexcept {
    constexpr float gravity = 9.81F;
    constexpr float tension_per_density = 7.3e-5F;  // m^3/s^2
    constexpr float viscosity = 1e-6F;              // m^2/s
    const float r = bubble.radius;
    const float speed =
        std::min(std::sqrt(tension_per_density / r + gravity * r), 2 * gravity * r * r / (9 * viscosity));
    const auto moving_mass = [r](float depth) {
        const float nearness = r / (2 * std::max(depth, r));
        return 1 - nearness - square(square(nearness));
    };
    return std::sqrt(moving_mass(bubble.depth) / moving_mass(bubble.depth - speed * seconds));
}

}  // namespace tetrachord::sound
