#include "runtime/physics/collision/narrow_phase.hpp"

#include <cassert>

#include "runtime/physics/collision/convex.hpp"

namespace tetrachord::physics {

const Manifold& NarrowPhase::collide(const Placed& a, const Placed& b, const Tolerances& tolerances,
                                     WarmStart& start) {
    assert(a.collider->kind() != ShapeKind::plane);
    points_.clear();
    manifold_.clearance = find_points(a, b, tolerances, start);
    reduce(points_, tolerances, manifold_);
    return manifold_;
}

float NarrowPhase::find_points(const Placed& a, const Placed& b, const Tolerances& tolerances,
                               WarmStart& start) {
    const float window = tolerances.window;
    const ShapeKind kind_a = a.collider->kind();
    const ShapeKind kind_b = b.collider->kind();
    if (kind_a == ShapeKind::sphere) return collide_sphere(a, b, window, points_);
    if (kind_b == ShapeKind::sphere) {
        const float clearance = collide_sphere(b, a, window, points_);
        mirror_from(0);
        return clearance;
    }
    if (kind_b == ShapeKind::plane) {
        return kind_a == ShapeKind::mesh ? prober_.collide_with_plane(a, b, tolerances, start.feet, points_)
                                         : collide_with_plane(a, b, window, points_);
    }
    if (kind_a != ShapeKind::mesh && kind_b != ShapeKind::mesh)
        return collide_convex(a, b, tolerances, start.axis, points_);
    const float bound = b.collider->distance_bound(b.to_local(a.origin)) - a.collider->radius();
    return bound > window ? bound : probe_both_ways(a, b, window);
}

float NarrowPhase::probe_both_ways(const Placed& a, const Placed& b, float window) {
    const float forward = prober_.collide(a, b, window, points_);
    if (a.collider->kind() == ShapeKind::mesh) {
        // Only something sharp can reach in between a mesh's probes, and only so far.
        const float gap = a.collider->probes().spacing / 2;
        if (b.collider->bluntness() > gap) return forward;
        if (forward - gap > window) return forward - gap;
    }
    const std::size_t found = points_.size();
    const float backward = prober_.collide(b, a, window, points_);
    mirror_from(found);
    return std::min(forward, backward);
}

void NarrowPhase::mirror_from(std::size_t first) noexcept {
    for (ManifoldPoint& point : std::span(points_).subspan(first)) point = point.mirrored();
}

}  // namespace tetrachord::physics
