#include "runtime/physics/water/sleep.hpp"

#include <algorithm>

namespace tetrachord::physics::water {
namespace {

constexpr float calm_speed = 0.03F;  // times the speed of a fall through one spacing, rms
constexpr int calm_ticks_to_sleep = 60;
constexpr float waking_shift = 0.03F;  // spacings that an obstacle moves

}  // namespace

bool SleepTimer::asleep() const noexcept {
    return ticks_ >= calm_ticks_to_sleep;
}

bool SleepTimer::disturbed(std::span<const Obstacle> obstacles) const {
    return !std::ranges::equal(obstacles, poses_, [&](const Obstacle& obstacle, const Pose& was) {
        const Velocity moved = mean_velocity(was, obstacle.to);
        const float radius =
            std::min(distance(obstacle.bounds.lower, obstacle.bounds.upper) / 2, 100 * spacing_);
        return !obstacle.arrived && (length(moved.linear) + radius * length(moved.angular)) * tick_seconds <
                                        waking_shift * spacing_;
    });
}

void SleepTimer::count(const Fluid& fluid, float gravity, std::span<const Obstacle> obstacles) {
    double squares = 0;
    for (const Vec4& velocity : fluid.velocities()) squares += dot(velocity, velocity);
    const float limit = square(calm_speed) * gravity;
    const bool sleep_timer = squares < limit * fluid.count() && square(fluid.top_speed()) < 100 * limit;
    if (ticks_ == 0) {
        poses_.clear();
        for (const Obstacle& obstacle : obstacles) poses_.push_back(obstacle.to);
    }
    ticks_ = sleep_timer && !disturbed(obstacles) ? ticks_ + 1 : 0;
}

}  // namespace tetrachord::physics::water
