// Decides when water is at rest, so that it can sleep, and when something has disturbed it.
#pragma once

#include "runtime/physics/water/fluid.hpp"

namespace tetrachord::physics::water {

class SleepTimer {
public:
    explicit SleepTimer(float spacing) : spacing_(spacing) {}

    [[nodiscard]] bool asleep() const noexcept;
    void wake() noexcept { ticks_ = 0; }

    /// Whether the obstacles are not those that the calm began with, or have moved since.
    [[nodiscard]] bool disturbed(std::span<const Obstacle> obstacles) const;

    /// After each tick that the water has been awake for. `gravity` is in the solver's units.
    void count(const Fluid& fluid, float gravity, std::span<const Obstacle> obstacles);

private:
    float spacing_;  // m
    int ticks_ = 0;
    std::vector<Pose> poses_;  // of the obstacles, when the calm began
};

}  // namespace tetrachord::physics::water
