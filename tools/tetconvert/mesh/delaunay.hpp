// A tetrahedralisation of points by the method of Bowyer and Watson (both 1981), in floating point. Where
// rounding leaves a cavity that the point cannot see whole, the cavity is widened, so the mesh is always
// whole but only nearly Delaunay.
#pragma once

#include "tools/geometry/tet_editor.hpp"

namespace tetrachord::convert {

/// The first nodes of the mesh are the corners of a tet around everything.
inline constexpr Index hull_nodes = 4;

/// That one tet, labelled outside. It holds every point within 3 of the origin.
[[nodiscard]] TetEditor make_hull();

/// Returns the node of each point. One within `snap` of a node that is there already takes that node.
std::vector<Index> insert_points(TetEditor& mesh, std::span<const DVec3> points, double snap);

}  // namespace tetrachord::convert
