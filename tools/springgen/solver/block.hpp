// Twelve vectors at once, with the twelve values of each unknown side by side. Every operation then
// multiplies whole vector registers by single numbers, and needs none of the packing on which a BLAS spends
// half its time with so narrow a matrix.
#pragma once

#include <array>

#include "tools/springgen/solver/matrix.hpp"

namespace tetrachord::springgen {

/// A block finds a frequency as many times as it is wide. Symmetry repeats one at most five times in a mesh,
/// and twelve doubles fill whole vector registers.
inline constexpr std::size_t block_width = 12;

/// One unknown's value in each vector.
struct alignas(32) Strip : std::array<double, block_width> {};

/// A strip for each unknown, and so three for each node. As a matrix, its columns are the vectors.
using Block = std::vector<Strip>;

/// A sparse matrix that treats the three axes of a node alike, by rows.
struct NodeMatrix {
    std::vector<Index> starts{0};
    std::vector<Index> columns;
    std::vector<double> values;
};

[[nodiscard]] Block product(const NodeMatrix& matrix, const Block& x);

/// x = x square
void transform(Block& x, const Matrix& square);

/// basis' x, where the basis is its blocks side by side.
[[nodiscard]] Matrix overlaps(std::span<const Block> basis, const Block& x);

/// sums += scale basis coefficients. Rows and columns that `coefficients` lacks count as zero.
void add_product(std::span<Block> sums, double scale, std::span<const Block> basis,
                 const MatrixView& coefficients);

}  // namespace tetrachord::springgen
