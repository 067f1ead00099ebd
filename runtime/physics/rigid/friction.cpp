// Coulomb friction and rolling resistance. Friction acts once for a patch, at its centre of pressure, with
// sliding and twisting under one limit (the ellipsoid of Howe and Cutkosky, 1996).
#include <cmath>

#include "runtime/physics/rigid/contact_constraint.hpp"

namespace tetrachord::physics {
namespace {

/// No less than the largest eigenvalue of a symmetric matrix (Gershgorin).
float largest_response(const Mat3A& matrix) noexcept {
    const Vec3A sums = abs(matrix[0]) + abs(matrix[1]) + abs(matrix[2]);
    return std::max({sums[0], sums[1], sums[2]});
}

Mat3A symmetric_inverse(const Mat3A& matrix) noexcept {
    const Mat3A adjugate(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]),
                         cross(matrix[0], matrix[1]));
    return adjugate * (1 / dot(matrix[0], adjugate[0]));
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

void ContactConstraint::prepare_friction(Vec3A centre, float spread) noexcept {
    ContactPatch& patch = *patch_;
    patch.centre = centre;
    patch.spread = spread;
    const Vec3A twist = patch.normal * spread;
    const auto turning = [&](const Body& body, Vec3A arm) {
        const Mat3A rows(cross(arm, patch.tangents[0]), cross(arm, patch.tangents[1]), twist);
        return transpose(rows) * (body.inverse_inertia * rows);
    };

    // Scaled to be near 1, so that the determinant is in range for any mass.
    const float mass = 1 / inverse_mass();
    const Mat3A turns = (turning(*a_, centre) + turning(*b_, centre - patch.offset)) * mass;
    const Mat3A responses = turns + Mat3A({1, 0, 0}, {0, 1, 0}, {0, 0, 0.001F * turns[2][2] + 1e-6F});
    patch.friction_mass = symmetric_inverse(responses) * mass;
    patch.slide_mass = mass / largest_response(responses);
}

void ContactConstraint::follow_pressure(float load) noexcept {
    constexpr float point_share = 0.7F;  // a real face bears all over, and not only at its corners
    ContactPatch& patch = *patch_;
    const Vec3A centre = patch.centre_of_pressure();
    float moment = 0;
    for (const ContactPoint& point : patch.points())
        moment += point.impulse * dot(point.point - centre, point.point - centre);
    const float spread = point_share * std::sqrt(moment / load);
    const Vec3A moved = centre - patch.centre;
    if (dot(moved, moved) + square(spread - patch.spread) <=
        square(0.1F * spread) + 1e-8F * dot(centre, centre))
        return;
    give(friction_push(-patch.friction_impulse));
    prepare_friction(centre, spread);
    give(friction_push(patch.friction_impulse));
}

float ContactConstraint::solve_friction(float load) noexcept {
    ContactPatch& patch = *patch_;
    const Twist& a = a_->velocity;
    const Twist& b = b_->velocity;
    const Vec3A relative = patch.relative_velocity(patch.centre, a, b);
    const Vec3A slip = Vec3A(dot(patch.tangents[0], relative), dot(patch.tangents[1], relative),
                             patch.spread * dot(patch.normal, a.angular - b.angular)) -
                       patch.curving;
    const float limit = friction_ * load;
    Vec3A friction_impulse = patch.friction_impulse - patch.friction_mass * slip;
    if (!(dot(friction_impulse, friction_impulse) <= limit * limit)) {
        // Sliding. One mass for all directions leaves the friction exactly opposite to the slip.
        friction_impulse = patch.friction_impulse - patch.slide_mass * slip;
        if (const float size = length(friction_impulse); size > limit) friction_impulse *= limit / size;
    }
    const Vec3A change = friction_impulse - patch.friction_impulse;
    patch.friction_impulse = friction_impulse;
    give(friction_push(change));
    return std::max(std::abs(change[0]), std::abs(change[1])) * (a_->inverse_mass + b_->inverse_mass);
}

void ContactConstraint::solve_rolling(float load) noexcept {
    ContactPatch& patch = *patch_;
    const float limit = rolling_resistance_ * load * patch.rolling_arm;
    Vec3A spin = a_->velocity.angular - b_->velocity.angular;
    spin -= patch.normal * ((1 - spin_weight_) * dot(spin, patch.normal));
    Vec3A rolling_impulse = patch.rolling_impulse - spin * patch.rolling_mass;
    if (const float squared = dot(rolling_impulse, rolling_impulse); squared > limit * limit)
        rolling_impulse *= limit / std::sqrt(squared);
    const Vec3A change = rolling_impulse - patch.rolling_impulse;
    a_->velocity.angular += a_->inverse_inertia * change;
    b_->velocity.angular -= b_->inverse_inertia * change;
    patch.rolling_impulse = rolling_impulse;
}

}  // namespace tetrachord::physics
