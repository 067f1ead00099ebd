// A rougher way to a wall, for a solid too intricate for prisms: its own tets are cut where the distance from
// the outside reaches the wall, and the deeper ones are removed. It cannot fail, nor open a hole.
#pragma once

#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {

/// The wall errs on the thick side, where the tets are too coarse to follow it.
[[nodiscard]] TetMesh carved(const TetMesh& solid, const geometry::TriangleTree& kept, double thickness);

}  // namespace tetrachord::convert
