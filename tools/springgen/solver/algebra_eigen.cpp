// Eigen alone: slower than OpenBLAS and CHOLMOD, but it needs no BLAS and none of it is under the GPL.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/OrderingMethods>
#include <stdexcept>

#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::springgen {
namespace {

Eigen::Map<Eigen::MatrixXd> mapped(Matrix& matrix) {
    return {matrix.values.data(), Eigen::Index(matrix.rows), Eigen::Index(matrix.cols)};
}

Eigen::Map<const Eigen::MatrixXd> stored(const MatrixView& view) {
    return {view.data, Eigen::Index(view.stored_rows), Eigen::Index(view.stored_cols)};
}

using Strided = Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>>;

Strided mapped(const Submatrix& part) {
    return {part.data, Eigen::Index(part.rows), Eigen::Index(part.cols),
            Eigen::OuterStride<>(Eigen::Index(part.stride))};
}

}  // namespace

void use_one_thread() {}

void add_product(Matrix& sum, double scale, const MatrixView& a, const MatrixView& b) {
    const auto add = [&](const auto& left) {
        if (b.transposed) {
            mapped(sum).noalias() += scale * left * stored(b).transpose();
        } else {
            mapped(sum).noalias() += scale * left * stored(b);
        }
    };
    if (a.transposed) {
        add(stored(a).transpose());
    } else {
        add(stored(a));
    }
}

std::vector<double> diagonalise(Matrix& symmetric) {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(mapped(symmetric));
    if (solver.info() != Eigen::Success) throw std::runtime_error("a dense eigensolve did not converge");
    mapped(symmetric) = solver.eigenvectors();
    return {solver.eigenvalues().begin(), solver.eigenvalues().end()};
}

bool solve_positive(Matrix a, std::vector<double>& x) {
    const Eigen::LLT<Eigen::MatrixXd> solver(mapped(a));
    if (solver.info() != Eigen::Success) return false;
    Eigen::Map<Eigen::VectorXd> side(x.data(), Eigen::Index(x.size()));
    solver.solveInPlace(side);
    return true;
}

bool factorise_dense(const Submatrix& symmetric) {
    Strided matrix = mapped(symmetric);
    return Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(matrix).info() == Eigen::Success;
}

void divide_by_factor(const Submatrix& x, const Submatrix& lower) {
    mapped(lower).transpose().triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(mapped(x));
}

void set_negated_square(const Submatrix& first_columns, const Submatrix& a) {
    mapped(first_columns).noalias() =
        -mapped(a) * mapped(a.part(0, 0, first_columns.cols, a.cols)).transpose();
}

// Eigen has no nested dissection of its own.
std::vector<Index> order_graph(const BlockMatrix& pattern, bool /*dissect*/) {
    const auto size = static_cast<Eigen::Index>(pattern.nodes());
    if (size == 0) return {};
    Eigen::SparseMatrix<double> upper(size, size);
    for (Index node = 0; node < pattern.nodes(); ++node) {
        upper.startVec(node);
        for (Index at = pattern.starts[node]; at < pattern.starts[node + 1]; ++at)
            upper.insertBack(pattern.columns[at], node) = 1;
    }
    upper.finalize();
    Eigen::AMDOrdering<int>::PermutationType order;
    Eigen::AMDOrdering<int>()(upper.selfadjointView<Eigen::Upper>(), order);
    return {order.indices().begin(), order.indices().end()};
}

}  // namespace tetrachord::springgen
