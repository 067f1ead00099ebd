// Coulomb friction and rolling resistance. Friction acts once for a patch, at its centre of pressure, with
// sliding and twisting under one limit (the ellipsoid of Howe and Cutkosky, 1996).
#include <cmath>

#include "runtime/physics/rigid/contact_constraint.hpp"

namespace tetrachord::physics {
namespace {

/// No less than the largest eigenvalue of a symmetric matrix (Gershgorin).
float largest_response(const Mat3& matrix) noexcept {
    const Vec3 sums = abs(matrix[0]) + abs(matrix[1]) + abs(matrix[2]);
    return std::max({sums.x, sums.y, sums.z});
}

}  // namespace

Finish combine_finishes(const Finish& a, const Finish& b) noexcept {
    return {std::sqrt(a.friction * b.friction), std::sqrt(a.restitution * b.restitution),
            (a.rolling_resistance + b.rolling_resistance) / 2};
}

void ContactConstraint::prepare_rolling() noexcept {
    ContactPatch& patch = *patch_;
    const float turning = largest_response(a_->inverse_inertia + b_->inverse_inertia);
    patch.rolling_mass = turning > 0 ? 1 / turning : 0;
    patch.rolling_arm = length(a_->dynamic() ? patch.centre : patch.centre - patch.offset);
}

void ContactConstraint::prepare_friction(Vec3 centre, float spread) noexcept {
    ContactPatch& patch = *patch_;
    patch.centre = centre;
    patch.spread = spread;
    auto& [u, v, twist] = patch.friction_rows;
    u = make_row(cross(centre, patch.tangents[0]), cross(centre - patch.offset, patch.tangents[0]));
    v = make_row(cross(centre, patch.tangents[1]), cross(centre - patch.offset, patch.tangents[1]));
    twist = make_row(patch.normal * spread, patch.normal * spread);

    // Scaled to be near 1, so that the determinant is in range for any mass.
    const float inverse_mass = a_->inverse_mass + b_->inverse_mass;
    const float mass = 1 / inverse_mass;
    const float uv = u.response_to(v) * mass;
    const float ut = u.response_to(twist) * mass;
    const float vt = v.response_to(twist) * mass;
    const Mat3 responses(1 + u.response_to(u) * mass, uv, ut, uv, 1 + v.response_to(v) * mass, vt, ut, vt,
                         twist.response_to(twist) * mass * 1.001F + 1e-6F);
    patch.friction_mass = inverse(responses) * mass;
    patch.slide_mass = mass / largest_response(responses);
}

void ContactConstraint::follow_pressure(float load) noexcept {
    constexpr float point_share = 0.7F;  // a real face bears all over, and not only at its corners
    ContactPatch& patch = *patch_;
    const Vec3 centre = patch.centre_of_pressure();
    float moment = 0;
    for (const ContactPoint& point : patch.points())
        moment += point.impulse * dot(point.point - centre, point.point - centre);
    const float spread = point_share * std::sqrt(moment / load);
    const Vec3 moved = centre - patch.centre;
    if (dot(moved, moved) + square(spread - patch.spread) <=
        square(0.1F * spread) + 1e-8F * dot(centre, centre))
        return;
    apply_friction(-patch.friction_impulse);
    prepare_friction(centre, spread);
    apply_friction(patch.friction_impulse);
}

void ContactConstraint::apply_friction(Vec3 friction_impulse) noexcept {
    const auto& [u, v, twist] = patch_->friction_rows;
    const Vec3 force = patch_->tangents[0] * friction_impulse.x + patch_->tangents[1] * friction_impulse.y;
    a_->velocity.linear += force * a_->inverse_mass;
    a_->velocity.angular += u.response_a * friction_impulse.x + v.response_a * friction_impulse.y +
                            twist.response_a * friction_impulse.z;
    b_->velocity.linear -= force * b_->inverse_mass;
    b_->velocity.angular -= u.response_b * friction_impulse.x + v.response_b * friction_impulse.y +
                            twist.response_b * friction_impulse.z;
}

void ContactConstraint::apply_rolling(Vec3 rolling_impulse) noexcept {
    a_->velocity.angular += a_->inverse_inertia * rolling_impulse;
    b_->velocity.angular -= b_->inverse_inertia * rolling_impulse;
}

float ContactConstraint::solve_friction(float load) noexcept {
    ContactPatch& patch = *patch_;
    const Velocity& a = a_->velocity;
    const Velocity& b = b_->velocity;
    const Vec3 relative = a.linear - b.linear;
    const Vec3 slip = Vec3(dot(patch.tangents[0], relative) + patch.friction_rows[0].rate(a, b),
                           dot(patch.tangents[1], relative) + patch.friction_rows[1].rate(a, b),
                           patch.friction_rows[2].rate(a, b)) -
                      patch.curving;
    const float limit = friction_ * load;
    Vec3 friction_impulse = patch.friction_impulse - patch.friction_mass * slip;
    if (!(dot(friction_impulse, friction_impulse) <= limit * limit)) {
        // Sliding. One mass for all directions leaves the friction exactly opposite to the slip.
        friction_impulse = patch.friction_impulse - patch.slide_mass * slip;
        if (const float size = length(friction_impulse); size > limit) friction_impulse *= limit / size;
    }
    const Vec3 change = friction_impulse - patch.friction_impulse;
    patch.friction_impulse = friction_impulse;
    apply_friction(change);
    return std::max(std::abs(change.x), std::abs(change.y)) * (a_->inverse_mass + b_->inverse_mass);
}

void ContactConstraint::solve_rolling(float load) noexcept {
    ContactPatch& patch = *patch_;
    const float limit = rolling_resistance_ * load * patch.rolling_arm;
    Vec3 spin = a_->velocity.angular - b_->velocity.angular;
    spin -= patch.normal * ((1 - spin_weight_) * dot(spin, patch.normal));
    Vec3 rolling_impulse = patch.rolling_impulse - spin * patch.rolling_mass;
    if (const float squared = dot(rolling_impulse, rolling_impulse); squared > limit * limit)
        rolling_impulse *= limit / std::sqrt(squared);
    apply_rolling(rolling_impulse - patch.rolling_impulse);
    patch.rolling_impulse = rolling_impulse;
}

}  // namespace tetrachord::physics
