// One flat patch of contact, as constraints on two bodies' velocities, solved by sequential impulses (Catto,
// "Iterative Dynamics with Temporal Coherence", 2005). We depart from it in solving a patch's points
// together.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/physics/collision/manifold.hpp"
#include "runtime/physics/rigid/body.hpp"
#include "runtime/physics/rigid/prefetch.hpp"

namespace tetrachord::physics {

struct ContactPoint {
    static constexpr float unconstrained = -1e30F;
    static constexpr int long_idle = 100;

    // The angular part of its row of the Jacobian: the torque on A for a unit impulse. B takes the opposite
    // of its own.
    Vec3A angular_a{0};
    Vec3A angular_b{0};
    Vec3A point{0};                                  // from A's centre, in the world's axes
    float impulse = 0;                               // N s along the normal, in this solve
    float least = 0;                                 // the impulse may not fall below this
    float target = unconstrained;                    // m/s: the slowest separation allowed
    float mass = 0;                                  // kg: the mass that this point alone feels
    std::array<float, max_patch_points> coupling{};  // the speed that an impulse here gives each point
    float gap = 0;                                   // m, where the bodies stood when the sub-step began
    float curving = 0;                               // m/s of separation that following a curved path needs
    float push_out = 0;                              // the impulse of the overlap pass
    int idle = long_idle;  // sub-steps since this point, or one near it, bore a load
};

struct ContactPatch {
    Vec3A normal{0};  // the way A is pushed
    Vec3A offset{0};  // from A's centre to B's
    int count = 0;
    bool prepared = false;

    // Friction: two directions in the plane, and twist about the normal, scaled by `spread` into the same
    // units.
    float spread = 0;  // m, of the load about its centre
    float slide_mass = 0;
    Vec3A curving{0};           // m/s of slip along the three that following a curved path needs
    Vec3A friction_impulse{0};  // N s along the three
    Vec3A centre{0};            // of pressure, from A's centre
    std::array<Vec3A, 2> tangents{};
    Mat3A friction_mass{0};

    Vec3A rolling_impulse{0};  // N m s on A, against rolling
    float rolling_mass = 0;
    float rolling_arm = 0;

    std::array<ContactPoint, max_patch_points> slots;

    [[nodiscard]] std::span<ContactPoint> points() noexcept { return {slots.data(), slots.data() + count}; }
    [[nodiscard]] std::span<const ContactPoint> points() const noexcept {
        return {slots.data(), slots.data() + count};
    }

    /// How fast a point separates; or, given displacements, how far.
    [[nodiscard]] float separation(const ContactPoint& at, const Twist& a, const Twist& b) const noexcept {
        return sum(normal * (a.linear - b.linear) + at.angular_a * a.angular - at.angular_b * b.angular);
    }

    /// The velocity of A's material against B's at a point.
    [[nodiscard]] Vec3A relative_velocity(Vec3A point, const Twist& a, const Twist& b) const noexcept {
        return a.linear + cross(a.angular, point) - b.linear - cross(b.angular, point - offset);
    }
    /// The part of that along the surface.
    [[nodiscard]] Vec3A slip(Vec3A point, const Twist& a, const Twist& b) const noexcept {
        const Vec3A relative = relative_velocity(point, a, b);
        return relative - normal * dot(relative, normal);
    }

    [[nodiscard]] float load() const noexcept {
        float total = 0;
        for (const ContactPoint& point : points()) total += point.impulse;
        return total;
    }
    /// Whether it stands on three points or more, and so cannot roll.
    [[nodiscard]] bool stands() const noexcept {
        return count > 2 && std::ranges::count_if(
                                points(), [](const ContactPoint& point) { return point.impulse > 0; }) > 2;
    }
    [[nodiscard]] Vec3A friction() const noexcept {
        return tangents[0] * friction_impulse[0] + tangents[1] * friction_impulse[1];
    }
    [[nodiscard]] Vec3A centre_of_pressure() const noexcept;

