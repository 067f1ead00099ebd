// What lies behind each face of a solid, found with rays as in Shapira, Shamir and Cohen-Or, "Consistent Mesh
// Partitioning and Skeletonisation Using the Shape Diameter Function" (2008). We also measure across each
// ray, which tells the side of a wall from its rim and from a rod.
#pragma once

#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {

struct Sounding {
    DVec3 normal{0};
    double area = 0;
    double depth = 0;              // of the solid behind the face
    double width = 0;              // the shortest chord across that depth's middle
    std::vector<Index> opposites;  // for each ray, the face that it meets; `none` if that does not face away

    /// Whether it is a side of something that is clearly wider than it is thick.
    [[nodiscard]] bool on_wall() const;

    /// Whether it looks along a wall, as a rim does.
    [[nodiscard]] bool edge_on() const;

    /// The share of its opposites that pass a test.
    [[nodiscard]] double share(const std::function<bool(Index face)>& test) const;
};

/// One for each triangle of a closed surface that is wound outward and about 1 long.
[[nodiscard]] std::vector<Sounding> take_soundings(const TriangleMesh& boundary);

}  // namespace tetrachord::convert
