// One rigid body's state, and its free motion through a sub-step.
#pragma once

#include <array>
#include <vector>

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/rigid/restitution.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics {

/// What a Jacobian applies to: a velocity, which gives a speed, or a small movement, which gives a distance.
struct Twist {
    Vec3A linear{0};
    Vec3A angular{0};
};

inline constexpr int max_refinement = 8;

/// A pose that a body has stayed near, and for how long.
struct SleepTimer {
    DVec3 position{0};
    Quat rotation = no_rotation;
    int ticks = 0;
};

/// `time` into a sub-step, a body has moved by shift + velocity time + fall time^2 / 2. An impact changes the
/// velocity, and the shift with it so that the path stays unbroken.
struct alignas(64) Body {
    // What every pair reads comes first, to fill few lines of the cache.
    Twist velocity;
    double odometer = 0;     // m: no point of it has moved further, over its life
    float motion_bound = 0;  // m: nor will in this sub-step, as things stand
    float sweep_radius = 0;  // the collider's
    float inverse_mass = 0;
    Motion motion = Motion::fixed;
    bool moving = false;  // awake and dynamic, or kinematic
    bool supported = false;
    Mat3A inverse_inertia{0};  // about the world's axes
    Vec3A fall{0};             // m/s^2 while nothing holds the body up, and otherwise 0
    Twist shift;
    Twist correction;  // out of overlaps; it adds no velocity

    Vec3A turned{0};  // the part of the shift's turn which `rotation` already holds
    Vec3A spun{0};    // rad/s that the loads added to the spin, in the last sub-step
    Twist drift;      // the velocity with which it last moved
    DVec3 position{0};
    Quat rotation = no_rotation;
    Mat3A axes{1};
    Mat3A inverse_inertia_local{0};
    float mass = 0;

    std::unique_ptr<Collider> collider;  // null while the slot is free
    std::vector<Index> pairs;
    BodyId id;
    Finish finish;
    std::unique_ptr<ElasticBody> elastic;  // null if its restitution is stated
    Wrench applied;                        // by the host, during this tick
    Wrench applied_at_sleep;               // likewise, when it fell asleep
    std::optional<Pose> target;            // of `move_to`
    bool arrived = false;                  // at its target, in the last tick

    SleepTimer rest;
    float refinement = 1;  // the steps that its contacts need in each of the world's sub-steps

    [[nodiscard]] bool dynamic() const noexcept { return motion == Motion::dynamic; }
    [[nodiscard]] bool asleep() const noexcept { return dynamic() && !moving; }
    [[nodiscard]] bool driven() const noexcept {
        return motion == Motion::kinematic && (velocity.linear != Vec3A(0) || velocity.angular != Vec3A(0));
    }
    [[nodiscard]] bool was_struck() const noexcept {
        return shift.linear != Vec3A(0) || shift.angular != Vec3A(0);
    }
    [[nodiscard]] Pose pose() const noexcept { return {Vec3(position), rotation}; }

    [[nodiscard]] Twist displacement(float time) const noexcept {
        return {shift.linear + (velocity.linear + fall * (time / 2)) * time,
                shift.angular + velocity.angular * time};
    }
    [[nodiscard]] Twist velocity_at_time(float time) const noexcept {
        return {velocity.linear + fall * time, velocity.angular};
    }
    [[nodiscard]] Mat3A axes_at_time(float time) const noexcept;

    /// The body `time` into the sub-step, with the origin at `origin`.
    [[nodiscard]] Placed placed(float time, const DVec3& origin) const noexcept;
    [[nodiscard]] BoundsA bounds() const noexcept;
    [[nodiscard]] float kinetic_energy(const Twist& at) const noexcept;

    /// All that it will cover in the next `seconds`, if nothing stops it.
    [[nodiscard]] BoundsA swept_bounds(float seconds) const noexcept;

    void measure_motion_bound(float seconds) noexcept;
    void set_rotation(Quat to) noexcept;
    /// Before an impact: brings the rotation and inertia up to its moment, since large turns do not add as
    /// vectors.
    void turn_to_time(float time) noexcept;
    void move(const Twist& by) noexcept;

    /// Turns the spin as Euler's equations do, keeping the energy.
    void precess(float seconds) noexcept;

    /// Holds the velocity within the world's limits.
    void limit_velocity() noexcept;
};

}  // namespace tetrachord::physics
