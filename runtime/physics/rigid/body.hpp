// One rigid body's state, and its free motion through a sub-step.
#pragma once

#include <array>
#include <concepts>
#include <vector>

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/rigid/restitution.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics {

/// What a Jacobian applies to: a Velocity gives a speed, and a Displacement a distance.
template <class T>
concept Twist = std::same_as<T, Velocity> || std::same_as<T, Displacement>;

inline constexpr int max_refinement = 8;

/// A pose that a body has stayed near, and for how long.
struct SleepTimer {
    DVec3 position{0};
    Quat rotation = no_rotation;
    int ticks = 0;
};

/// `time` into a sub-step, a body has moved by shift + velocity time + fall time^2 / 2. An impact changes the
/// velocity, and the shift with it so that the path stays unbroken.
struct Body {
    Velocity velocity;
    float inverse_mass = 0;
    Displacement shift;
    Vec3 turned{0};           // the part of that turn which `rotation` already holds
    Vec3 fall{0};             // m/s^2 while nothing holds the body up, and otherwise 0
    Displacement correction;  // out of overlaps; it adds no velocity
    Vec3 spun{0};             // rad/s that the loads added to the spin, in the last sub-step
    Velocity drift;           // the velocity with which it last moved

    double odometer = 0;     // m: no point of it has moved further, over its life
    float sweep_radius = 0;  // the collider's
    float motion_bound = 0;  // m: nor will in this sub-step, as things stand

    Motion motion = Motion::fixed;
    bool moving = false;  // awake and dynamic, or kinematic
    bool supported = false;
    DVec3 position{0};
    Quat rotation = no_rotation;
    Mat3 axes{1};
    Mat3 inverse_inertia{0};  // about the world's axes
    Mat3 inverse_inertia_local{0};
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
        return motion == Motion::kinematic && (velocity.linear != Vec3(0) || velocity.angular != Vec3(0));
    }
    [[nodiscard]] bool was_struck() const noexcept {
        return shift.linear != Vec3(0) || shift.angular != Vec3(0);
    }
    [[nodiscard]] Pose pose() const noexcept { return {Vec3(position), rotation}; }

    [[nodiscard]] Displacement displacement(float time) const noexcept {
        return {shift.linear + (velocity.linear + fall * (time / 2)) * time,
                shift.angular + velocity.angular * time};
    }
    [[nodiscard]] Velocity velocity_at_time(float time) const noexcept {
        return {velocity.linear + fall * time, velocity.angular};
    }
    [[nodiscard]] Quat rotation_at_time(float time) const noexcept;

    /// The body `time` into the sub-step, with the origin at `origin`.
    [[nodiscard]] Placed placed(float time, const DVec3& origin) const noexcept;
    [[nodiscard]] Bounds bounds() const noexcept;
    [[nodiscard]] float kinetic_energy(const Velocity& at) const noexcept;

    /// All that it will cover in the next `seconds`, if nothing stops it.
    [[nodiscard]] Bounds swept_bounds(float seconds) const noexcept;

    void measure_motion_bound(float seconds) noexcept;
    void set_rotation(Quat to) noexcept;
    /// Before an impact: brings the rotation and inertia up to its moment, since large turns do not add as
    /// vectors.
    void turn_to_time(float time) noexcept;
    void move(const Displacement& by) noexcept;

    /// Turns the spin as Euler's equations do, keeping the energy.
    void precess(float seconds) noexcept;

    /// Holds the velocity within the world's limits.
    void limit_velocity() noexcept;
};

}  // namespace tetrachord::physics
