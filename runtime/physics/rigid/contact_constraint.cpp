#include "runtime/physics/rigid/contact_constraint.hpp"

#include <cassert>
#include <cmath>
#include <type_traits>

namespace tetrachord::physics {
namespace {

/// Calls `use` with a patch's count of points as a constant, so that the loops over them unroll.
auto with_count(const ContactPatch& patch, auto&& use) noexcept {
    static_assert(max_patch_points == 4);
    if (patch.count == 1) return use(std::integral_constant<int, 1>{});
    if (patch.count == 2) return use(std::integral_constant<int, 2>{});
    if (patch.count == 3) return use(std::integral_constant<int, 3>{});
    return use(std::integral_constant<int, 4>{});
}

/// Gauss-Seidel among one patch's points, on their `shortfalls` alone, which is far cheaper than on the
/// bodies. `floors` are the least changes allowed.
template <std::size_t Count>
std::array<float, Count> share_out(const ContactPatch& patch, std::array<float, Count> shortfalls,
                                   const std::array<float, Count>& floors) noexcept {
    constexpr int sweeps = Count == 1 ? 1 : Count + 1;
    std::array<float, Count> changes{};
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (std::size_t i = 0; i < Count; ++i) {
            const ContactPoint& point = patch.slots[i];
            const float step = std::max(shortfalls[i] * point.mass, floors[i] - changes[i]);
            changes[i] += step;
            for (std::size_t j = 0; j < Count; ++j) shortfalls[j] -= step * point.coupling[j];
        }
    }
    return changes;
}

}  // namespace

Vec3A ContactPatch::centre_of_pressure() const noexcept {
    const float total = load();
    Vec3A sum(0);
    for (const ContactPoint& point : points())
        sum += point.point * (total > 0 ? point.impulse / total : 1.0F / count);
    return sum;
}

void ContactPatch::set(std::span<const ManifoldPoint> found, Vec3A a_to_b) noexcept {
    assert(!found.empty() && found.size() <= slots.size());
    normal = found[0].normal;
    count = static_cast<int>(found.size());
    offset = a_to_b;
    prepared = false;
    friction_impulse = rolling_impulse = curving = Vec3A(0);
    spread = 0;
    // Duff et al., "Building an Orthonormal Basis, Revisited" (2017).
    const Vec3 n = normal;
    const float sign = std::copysign(1.0F, n.z);
    const float k = -1 / (sign + n.z);
    tangents = {Vec3A(1 + sign * n.x * n.x * k, sign * n.x * n.y * k, -sign * n.x),
                Vec3A(n.x * n.y * k, sign + n.y * n.y * k, -n.y)};
    for (int i = 0; i < count; ++i) {
        const Vec3A point = found[i].position;
        slots[i] = {.angular_a = cross(point, normal),
                    .angular_b = cross(point - offset, normal),
                    .point = point,
                    .gap = found[i].gap};
    }
}

