// Dense and sparse matrices, as plain arrays.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord::springgen {

/// A run of a dense matrix's columns, or its transpose.
struct MatrixView {
    const double* data = nullptr;
    std::size_t stored_rows = 0;
    std::size_t stored_cols = 0;
    bool transposed = false;

    [[nodiscard]] std::size_t rows() const { return transposed ? stored_cols : stored_rows; }
    [[nodiscard]] std::size_t cols() const { return transposed ? stored_rows : stored_cols; }
    [[nodiscard]] MatrixView t() const { return {data, stored_rows, stored_cols, !transposed}; }
    double operator()(std::size_t row, std::size_t col) const {
        return transposed ? data[row * stored_rows + col] : data[col * stored_rows + row];
    }
};

/// A rectangle within a dense matrix that is stored column by column.
struct Submatrix {
    double* data = nullptr;
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::size_t stride = 0;

    double& operator()(std::size_t row, std::size_t col) const { return data[col * stride + row]; }
    [[nodiscard]] Submatrix part(std::size_t row, std::size_t col, std::size_t height,
                                 std::size_t width) const {
        return {&(*this)(row, col), height, width, stride};
    }
};

/// Stored column by column.
struct Matrix {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<double> values;

    Matrix() = default;
    Matrix(std::size_t row_count, std::size_t col_count)
        : rows(row_count), cols(col_count), values(row_count * col_count) {}

    double& operator()(std::size_t row, std::size_t col) { return values[col * rows + row]; }
    double operator()(std::size_t row, std::size_t col) const { return values[col * rows + row]; }
    [[nodiscard]] double* column(std::size_t col) { return values.data() + col * rows; }
    [[nodiscard]] const double* column(std::size_t col) const { return values.data() + col * rows; }

    [[nodiscard]] MatrixView columns(std::size_t first, std::size_t count) const {
        return {column(first), rows, count};
    }
    [[nodiscard]] Submatrix whole() { return {values.data(), rows, cols, rows}; }
    operator MatrixView() const { return columns(0, cols); }
    [[nodiscard]] MatrixView t() const { return columns(0, cols).t(); }
};

[[nodiscard]] inline Matrix transposed(const Matrix& matrix) {
    Matrix result(matrix.cols, matrix.rows);
    const bool tall = matrix.rows > matrix.cols;  // the long side goes outermost, to stream through memory
    for (std::size_t outer = 0; outer < (tall ? matrix.rows : matrix.cols); ++outer) {
        for (std::size_t inner = 0; inner < (tall ? matrix.cols : matrix.rows); ++inner) {
            const std::size_t row = tall ? outer : inner;
            const std::size_t col = tall ? inner : outer;
            result(col, row) = matrix(row, col);
        }
    }
    return result;
}

/// A symmetric matrix of 3 x 3 blocks, one for each pair of nodes that interact. Row i holds its blocks for
/// the columns j <= i, ascending, and always the diagonal one.
struct BlockMatrix {
    std::vector<Index> starts{0};
    std::vector<Index> columns;
    std::vector<DMat3> blocks;

    [[nodiscard]] std::size_t nodes() const { return starts.size() - 1; }
    [[nodiscard]] Index diagonal(Index node) const { return starts[node + 1] - 1; }
};

}  // namespace tetrachord::springgen
