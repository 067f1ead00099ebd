#include "runtime/physics/rigid/contact_pair.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace tetrachord::physics {
namespace {

constexpr float same_contact_cosine = 0.85F;  // 32 degrees

struct Match {
    ContactPatch* patch = nullptr;
    ContactPoint* point = nullptr;
    float distance_squared = std::numeric_limits<float>::max();
};

Match nearest_point(std::vector<ContactPatch>& patches, Vec3A point, Vec3A normal) noexcept {
    Match best;
    float best_cost = std::numeric_limits<float>::max();
    for (ContactPatch& patch : patches) {
        const float cosine = dot(patch.normal, normal);
        if (cosine < same_contact_cosine) continue;
        for (ContactPoint& other : patch.points()) {
            const float squared = dot(other.point - point, other.point - point);
            const float cost = squared + (1 - cosine) * dot(point, point);
            if (cost >= best_cost) continue;
            best_cost = cost;
            best = {&patch, &other, squared};
        }
    }
    return best;
}

/// On a curved path the contact turns between sub-steps, so the same velocities no longer satisfy it. Merely
/// cancelling the difference would drain the energy, so half of it is given back, which is the step that
/// SHAKE takes (Ryckaert et al., 1977). A point also jumps when it passes from probe to probe, so the speed
/// is held to a reflection, and `spare` more.
float curving_speed(float before, float now, int age, float spare) noexcept {
    const float wanted = (before - now) / (2.0F * std::max(age, 1));
    return std::clamp(wanted, std::min(-now, 0.0F) - spare, std::max(-now, 0.0F) + spare);
}

void follow_curve(const ContactPatch& old, const ContactPoint& was, const Match& is, const Twist& a,
                  const Twist& b, int age) noexcept {
    ContactPatch& patch = *is.patch;
    const float spare = 0.03F * was.impulse / was.mass;  // far too little to lift it off
    is.point->curving =
        curving_speed(old.separation(was, a, b), patch.separation(*is.point, a, b), age, spare);
    const Vec3A before = old.slip(was.point, a, b);
    const Vec3A now = patch.slip(is.point->point, a, b);
    if (old.stands()) return;  // a face's points come and go
    const Vec3A wanted = (before - now) / (2.0F * std::max(age, 1));
    const Vec3A allowed =
        wanted * std::min(1.0F, length(now) / (length(wanted) + 1e-20F)) * (was.impulse / old.load());
    patch.curving += Vec3A(dot(allowed, patch.tangents[0]), dot(allowed, patch.tangents[1]), 0);
}

}  // namespace

void ContactPair::set_scales(const Collider& smaller, const Collider& larger) noexcept {
    constexpr float thin_wall = 0.001F;  // m, from its middle; a mesh can be that thin anywhere
    size = smaller.radius();
    depth = 0.7F *
            std::min(smaller.depth() + (larger.kind() == ShapeKind::mesh ? std::min(larger.depth(), thin_wall)
                                                                         : larger.depth()),
                     size);
    slop = std::max(std::min(0.003F * size, 1.5e-4F), 2e-5F * size);
    stale_at = 0.01F * size;
    // Probing costs in proportion to the surface within the window.
    const bool on_mesh = smaller.kind() != ShapeKind::sphere &&
                         (smaller.kind() == ShapeKind::mesh || larger.kind() == ShapeKind::mesh);
    probed = on_mesh && larger.kind() != ShapeKind::plane;
    widest_window = on_mesh ? std::clamp(depth, 3 * stale_at, 6 * stale_at) : 0.2F * size;
    const Vec3 half = smaller.half();
    roll_reach = smaller.kind() == ShapeKind::mesh  ? 0.4F * size
                 : smaller.kind() == ShapeKind::box ? 0.5F * std::min({half.x, half.y, half.z})
                                                    : 0.55F * half.x;
}

void ContactPair::measure_speed(const Body& body_a, const Body& body_b, float seconds) noexcept {
    speed = relative_bound(body_a, body_b, body_a.velocity, body_b.velocity);
    if (body_a.fall != body_b.fall) speed += distance(body_a.fall, body_b.fall) * seconds;
}

