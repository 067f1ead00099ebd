// A soft network for small displacements. Each node's displacement is scaled by the
// root of its mass, so the matrix is symmetric and its eigenvalues are omega^2.
#pragma once

#include <map>

#include "runtime/base/soft_events.hpp"

namespace tetrachord::sound {

struct Stiffness {
    /// Nodes that are held have no part in it.
    Stiffness(const SoftNetwork& network, std::span<const Index> held);

    /// What a spring's tension, over its length, adds to the stiffness between its ends.
    [[nodiscard]] static DMat3 taut_block(const SoftNetwork& network, std::size_t spring, double tension);
    void add_spring(const Edge& ends, const DMat3& block);

    /// The greatest omega, a little overestimated.
    [[nodiscard]] double top_omega() const;

    std::vector<double> scales;  // 1 / sqrt(mass); 0 for a node that is held
    std::vector<std::map<Index, DMat3>> rows;

private:
    void add(Index row, Index column, const DMat3& block);
    void free_neighbourhoods(const SoftNetwork& network);
};

}  // namespace tetrachord::sound
