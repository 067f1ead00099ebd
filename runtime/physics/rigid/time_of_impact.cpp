#include "runtime/physics/rigid/time_of_impact.hpp"

#include <cmath>

namespace tetrachord::physics {
namespace {

constexpr float never = 1e9F;  // s

/// The soonest blow among the points of one test, extrapolated from the moment of that test.
class Soonest {
public:
    Soonest(const Pair& pair, const Body& a, const Body& b, float time) noexcept
        : pair_(pair), a_(a.velocity), b_(b.velocity), fall_(a.fall - b.fall), time_(time) {}

    /// `arm` runs from B's centre to the point. `idle` is only called if it matters.
    void consider(const Spot& spot, Vec3 arm, auto&& idle) noexcept {
        const Vec3 relative = a_.linear + cross(a_.angular, spot.point) - b_.linear - cross(b_.angular, arm);
        const float approach_at_start = -dot(relative, spot.normal);
        const float gaining = -dot(fall_, spot.normal);
        const float approach = approach_at_start + gaining * time_;
        if (std::min(approach, approach_at_start) <= pair_.softest) return;
        const float gap = spot.gap + (idle() <= sustained_idle ? pair_.plunge() : 0);
        const float squared = approach * approach + 2 * gaining * gap;
        if (gap > 0 && squared < 0) return;
        delay = std::min(delay, 2 * gap / (approach + std::sqrt(std::max(squared, 0.0F))));
    }

    float delay = never;  // negative if the blow is already past

private:
    const Pair& pair_;
    Velocity a_;
    Velocity b_;
    Vec3 fall_;
    float time_;
};

/// What is known at one moment.
struct Outlook {
    float delay = never;
    float room = 0;  // m that the bodies can move before anything not yet seen could touch
};

Outlook from_patches(const Pair& pair, const Body& a, const Body& b, float time, float moved) noexcept {
    Soonest soonest(pair, a, b, time);
    const Displacement by_a = a.displacement(time);
    const Displacement by_b = b.displacement(time);
    for (const Patch& patch : pair.patches) {
        for (const ContactPoint& point : patch.points()) {
            soonest.consider({point.point, patch.normal, point.gap + patch.separation(point, by_a, by_b)},
                             point.point - patch.offset, [&] { return point.idle; });
        }
    }
    return {soonest.delay, std::max(pair.window, pair.clearance) - moved};
}

Outlook from_test(Space& space, const Pair& pair, float time) {
    const Body& a = space.bodies[pair.a];
    const Body& b = space.bodies[pair.b];
    const Tolerances tolerances = pair.tolerances(pair.speed * (space.sub_step - time));
    const Manifold& manifold = space.test(pair, time, tolerances);
    const Vec3 offset =
        Vec3(b.position - a.position) + b.displacement(time).linear - a.displacement(time).linear;
    Soonest soonest(pair, a, b, time);
    for (const Spot& spot : manifold.all())
        soonest.consider(spot, spot.point - offset, [&] { return pair.idle_near(spot); });
    return {soonest.delay, std::max(tolerances.window, manifold.clearance)};
}

/// Sliding along a still plane brings nothing new into view.
float closing_bound(const Pair& pair, const Body& a, const Body& b, float seconds) noexcept {
    if (b.collider->kind() != Kind::plane || b.moving) return pair.speed;
    return std::abs(dot(a.velocity.linear, b.axes[1])) + length(a.fall) * seconds +
           length(a.velocity.angular) * a.lever;
}

}  // namespace

std::optional<float> forecast_blow(Space& space, Pair& pair, float start) {
    constexpr int most_tests = 48;
    constexpr int careful_tests = 3;
    const Body& a = space.bodies[pair.a];
    const Body& b = space.bodies[pair.b];
    const float end = space.sub_step;
    const float speed = closing_bound(pair, a, b, end);
    if (speed <= pair.softest) return {};

    const float moved = pair.moved_by(a, b, start);
    const bool known =
        moved <= pair.stale_at || (pair.patches.empty() && pair.clearance - moved > pair.stale_at);
    Outlook outlook = known ? from_patches(pair, a, b, start, moved) : from_test(space, pair, start);
    float cleared = start;
    float time = start;
    for (int left = most_tests; left > 0; --left) {
        const bool near = std::abs(outlook.delay) * speed <= pair.stale_at;  // enough for a straight line
        if (near || time + outlook.delay <= cleared) {
            const float blow = std::max(time + outlook.delay, cleared);
            return blow < end ? std::optional(blow) : std::nullopt;
        }
        if (time + std::min(outlook.delay, outlook.room / speed) >= end) break;
        // A false alarm, which counts against the pair's budget and so bounds the work at any speed.
        if (left == 1) return time;
        // Bodies that skim along each other take longer strides, and go back if one ends in an overlap.
        const float stride =
            std::max(outlook.room, left > most_tests - careful_tests ? 0 : pair.depth) / speed;
        if (outlook.delay > 0) cleared = time;
        time = std::min(time + std::min(outlook.delay, stride), end);
        outlook = from_test(space, pair, time);
    }
    return {};
}

}  // namespace tetrachord::physics
