#include "runtime/physics/rigid/contact_constraint.hpp"

#include <cassert>
#include <cmath>

namespace tetrachord::physics {
namespace {

using PointValues = std::array<float, max_patch_points>;

/// Gauss-Seidel among one patch's points, on their `shortfalls` alone, which is far cheaper than on the
/// bodies. `floors` are the least changes allowed.
PointValues share_out(const ContactPatch& patch, PointValues shortfalls, const PointValues& floors) noexcept {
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

template <Twist T>
void push(const ContactPatch& patch, const PointValues& impulses, float inverse_mass_a, T& a,
          float inverse_mass_b, T& b) noexcept {
    float sum = 0;
    Vec3 response_a(0);
    Vec3 response_b(0);
    for (int i = 0; i < patch.count; ++i) {
        sum += impulses[i];
        response_a += patch.slots[i].row.response_a * impulses[i];
        response_b += patch.slots[i].row.response_b * impulses[i];
    }
    a.linear += patch.normal * (sum * inverse_mass_a);
    a.angular += response_a;
    b.linear -= patch.normal * (sum * inverse_mass_b);
    b.angular -= response_b;
}

}  // namespace

Vec3 ContactPatch::centre_of_pressure() const noexcept {
    const float total = load();
    Vec3 sum(0);
    for (const ContactPoint& point : points())
        sum += point.point * (total > 0 ? point.impulse / total : 1.0F / count);
    return sum;
}

void ContactPatch::set(std::span<const ManifoldPoint> found, Vec3 a_to_b) noexcept {
    assert(!found.empty() && found.size() <= slots.size());
    normal = found[0].normal;
    count = static_cast<int>(found.size());
    offset = a_to_b;
    prepared = false;
    friction_impulse = rolling_impulse = curving = Vec3(0);
    spread = 0;
    // Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    const float sign = std::copysign(1.0F, normal.z);
    const float k = -1 / (sign + normal.z);
    tangents = {Vec3(1 + sign * normal.x * normal.x * k, sign * normal.x * normal.y * k, -sign * normal.x),
                Vec3(normal.x * normal.y * k, sign + normal.y * normal.y * k, -normal.y)};
    for (int i = 0; i < count; ++i) {
        const Vec3 point = found[i].position;
        slots[i] = {.row = {cross(point, normal), cross(point - offset, normal)},
                    .point = point,
                    .gap = found[i].gap};
    }
}

void ContactPatch::forget_impulses() noexcept {
    friction_impulse = rolling_impulse = Vec3(0);
    for (ContactPoint& point : points()) point.impulse = 0;
}

ContactConstraint::ContactConstraint(ContactPatch& patch, Body& a, Body& b, const Finish& finish,
                                     float contour) noexcept
    : patch_(&patch),
      a_(&a),
      b_(&b),
      friction_(finish.friction),
      rolling_resistance_(contour * finish.rolling_resistance),
      spin_weight_(1 / square(contour)) {
    assert(a.dynamic() || b.dynamic());
    if (!patch.prepared) prepare();
}

JacobianRow ContactConstraint::make_row(Vec3 angular_a, Vec3 angular_b) const noexcept {
    return {angular_a, angular_b, a_->inverse_inertia * angular_a, b_->inverse_inertia * angular_b};
}

void ContactConstraint::prepare() noexcept {
    ContactPatch& patch = *patch_;
    const float inverse_mass = a_->inverse_mass + b_->inverse_mass;
    for (ContactPoint& point : patch.points()) point.row = make_row(point.row.angular_a, point.row.angular_b);
    for (int i = 0; i < patch.count; ++i) {
        ContactPoint& point = patch.slots[i];
        for (int j = 0; j <= i; ++j) {
            point.coupling[j] = patch.slots[j].coupling[i] =
                inverse_mass + patch.slots[j].row.response_to(point.row);
        }
        point.mass = 1 / point.coupling[i];
    }
    prepare_friction(patch.centre_of_pressure(), patch.spread);
    prepare_rolling();
    patch.prepared = true;
}

void ContactConstraint::apply(float sign) noexcept {
    PointValues impulses{};
    for (int i = 0; i < patch_->count; ++i) impulses[i] = sign * patch_->slots[i].impulse;
    push(*patch_, impulses, a_->inverse_mass, a_->velocity, b_->inverse_mass, b_->velocity);
    apply_friction(sign * patch_->friction_impulse);
    apply_rolling(sign * patch_->rolling_impulse);
}

float ContactConstraint::solve_normals() noexcept {
    ContactPatch& patch = *patch_;
    PointValues shortfalls{};
    PointValues floors{};
    const float closing = dot(patch.normal, a_->velocity.linear - b_->velocity.linear);
    for (int i = 0; i < patch.count; ++i) {
        const ContactPoint& point = patch.slots[i];
        shortfalls[i] = point.target - closing - point.row.rate(a_->velocity, b_->velocity);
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

float ContactConstraint::solve() noexcept {
    const float change = solve_normals();
    const float load = patch_->load();
    if (load == 0 && change == 0 && patch_->friction_impulse == Vec3(0) && patch_->rolling_impulse == Vec3(0))
        return 0;
    if (patch_->count > 1 && load > 0) follow_pressure(load);
    if (const bool rolls = rolling_resistance_ > 0 && !patch_->stands();
        rolls || patch_->rolling_impulse != Vec3(0))
        solve_rolling(rolls ? load : 0);
    return std::max(change, solve_friction(load));
}

void ContactConstraint::push_apart(float seconds, float slop, float limit) noexcept {
    constexpr float share = 0.3F;  // of the overlap that one sub-step removes
    ContactPatch& patch = *patch_;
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
                        patch.separation(point, a_->correction, b_->correction);
        floors[i] = -point.push_out;
        pushes = pushes || shortfalls[i] > 0 || floors[i] < 0;
    }
    if (!pushes) return;
    const PointValues changes = share_out(patch, shortfalls, floors);
    push(patch, changes, a_->inverse_mass, a_->correction, b_->inverse_mass, b_->correction);
    for (int i = 0; i < patch.count; ++i) patch.slots[i].push_out += changes[i];
}

ContactConstraint::Impulses ContactConstraint::impulses() const noexcept {
    Impulses all{.friction_impulse = patch_->friction_impulse};
    for (int i = 0; i < patch_->count; ++i) all.normal[i] = patch_->slots[i].impulse;
    return all;
}

void ContactConstraint::add(const Impulses& more) noexcept {
    PointValues changes{};
    for (int i = 0; i < patch_->count; ++i) {
        ContactPoint& point = patch_->slots[i];
        changes[i] = std::max(more.normal[i], point.least - point.impulse);
        point.impulse += changes[i];
    }
    push(*patch_, changes, a_->inverse_mass, a_->velocity, b_->inverse_mass, b_->velocity);
    patch_->friction_impulse += more.friction_impulse;
    apply_friction(more.friction_impulse);
}

}  // namespace tetrachord::physics
