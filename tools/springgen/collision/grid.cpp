// Samples the skin's field, and marks the cells where interpolation would blur a thin wall or a sharp edge.
#include <cmath>

#include "formats/field/distance.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen::collision {
namespace {

constexpr double node_budget = 48000;  // 12 bytes each
constexpr float padding_cells = 3.3F;  // not whole, so that flat faces miss the planes of nodes

DistanceGrid lay_out(const Aabb& box) {
    const Vec3 size = box.upper - box.lower;
    float cell = length(size) / 1000;
    const auto nodes = [&] { return ceil(size / cell + 2 * padding_cells) + 1.0F; };
    while (nodes().x * nodes().y * nodes().z > node_budget) cell *= 1.02F;
    const glm::uvec3 count(nodes());
    return {.origin = box.lower - padding_cells * cell, .cell = cell, .size = {count.x, count.y, count.z}};
}

/// Visits each node, or with a `margin` of 1 the lowest node of each cell, in the order of the arrays.
void for_each_node(const DistanceGrid& grid, Index margin, auto&& visit) {
    for (Index z = 0; z + margin < grid.size[2]; ++z) {
        for (Index y = 0; y + margin < grid.size[1]; ++y) {
            for (Index x = 0; x + margin < grid.size[0]; ++x) visit(glm::ivec3(x, y, z));
        }
    }
}

Vec3 node_normal(const DistanceGrid& grid, glm::ivec3 node) {
    const DistanceGrid::Heading& heading = grid.headings[field::node_index(grid, node)];
    return Vec3(heading[0], heading[1], heading[2]) / DistanceGrid::normal_unit;
}

void mark_rough(DistanceGrid& grid, glm::ivec3 node) {
    std::int16_t& hint = grid.headings[field::node_index(grid, node)][3];
    if (hint >= 0) hint = static_cast<std::int16_t>(-1 - hint);
}

/// The interpolation is exact for a quadratic field. Its error shows at the middle of the cell; a crease that
/// only cuts off a corner shows along the diagonals instead.
bool interpolates_well(const Skin& skin, const DistanceGrid& grid, glm::ivec3 node) {
    constexpr float widest_spread = 0.6F;  // cosines, between the normals of opposite corners
    constexpr float flat = 0.99999F;
    constexpr float near_cells = 2.5F;
    const std::size_t at = field::node_index(grid, node);
    const Distance blended = field::cell_distance(grid, at, Vec3(0.5F));
    const bool near = std::abs(blended.distance) < near_cells * grid.cell;
    const float tolerance = std::clamp(near ? 3e-5F : 1e-4F, 0.002F * grid.cell, 0.02F * grid.cell);
    float spread = 1;
    for (int diagonal = 0; diagonal < 4; ++diagonal) {
        const glm::ivec3 from(diagonal & 1, diagonal >> 1, 0);
        const glm::ivec3 to = 1 - from;
        const Vec3 first = node_normal(grid, node + from);
        const Vec3 second = node_normal(grid, node + to);
        const float rise = grid.distances[field::node_index(grid, node + to)] -
                           grid.distances[field::node_index(grid, node + from)];
        if (std::abs(rise - dot(first + second, Vec3(to - from)) * grid.cell / 2) > 4 * tolerance)
            return false;
        spread = std::min(spread, dot(normalize(first), normalize(second)));
    }
    if (spread < widest_spread) return false;
    if (spread > flat || (!near && spread > 0.99F)) return true;
    auto nearest = static_cast<Index>(grid.headings[at][3]);
    const Distance exact = field::skin_distance(skin, grid.origin + (Vec3(node) + 0.5F) * grid.cell, nearest);
    return std::abs(exact.distance - blended.distance) < tolerance;
}

/// Grooves and pits that are smaller than a cell, and that its corners cannot see.
void mark_small_features(const Skin& skin, DistanceGrid& grid) {
    constexpr float facing = 0.6F;
    for (Index t = 0; t < skin.triangles.size(); ++t) {
        const auto& [a, b, c] = skin.triangles[t];
        const float longest = std::max(distance(skin.vertices[a], skin.vertices[b]),
                                       distance(skin.vertices[a], skin.vertices[c]));
        const int steps = 1 + static_cast<int>(longest / grid.cell);
        for (int edge = 0; edge < 3; ++edge) {
            for (int i = 0; i < steps; ++i) {
                Vec3 weights(0);
                weights[edge] = static_cast<float>(i) / steps;
                weights[(edge + 1) % 3] = 1 - weights[edge];
                const glm::ivec3 node(field::clamp_to_grid(
                    grid, (field::skin_point(skin, t, weights) - grid.origin) / grid.cell));
                if (dot(node_normal(grid, node), field::skin_normal(skin, t, weights)) < facing)
                    mark_rough(grid, node);
            }
        }
    }
}

}  // namespace

DistanceGrid sample_grid(const Skin& skin, const TriangleMesh& flat) {
    const geometry::TriangleTree tree(flat);
    DistanceGrid grid = lay_out(skin.boxes[0]);
    Index nearest = 0;
    bool previous_is_sure = true;
    for_each_node(grid, 0, [&](glm::ivec3 node) {
        const Vec3 point = grid.origin + Vec3(node) * grid.cell;
        Distance found = field::skin_distance(skin, point, nearest);
        const auto& [a, b, c] = skin.curves[nearest].bulges;
        const float clear = std::abs(found.distance) - 2 * (length(a) + length(b) + length(c));
        if (clear > 0) {
            // A row starts outside, and stays on one side while no surface lies between its nodes.
            const bool follows = node.x == 0 || (clear > grid.cell && previous_is_sure);
            const bool inside =
                follows ? node.x > 0 && grid.distances.back() < 0 : tree.winding_number(point) > 0.5;
            if (inside != (found.distance < 0)) found = {-found.distance, -found.normal};
        }
        previous_is_sure = clear > 0;
        const glm::i16vec3 normal(round(found.normal * DistanceGrid::normal_unit));
        grid.distances.push_back(found.distance);
        grid.headings.push_back({normal.x, normal.y, normal.z, static_cast<std::int16_t>(nearest)});
    });
    for_each_node(grid, 1, [&](glm::ivec3 node) {
        if (!interpolates_well(skin, grid, node)) mark_rough(grid, node);
    });
    mark_small_features(skin, grid);
    return grid;
}

}  // namespace tetrachord::springgen::collision
