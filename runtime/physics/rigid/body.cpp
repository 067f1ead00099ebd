#include "runtime/physics/rigid/body.hpp"

#include <cmath>

namespace tetrachord::physics {
namespace {

Quat turn_by(Quat rotation, Vec3 radians) noexcept {
    const float squared = dot(radians, radians);
    if (squared < 0.01F) {  // the series is exact in single precision
        return normalize(Quat(1 - squared / 8 + squared * squared / 384, radians * (0.5F - squared / 48)) *
                         rotation);
    }
    const float angle = std::sqrt(squared);
    return normalize(angleAxis(angle, radians / angle) * rotation);
}

void limit(Vec3& v, float most) noexcept {
    constexpr float least = 1e-15F;  // keeps denormals out of the solver
    const float squared = dot(v, v);
    if (squared > least * least && squared <= most * most) return;
    v = squared > most * most && std::isfinite(squared) ? v * (most / std::sqrt(squared)) : Vec3(0);
}

}  // namespace

Quat Body::rotation_at_time(float time) const noexcept {
    const Vec3 radians = displacement(time).angular - turned;
    return radians == Vec3(0) ? rotation : turn_by(rotation, radians);
}

Placed Body::placed(float time, const DVec3& origin) const noexcept {
    const Displacement by = displacement(time);
    const bool same_axes = by.angular == turned || collider->kind() == ShapeKind::sphere;
    return {collider.get(), Vec3(position - origin) + by.linear,
            same_axes ? axes : mat3_cast(rotation_at_time(time))};
}

Bounds Body::bounds() const noexcept {
    const Vec3 half = collider->half();
    const Vec3 centre = position;
    const Vec3 middle = axes * collider->middle();
    const Vec3 extent = abs(axes[0]) * half.x + abs(axes[1]) * half.y + abs(axes[2]) * half.z;
    const Vec3 ball(collider->radius());
    return {centre + max(middle - extent, -ball), centre + min(middle + extent, ball)};
}

Bounds Body::swept_bounds(float seconds) const noexcept {
    const Bounds now = bounds();
    const Vec3 centre = position;
    const float swing = (length(shift.angular - turned) + length(velocity.angular) * seconds) * sweep_radius;
    const Vec3 end = displacement(seconds).linear;
    return {max(now.lower - swing, centre - collider->radius()) + min(min(shift.linear, end), 0.0F),
            min(now.upper + swing, centre + collider->radius()) + max(max(shift.linear, end), 0.0F)};
}

float Body::kinetic_energy(const Velocity& at) const noexcept {
    const Vec3 spin = at.angular * axes;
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

void Body::move(const Displacement& by) noexcept {
    position = clamp(position + DVec3(by.linear), -double{max_distance}, double{max_distance});
    if (by.angular != turned) set_rotation(turn_by(rotation, by.angular - turned));
    odometer += length(by.linear) + length(by.angular) * sweep_radius;
    shift = {};
    turned = Vec3(0);
}

void Body::turn_to_time(float time) noexcept {
    const Vec3 radians = displacement(time).angular;
    if (radians != turned) set_rotation(rotation_at_time(time));
    turned = radians;
}

void Body::precess(float seconds) noexcept {
    constexpr float longest_turn = 0.4F;  // radians over which the iteration below converges quickly
    constexpr int most_parts = 8;
    const float turn = length(velocity.angular) * seconds;
    if (collider->kind() == ShapeKind::sphere || turn < 1e-4F) return;

    // The implicit midpoint rule, in the body's own axes. The middle of the step includes half of what the
    // loads will add, which is taken to be what they last added; without it a wobbling disc gains energy.
    const Mat3& inertia = collider->inertia_per_kg();
    const Mat3 inverse = inverse_inertia_local * mass;
    const int parts = std::min(1 + static_cast<int>(turn / longest_turn), most_parts);
    const float step = seconds * std::min(1.0F / parts, longest_turn / turn);
    const Vec3 lead = supported && length(spun) < length(velocity.angular) / 2 ? spun / 2.0F : Vec3(0);
    Vec3 spin = (velocity.angular + lead) * axes;
    const float energy = dot(spin, inertia * spin);
    for (int part = 0; part < parts; ++part) {
        Vec3 middle = spin;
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
