// One flat patch of contact, as constraints on two bodies' velocities, solved by sequential impulses (Catto,
// "Iterative Dynamics with Temporal Coherence", 2005). We depart from it in two ways: a patch's points are
// solved together, and its friction acts once, at the centre of pressure, with sliding and twisting under one
// limit (the ellipsoid of Howe and Cutkosky, 1996).
#pragma once

#include <algorithm>
#include <span>

#include "runtime/physics/collision/manifold.hpp"
#include "runtime/physics/rigid/body.hpp"
#include "runtime/physics/rigid/prefetch.hpp"

namespace tetrachord::physics {

/// The turning part of one constraint.
struct Lever {
    Vec3 arm_a{0};  // the torque on A for a unit impulse; B takes the opposite of its own
    Vec3 arm_b{0};
    Vec3 turn_a{0};  // the spin that results
    Vec3 turn_b{0};

    [[nodiscard]] float rate(const Velocity& a, const Velocity& b) const noexcept {
        return dot(arm_a, a.angular) - dot(arm_b, b.angular);
    }
};

struct ContactPoint {
    static constexpr float unconstrained = -1e30F;
    static constexpr int long_idle = 100;

    Lever lever;
    float impulse = 0;                               // N s along the normal, in this solve
    float least = 0;                                 // the impulse may not fall below this
    float target = unconstrained;                    // m/s: the slowest separation allowed
    float mass = 0;                                  // kg: the mass that this point alone feels
    std::array<float, max_patch_points> coupling{};  // the speed that an impulse here gives each point
    Vec3 point{0};                                   // from A's centre, in the world's axes
    float gap = 0;                                   // m, where the bodies stood when the sub-step began
    float curving = 0;                               // m/s of separation that following a curved path needs
    float push_out = 0;                              // the impulse of the overlap pass
    int idle = long_idle;  // sub-steps since this point, or one near it, bore a load
};

struct Patch {
    Vec3 normal{0};  // the way A is pushed
    int count = 0;
    Vec3 offset{0};  // from A's centre to B's
    bool prepared = false;

    // Friction: two directions in the plane, and twist about the normal, scaled by `spread` into the same
    // units.
    Vec3 centre{0};    // of pressure, from A's centre
    float spread = 0;  // m, of the load about that centre
    std::array<Vec3, 2> tangents{};
    std::array<Lever, 3> grips;
    Mat3 grip_mass{0};
    float slide_mass = 0;
    Vec3 grip{0};     // N s along the three
    Vec3 curving{0};  // m/s of slip along the three that following a curved path needs
    Vec3 roll{0};     // N m s on A, against rolling
    float roll_mass = 0;
    float roll_arm = 0;

    std::array<ContactPoint, max_patch_points> slots;

    [[nodiscard]] std::span<ContactPoint> points() noexcept { return {slots.data(), slots.data() + count}; }
    [[nodiscard]] std::span<const ContactPoint> points() const noexcept {
        return {slots.data(), slots.data() + count};
    }

    /// How fast a point separates; or, given displacements, how far.
    [[nodiscard]] float separation(const ContactPoint& at, const Velocity& a,
                                   const Velocity& b) const noexcept {
        return dot(normal, a.linear - b.linear) + at.lever.rate(a, b);
    }

    /// The velocity of A's surface over B's at a point.
    [[nodiscard]] Vec3 slip(Vec3 point, const Velocity& a, const Velocity& b) const noexcept {
        const Vec3 relative =
            a.linear + cross(a.angular, point) - b.linear - cross(b.angular, point - offset);
        return relative - normal * dot(relative, normal);
    }

    [[nodiscard]] float load() const noexcept {
        float sum = 0;
        for (const ContactPoint& point : points()) sum += point.impulse;
        return sum;
    }
    /// Whether it stands on three points or more, and so cannot roll.
    [[nodiscard]] bool stands() const noexcept {
        return count > 2 && std::ranges::count_if(
                                points(), [](const ContactPoint& point) { return point.impulse > 0; }) > 2;
    }
    [[nodiscard]] Vec3 friction() const noexcept { return tangents[0] * grip.x + tangents[1] * grip.y; }
    [[nodiscard]] Vec3 centre_of_pressure() const noexcept;

    /// Lays out the geometry, with no impulses.
    void set(std::span<const Spot> spots, Vec3 a_to_b) noexcept;
    void forget_impulses() noexcept;
};

/// Most patches have no more than two points.
inline constexpr std::size_t usual_patch_bytes =
    sizeof(Patch) - (max_patch_points - 2) * sizeof(ContactPoint);

/// A patch between its two bodies, for the length of one solve.
class Constraint {
public:
    Constraint(Patch& patch, Body& a, Body& b, const Finish& finish) noexcept;

    /// Applies the impulses that the patch holds from the last solve.
    void warm_start() noexcept;

    /// One pass. Returns the largest change of speed that it made, in m/s.
    float solve() noexcept;

    /// One pass that nudges the bodies until no overlap exceeds `slop`, by no more than `limit` at a time.
    void push_apart(float seconds, float slop, float limit) noexcept;

    /// All of a patch's impulses but the rolling one, which is tiny.
    struct Impulses {
        Vec4 normal{0};
        Vec3 grip{0};
    };
    [[nodiscard]] Impulses impulses() const noexcept;
    void add(const Impulses& more) noexcept;

    /// The weight that makes the square of an impulse an energy.
    [[nodiscard]] float inverse_mass() const noexcept { return a_->inverse_mass + b_->inverse_mass; }

    /// Call it some constraints ahead of a pass.
    [[gnu::always_inline]] void fetch() const noexcept {
        prefetch<Patch, usual_patch_bytes>(patch_);
        prefetch(&a_->velocity);
        prefetch(&b_->velocity);
    }

private:
    void prepare() noexcept;
    void aim_friction(Vec3 centre, float spread) noexcept;
    void follow_pressure(float load) noexcept;
    float solve_normals() noexcept;
    float solve_friction(float load) noexcept;
    void solve_rolling(float load) noexcept;
    void apply_grip(Vec3 grip) noexcept;
    void apply_roll(Vec3 roll) noexcept;
    [[nodiscard]] Lever lever(Vec3 arm_a, Vec3 arm_b) const noexcept;

    Patch* patch_;
    Body* a_;
    Body* b_;
    float friction_;
    float rolling_resistance_;
};

}  // namespace tetrachord::physics
