// Contact between boxes, capsules, cylinders and planes: one normal, and the overlap of the two faces or
// edges that look along it.
#pragma once

#include <vector>

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/collision/manifold.hpp"

namespace tetrachord::physics {

/// Each adds the points within the window, and returns a lower bound of the distance between the shapes.
/// `axis` is a guess at the normal, or zero, and becomes the answer.
float collide_convex(const Placed& a, const Placed& b, const Tolerances& tolerances, Vec3A& axis,
                     std::vector<ManifoldPoint>& points);
float collide_with_plane(const Placed& a, const Placed& plane, float window,
                         std::vector<ManifoldPoint>& points);

}  // namespace tetrachord::physics
