#include "runtime/physics/rigid/contact_constraint.hpp"

#include <cmath>

namespace tetrachord::physics {
namespace {

using PointValues = std::array<float, max_patch_points>;

float response(const Lever& row, const Lever& pushed) noexcept {
    return dot(row.arm_a, pushed.turn_a) + dot(row.arm_b, pushed.turn_b);
}

/// Gauss-Seidel among one patch's points, on their `shortfalls` alone, which is far cheaper than on the
/// bodies. `floors` are the least changes allowed.
PointValues share_out(const Patch& patch, PointValues shortfalls, const PointValues& floors) noexcept {
    const int sweeps = patch.count == 1 ? 1 : patch.count + 1;
    PointValues changes{};
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (int i = 0; i < patch.count; ++i) {
            const ContactPoint& point = patch.slots[i];
            const float step = std::max(shortfalls[i] * point.mass, floors[i] - changes[i]);
            changes[i] += step;
            for (int j = 0; j < max_patch_points; ++j) shortfalls[j] -= step * point.coupling[j];
        }
    }
    return changes;
}

void push(const Patch& patch, const PointValues& impulses, float inverse_mass_a, Velocity& a,
          float inverse_mass_b, Velocity& b) noexcept {
    float sum = 0;
    Vec3 turn_a(0);
    Vec3 turn_b(0);
    for (int i = 0; i < patch.count; ++i) {
        sum += impulses[i];
        turn_a += patch.slots[i].lever.turn_a * impulses[i];
        turn_b += patch.slots[i].lever.turn_b * impulses[i];
    }
    a.linear += patch.normal * (sum * inverse_mass_a);
    a.angular += turn_a;
    b.linear -= patch.normal * (sum * inverse_mass_b);
    b.angular -= turn_b;
}

/// No less than the largest eigenvalue of a symmetric matrix (Gershgorin).
float largest_response(const Mat3& matrix) noexcept {
    const Vec3 sums = abs(matrix[0]) + abs(matrix[1]) + abs(matrix[2]);
    return std::max({sums.x, sums.y, sums.z});
}

}  // namespace

Vec3 Patch::centre_of_pressure() const noexcept {
    const float total = load();
    Vec3 sum(0);
    for (const ContactPoint& point : points())
        sum += point.point * (total > 0 ? point.impulse / total : 1.0F / count);
    return sum;
}

void Patch::set(std::span<const Spot> spots, Vec3 a_to_b) noexcept {
    normal = spots[0].normal;
    count = static_cast<int>(spots.size());
    offset = a_to_b;
    prepared = false;
    grip = roll = curving = Vec3(0);
    spread = 0;
    // Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    const float sign = std::copysign(1.0F, normal.z);
    const float k = -1 / (sign + normal.z);
    tangents = {Vec3(1 + sign * normal.x * normal.x * k, sign * normal.x * normal.y * k, -sign * normal.x),
                Vec3(normal.x * normal.y * k, sign + normal.y * normal.y * k, -normal.y)};
    for (int i = 0; i < count; ++i) {
        const Vec3 point = spots[i].point;
        slots[i] = {.lever = {cross(point, normal), cross(point - offset, normal)},
                    .point = point,
                    .gap = spots[i].gap};
    }
}

void Patch::forget_impulses() noexcept {
    grip = roll = Vec3(0);
    for (ContactPoint& point : points()) point.impulse = 0;
}

Constraint::Constraint(Patch& patch, Body& a, Body& b, const Finish& finish) noexcept
    : patch_(&patch),
      a_(&a),
      b_(&b),
      friction_(finish.friction),
      rolling_resistance_(finish.rolling_resistance) {
    if (!patch.prepared) prepare();
}

Lever Constraint::lever(Vec3 arm_a, Vec3 arm_b) const noexcept {
    return {arm_a, arm_b, a_->inverse_inertia * arm_a, b_->inverse_inertia * arm_b};
}

