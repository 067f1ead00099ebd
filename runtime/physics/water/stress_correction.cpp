#include "runtime/physics/water/stress_correction.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::physics::water {
namespace {

// Speeds are in those of a fall through one spacing. Stray currents die below a strength of about 0.85.
constexpr float resting_strength = 0.7F;
constexpr float resting_pace = 0.01F;
constexpr float flowing_pace = 0.09F;
constexpr float speed_memory = 0.985F;  // in a tick; it bridges the moments at which a wave stands still

// Of the pressure. The layer against a flat wall needs 0.12 at rest, and twice that as particles join and
// leave it. In a hollow that layer is barely stable, and would be drawn along the wall.
constexpr float largest_correction = 0.3F;
constexpr float largest_in_hollow = 0.1F;
constexpr float hollow_curvature = 0.15F;  // the sum of the principal ones

constexpr float surface_depth = 0.4F;  // spacings; the top layer has no pressure, but is stretched by waves

}  // namespace

void StressCorrection::begin_tick(float speed, float gravity, float tension) noexcept {
    recent_speed_ = std::max(recent_speed_ * speed_memory, speed);
    const float pace = recent_speed_ / std::sqrt(gravity + tension + 1e-9F);
    strength_ = std::lerp(resting_strength, 1.0F,
                          std::clamp((pace - resting_pace) / (flowing_pace - resting_pace), 0.0F, 1.0F));
    surface_pressure_ = surface_depth * gravity;
}

Stress StressCorrection::of(Stress virial, float pressure, std::span<const Wall> walls) const noexcept {
    float open = 1;
    for (const Wall& wall : walls) {
        if (wall.fall == 0) continue;
        virial.add_along(wall.normal, pressure * wall.fall * wall.distance);
        open *= 1 - std::clamp(-wall.curvature_local.trace() / hollow_curvature, 0.0F, 1.0F);
    }
    const Stress deviator = virial.deviator();
    const float largest =
        std::lerp(largest_in_hollow, largest_correction, open) * (pressure + open * surface_pressure_);
    return deviator * (-strength_ * std::min(largest / (deviator.norm() + 1e-9F), 1.0F));
}

}  // namespace tetrachord::physics::water
