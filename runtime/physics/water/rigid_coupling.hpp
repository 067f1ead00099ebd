// Joins water to the rigid world, both ways.
//
// The rigid world steps first, with a guess at the water's force on each body. The water then follows each
// body along that path in its own short steps, and moves it off the path by the error of the guess. So a
// light body feels the water at once, and a heavy one leans on its supports with its true weight.
#pragma once

#include <map>

#include "runtime/physics/water/water.hpp"

namespace tetrachord::physics::water {

class RigidCoupling {
public:
    /// Advances both by a tick.
    std::span<const Reaction> step(World& world, Water& water);

    // The same in parts, for a caller with obstacles of its own.

    /// Before the world's step.
    void prepare(World& world, const Water& water);

    /// After it: the rigid bodies near the water. The caller may add to the list.
    [[nodiscard]] std::vector<Obstacle> obstacles(const World& world, const Water& water);

    /// After the water's step.
    void finish(World& world, Water& water, std::span<const Reaction> reactions);

    /// The tick that the world has just taken.
    [[nodiscard]] Tick tick(const World& world) const {
        return {world.settings().gravity, start_, world.now()};
    }

    /// The body of each of those obstacles.
    [[nodiscard]] std::span<const BodyId> bodies() const noexcept { return bodies_; }

private:
    struct Tracked {
        Pose pose;          // at the start of the tick
        Velocity velocity;  // likewise; for a kinematic body, its mean over the tick before
        Vec3 force{0};      // the guess
        Vec3 torque{0};
        Film film;
        bool arrived = true;
        bool held = false;
        bool near = false;
        float wetness = 0;  // of a speck
    };

    [[nodiscard]] Obstacle obstacle(const BodyView& body, Tracked& tracked) const;
    void find_supports(const World& world, std::span<Obstacle> obstacles) const;
    static void react(World& world, BodyId id, Tracked& tracked, const Reaction& reaction);
    static void carry_speck(const World& world, Water& water, BodyId id, Tracked& tracked);

    std::map<BodyId, Tracked> tracked_;
    std::vector<BodyId> bodies_;
    std::vector<BodyId> specks_;  // loose bodies too small for the particles to feel
    Frame start_ = 0;
};

/// How the water's guessed force should follow the true one: the share of the error taken up in a tick.
inline constexpr float guess_rate = 0.5F;

}  // namespace tetrachord::physics::water