Tolerances ContactPair::tolerances(float travel) const noexcept {
    return {.window = std::min(3 * stale_at + travel, widest_window), .slop = slop};
}

void ContactPair::change_step(float seconds) noexcept {
    const float before = std::exchange(step, seconds);
    if (before == seconds || before == 0) return;
    const float ratio = seconds / before;
    for (ContactPatch& patch : patches) {
        patch.friction_impulse *= ratio;
        patch.rolling_impulse *= ratio;
        patch.curving *= ratio;
        for (ContactPoint& point : patch.points()) {
            point.impulse *= ratio;
            point.curving *= ratio;
        }
    }
}

float ContactPair::moved_by(const Body& body_a, const Body& body_b, float time) const noexcept {
    if (stale) return age == 0 && time > 0 && time == tested_at ? 0 : max_distance;
    return moved + (time > 0
                        ? relative_bound(body_a, body_b, body_a.displacement(time), body_b.displacement(time))
                        : 0);
}

int ContactPair::idle_near(const ManifoldPoint& found) const noexcept {
    int idle = ContactPoint::long_idle;
    for (const ContactPatch& patch : patches) {
        if (dot(patch.normal, found.normal) < same_contact_cosine) continue;
        for (const ContactPoint& point : patch.points()) {
            const Vec3A apart = point.point - found.position;
            if (point.idle < idle && dot(apart, apart) < square(roll_reach)) idle = point.idle;
        }
    }
    return idle;
}

void ContactPair::adopt(const Manifold& manifold, const Body& body_a, const Body& body_b, float time,
                        std::vector<ContactPatch>& spare) {
    const Twist by_a = body_a.displacement(time);
    const Twist by_b = body_b.displacement(time);
    const Vec3A offset = Vec3(body_b.position - body_a.position) + by_b.linear - by_a.linear;
    spare.resize(manifold.patch_count);
    for (int i = 0; i < manifold.patch_count; ++i) {
        ContactPatch& patch = spare[i];
        patch.set(manifold.patch(i), offset);
        for (ContactPoint& point : patch.points()) {
            // Bodies that are set down in touch, even on the move, begin without an impact.
            const bool set_down =
                untested && point.gap < 4 * slop &&
                std::abs(patch.separation(point, body_a.velocity, body_b.velocity)) < 2 * min_impact_speed;
            set_down_too_deep = set_down_too_deep || (untested && point.gap < -slop);
            point.idle = set_down ? sustained_idle : idle_near({point.point, patch.normal});
            point.gap -= patch.separation(point, by_a, by_b);
        }
    }
    float least_turn = pi;  // radians, of any loaded point
    for (const ContactPatch& old : patches) {
        ContactPatch* heir = nullptr;
        for (const ContactPoint& point : old.points()) {
            if (point.impulse == 0) continue;
            const Match match = nearest_point(spare, point.point, old.normal);
            if (match.point == nullptr) continue;
            heir = match.patch;
            match.point->impulse += point.impulse;
            match.point->idle =
                std::min(match.point->idle, match.point->gap < 2 * slop ? 0 : ContactPoint::long_idle);
            least_turn = std::min(least_turn, std::sqrt(match.distance_squared) / size);
            if (seated || time > 0 || match.distance_squared > square(roll_reach)) continue;
            follow_curve(old, point, match, body_a.drift, body_b.drift, age);
        }
        if (heir == nullptr) continue;
        heir->friction_impulse += Vec3A(dot(old.friction(), heir->tangents[0]),
                                        dot(old.friction(), heir->tangents[1]), old.friction_impulse[2]);
        heir->spread = heir->count > 1 ? old.spread : 0;
        heir->rolling_impulse += old.rolling_impulse;
    }
    if (time == 0 && age > 0)
        turn_rates = {turn_rates[1], rolls && least_turn < 1 ? least_turn / (age * step) : 0};
    patches.swap(spare);
    clearance = manifold.clearance;
    moved = 0;
    age = 0;
    untested = false;
    tested_at = time;
    stale = time > 0;
}

}  // namespace tetrachord::physics
