// Ten-node tetrahedra with straight edges and consistent mass.
#pragma once

#include "tools/springgen/elasticity.hpp"
#include "tools/springgen/solver/spectrum.hpp"
#include "tools/springgen/stencil.hpp"

namespace tetrachord::springgen {

/// Four corners, then the middles of the edges in the order of tet_edges.
using QuadraticTet = std::array<Index, 10>;

struct QuadraticMesh {
    std::vector<DVec3> nodes;  // the plain mesh's own come first
    std::vector<QuadraticTet> tets;

    explicit QuadraticMesh(const TetMesh& mesh);

    [[nodiscard]] std::array<DVec3, 4> corners(const QuadraticTet& tet) const {
        return {nodes[tet[0]], nodes[tet[1]], nodes[tet[2]], nodes[tet[3]]};
    }
    [[nodiscard]] System assemble(const Elasticity& elasticity, double density) const;
    [[nodiscard]] Stencil stencil(const TetFinder::Place& place) const;
};

/// How much each tet adds to the relative error of each frequency, as errors[tet count + mode].
[[nodiscard]] std::vector<float> estimate_errors(const QuadraticMesh& mesh, const Elasticity& elasticity,
                                                 double density, const Spectrum& spectrum);

}  // namespace tetrachord::springgen