void Constraint::prepare() noexcept {
    Patch& patch = *patch_;
    const float inverse_mass = a_->inverse_mass + b_->inverse_mass;
    for (ContactPoint& point : patch.points()) point.lever = lever(point.lever.arm_a, point.lever.arm_b);
    for (int i = 0; i < patch.count; ++i) {
        ContactPoint& point = patch.slots[i];
        for (int j = 0; j <= i; ++j) {
            point.coupling[j] = patch.slots[j].coupling[i] =
                inverse_mass + response(patch.slots[j].lever, point.lever);
        }
        point.mass = 1 / point.coupling[i];
    }
    aim_friction(patch.centre_of_pressure(), patch.spread);
    const float turning = largest_response(a_->inverse_inertia + b_->inverse_inertia);
    patch.roll_mass = turning > 0 ? 1 / turning : 0;
    patch.roll_arm = length(a_->dynamic() ? patch.centre : patch.centre - patch.offset);
    patch.prepared = true;
}

void Constraint::aim_friction(Vec3 centre, float spread) noexcept {
    Patch& patch = *patch_;
    patch.centre = centre;
    patch.spread = spread;
    auto& [u, v, twist] = patch.grips;
    u = lever(cross(centre, patch.tangents[0]), cross(centre - patch.offset, patch.tangents[0]));
    v = lever(cross(centre, patch.tangents[1]), cross(centre - patch.offset, patch.tangents[1]));
    twist = lever(patch.normal * spread, patch.normal * spread);

    // Scaled to be near 1, so that the determinant is in range for any mass.
    const float inverse_mass = a_->inverse_mass + b_->inverse_mass;
    const float mass = 1 / inverse_mass;
    const float uv = response(u, v) * mass;
    const float ut = response(u, twist) * mass;
    const float vt = response(v, twist) * mass;
    const Mat3 responses(1 + response(u, u) * mass, uv, ut, uv, 1 + response(v, v) * mass, vt, ut, vt,
                         response(twist, twist) * mass * 1.001F + 1e-6F);
    patch.grip_mass = inverse(responses) * mass;
    patch.slide_mass = mass / largest_response(responses);
}

void Constraint::follow_pressure(float load) noexcept {
    constexpr float point_share = 0.7F;  // a real face bears all over, and not only at its corners
    Patch& patch = *patch_;
    const Vec3 centre = patch.centre_of_pressure();
    float moment = 0;
    for (const ContactPoint& point : patch.points())
        moment += point.impulse * dot(point.point - centre, point.point - centre);
    const float spread = point_share * std::sqrt(moment / load);
    const Vec3 moved = centre - patch.centre;
    if (dot(moved, moved) + square(spread - patch.spread) <=
        square(0.1F * spread) + 1e-8F * dot(centre, centre))
        return;
    apply_grip(-patch.grip);
    aim_friction(centre, spread);
    apply_grip(patch.grip);
}

void Constraint::apply_grip(Vec3 grip) noexcept {
    const auto& [u, v, twist] = patch_->grips;
    const Vec3 force = patch_->tangents[0] * grip.x + patch_->tangents[1] * grip.y;
    a_->velocity.linear += force * a_->inverse_mass;
    a_->velocity.angular += u.turn_a * grip.x + v.turn_a * grip.y + twist.turn_a * grip.z;
    b_->velocity.linear -= force * b_->inverse_mass;
    b_->velocity.angular -= u.turn_b * grip.x + v.turn_b * grip.y + twist.turn_b * grip.z;
}

void Constraint::apply_roll(Vec3 roll) noexcept {
    a_->velocity.angular += a_->inverse_inertia * roll;
    b_->velocity.angular -= b_->inverse_inertia * roll;
}

void Constraint::warm_start() noexcept {
    PointValues impulses{};
    for (int i = 0; i < patch_->count; ++i) impulses[i] = patch_->slots[i].impulse;
    push(*patch_, impulses, a_->inverse_mass, a_->velocity, b_->inverse_mass, b_->velocity);
    apply_grip(patch_->grip);
    apply_roll(patch_->roll);
}

float Constraint::solve_normals() noexcept {
    Patch& patch = *patch_;
    PointValues shortfalls{};
    PointValues floors{};
    const float closing = dot(patch.normal, a_->velocity.linear - b_->velocity.linear);
    for (int i = 0; i < patch.count; ++i) {
        const ContactPoint& point = patch.slots[i];
        shortfalls[i] = point.target - closing - point.lever.rate(a_->velocity, b_->velocity);
        floors[i] = point.least - point.impulse;
    }
    const PointValues changes = share_out(patch, shortfalls, floors);
    push(patch, changes, a_->inverse_mass, a_->velocity, b_->inverse_mass, b_->velocity);
    float largest = 0;
    for (int i = 0; i < patch.count; ++i) {
        ContactPoint& point = patch.slots[i];
        point.impulse = changes[i] <= floors[i] ? point.least : point.impulse + changes[i];
        largest = std::max(largest, std::abs(changes[i]) * point.coupling[i]);
    }
    return largest;
}

