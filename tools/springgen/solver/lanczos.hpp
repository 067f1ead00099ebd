// The lowest modes of one connected body, by block Lanczos with a spectral transformation (Ericsson and Ruhe
// 1980; Grimes, Lewis and Simon 1994), with one shift and full reorthogonalisation.
//
// With K + shift M = F F', it works on the symmetric operator  F^-1 M F'^-1,  whose eigenvalues are
// 1 / (omega^2 + shift). Rigid motion is projected out of M, which sends its six eigenvalues to zero.
#pragma once

#include "tools/springgen/solver/algebra.hpp"
#include "tools/springgen/solver/cholesky.hpp"
#include "tools/springgen/solver/system.hpp"

namespace tetrachord::springgen {

/// Roughly the processor seconds and the memory of a solve, counted from its operations and so the same on
/// every run.
struct Work {
    double factorising = 0;
    double iterating = 0;
    double matrix_bytes = 0;  // the memory that it holds for the system and its factor
    double vector_bytes = 0;  // and for the basis and the shapes

    [[nodiscard]] double total() const { return factorising + iterating; }

    void operator+=(const Work& other) {
        factorising += other.factorising;
        iterating += other.iterating;
        matrix_bytes += other.matrix_bytes;
        vector_bytes += other.vector_bytes;
    }
};

/// The rigid motions of a free body, as columns that are orthonormal under M.
struct RigidMotions {
    Matrix motions;
    Matrix momenta;  // M times each

    /// None, if the body is anchored.
    explicit RigidMotions(const System& body);

    void remove_from(Matrix& displacement_rows) const {
        add_product(displacement_rows, -1, product(displacement_rows, momenta), motions.t());
    }
};

class Lanczos {
public:
    /// `tolerance` bounds each residual as a share of its eigenvalue, whose error is about its square.
    Lanczos(const System& body, double tolerance);

    /// Goes on until it has `count` modes, or one above `limit` (an omega^2), or all that there are.
    void extend(std::size_t count, double limit);

    /// The omega^2 that have converged, ascending, none skipped.
    [[nodiscard]] const std::vector<double>& eigenvalues() const { return eigenvalues_; }

    /// No mode below this omega^2 is missing.
    [[nodiscard]] double complete_to() const;

    /// The mass-normalised shapes of `count` modes from `first` on, one to a row.
    [[nodiscard]] Matrix shapes(std::size_t first, std::size_t count) const;

    [[nodiscard]] Work work() const;

private:
    void factorise(const System& body, const std::shared_ptr<const Elimination>& plan);
    [[nodiscard]] std::size_t unknowns() const { return 3 * factor_->plan().nodes.size(); }
    [[nodiscard]] std::size_t vectors() const { return block_width * basis_.size(); }
    [[nodiscard]] Block apply(Block x) const;

    /// Appends what is new in a block to the basis, and returns its coordinates in what was appended.
    Matrix append_orthonormal(Block block);

    void step();
    void take_ritz_pairs();
    void solve_densely();
    void keep(const Matrix& vectors, std::size_t converged);

    double tolerance_;
    double shift_ = 0;
    std::unique_ptr<Cholesky> factor_;

    // These have their nodes in the factor's order.
    NodeMatrix mass_;
    std::vector<Block> motions_;  // the rigid ones: one block, or none
    std::vector<Block> momenta_;
    std::vector<Block> basis_;  // its last block has not yet been through the operator

    std::vector<Matrix> diagonals_;  // the blocks of the projected operator
    std::vector<Matrix> couplings_;  // from each block to the next

    std::vector<double> eigenvalues_;
    std::vector<double> thetas_;  // every Ritz value of the operator, converged or not, ascending
    Matrix coordinates_;          // of each eigenvector in the basis
    bool exhausted_ = false;
};

}  // namespace tetrachord::springgen
