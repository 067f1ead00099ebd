// Quadratic tetrahedra, of which any may be raised to cubic, with straight edges and consistent mass.
#pragma once

#include "tools/springgen/fem/basis.hpp"
#include "tools/springgen/fem/refine.hpp"
#include "tools/springgen/medium.hpp"
#include "tools/springgen/solver/spectrum.hpp"
#include "tools/springgen/stencil.hpp"

namespace tetrachord::springgen {

struct Elements {
    std::vector<DVec3> nodes;  // the plain mesh's own, then the middles of its edges, then the bubbles
    std::size_t first_bubble = 0;
    std::vector<std::vector<Index>> tets;  // the nodes of each: Lagrange's ten, then any bubbles
    std::vector<std::vector<Basis::Function>> functions;  // of each of those
    std::vector<Parts::Number> parts;                     // each tet's substance

    /// With no parts, all tets are of the first substance. A tet that is `cubic` has a bubble on each edge
    /// and face, which its neighbours share.
    explicit Elements(const TetMesh& mesh, std::vector<Parts::Number> tet_parts = {},
                      const std::vector<bool>& cubic = {});

    /// The highest of any tet.
    [[nodiscard]] Order order() const {
        return first_bubble < nodes.size() ? Order::cubic : Order::quadratic;
    }

    [[nodiscard]] std::array<DVec3, 4> corners(std::span<const Index> tet) const {
        return {nodes[tet[0]], nodes[tet[1]], nodes[tet[2]], nodes[tet[3]]};
    }

    [[nodiscard]] System assemble(std::span<const Substance> substances) const;
    [[nodiscard]] Stencil stencil(const TetFinder::Place& place) const;
};

/// How much each tet adds to the relative error of each frequency, as errors[tet count + mode].
[[nodiscard]] std::vector<float> estimate_errors(const Elements& mesh, std::span<const Substance> substances,
                                                 const Clamping& clamping, const Spectrum& spectrum);

/// The share of each mode's strain energy that lies in each substance, as shares[mode count + substance].
[[nodiscard]] std::vector<float> strain_shares(const Elements& mesh, std::span<const Substance> substances,
                                               const Spectrum& spectrum);

}  // namespace tetrachord::springgen
