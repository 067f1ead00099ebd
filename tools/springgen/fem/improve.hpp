// Local changes that lower a mesh's expected error and leave its boundary where it is: removing an edge,
// collapsing a node onto a neighbour, and moving an inner node.
#pragma once

#include "tools/springgen/fem/adaptive_mesh.hpp"

namespace tetrachord::springgen {

/// How well quadratic functions on a tet follow a smooth displacement: the energy of the error goes as
/// size times badness.
struct TetForm {
    double size = 0;     // m^7: volume times length to the fourth
    double badness = 0;  // 1 for a regular tet, and infinite for a flat or inverted one

    explicit TetForm(const std::array<DVec3, 4>& corners);
};

/// The product of the weights of a tet's nodes, and its singularity.
[[nodiscard]] double tet_weight(const AdaptiveMesh& mesh, const Tet& tet);

/// Makes each change around the stale nodes that lowers the sum over tets of weight size badness + `price`.
void improve(AdaptiveMesh& mesh, double price);

}  // namespace tetrachord::springgen
