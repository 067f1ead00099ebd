// Quadratic or cubic tetrahedra, with straight edges and consistent mass.
#pragma once

#include "tools/springgen/fem/lagrange.hpp"
#include "tools/springgen/medium.hpp"
#include "tools/springgen/solver/spectrum.hpp"
#include "tools/springgen/stencil.hpp"

namespace tetrachord::springgen {

struct Elements {
    Order order;
    std::vector<DVec3> nodes;              // the plain mesh's own come first
    std::vector<std::vector<Index>> tets;  // the nodes of each, as Lagrange orders them
    std::vector<Parts::Number> parts;      // each tet's substance

    /// With no parts, all tets are of the first substance.
    explicit Elements(const TetMesh& mesh, Order element_order = Order::quadratic,
                      std::vector<Parts::Number> tet_parts = {});

    [[nodiscard]] std::array<DVec3, 4> corners(std::span<const Index> tet) const {
        return {nodes[tet[0]], nodes[tet[1]], nodes[tet[2]], nodes[tet[3]]};
    }

    [[nodiscard]] System assemble(std::span<const Substance> substances) const;
    [[nodiscard]] Stencil stencil(const TetFinder::Place& place) const;
};

/// How much each tet adds to the relative error of each frequency, as errors[tet count + mode].
[[nodiscard]] std::vector<float> estimate_errors(const Elements& mesh, std::span<const Substance> substances,
                                                 const Spectrum& spectrum);

/// The share of each mode's strain energy that lies in each substance, as shares[mode count + substance].
[[nodiscard]] std::vector<float> strain_shares(const Elements& mesh, std::span<const Substance> substances,
                                               const Spectrum& spectrum);

}  // namespace tetrachord::springgen
