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

/// The angular part of one row of the constraints' Jacobian.
struct JacobianRow {
    Vec3 angular_a{0};  // the torque on A for a unit impulse; B takes the opposite of its own
    Vec3 angular_b{0};
    Vec3 response_a{0};  // the spin that results
    Vec3 response_b{0};

    template <Twist T>
    [[nodiscard]] float rate(const T& a, const T& b) const noexcept {
        return dot(angular_a, a.angular) - dot(angular_b, b.angular);
    }
    /// The rate that a unit impulse along another row gives this one.
    [[nodiscard]] float response_to(const JacobianRow& other) const noexcept {
        return dot(angular_a, other.response_a) + dot(angular_b, other.response_b);
    }
};

struct ContactPoint {
    static constexpr float unconstrained = -1e30F;
    static constexpr int long_idle = 100;

    JacobianRow row;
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

struct ContactPatch {
    Vec3 normal{0};  // the way A is pushed
    int count = 0;
    Vec3 offset{0};  // from A's centre to B's
    bool prepared = false;

    // Friction: two directions in the plane, and twist about the normal, scaled by `spread` into the same
    // units.
    Vec3 centre{0};    // of pressure, from A's centre
    float spread = 0;  // m, of the load about that centre
    std::array<Vec3, 2> tangents{};
    std::array<JacobianRow, 3> friction_rows;
    Mat3 friction_mass{0};
    float slide_mass = 0;
    Vec3 friction_impulse{0};  // N s along the three
    Vec3 curving{0};           // m/s of slip along the three that following a curved path needs
    Vec3 rolling_impulse{0};   // N m s on A, against rolling
    float rolling_mass = 0;
    float rolling_arm = 0;

    std::array<ContactPoint, max_patch_points> slots;

    [[nodiscard]] std::span<ContactPoint> points() noexcept { return {slots.data(), slots.data() + count}; }
    [[nodiscard]] std::span<const ContactPoint> points() const noexcept {
        return {slots.data(), slots.data() + count};
    }

    /// How fast a point separates; or, given displacements, how far.
    template <Twist T>
    [[nodiscard]] float separation(const ContactPoint& at, const T& a, const T& b) const noexcept {
        return dot(normal, a.linear - b.linear) + at.row.rate(a, b);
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
    [[nodiscard]] Vec3 friction() const noexcept {
        return tangents[0] * friction_impulse.x + tangents[1] * friction_impulse.y;
    }
    [[nodiscard]] Vec3 centre_of_pressure() const noexcept;

    /// Lays out the geometry, with no impulses.
    void set(std::span<const ManifoldPoint> found, Vec3 a_to_b) noexcept;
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
        Vec3 friction_impulse{0};
    };
    [[nodiscard]] Impulses impulses() const noexcept;
    void add(const Impulses& more) noexcept;

    /// The weight that makes the square of an impulse an energy.
    [[nodiscard]] float inverse_mass() const noexcept { return a_->inverse_mass + b_->inverse_mass; }

    /// Call it some constraints ahead of a pass.
    [[gnu::always_inline]] void fetch() const noexcept {
        prefetch<ContactPatch, usual_patch_bytes>(patch_);
        prefetch(&a_->velocity);
        prefetch(&b_->velocity);
    }

private:
    void prepare() noexcept;
    float solve_normals() noexcept;
    [[nodiscard]] JacobianRow make_row(Vec3 angular_a, Vec3 angular_b) const noexcept;

    // In friction.cpp.
    void prepare_rolling() noexcept;
    void prepare_friction(Vec3 centre, float spread) noexcept;
    void follow_pressure(float load) noexcept;
    float solve_friction(float load) noexcept;
    void solve_rolling(float load) noexcept;
    void apply_friction(Vec3 friction_impulse) noexcept;
    void apply_rolling(Vec3 rolling_impulse) noexcept;

    ContactPatch* patch_;
    Body* a_;
    Body* b_;
    float friction_;
    float rolling_resistance_;
    float spin_weight_;  // of the spin about the normal, beside rolling
};

}  // namespace tetrachord::physics
