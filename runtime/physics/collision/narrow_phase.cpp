#include "runtime/physics/collision/narrow_phase.hpp"

#include "runtime/physics/collision/convex.hpp"

namespace tetrachord::physics {

const Manifold& NarrowPhase::collide(const Placed& a, const Placed& b, const Tolerances& tolerances) {
    spots_.clear();
    manifold_.clearance = find_spots(a, b, tolerances);
    reduce(spots_, tolerances, manifold_);
    return manifold_;
}

float NarrowPhase::find_spots(const Placed& a, const Placed& b, const Tolerances& tolerances) {
    const float window = tolerances.window;
    const Kind kind_a = a.collider->kind();
    const Kind kind_b = b.collider->kind();
    if (kind_a == Kind::sphere) return collide_sphere(a, b, window, spots_);
    if (kind_b == Kind::sphere) {
        const float clearance = collide_sphere(b, a, window, spots_);
        mirror_from(0);
        return clearance;
    }
    if (kind_b == Kind::plane) {
        return kind_a == Kind::mesh ? prober_.collide(a, b, window, spots_)
                                    : collide_with_plane(a, b, window, spots_);
    }
    if (kind_a != Kind::mesh && kind_b != Kind::mesh) return collide_convex(a, b, tolerances, spots_);
    const float bound = b.collider->distance_bound(b.to_local(a.origin)) - a.collider->radius();
    return bound > window ? bound : probe_both_ways(a, b, window);
}

float NarrowPhase::probe_both_ways(const Placed& a, const Placed& b, float window) {
    const float forward = prober_.collide(a, b, window, spots_);
    if (a.collider->kind() == Kind::mesh) {
        // Only something sharp can reach in between a mesh's probes, and only so far.
        const float gap = a.collider->probes().spacing / 2;
        if (b.collider->bluntness() > gap) return forward;
        if (forward - gap > window) return forward - gap;
    }
    const std::size_t found = spots_.size();
    const float backward = prober_.collide(b, a, window, spots_);
    mirror_from(found);
    return std::min(forward, backward);
}

void NarrowPhase::mirror_from(std::size_t first) noexcept {
    for (Spot& spot : std::span(spots_).subspan(first)) spot = spot.mirrored();
}

}  // namespace tetrachord::physics
