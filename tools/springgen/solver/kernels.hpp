// The inner loops on Blocks. Every count of strips is a multiple of three.
#pragma once

#include "tools/springgen/solver/block.hpp"

namespace tetrachord::springgen {

using Square = std::array<Strip, block_width>;

/// One supernode of a factor, and the strips that it acts on.
///
/// Its entries go by rows of nodes: for each column in turn, the node's three. The rows of its triangle come
/// first, and each ends in the inverse of its 3 x 3 diagonal block.
struct Substitution {
    const double* entries;
    std::span<Strip> own;
    std::span<Strip* const> below;  // the first strip of each node of the panel
};

struct SolverKernels {
    /// Rows `first` to `end` of y = matrix x.
    void (*multiply)(const NodeMatrix& matrix, const Strip* x, std::size_t first, std::size_t end, Strip* y);
    /// sum += a' b
    void (*add_overlaps)(const Strip* a, const Strip* b, std::size_t count, Square& sum);
    /// sum += a b
    void (*add_product)(const Strip* a, const Square& b, std::size_t count, Strip* sum);
    /// result = a b, where `result` may be `a`
    void (*set_product)(const Strip* a, const Square& b, std::size_t count, Strip* result);
    void (*forward)(const Substitution& step);
    void (*backward)(const Substitution& step);
};

/// The best that this processor has.
[[nodiscard]] const SolverKernels& solver_kernels();

}  // namespace tetrachord::springgen