void ContactPatch::forget_impulses() noexcept {
    friction_impulse = rolling_impulse = Vec3A(0);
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

inline ContactConstraint::Push ContactConstraint::normal_push(
    std::span<const float> impulses) const noexcept {
    Push push;
    for (std::size_t i = 0; i < impulses.size(); ++i) {
        push.impulse += patch_->normal * impulses[i];
        push.moment_a += patch_->slots[i].angular_a * impulses[i];
        push.moment_b += patch_->slots[i].angular_b * impulses[i];
    }
    return push;
}

void ContactConstraint::prepare() noexcept {
    ContactPatch& patch = *patch_;
    for (int i = 0; i < patch.count; ++i) {
        ContactPoint& point = patch.slots[i];
        const Vec3A spin_a = a_->inverse_inertia * point.angular_a;
        const Vec3A spin_b = b_->inverse_inertia * point.angular_b;
        for (int j = 0; j <= i; ++j) {
            ContactPoint& other = patch.slots[j];
            point.coupling[j] = other.coupling[i] =
                inverse_mass() + sum(other.angular_a * spin_a + other.angular_b * spin_b);
        }
        point.mass = 1 / point.coupling[i];
    }
    prepare_friction(patch.centre_of_pressure(), patch.spread);
    prepare_rolling();
    patch.prepared = true;
}

void ContactConstraint::apply(float sign) noexcept {
    Push push = friction_push(patch_->friction_impulse);
    for (const ContactPoint& point : patch_->points()) {
        push.impulse += patch_->normal * point.impulse;
        push.moment_a += point.angular_a * point.impulse;
        push.moment_b += point.angular_b * point.impulse;
    }
    const Vec3A rolling = patch_->rolling_impulse;
    give({sign * push.impulse, sign * (push.moment_a + rolling), sign * (push.moment_b + rolling)});
}

template <int Count>
float ContactConstraint::solve_normals() noexcept {
    ContactPatch& patch = *patch_;
    std::array<float, Count> shortfalls;
    std::array<float, Count> floors;
    for (int i = 0; i < Count; ++i) {
        const ContactPoint& point = patch.slots[i];
        shortfalls[i] = point.target - patch.separation(point, a_->velocity, b_->velocity);
        floors[i] = point.least - point.impulse;
    }
    const std::array changes = share_out(patch, shortfalls, floors);
    give(normal_push(changes));
    float largest = 0;
    for (int i = 0; i < Count; ++i) {
        ContactPoint& point = patch.slots[i];
        point.impulse = changes[i] <= floors[i] ? point.least : point.impulse + changes[i];
        largest = std::max(largest, std::abs(changes[i]) * point.coupling[i]);
    }
    return largest;
}

float ContactConstraint::solve() noexcept {
    const float change =
        with_count(*patch_, [this](auto count) { return solve_normals<decltype(count)::value>(); });
    const float load = patch_->load();
    if (load == 0 && change == 0 && patch_->friction_impulse == Vec3A(0) &&
        patch_->rolling_impulse == Vec3A(0))
        return 0;
    if (patch_->count > 1 && load > 0) follow_pressure(load);
    if (const bool rolls = rolling_resistance_ > 0 && !patch_->stands();
        rolls || patch_->rolling_impulse != Vec3A(0))
        solve_rolling(rolls ? load : 0);
    return std::max(change, solve_friction(load));
}

template <int Count>
void ContactConstraint::push_points_apart(float seconds, float slop, float limit) noexcept {
    constexpr float share = 0.3F;  // of the overlap that one sub-step removes
    ContactPatch& patch = *patch_;
    const Twist a = a_->displacement(seconds);
    const Twist b = b_->displacement(seconds);
    std::array<float, Count> shortfalls;
    std::array<float, Count> floors;
    bool pushes = false;
    for (int i = 0; i < Count; ++i) {
        const ContactPoint& point = patch.slots[i];
        const float depth =
            -slop - point.gap - std::max(patch.separation(point, a, b), -std::max(point.gap, 0.0F));
        shortfalls[i] = (depth > 0 ? std::min(share * depth, limit) : depth) -
                        patch.separation(point, a_->correction, b_->correction);
        floors[i] = -point.push_out;
        pushes = pushes || shortfalls[i] > 0 || floors[i] < 0;
    }
    if (!pushes) return;
    const std::array changes = share_out(patch, shortfalls, floors);
    give(normal_push(changes), &Body::correction);
    for (int i = 0; i < Count; ++i) patch.slots[i].push_out += changes[i];
}

void ContactConstraint::push_apart(float seconds, float slop, float limit) noexcept {
    with_count(*patch_, [&](auto count) { push_points_apart<decltype(count)::value>(seconds, slop, limit); });
}

ContactConstraint::Impulses ContactConstraint::impulses() const noexcept {
    Impulses all{.friction_impulse = patch_->friction_impulse};
    for (int i = 0; i < patch_->count; ++i) all.normal[i] = patch_->slots[i].impulse;
    return all;
}

void ContactConstraint::add(const Impulses& more) noexcept {
    std::array<float, max_patch_points> changes{};
    for (int i = 0; i < patch_->count; ++i) {
        ContactPoint& point = patch_->slots[i];
        changes[i] = std::max(more.normal[i], point.least - point.impulse);
        point.impulse += changes[i];
    }
    give(normal_push(std::span(changes).first(patch_->count)));
    patch_->friction_impulse += more.friction_impulse;
    give(friction_push(more.friction_impulse));
}

}  // namespace tetrachord::physics
