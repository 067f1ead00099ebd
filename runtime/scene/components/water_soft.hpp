// Joins a scene's water to its soft bodies, both ways, as RigidCoupling does to the rigid ones.
#pragma once

#include <map>

#include "runtime/physics/water/shell.hpp"
#include "runtime/scene/components/soft_system.hpp"
#include "runtime/scene/components/water_sound.hpp"

namespace tetrachord {

class SoftCoupling {
public:
    explicit SoftCoupling(SoftSystem& soft) : soft_(soft) {}

    /// After the soft bodies' step: appends those that are near the water.
    void add_obstacles(const physics::World& rigid, const physics::water::Water& water,
                       std::vector<physics::water::Obstacle>& obstacles);

    /// After the water's step, with the reactions of those obstacles alone.
    void finish(Scene& scene, const physics::water::Water& water,
                std::span<const physics::water::Reaction> reactions, WaterSound& sound);

private:
    SoftSystem& soft_;
    std::map<physics::soft::SoftId, physics::water::Shell> shells_;  // in the order of their obstacles
};

}  // namespace tetrachord
