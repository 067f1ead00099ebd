#include "tools/springgen/solver/block.hpp"

#include "tools/parallel/parallel.hpp"
#include "tools/springgen/solver/kernels.hpp"

namespace tetrachord::springgen {
namespace {

/// The unknowns of one task: a few blocks' worth stays in the second cache.
constexpr std::size_t task_unknowns = 1536;

}  // namespace

Block product(const NodeMatrix& matrix, const Block& x) {
    Block y(x.size());
    parallel::for_ranges(x.size() / 3, task_unknowns / 3, [&](std::size_t first, std::size_t end) {
        solver_kernels().multiply(matrix, x.data(), first, end, y.data());
    });
    return y;
}

void transform(Block& x, const Matrix& square) {
    Square rows{};
    for (std::size_t at = 0; at < square.values.size(); ++at)
        rows[at % block_width][at / block_width] = square.values[at];
    parallel::for_ranges(x.size(), task_unknowns, [&](std::size_t first, std::size_t end) {
        solver_kernels().set_product(&x[first], rows, end - first, &x[first]);
    });
}

Matrix overlaps(std::span<const Block> basis, const Block& x) {
    std::vector<std::vector<Square>> terms((x.size() + task_unknowns - 1) / task_unknowns);
    parallel::for_ranges(x.size(), task_unknowns, [&](std::size_t first, std::size_t end) {
        std::vector<Square>& own = terms[first / task_unknowns];
        own.resize(basis.size());
        for (std::size_t block = 0; block < basis.size(); ++block)
            solver_kernels().add_overlaps(&basis[block][first], &x[first], end - first, own[block]);
    });
    Matrix sum(block_width * basis.size(), block_width);
    for (const std::vector<Square>& term : terms) {
        for (std::size_t row = 0; row < sum.rows; ++row) {
            for (std::size_t col = 0; col < block_width; ++col)
                sum(row, col) += term[row / block_width][row % block_width][col];
        }
    }
    return sum;
}

void add_product(std::span<Block> sums, double scale, std::span<const Block> basis,
                 const MatrixView& coefficients) {
    if (sums.empty()) return;
    std::vector<Square> squares(basis.size() * sums.size());
    for (std::size_t col = 0; col < coefficients.cols(); ++col) {
        for (std::size_t row = 0; row < coefficients.rows(); ++row) {
            Square& square = squares[row / block_width * sums.size() + col / block_width];
            square[row % block_width][col % block_width] = scale * coefficients(row, col);
        }
    }
    parallel::for_ranges(sums[0].size(), task_unknowns / 2, [&](std::size_t first, std::size_t end) {
        for (std::size_t at = 0; at < squares.size(); ++at) {
            solver_kernels().add_product(&basis[at / sums.size()][first], squares[at], end - first,
                                         &sums[at % sums.size()][first]);
        }
    });
}

}  // namespace tetrachord::springgen
