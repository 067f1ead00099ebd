#pragma once

#include <array>
#include <numeric>
#include <span>
#include <vector>

namespace tetrachord::springgen {

/// Numbers in rows: one row for each vertex or direction.
struct Rows {
    std::size_t count = 0;
    std::size_t columns = 0;
    std::vector<float> values = std::vector<float>(count * columns);

    [[nodiscard]] std::span<float> operator[](std::size_t row) {
        return {values.data() + row * columns, columns};
    }
    [[nodiscard]] std::span<const float> operator[](std::size_t row) const {
        return {values.data() + row * columns, columns};
    }

    /// Of `columns` to a row, times the scales if there are any, which repeat along it.
    template <class Number>
    [[nodiscard]] static Rows of(const std::vector<Number>& numbers, std::size_t columns,
                                 std::span<const float> scales = {}) {
        Rows rows{columns > 0 ? numbers.size() / columns : 0, columns};
        for (std::size_t i = 0; i < rows.values.size(); ++i)
            rows.values[i] =
                static_cast<float>(numbers[i]) * (scales.empty() ? 1 : scales[i % scales.size()]);
        return rows;
    }
};

[[nodiscard]] inline float row_dot(std::span<const float> a, std::span<const float> b) {
    std::array<float, 16> sums{};  // apart, so that they fill vectors
    std::size_t i = 0;
    for (; i + sums.size() <= a.size(); i += sums.size()) {
        for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += a[i + k] * b[i + k];
    }
    float sum = std::accumulate(sums.begin(), sums.end(), 0.0F);
    for (; i < a.size(); ++i) sum += a[i] * b[i];
    return sum;
}

inline void add_row(float factor, std::span<const float> from, std::span<float> to) {
    for (std::size_t c = 0; c < to.size(); ++c) to[c] += factor * from[c];
}

}  // namespace tetrachord::springgen
