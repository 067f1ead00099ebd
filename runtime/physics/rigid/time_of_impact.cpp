#include "runtime/physics/rigid/time_of_impact.hpp"

#include <cmath>

namespace tetrachord::physics {
namespace {

constexpr float never = 1e9F;  // s

/// The soonest impact among the points of one test, extrapolated from the moment of that test.
class EarliestImpact {
public:
    EarliestImpact(const ContactPair& pair, const Body& a, const Body& b, float time) noexcept
        : pair_(pair), a_(a.velocity), b_(b.velocity), fall_(a.fall - b.fall), time_(time) {}

    /// `arm` runs from B's centre to the point. `idle` is only called if it matters.
    void consider(const ManifoldPoint& point, Vec3A arm, auto&& idle) noexcept {
        const Vec3A relative =
            a_.linear + cross(a_.angular, point.position) - b_.linear - cross(b_.angular, arm);
        const float approach_at_start = -dot(relative, point.normal);
        const float gaining = -dot(fall_, point.normal);
        const float approach = approach_at_start + gaining * time_;
        if (std::min(approach, approach_at_start) <= pair_.impact_threshold) return;
        const float gap = point.gap + (idle() <= sustained_idle ? pair_.plunge() : 0);
        const float squared = approach * approach + 2 * gaining * gap;
        if (gap > 0 && squared < 0) return;
        delay = std::min(delay, 2 * gap / (approach + std::sqrt(std::max(squared, 0.0F))));
    }

    float delay = never;  // negative if the impact is already past

private:
    const ContactPair& pair_;
    Twist a_;
    Twist b_;
    Vec3A fall_;
    float time_;
};

/// What is known at one moment.
struct Outlook {
    float delay = never;
    float room = 0;  // m that the bodies can move before anything not yet seen could touch
};

Outlook from_patches(const ContactPair& pair, const Body& a, const Body& b, float time,
                     float moved) noexcept {
    EarliestImpact earliest(pair, a, b, time);
    const Twist by_a = a.displacement(time);
    const Twist by_b = b.displacement(time);
    for (const ContactPatch& patch : pair.patches) {
        for (const ContactPoint& point : patch.points()) {
            earliest.consider({point.point, patch.normal, point.gap + patch.separation(point, by_a, by_b)},
                              point.point - patch.offset, [&] { return point.idle; });
        }
    }
    return {earliest.delay, std::max(pair.window, pair.clearance) - moved};
}

Outlook from_test(ContactGraph& graph, ContactPair& pair, float time) {
    const Body& a = graph.bodies[pair.a];
    const Body& b = graph.bodies[pair.b];
    const Tolerances tolerances = pair.tolerances(pair.speed * (graph.sub_step - time));
    const Manifold& manifold = graph.test(pair, time, tolerances);
    const Vec3A offset =
        Vec3(b.position - a.position) + b.displacement(time).linear - a.displacement(time).linear;
    EarliestImpact earliest(pair, a, b, time);
    for (const ManifoldPoint& point : manifold.all())
        earliest.consider(point, point.position - offset, [&] { return pair.idle_near(point); });
    return {earliest.delay, std::max(tolerances.window, manifold.clearance)};
}

/// Sliding along a still plane brings nothing new into view.
float closing_bound(const ContactPair& pair, const Body& a, const Body& b, float seconds) noexcept {
    if (b.collider->kind() != ShapeKind::plane || b.moving) return pair.speed;
    return std::abs(dot(a.velocity.linear, b.axes[1])) + length(a.fall) * seconds +
           length(a.velocity.angular) * a.sweep_radius;
}

}  // namespace

std::optional<float> time_of_impact(ContactGraph& graph, ContactPair& pair, float start) {
    constexpr int most_tests = 48;
    constexpr int careful_tests = 3;
    const Body& a = graph.bodies[pair.a];
    const Body& b = graph.bodies[pair.b];
    const float end = graph.sub_step;
    const float speed = closing_bound(pair, a, b, end);
    if (speed <= pair.impact_threshold) return {};

    const float moved = pair.moved_by(a, b, start);
    const bool known =
        moved <= pair.stale_at || (pair.patches.empty() && pair.clearance - moved > pair.stale_at);
    Outlook outlook = known ? from_patches(pair, a, b, start, moved) : from_test(graph, pair, start);
    float cleared = start;
    float time = start;
    for (int left = most_tests; left > 0; --left) {
        const bool near = std::abs(outlook.delay) * speed <= pair.stale_at;  // enough for a straight line
        if (near || time + outlook.delay <= cleared) {
            const float impact = std::max(time + outlook.delay, cleared);
            return impact < end ? std::optional(impact) : std::nullopt;
        }
        if (time + std::min(outlook.delay, outlook.room / speed) >= end) break;
        // A false alarm, which counts against the pair's budget and so bounds the work at any speed.
        if (left == 1) return time;
        // Bodies that skim along each other take longer strides, and go back if one ends in an overlap.
        const float stride =
            std::max(outlook.room, left > most_tests - careful_tests ? 0 : pair.depth) / speed;
        if (outlook.delay > 0) cleared = time;
        time = std::min(time + std::min(outlook.delay, stride), end);
        outlook = from_test(graph, pair, time);
    }
    return {};
}

}  // namespace tetrachord::physics
