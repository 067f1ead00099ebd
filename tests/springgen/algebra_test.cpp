// Built once for each choice of TETRACHORD_SOLVER.
#include "tools/springgen/solver/algebra.hpp"
#include "tests/support/catch.hpp"
#include "tools/springgen/solver/cholesky.hpp"

#include <cmath>

namespace tetrachord::springgen {
namespace {

Matrix patterned(std::size_t rows, std::size_t cols) {
    Matrix matrix(rows, cols);
    for (std::size_t i = 0; i < matrix.values.size(); ++i) matrix.values[i] = std::sin(1.0 + i * i);
    return matrix;
}

double greatest_difference(const Matrix& a, const Matrix& b) {
    REQUIRE(a.values.size() == b.values.size());
    double worst = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i)
        worst = std::max(worst, std::abs(a.values[i] - b.values[i]));
    return worst;
}

/// A grid of nodes, `side` by `side`, joined to their neighbours by blocks that are not symmetric.
BlockMatrix grid_matrix(Index side, double diagonal) {
    BlockMatrix matrix;
    for (Index node = 0; node < side * side; ++node) {
        for (const Index back : {side, Index{1}, Index{0}}) {
            if (back > node) continue;
            matrix.columns.push_back(node - back);
            matrix.blocks.push_back(back == 0
                                        ? DMat3(diagonal) + outerProduct(DVec3(1, 2, 3), DVec3(1, 2, 3))
                                        : outerProduct(DVec3(1, -1, 0.5), DVec3(0.2, std::sin(node), 1)));
        }
        matrix.starts.push_back(matrix.columns.size());
    }
    return matrix;
}

Matrix times_rows(const BlockMatrix& matrix, const Matrix& x) {
    Matrix y(x.rows, x.cols);
    for (Index row = 0; row < matrix.nodes(); ++row) {
        for (Index at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
            const Index column = matrix.columns[at];
            for (std::size_t k = 0; k < 9 * x.rows; ++k) {
                const int i = k % 3;
                const int j = k / 3 % 3;
                y(k / 9, 3 * row + i) += matrix.blocks[at][j][i] * x(k / 9, 3 * column + j);
                if (column != row)
                    y(k / 9, 3 * column + j) += matrix.blocks[at][j][i] * x(k / 9, 3 * row + i);
            }
        }
    }
    return y;
}

}  // namespace

TEST_CASE("products agree with their definition, transposed or not") {
    const Matrix a = patterned(5, 7);
    const Matrix b = patterned(7, 3);
    Matrix expected(5, 3);
    for (int k = 0; k < 5 * 3 * 7; ++k) expected(k % 5, k / 5 % 3) += a(k % 5, k / 15) * b(k / 15, k / 5 % 3);
    CHECK(greatest_difference(product(a, b), expected) < 1e-14);
    CHECK(greatest_difference(product(transposed(a).t(), b), expected) < 1e-14);
    CHECK(greatest_difference(product(a, transposed(b).t()), expected) < 1e-14);
    CHECK(greatest_difference(product(b.t(), a.t()), transposed(expected)) < 1e-14);
    CHECK(greatest_difference(product(Matrix(5, 0), Matrix(0, 3)), Matrix(5, 3)) == 0);
}

TEST_CASE("the dense solvers find a chain's eigenvalues and its sag") {
    Matrix chain(9, 9);
    for (int i = 0; i < 9; ++i) chain(i, i) = 2;
    for (int i = 1; i < 9; ++i) chain(i, i - 1) = chain(i - 1, i) = -1;
    std::vector<double> sag(9, 1);
    REQUIRE(solve_positive(chain, sag));
    CHECK(sag[4] == Approx(12.5));
    const std::vector<double> values = diagonalise(chain);
    for (int i = 0; i < 9; ++i) CHECK(values[i] == Approx(2 - 2 * std::cos((i + 1) * pi / 10)));
    CHECK(std::abs(chain(4, 0)) == Approx(std::sqrt(0.2)));
    CHECK_FALSE(solve_positive(Matrix(9, 9), sag));
}

TEST_CASE("the sparse factor solves any number of right-hand sides") {
    const BlockMatrix matrix = grid_matrix(GENERATE(1, 7, 70), 10);
    const Cholesky factor(matrix);
    REQUIRE(factor.succeeded());
    for (const std::size_t sides : {1, 12, 17}) {
        const Matrix x = patterned(sides, 3 * matrix.nodes());
        Matrix solved = times_rows(matrix, x);
        factor.forward(solved);
        factor.backward(solved);
        CHECK(greatest_difference(solved, x) < 1e-12);
    }
    CHECK_FALSE(Cholesky(grid_matrix(7, -1)).succeeded());
}

}  // namespace tetrachord::springgen
