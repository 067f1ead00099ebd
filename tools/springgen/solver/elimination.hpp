// The symbolic half of a sparse factorisation, on nodes: their graph has a ninth of the unknowns' edges.
#pragma once

#include "tools/springgen/solver/matrix.hpp"

namespace tetrachord::springgen {

/// Columns of the factor that share a pattern: a dense triangle with a dense panel below it.
struct Supernode {
    Index first = 0;  // step
    Index end = 0;
    std::vector<Index> below;  // the panel's steps, ascending
    std::vector<Index> children;
    std::size_t first_entry = 0;  // of the factor

    [[nodiscard]] std::size_t width() const { return 3 * std::size_t{end - first}; }  // in unknowns
    [[nodiscard]] std::size_t entries() const { return width() * (width() + 3 + 6 * below.size()) / 2; }
};

/// A run of supernodes that is a whole subtree.
struct Branch {
    Index first = 0;
    Index root = 0;
};

/// A step is a node's place in the order of elimination.
struct Elimination {
    std::vector<Index> nodes;           // of each step
    std::vector<Index> steps;           // of each node
    std::vector<Supernode> supernodes;  // children before their parents

    // Branches can be worked on side by side, and the trunk is all that is left.
    std::vector<Branch> branches;  // largest first
    std::vector<Index> trunk;      // ascending

    /// Reads only the pattern.
    explicit Elimination(const BlockMatrix& matrix);

    [[nodiscard]] std::size_t entries() const;  // of the factor
    [[nodiscard]] double flops() const;         // of the factorisation
};

}  // namespace tetrachord::springgen
