// What every model comes down to: nodes with three unknowns each, a stiffness matrix K and a mass matrix M.
#pragma once

#include "tools/springgen/solver/matrix.hpp"

namespace tetrachord::springgen {

struct System {
    std::vector<DVec3> positions;
    BlockMatrix stiffness;
    std::vector<double> masses;  // for each block of the stiffness, a multiple of the identity
    std::vector<bool> held;      // for each node
    bool anchored = false;       // of a part: it is joined to a node that is held
    std::size_t bubbles =
        0;  // the last so many nodes only add to the others' motion, and no rigid one has them

    System() = default;

    /// All zero, with room for each pair of nodes that share one of the elements.
    System(std::vector<DVec3> nodes, const std::vector<std::span<const Index>>& elements);

    /// Where the block for two nodes lies. `column` is at most `row`.
    [[nodiscard]] Index find(Index row, Index column) const;

    /// Adds a block to the stiffness, unless it lies above the diagonal.
    void add(Index row, Index column, const DMat3& block) {
        if (column <= row) stiffness.blocks[find(row, column)] += block;
    }

    /// Adds the energy  k (sum of gradients[i] . u[nodes[i]])^2 / 2.
    void add_spring(double k, std::span<const Index> nodes, std::span<const DVec3> gradients);

    void add_mass(Index node, double mass) { masses[stiffness.diagonal(node)] += mass; }

    /// M times each row of `x`.
    [[nodiscard]] Matrix times_mass(const Matrix& x) const;

    /// K + shift M
    [[nodiscard]] BlockMatrix shifted(double shift) const;

    /// The nodes of each separate part, ascending, leaving out nodes that are held and parts with no mass.
    [[nodiscard]] std::vector<std::vector<Index>> parts() const;

    /// One of the parts as a system of its own.
    [[nodiscard]] System part(const std::vector<Index>& nodes) const;
};

template <class Elements>
[[nodiscard]] std::vector<std::span<const Index>> spans_of(const Elements& elements) {
    return {elements.begin(), elements.end()};
}

}  // namespace tetrachord::springgen