float Constraint::solve_friction(float load) noexcept {
    Patch& patch = *patch_;
    const Velocity& a = a_->velocity;
    const Velocity& b = b_->velocity;
    const Vec3 relative = a.linear - b.linear;
    const Vec3 slip =
        Vec3(dot(patch.tangents[0], relative) + patch.grips[0].rate(a, b),
             dot(patch.tangents[1], relative) + patch.grips[1].rate(a, b), patch.grips[2].rate(a, b)) -
        patch.curving;
    const float limit = friction_ * load;
    Vec3 grip = patch.grip - patch.grip_mass * slip;
    if (!(dot(grip, grip) <= limit * limit)) {
        // Sliding. One mass for all directions leaves the friction exactly opposite to the slip.
        grip = patch.grip - patch.slide_mass * slip;
        if (const float size = length(grip); size > limit) grip *= limit / size;
    }
    const Vec3 change = grip - patch.grip;
    patch.grip = grip;
    apply_grip(change);
    return std::max(std::abs(change.x), std::abs(change.y)) * (a_->inverse_mass + b_->inverse_mass);
}

void Constraint::solve_rolling(float load) noexcept {
    Patch& patch = *patch_;
    const float limit = rolling_resistance_ * load * patch.roll_arm;
    Vec3 roll = patch.roll - (a_->velocity.angular - b_->velocity.angular) * patch.roll_mass;
    if (const float squared = dot(roll, roll); squared > limit * limit) roll *= limit / std::sqrt(squared);
    apply_roll(roll - patch.roll);
    patch.roll = roll;
}

float Constraint::solve() noexcept {
    const float change = solve_normals();
    const float load = patch_->load();
    if (load == 0 && change == 0 && patch_->grip == Vec3(0) && patch_->roll == Vec3(0)) return 0;
    if (patch_->count > 1 && load > 0) follow_pressure(load);
    if (const bool rolls = rolling_resistance_ > 0 && !patch_->stands(); rolls || patch_->roll != Vec3(0))
        solve_rolling(rolls ? load : 0);
    return std::max(change, solve_friction(load));
}

void Constraint::push_apart(float seconds, float slop, float limit) noexcept {
    constexpr float share = 0.3F;  // of the overlap that one sub-step removes
    Patch& patch = *patch_;
    const Displacement a = a_->displacement(seconds);
    const Displacement b = b_->displacement(seconds);
    PointValues shortfalls{};
    PointValues floors{};
    bool pushes = false;
    for (int i = 0; i < patch.count; ++i) {
        const ContactPoint& point = patch.slots[i];
        const float depth =
            -slop - point.gap - std::max(patch.separation(point, a, b), -std::max(point.gap, 0.0F));
        shortfalls[i] = (depth > 0 ? std::min(share * depth, limit) : depth) -
                        patch.separation(point, a_->nudge, b_->nudge);
        floors[i] = -point.push_out;
        pushes = pushes || shortfalls[i] > 0 || floors[i] < 0;
    }
    if (!pushes) return;
    const PointValues changes = share_out(patch, shortfalls, floors);
    push(patch, changes, a_->inverse_mass, a_->nudge, b_->inverse_mass, b_->nudge);
    for (int i = 0; i < patch.count; ++i) patch.slots[i].push_out += changes[i];
}

Constraint::Impulses Constraint::impulses() const noexcept {
    Impulses all{.grip = patch_->grip};
    for (int i = 0; i < patch_->count; ++i) all.normal[i] = patch_->slots[i].impulse;
    return all;
}

void Constraint::add(const Impulses& more) noexcept {
    PointValues changes{};
    for (int i = 0; i < patch_->count; ++i) {
        ContactPoint& point = patch_->slots[i];
        changes[i] = std::max(more.normal[i], point.least - point.impulse);
        point.impulse += changes[i];
    }
    push(*patch_, changes, a_->inverse_mass, a_->velocity, b_->inverse_mass, b_->velocity);
    patch_->grip += more.grip;
    apply_grip(more.grip);
}

}  // namespace tetrachord::physics
