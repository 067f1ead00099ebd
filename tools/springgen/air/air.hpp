// The modes of the air in a solid's cavities and vessels. docs/air.md describes the method.
#pragma once

#include "formats/air.hpp"
#include "formats/tet_mesh.hpp"

namespace tetrachord::springgen {

/// Finds the hollows of a closed boundary, and solves their modes within rigid walls, with pressures at the
/// vertices of `surface`. The result depends on the shape alone; `cook_acoustics` joins it to the walls.
[[nodiscard]] Air solve_air(const TriangleMesh& boundary, const Surface& surface);

}  // namespace tetrachord::springgen
