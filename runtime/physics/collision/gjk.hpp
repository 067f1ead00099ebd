// The distance between convex primitives, by Gilbert, Johnson and Keerthi (1988), in double precision so that
// the normal on a cylinder is steady. Overlaps too deep for it take the best of a few separating axes.
#pragma once

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/collision/manifold.hpp"

namespace tetrachord::physics {

/// Where two boxes, capsules or cylinders are nearest, with their edges rounded. If the gap exceeds `within`
/// it may be only a lower bound. The search starts from `guess` at the normal, unless that is zero.
[[nodiscard]] ManifoldPoint closest_point(const Placed& a, const Placed& b, float within,
                                          Vec3A guess) noexcept;

}  // namespace tetrachord::physics