    /// Lays out the geometry, with no impulses.
    void set(std::span<const ManifoldPoint> found, Vec3A a_to_b) noexcept;
    void forget_impulses() noexcept;
};

/// Most patches have no more than two points.
inline constexpr std::size_t usual_patch_bytes =
    sizeof(ContactPatch) - (max_patch_points - 2) * sizeof(ContactPoint);

/// The friction, restitution and rolling resistance of a contact between two surfaces.
[[nodiscard]] Finish combine_finishes(const Finish& a, const Finish& b) noexcept;

/// A patch between its two bodies, for the length of one solve.
class ContactConstraint {
public:
    /// `contour` multiplies the resistance to rolling, but not that to spinning on the spot.
    ContactConstraint(ContactPatch& patch, Body& a, Body& b, const Finish& finish,
                      float contour = 1) noexcept;

    /// Applies the impulses that the patch holds from the last solve.
    void warm_start() noexcept { apply(1); }

    /// Adds those impulses to the bodies, times `sign`.
    void apply(float sign) noexcept;

    /// One pass. Returns the largest change of speed that it made, in m/s.
    float solve() noexcept;

    /// One pass that moves the bodies until no overlap exceeds `slop`, by no more than `limit` at a time.
    void push_apart(float seconds, float slop, float limit) noexcept;

    /// All of a patch's impulses but the rolling one, which is tiny.
    struct Impulses {
        Vec4 normal{0};
        Vec3A friction_impulse{0};
    };
    [[nodiscard]] Impulses impulses() const noexcept;
    void add(const Impulses& more) noexcept;

    /// The weight that makes the square of an impulse an energy.
    [[nodiscard]] float inverse_mass() const noexcept { return a_->inverse_mass + b_->inverse_mass; }

    /// Call it some constraints ahead of a pass.
    [[gnu::always_inline]] void fetch() const noexcept {
        prefetch<ContactPatch, usual_patch_bytes>(patch_);
        prefetch<Body, 128>(a_);
        prefetch<Body, 128>(b_);
    }

private:
    void prepare() noexcept;
    template <int Count>
    float solve_normals() noexcept;
    template <int Count>
    void push_points_apart(float seconds, float slop, float limit) noexcept;

    /// An impulse on A, and its moments about the two bodies' centres. B takes the opposite.
    struct Push {
        Vec3A impulse{0};
        Vec3A moment_a{0};
        Vec3A moment_b{0};
    };
    [[nodiscard]] Push normal_push(std::span<const float> impulses) const noexcept;
    [[nodiscard]] Push friction_push(Vec3A friction_impulse) const noexcept {
        const Vec3A impulse =
            patch_->tangents[0] * friction_impulse[0] + patch_->tangents[1] * friction_impulse[1];
        const Vec3A twist = patch_->normal * (patch_->spread * friction_impulse[2]);
        return {impulse, cross(patch_->centre, impulse) + twist,
                cross(patch_->centre - patch_->offset, impulse) + twist};
    }

    /// Adds a push to the bodies' velocities, or to another of their twists.
    void give(const Push& push, Twist Body::*twist = &Body::velocity) noexcept {
        (a_->*twist).linear += push.impulse * a_->inverse_mass;
        (a_->*twist).angular += a_->inverse_inertia * push.moment_a;
        (b_->*twist).linear -= push.impulse * b_->inverse_mass;
        (b_->*twist).angular -= b_->inverse_inertia * push.moment_b;
    }

    // In friction.cpp.
    void prepare_rolling() noexcept;
    void prepare_friction(Vec3A centre, float spread) noexcept;
    void follow_pressure(float load) noexcept;
    float solve_friction(float load) noexcept;
    void solve_rolling(float load) noexcept;

    ContactPatch* patch_;
    Body* a_;
    Body* b_;
    float friction_;
    float rolling_resistance_;
    float spin_weight_;  // of the spin about the normal, beside rolling
};

}  // namespace tetrachord::physics
