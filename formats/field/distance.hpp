// Signed distance to a cooked shape. Points are in its local space.
#pragma once

#include <limits>

#include "formats/collision.hpp"

namespace tetrachord::field {

inline constexpr float anywhere = std::numeric_limits<float>::max();

/// The point of a curved triangle at the given barycentric weights.
[[nodiscard]] Vec3 skin_point(const Skin& skin, Index triangle, Vec3 weights) noexcept;

/// The normal there, not quite of unit length.
[[nodiscard]] inline Vec3 skin_normal(const Skin& skin, Index triangle, Vec3 weights) noexcept {
    const auto& [a, b, c] = skin.curves[triangle].normals;
    return weights.x * a + weights.y * b + weights.z * c;
}

/// From the curved triangles themselves. `nearest` is a guess at the nearest triangle, and becomes the
/// answer.
[[nodiscard]] Distance skin_distance(const Skin& skin, Vec3 point, Index& nearest) noexcept;

/// Interpolated in the cell whose lowest node is `node`, at `share` (0 to 1) of the way across it.
[[nodiscard]] Distance cell_distance(const DistanceGrid& grid, std::size_t node, Vec3 share) noexcept;

/// From the grid where that is smooth, and from the skin elsewhere. Beyond `within`, it may be a lower bound.
[[nodiscard]] Distance signed_distance(const Collision& shape, Vec3 point, float within = anywhere) noexcept;

/// A distance, and about how far it can be out.
struct Estimate {
    Distance found;
    float error = 0;   // m
    float spread = 0;  // radians, of the normal; 0 if all is as `signed_distance` has it
};

/// As `signed_distance`, but from the grid in rough cells too, so long as their normals more or less agree.
/// There it is ten times as quick.
[[nodiscard]] Estimate estimate_distance(const Collision& shape, Vec3 point, float within) noexcept;

/// Where a node lies in the grid's arrays.
[[nodiscard]] inline std::size_t node_index(const DistanceGrid& grid, glm::ivec3 node) noexcept {
    return node.x + grid.size[0] * (node.y + std::size_t{grid.size[1]} * node.z);
}

/// The point of the grid's box that is nearest to `cells`, both counted in cells from the origin.
[[nodiscard]] inline Vec3 clamp_to_grid(const DistanceGrid& grid, Vec3 cells) noexcept {
    const auto hold = [](float x, Index nodes) {
        return x > 0 ? std::min(x, static_cast<float>(nodes - 1)) : 0;
    };
    return {hold(cells.x, grid.size[0]), hold(cells.y, grid.size[1]), hold(cells.z, grid.size[2])};
}

/// Never more than the signed distance, and within two cells of it inside the grid. It reads one number.
[[nodiscard]] inline float distance_bound(const DistanceGrid& grid, Vec3 point) noexcept {
    const Vec3 cells = (point - grid.origin) * (1 / grid.cell);
    const Vec3 inside = clamp_to_grid(grid, cells);
    const glm::ivec3 node(inside + 0.5F);
    const float bound = grid.distances[node_index(grid, node)] - grid.cell * distance(inside, Vec3(node));
    if (inside == cells) return bound;
    return std::sqrt(square(std::max(bound, 0.0F)) + square(grid.cell) * dot(cells - inside, cells - inside));
}

}  // namespace tetrachord::field
