// The strain within one element, and its energy, for many modes side by side.
#pragma once

#include <array>
#include <span>

#include "tools/springgen/elasticity.hpp"
#include "tools/springgen/fem/basis.hpp"

namespace tetrachord::springgen {

inline constexpr std::size_t lane_count = 16;
struct alignas(64) Lanes : std::array<float, lane_count> {};
using Strains = std::array<Lanes, 6>;  // xx, yy, zz, yz, zx, xy

/// An element's strain is one order lower than its displacement, so it is known by its values at the nodes of
/// that order.
struct StrainRule {
    explicit StrainRule(Order order);

    /// At each point, the slopes of each shape function.
    std::vector<std::vector<Vec4>> points;

    /// The mean of a function's square is the sum of the squares of these combinations of its values.
    std::vector<std::vector<float>> roots;

    /// Fills in the strain at each point of a tet, for the shapes `u[3 node + axis]`.
    void sample(std::span<const Index> tet, std::span<const Basis::Function> functions,
                const std::array<DVec3, 4>& weight_gradients, const Lanes* u, Strains* strains) const;

    /// The mean of e : C : e over the tet, in units of mu.
    [[nodiscard]] Lanes energy(const Elasticity& law, const Strains* strains) const;
};

}  // namespace tetrachord::springgen
