#include "runtime/physics/rigid/body.hpp"

#include <cmath>

namespace tetrachord::physics {
namespace {

Quat turn_by(Quat rotation, Vec3A radians) noexcept {
    const float squared = dot(radians, radians);
    if (squared < 0.01F) {  // the series is exact in single precision
        return normalize(
            Quat(1 - squared / 8 + squared * squared / 384, Vec3(radians * (0.5F - squared / 48))) *
            rotation);
    }
    const float angle = std::sqrt(squared);
    return normalize(angleAxis(angle, Vec3(radians / angle)) * rotation);
}

void limit(Vec3A& v, float most) noexcept {
    constexpr float least = 1e-15F;  // keeps denormals out of the solver
    const float squared = dot(v, v);
    if (squared > least * least && squared <= most * most) return;
    v = squared > most * most && std::isfinite(squared) ? v * (most / std::sqrt(squared)) : Vec3A(0);
}

}  // namespace

Mat3A Body::axes_at_time(float time) const noexcept {
    const Vec3A radians = displacement(time).angular - turned;
    return radians == Vec3A(0) ? axes : Mat3A(mat3_cast(turn_by(rotation, radians)));
}

Placed Body::placed(float time, const DVec3& origin) const noexcept {
    return {collider.get(), Vec3(position - origin) + displacement(time).linear,
            collider->kind() == ShapeKind::sphere ? axes : axes_at_time(time)};
}

BoundsA Body::bounds() const noexcept {
    const Vec3A centre = Vec3(position);
    const Vec3A middle = axes * collider->middle();
    const Vec3A extent = abs(axes) * collider->half();
    const Vec3A ball(collider->radius());
    return {centre + max(middle - extent, -ball), centre + min(middle + extent, ball)};
}

BoundsA Body::swept_bounds(float seconds) const noexcept {
    const float swing = (length(shift.angular - turned) + length(velocity.angular) * seconds) * sweep_radius;
    const BoundsA swung = bounds().widened(swing);
    const BoundsA ball = BoundsA{Vec3(position), Vec3(position)}.widened(collider->radius());
    const Vec3A end = displacement(seconds).linear;
    return {max(swung.lower, ball.lower) + min(min(shift.linear, end), Vec3A(0)),
            min(swung.upper, ball.upper) + max(max(shift.linear, end), Vec3A(0))};
}

float Body::kinetic_energy(const Twist& at) const noexcept {
    const Vec3A spin = at.angular * axes;
    return mass * (dot(at.linear, at.linear) + dot(spin, collider->inertia_per_kg() * spin)) / 2;
}

void Body::measure_motion_bound(float seconds) noexcept {
    motion_bound =
        (length(velocity.linear) + length(fall) * seconds + length(velocity.angular) * sweep_radius) *
        seconds;
    if (was_struck()) motion_bound += length(shift.linear) + length(shift.angular) * sweep_radius;
}

void Body::set_rotation(Quat to) noexcept {
    rotation = to;
    axes = mat3_cast(to);
    inverse_inertia = collider->kind() == ShapeKind::sphere ? inverse_inertia_local
                                                            : axes * inverse_inertia_local * transpose(axes);
}

void Body::move(const Twist& by) noexcept {
    position = clamp(position + DVec3(Vec3(by.linear)), -double{max_distance}, double{max_distance});
    if (by.angular != turned) set_rotation(turn_by(rotation, by.angular - turned));
    odometer += length(by.linear) + length(by.angular) * sweep_radius;
    shift = {};
    turned = Vec3A(0);
}

void Body::turn_to_time(float time) noexcept {
    const Vec3A radians = displacement(time).angular;
    if (radians != turned) set_rotation(turn_by(rotation, radians - turned));
    turned = radians;
}

void Body::precess(float seconds) noexcept {
    constexpr float longest_turn = 0.4F;  // radians over which the iteration below converges quickly
    constexpr int most_parts = 8;
    const float turn = length(velocity.angular) * seconds;
    if (collider->kind() == ShapeKind::sphere || turn < 1e-4F) return;

    // The implicit midpoint rule, in the body's own axes. The middle of the step includes half of what the
    // loads will add, which is taken to be what they last added; without it a wobbling disc gains energy.
    const Mat3A inertia = collider->inertia_per_kg();
    const Mat3A inverse = inverse_inertia_local * mass;
    const int parts = std::min(1 + static_cast<int>(turn / longest_turn), most_parts);
    const float step = seconds * std::min(1.0F / parts, longest_turn / turn);
    const Vec3A lead = supported && length(spun) < length(velocity.angular) / 2 ? spun / 2.0F : Vec3A(0);
    Vec3A spin = (velocity.angular + lead) * axes;
    const float energy = dot(spin, inertia * spin);
    for (int part = 0; part < parts; ++part) {
        Vec3A middle = spin;
        for (int i = 0; i < 3; ++i) middle = spin - inverse * cross(middle, inertia * middle) * (step / 2);
        spin = 2.0F * middle - spin;
    }
    velocity.angular = axes * spin * std::sqrt(energy / dot(spin, inertia * spin)) - lead;
}

void Body::limit_velocity() noexcept {
    limit(velocity.linear, max_speed);
    limit(velocity.angular, max_spin);
}

}  // namespace tetrachord::physics
