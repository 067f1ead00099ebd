// A symmetric matrix of 3 x 3 blocks within a band of varying width, and its Cholesky factor (George and Liu,
// "Computer Solution of Large Sparse Positive Definite Systems", 1981, chapter 4).
//
// It is factorised within the tick, so it is in single precision and laid out for the vector kernels. That
// makes it a preconditioner rather than an exact solver.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/physics/soft/kernels.hpp"

namespace tetrachord::physics::soft {

/// An order of nodes in which each is linked only to those soon after it.
struct Band {
    std::vector<Index> places;  // of each node
    std::vector<Index> lasts;   // for each place, the last that it is linked to
    float width = 0;            // places, on average
};

/// Cuthill and McKee's order, from one end of each connected part.
[[nodiscard]] Band narrow_band(std::size_t count, std::span<const Edge> links);

class BandMatrix {
public:
    /// Makes it zero, with room for each column's blocks down to the row in `lasts`.
    void clear(std::span<const Index> lasts);

    [[nodiscard]] bool empty() const { return lasts_.empty(); }
    [[nodiscard]] bool holds(Index row, Index column) const {
        return std::max(row, column) <= lasts_[std::min(row, column)];
    }

    /// Off the diagonal, this stands for the transposed block too.
    void add(Index row, Index column, const Mat3& block);

    void factorise(const Kernels& kernels);

    /// The right-hand side, and after `solve` the solution: three numbers for each place.
    void set(Index place, Vec3 value) {
        for (int axis = 0; axis < 3; ++axis) values_[3 * place + axis] = value[axis];
    }
    [[nodiscard]] Vec3 get(Index place) const {
        return {values_[3 * place], values_[3 * place + 1], values_[3 * place + 2]};
    }
    void solve(const Kernels& kernels);

private:
    [[nodiscard]] static std::size_t first_tile(Index place) { return 3 * place / pack_size; }
    [[nodiscard]] std::span<Tile> panel(Index place) {
        return {tiles_.data() + starts_[place], tiles_.data() + starts_[place + 1]};
    }
    [[nodiscard]] float& entry(std::size_t row, Index place, int axis) {
        return tiles_[starts_[place] + row / pack_size - first_tile(place)].columns[axis][row % pack_size];
    }
    [[nodiscard]] Mat3 take_pivot(Index place);

    std::vector<Index> lasts_;
    std::vector<std::size_t> starts_;  // of each place's panel: its three columns, from the diagonal down
    std::vector<Tile> tiles_;
    std::vector<Tile> spare_;
    std::vector<Mat3> pivots_;  // the inverses of the factor's diagonal blocks
    std::vector<Vec3> halfway_;
    std::vector<float> values_;
};

}  // namespace tetrachord::physics::soft
