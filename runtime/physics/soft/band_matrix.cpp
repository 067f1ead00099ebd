#include "runtime/physics/soft/band_matrix.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tetrachord::physics::soft {
namespace {

/// The diagonal is raised by this share, which outweighs what rounding takes from a pivot.
constexpr float pivot_margin = 4e-6F;

/// The nodes that are connected to `start`, breadth first.
std::vector<Index> flood(const std::vector<std::vector<Index>>& neighbours, Index start,
                         std::vector<bool>& seen) {
    std::vector<Index> order{start};
    seen[start] = true;
    for (std::size_t next = 0; next < order.size(); ++next) {
        for (const Index node : neighbours[order[next]]) {
            if (!seen[node]) order.push_back(node);
            seen[node] = true;
        }
    }
    return order;
}

}  // namespace

Band narrow_band(std::size_t count, std::span<const Edge> links) {
    std::vector<std::vector<Index>> neighbours(count);
    for (const auto& [a, b] : links) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }
    for (std::vector<Index>& each : neighbours)
        std::ranges::stable_sort(each, {}, [&](Index node) { return neighbours[node].size(); });
    Band band{std::vector<Index>(count), std::vector<Index>(count)};
    std::vector<bool> seen(count);
    for (Index start = 0, place = 0; start < count; ++start) {
        if (seen[start]) continue;
        std::vector<Index> order = flood(neighbours, start, seen);
        for (int pass = 0; pass < 2; ++pass) {
            for (const Index node : order) seen[node] = false;
            order = flood(neighbours, order.back(), seen);
        }
        for (const Index node : order) band.places[node] = place++;
    }
    for (const auto& [a, b] : links) {
        const auto [low, high] = std::minmax(band.places[a], band.places[b]);
        band.lasts[low] = std::max(band.lasts[low], high);
    }
    for (Index place = 0, last = 0; place < count; ++place) {
        band.lasts[place] = last = std::max({last, place, band.lasts[place]});
        band.width += static_cast<float>(last - place) / static_cast<float>(count);
    }
    return band;
}

void BandMatrix::clear(std::span<const Index> lasts) {
    lasts_.resize(lasts.size());
    starts_.assign(1, 0);
    for (Index place = 0, last = 0; place < lasts.size(); ++place) {
        lasts_[place] = last = std::max({last, place, lasts[place]});  // the factor fills in so far
        starts_.push_back(starts_.back() + (3 * last + 2) / pack_size + 1 - first_tile(place));
    }
    tiles_.assign(starts_.back(), {});
    pivots_.resize(lasts.size());
    halfway_.resize(lasts.size());
    values_.assign(3 * lasts.size() + pack_size, 0);
}

void BandMatrix::add(Index row, Index column, const Mat3& block) {
    assert(holds(row, column));
    const Mat3 lower = row < column ? transpose(block) : block;
    if (row < column) std::swap(row, column);
    for (int i = 0; i < 3; ++i) {
        for (int axis = 0; axis < 3; ++axis) entry(3 * row + i, column, axis) += lower[axis][i];
    }
}

/// Returns the inverse of the diagonal block's factor, and leaves only the rows below that block.
Mat3 BandMatrix::take_pivot(Index place) {
    const auto at = [&](int row, int column) { return entry(3 * place + row, place, column); };
    const auto inverse_root = [&](float pivot, int axis) {
        return 1 / std::sqrt(std::max(pivot, halfway_[place][axis]));
    };
    const float x = inverse_root(at(0, 0), 0);
    const float yx = at(1, 0) * x;
    const float zx = at(2, 0) * x;
    const float y = inverse_root(at(1, 1) - square(yx), 1);
    const float zy = (at(2, 1) - zx * yx) * y;
    const float z = inverse_root(at(2, 2) - square(zx) - square(zy), 2);
    for (std::size_t row = first_tile(place) * pack_size; row < 3 * place + 3; ++row) {
        for (int axis = 0; axis < 3; ++axis) entry(row, place, axis) = 0;
    }
    return {x, -yx * x * y, (yx * zy * y - zx) * x * z, 0, y, -zy * y * z, 0, 0, z};
}

void BandMatrix::factorise(const Kernels& kernels) {
    for (Index place = 0; place < lasts_.size(); ++place) {
        for (int axis = 0; axis < 3; ++axis) {
            float& diagonal = entry(3 * place + axis, place, axis);
            diagonal += halfway_[place][axis] = pivot_margin * diagonal + 1e-30F;
        }
    }
    for (Index place = 0; place < lasts_.size(); ++place) {
        pivots_[place] = take_pivot(place);
        const std::span<Tile> own = panel(place);
        spare_.assign(own.begin(), own.end());
        std::ranges::fill(own, Tile{});
        kernels.subtract_product(spare_, -transpose(pivots_[place]), own.data());
        for (Index later = place + 1; later <= lasts_[place]; ++later) {
            Mat3 factor;
            for (int i = 0; i < 3; ++i) {
                for (int axis = 0; axis < 3; ++axis) factor[i][axis] = entry(3 * later + i, place, axis);
            }
            kernels.subtract_product(own.subspan(first_tile(later) - first_tile(place)), factor,
                                     panel(later).data());
        }
    }
}

void BandMatrix::solve(const Kernels& kernels) {
    for (Index place = 0; place < lasts_.size(); ++place) {
        halfway_[place] = pivots_[place] * get(place);
        kernels.subtract_columns(panel(place), halfway_[place], &values_[first_tile(place) * pack_size]);
    }
    for (Index place = lasts_.size(); place-- > 0;) {
        const Vec3 later = kernels.dot_columns(panel(place), &values_[first_tile(place) * pack_size]);
        set(place, (halfway_[place] - later) * pivots_[place]);
    }
}

}  // namespace tetrachord::physics::soft
