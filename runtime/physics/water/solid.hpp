// An obstacle as the solver follows it through a tick's steps, in the solver's own units.
#pragma once

#include "runtime/physics/water/obstacle.hpp"

namespace tetrachord::physics::water {

/// Between the world's units and the solver's, whose origin is near the water so that floats stay fine.
struct Scale {
    Vec3 origin{0};         // m
    float spacing = 0.01F;  // m
    float mass = 0.001F;    // kg, of a particle

    [[nodiscard]] Vec3 to_solver(Vec3 point) const noexcept { return (point - origin) / spacing; }
    [[nodiscard]] Vec3 to_world(Vec3 point) const noexcept { return origin + point * spacing; }
};

/// What the water has given a solid.
struct FluidForce {
    Vec3 impulse{0};
    Vec3 moment{0};      // about the centre of mass
    float touching = 0;  // about how many particles press on it

    void add(Vec3 push, Vec3 arm) noexcept {
        impulse += push;
        moment += cross(arm, push);
    }
    void add(const FluidForce& other) noexcept {
        impulse += other.impulse;
        moment += other.moment;
        touching += other.touching;
    }
};

/// The water under a solid that is near a floor: see seepage.hpp.
struct Seepage {
    Vec3 up{0};  // from the floor; zero if there is none
    float floor = 0;
    FluidForce lift;  // what a film would give, as a force and a torque

    /// Archimedes' lift on a solid that the water covers, and otherwise 0. It replaces the force in `lift`.
    float buoyancy = 0;

    /// How much of the lift at a point of the solid should be a film's.
    [[nodiscard]] float share_at(Vec3 point) const noexcept {
        return glm::clamp(deepest - (dot(point, up) - floor), 0.0F, 1.0F);
    }
    static constexpr float deepest = 2.8F;
};

class Solid {
public:
    /// The obstacle must outlive it.
    Solid(const Obstacle& obstacle, const Scale& scale);

    // Where it is now.
    Vec3 position{0};
    Mat3 axes{1};
    Velocity velocity;

    bool still = false;  // throughout the tick

    Seepage seepage;

    [[nodiscard]] const Obstacle& obstacle() const noexcept { return *obstacle_; }
    [[nodiscard]] Vec3 velocity_at(Vec3 arm) const noexcept {
        return still ? Vec3(0) : velocity.linear + cross(velocity.angular, arm);
    }

    /// The speed of its fastest part, of those that water can meet.
    [[nodiscard]] float speed() const noexcept;

    /// The share of a half space that it fills if its faces are flat, as a particle beside it sees it.
    [[nodiscard]] float bulk() const noexcept;

    /// In cubic spacings; 0 if it is not known.
    [[nodiscard]] float volume() const noexcept;

    /// A box that holds it now.
    [[nodiscard]] Bounds bounds() const noexcept;

    /// As Obstacle::nearest, but now and in the solver's units; `swell` is a speed.
    [[nodiscard]] Nearest nearest(Vec3 point, float within) const;

    /// Takes a step of `seconds` in which the water gave it `load`, of which `in_gap` should have been a
    /// film's.
    void advance(const FluidForce& load, const FluidForce& in_gap, float seconds) noexcept;

    /// At the end of the tick. It leaves the lists empty.
    [[nodiscard]] Reaction reaction() const;

private:
    [[nodiscard]] Quat rotation() const noexcept;
    void follow_path() noexcept;

    const Obstacle* obstacle_;
    Scale scale_;
    Velocity path_;     // the mean velocity from `from` to `to`
    Mat3 end_axes_;     // at `to`
    float radius_ = 0;  // of all its parts that turn
    float time_ = 0;

    FluidForce total_;
    FluidForce film_error_;   // the impulse that a film would have given, less that which particles did
    float film_seconds_ = 0;  // that it spans: the seepage is not known in a tick's first step
    float share_ = 1;
    Velocity gained_;  // beyond the path's velocity
    Displacement strayed_;
};

/// The velocity that leads from one pose to another in a tick.
[[nodiscard]] Velocity mean_velocity(const Pose& from, const Pose& to) noexcept;

/// Turned further by a vector whose length is the angle.
[[nodiscard]] Quat turned(Quat rotation, Vec3 turn) noexcept;

}  // namespace tetrachord::physics::water
