#include "runtime/sound/modal/surface_grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "formats/support/nearest_point.hpp"

namespace tetrachord::sound {
namespace {

constexpr Index no_cell = ~Index{0};

struct Search {
    Vec3 point;
    SurfacePoint best;
    float least = std::numeric_limits<float>::infinity();  // m

    void consider(const Surface& surface, Index triangle) noexcept {
        const Triangle& corners = surface.triangles[triangle];
        const Mat3 p(surface.positions[corners[0]], surface.positions[corners[1]],
                     surface.positions[corners[2]]);
        const Vec3 weights = nearest_weights(point, p[0], p[1], p[2]);
        if (const float apart = distance(p * weights, point); apart < least) {
            least = apart;
            best = {corners, weights};
        }
    }
};

}  // namespace

SurfaceGrid::SurfaceGrid(const Surface& surface) : surface_(&surface), lower_(surface.positions.front()) {
    Vec3 upper = lower_;
    for (const Vec3& position : surface.positions) {
        lower_ = min(lower_, position);
        upper = max(upper, position);
    }
    const Vec3 size = upper - lower_;
    // Of the longest side. A cell is about as wide as a whole asset's 2,000 vertices are apart. A small asset
    // must load quickly, and has wider ones.
    const float fineness = square(static_cast<float>(surface.positions.size()) / 1950);
    const float cells_along = std::clamp(std::round(32 * fineness), 12.0F, 32.0F);
    cell_size_ = std::max({size.x, size.y, size.z, 1e-20F}) / cells_along;
    cells_ = glm::ivec3(static_cast<int>(cells_along));
    cells_ = cell_of(upper) + 1;

    std::vector<Edge> entries;            // a cell, and a triangle whose box meets it
    const float margin = cell_size_ / 8;  // a contact lies a little off this coarse surface
    for (Index t = 0; t < surface.triangles.size(); ++t) {
        const auto [a, b, c] = surface.triangles[t];
        const auto& p = surface.positions;
        const Vec3 centre = (p[a] + p[b] + p[c]) / 3.0F;
        balls_.emplace_back(
            centre, std::max({distance(p[a], centre), distance(p[b], centre), distance(p[c], centre)}));
        const glm::ivec3 from = cell_of(min(p[a], min(p[b], p[c])) - margin);
        const glm::ivec3 to = cell_of(max(p[a], max(p[b], p[c])) + margin);
        for (int z = from.z; z <= to.z; ++z) {
            for (int y = from.y; y <= to.y; ++y) {
                for (int x = from.x; x <= to.x; ++x) entries.push_back({number_of({x, y, z}), t});
            }
        }
    }
    starts_.assign(number_of(cells_ - 1) + 2, 0);
    for (const auto& [cell, triangle] : entries) ++starts_[cell];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    triangles_.resize(entries.size());
    for (const auto& [cell, triangle] : entries) triangles_[--starts_[cell]] = triangle;
    redirect_empty_cells();
}

void SurfaceGrid::redirect_empty_cells() {
    stand_ins_.assign(starts_.size() - 1, no_cell);
    std::vector<glm::ivec3> frontier;
    for (Index cell = 0; cell < stand_ins_.size(); ++cell) {
        if (starts_[cell] == starts_[cell + 1]) continue;
        stand_ins_[cell] = cell;
        frontier.emplace_back(cell % cells_.x, cell / cells_.x % cells_.y, cell / cells_.x / cells_.y);
    }
    for (std::size_t i = 0; i < frontier.size(); ++i) {
        for (int side = 0; side < 6; ++side) {
            glm::ivec3 next = frontier[i];
            next[side / 2] = std::clamp(next[side / 2] + side % 2 * 2 - 1, 0, cells_[side / 2] - 1);
            if (stand_ins_[number_of(next)] != no_cell) continue;
            stand_ins_[number_of(next)] = stand_ins_[number_of(frontier[i])];
            frontier.push_back(next);
        }
    }
}

glm::ivec3 SurfaceGrid::cell_of(Vec3 point) const noexcept {
    glm::ivec3 cell(0);
    for (int axis = 0; axis < 3; ++axis) {
        const float along = (point[axis] - lower_[axis]) / cell_size_;
        if (along > 0) cell[axis] = static_cast<int>(std::min(along, static_cast<float>(cells_[axis] - 1)));
    }
    return cell;
}

Index SurfaceGrid::number_of(glm::ivec3 cell) const noexcept {
    return (cell.z * cells_.y + cell.y) * cells_.x + cell.x;
}

SurfacePoint SurfaceGrid::nearest(Vec3 point) const noexcept {
    const Index cell = stand_ins_[number_of(cell_of(point))];
    const auto listed = std::span(triangles_).subspan(starts_[cell], starts_[cell + 1] - starts_[cell]);
    const auto squared_to = [&](Index triangle) {
        const Vec3 apart = Vec3(balls_[triangle]) - point;
        return dot(apart, apart);
    };
    // A good first guess rules out most of the rest by their bounding spheres.
    const Index guess = std::ranges::min(listed, {}, squared_to);
    Search search{point};
    search.consider(*surface_, guess);
    for (const Index triangle : listed) {
        if (triangle != guess && squared_to(triangle) < square(search.least + balls_[triangle].w))
            search.consider(*surface_, triangle);
    }
    return search.best;
}

SurfacePoint nearest_on(const Surface& surface, std::span<const Index> triangles, Vec3 point) noexcept {
    Search search{point};
    for (const Index triangle : triangles) search.consider(surface, triangle);
    return search.best;
}

}  // namespace tetrachord::sound
