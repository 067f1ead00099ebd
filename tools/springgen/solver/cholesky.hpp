// A sparse factorisation A = F F', by the multifrontal method (Duff and Reid 1983).
#pragma once

#include <memory>

#include "tools/springgen/solver/block.hpp"
#include "tools/springgen/solver/elimination.hpp"

namespace tetrachord::springgen {

/// An array that is written before it is read. Clearing it first would take a pass through memory.
using Uncleared = std::unique_ptr<double[]>;  // NOLINT(modernize-avoid-c-arrays)

class Cholesky {
public:
    explicit Cholesky(const BlockMatrix& matrix);

    /// `plan` is that of any matrix with the same pattern.
    Cholesky(const BlockMatrix& matrix, std::shared_ptr<const Elimination> plan);

    /// False if the matrix was not positive definite. Solves then give no useful result.
    [[nodiscard]] bool succeeded() const { return succeeded_; }

    [[nodiscard]] const Elimination& plan() const { return *plan_; }

    // These take one right-hand side in each row of `x`.
    void forward(Matrix& x) const;   // by the inverse of F
    void backward(Matrix& x) const;  // by the inverse of F'

    // The same, with the nodes in the order of elimination before and after.
    void forward(Block& x) const;
    void backward(Block& x) const;

private:
    std::shared_ptr<const Elimination> plan_;
    Uncleared entries_;  // of each supernode in turn, as a Substitution takes them
    bool succeeded_ = false;
};

/// Up to twelve rows of `x` from `first` on, as a block. Node i goes to `places[i]`, if those are given.
[[nodiscard]] Block block_of_rows(const Matrix& x, std::size_t first, std::span<const Index> places = {});

/// The reverse of `block_of_rows`.
void store_rows(const Block& block, Matrix& x, std::size_t first, std::span<const Index> places = {});

}  // namespace tetrachord::springgen
