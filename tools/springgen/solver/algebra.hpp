// The linear algebra that springgen takes from a library. algebra_cholmod.cpp takes it from CHOLMOD and
// OpenBLAS, algebra_eigen.cpp from Eigen; the build chooses one. All of it runs on the calling thread alone.
#pragma once

#include "tools/springgen/solver/matrix.hpp"

namespace tetrachord::springgen {

/// Keeps the libraries from starting threads, whose number would change the last bits of a result.
void use_one_thread();

/// sum += scale a b
void add_product(Matrix& sum, double scale, const MatrixView& a, const MatrixView& b);

[[nodiscard]] inline Matrix product(const MatrixView& a, const MatrixView& b) {
    Matrix result(a.rows(), b.cols());
    add_product(result, 1, a, b);
    return result;
}

/// Returns the eigenvalues, ascending, and replaces the matrix by its eigenvectors. Reads the lower triangle.
[[nodiscard]] std::vector<double> diagonalise(Matrix& symmetric);

/// Replaces `x` by the solution of a y = x. False if `a` is not positive definite. Reads the lower triangle.
[[nodiscard]] bool solve_positive(Matrix a, std::vector<double>& x);

/// Replaces the lower triangle by its Cholesky factor L. False if the matrix is not positive definite.
[[nodiscard]] bool factorise_dense(const Submatrix& symmetric);

/// x = x inverse(L')
void divide_by_factor(const Submatrix& x, const Submatrix& lower);

/// Sets `first_columns` to those of -a a', on and below the diagonal.
void set_negated_square(const Submatrix& first_columns, const Submatrix& a);

/// An order of a pattern's nodes in which elimination fills in little. `dissect` asks for nested dissection,
/// which does better on a large mesh than minimum degree.
[[nodiscard]] std::vector<Index> order_graph(const BlockMatrix& pattern, bool dissect);

}  // namespace tetrachord::springgen
