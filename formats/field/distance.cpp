// The skin is a quadratic surface with interpolated normals, in the spirit of Boubekeur and Alexa's "Phong
// Tessellation" (2008), but each edge's bulge is cooked, so that sharp edges do not crack.
#include "formats/field/distance.hpp"

#include <cmath>

#include "formats/support/nearest_point.hpp"

namespace tetrachord::field {
namespace {

Vec3 unit_or_up(Vec3 v) noexcept {
    const float squared = dot(v, v);
    return squared > 1e-30F && squared < anywhere ? v / std::sqrt(squared) : Vec3(0, 1, 0);
}

Vec3 bulge_at(const Skin::Curve& curve, Vec3 w) noexcept {
    return 4.0F * (w.y * w.z * curve.bulges[0] + w.z * w.x * curve.bulges[1] + w.x * w.y * curve.bulges[2]);
}

struct Foot {
    Index triangle = 0;
    Vec3 weights{1, 0, 0};
    Vec3 offset{0};            // from the foot to the point
    float squared = anywhere;  // its length's square
    // On an edge or a vertex: the normals of the triangles that share it, each weighted by its angle there,
    // which gives the right sign (Baerentzen and Aanaes, 2005); and how squarely the chosen one faces the
    // point.
    Vec3 pseudo_normal{0};
    float facing = 0;
};

constexpr float same_foot = 1e-3F;  // of the distance

float angle_at(const Skin& skin, Index triangle, Vec3 weights) noexcept {
    for (int i = 0; i < 3; ++i) {
        if (weights[i] < 1) continue;
        const Triangle& corners = skin.triangles[triangle];
        const Vec3 u = skin.vertices[corners[(i + 1) % 3]] - skin.vertices[corners[i]];
        const Vec3 v = skin.vertices[corners[(i + 2) % 3]] - skin.vertices[corners[i]];
        return std::atan2(length(cross(u, v)), dot(u, v));
    }
    return pi;
}

/// Triangles compete by their curved form, since a coarse one can bulge by more than its wall is thick.
void try_triangle(const Skin& skin, Index triangle, Vec3 point, Foot& best) noexcept {
    const Vec3 a = skin.vertices[skin.triangles[triangle][0]];
    const Vec3 b = skin.vertices[skin.triangles[triangle][1]] - a;
    const Vec3 c = skin.vertices[skin.triangles[triangle][2]] - a;
    const Vec3 weights = nearest_weights(point - a, Vec3(0), b, c);
    const Vec3 offset = point - a - weights.y * b - weights.z * c - bulge_at(skin.curves[triangle], weights);
    const float squared = dot(offset, offset);
    if (squared * (1 - same_foot) > best.squared) return;
    const bool shared = dot(offset - best.offset, offset - best.offset) < square(same_foot) * squared;
    if (!shared && squared >= best.squared) return;

    const Vec3 normal = unit_or_up(cross(b, c));
    const Vec3 pseudo_normal = normal * (skin.sharp[triangle] != 0 ? angle_at(skin, triangle, weights) : 1) +
                               (shared ? best.pseudo_normal : Vec3(0));
    const float facing = std::abs(dot(offset, normal));
    if (!shared || facing > best.facing) best = {triangle, weights, offset, squared, Vec3(0), facing};
    best.pseudo_normal = pseudo_normal;
}

Foot nearest_foot(const Skin& skin, Vec3 point, Index guess) noexcept {
    Foot best{guess};
    try_triangle(skin, guess, point, best);
    const auto with_bound = [&](Index node) {
        const Vec3 outside = point - min(max(point, skin.boxes[node].lower), skin.boxes[node].upper);
        return std::pair(dot(outside, outside), node);
    };
    std::array<float, max_tree_depth + 1> bounds;
    std::array<Index, max_tree_depth + 1> nodes;
    bounds[0] = 0;
    nodes[0] = 0;
    for (std::size_t depth = 1; depth > 0;) {
        if (bounds[--depth] * (1 - same_foot) > best.squared) continue;
        const Index at = nodes[depth];
        const auto [first, count] = skin.links[at];
        for (Index t = first; t < first + count; ++t) {
            if (t != guess) try_triangle(skin, t, point, best);
        }
        if (count > 0) continue;
        auto near = with_bound(at + 1);
        auto far = with_bound(first);
        if (far.first < near.first) std::swap(near, far);
        for (const auto& [bound, node] : {far, near}) {
            bounds[depth] = bound;
            nodes[depth++] = node;
        }
    }
    return best;
}

/// One Newton step in the weights, toward the place whose normal passes through the point. It is what makes
/// the normal continuous where the nearest flat triangle changes.
Vec3 step_to_normal_foot(const Skin& skin, Index triangle, float height, Vec3 sideways) noexcept {
    const auto& [a, b, c] = skin.triangles[triangle];
    const std::array<Vec3, 3>& normals = skin.curves[triangle].normals;
    const Vec3 flat_u = skin.vertices[b] - skin.vertices[a];
    const Vec3 flat_v = skin.vertices[c] - skin.vertices[a];
    const Vec3 u = flat_u + height * (normals[1] - normals[0]);
    const Vec3 v = flat_v + height * (normals[2] - normals[0]);
    const Vec3 flat = cross(flat_u, flat_v);
    const float determinant = dot(cross(u, v), flat);
    if (!(determinant > 0.02F * dot(flat, flat) + 1e-37F)) return Vec3(0);  // near a centre of curvature
    const float du = dot(cross(sideways, v), flat) / determinant;
    const float dv = dot(cross(u, sideways), flat) / determinant;
    return {-du - dv, du, dv};
}

bool is_beside_feature(const Skin& skin, const Foot& foot, float height, Vec3 sideways) noexcept {
    const Vec3 weights = foot.weights;
    if (dot(sideways, sideways) > square(height)) {  // the normals say little about a point so far aside
        const auto& [a, b, c] = skin.curves[foot.triangle].bulges;
        if (std::min({weights.x, weights.y, weights.z}) <= 0 &&
            foot.squared > 4 * (dot(a, a) + dot(b, b) + dot(c, c)))
            return true;
    }
    const unsigned sharp = skin.sharp[foot.triangle];
    if (sharp == 0) return false;
    const Vec3 step = step_to_normal_foot(skin, foot.triangle, 0, sideways);
    for (int i = 0; i < 3; ++i) {
        const bool over_edge = (sharp >> i & 1) != 0 && weights[i] + step[i] < 0;
        const bool past_corner = (sharp >> (3 + i) & 1) != 0 && weights[i] >= 1;
        if (over_edge || past_corner) return true;
    }
    return false;
}

/// The offset without its part along the curved edge that the foot lies on, if it lies on one.
Vec3 square_to_edge(const Skin& skin, const Foot& foot, Vec3 offset) noexcept {
    for (int edge = 0; edge < 3; ++edge) {
        const int from = (edge + 1) % 3;
        const int to = (edge + 2) % 3;
        if (foot.weights[edge] > 0 || foot.weights[from] <= 0 || foot.weights[to] <= 0) continue;
        const Triangle& corners = skin.triangles[foot.triangle];
        const Vec3 tangent =
            unit_or_up(skin.vertices[corners[to]] - skin.vertices[corners[from]] +
                       4 * (foot.weights[from] - foot.weights[to]) * skin.curves[foot.triangle].bulges[edge]);
        return offset - tangent * dot(offset, tangent);
    }
    return offset;
}

/// Leaves the normal as the mean of the nodes', which is the shorter the more they differ.
Distance blend_nodes(const DistanceGrid& grid, std::size_t node, Vec3 share) noexcept {
    // Each node votes with half of its own slope, which makes the blend exact for quadratic fields.
    const std::size_t row = grid.size[0];
    const std::size_t layer = row * grid.size[1];
    float blended = 0;
    Vec4 slopes(0);
    Vec4 normal(0);
    for (int z = 0; z < 2; ++z) {
        for (int y = 0; y < 2; ++y) {
            const float across = (y == 0 ? 1 - share.y : share.y) * (z == 0 ? 1 - share.z : share.z);
            for (int x = 0; x < 2; ++x) {
                const std::size_t at = node + x + y * row + z * layer;
                const float weight = across * (x == 0 ? 1 - share.x : share.x);
                const DistanceGrid::Heading& heading = grid.headings[at];
                const Vec4 vote = weight * Vec4(heading[0], heading[1], heading[2], heading[3]);
                blended += weight * grid.distances[at];
                slopes += vote * (Vec4(share, 0) - Vec4(x, y, z, 0));
                normal += vote;
            }
        }
    }
    constexpr float unit = 1 / DistanceGrid::normal_unit;
    return {blended + (slopes.x + slopes.y + slopes.z) * grid.cell * (unit / 2), Vec3(normal) * unit};
}

glm::ivec3 lowest_node(const DistanceGrid& grid, Vec3 inside) noexcept {
    return min(glm::ivec3(inside), glm::ivec3(grid.size[0], grid.size[1], grid.size[2]) - 2);
}

}  // namespace

Vec3 skin_point(const Skin& skin, Index triangle, Vec3 weights) noexcept {
    const auto& [a, b, c] = skin.triangles[triangle];
    return weights.x * skin.vertices[a] + weights.y * skin.vertices[b] + weights.z * skin.vertices[c] +
           bulge_at(skin.curves[triangle], weights);
}

Distance skin_distance(const Skin& skin, Vec3 point, Index& nearest) noexcept {
    const Foot foot = nearest_foot(skin, point, nearest);
    nearest = foot.triangle;
    const Vec3 offset = foot.offset;
    const Vec3 normal = unit_or_up(skin_normal(skin, nearest, foot.weights));
    const float height = dot(offset, normal);
    const Vec3 sideways = offset - height * normal;

    // Beside a sharp feature the direction is simply that of the point, unless it is lost in rounding.
    const float noise_squared = 1e-12F * dot(point, point) + 1e-30F;
    if (dot(sideways, sideways) > noise_squared && is_beside_feature(skin, foot, height, sideways)) {
        const Vec3 across = square_to_edge(skin, foot, offset);
        const float sign = std::copysign(1.0F, dot(across, foot.pseudo_normal));
        return {sign * length(across), unit_or_up(sign * across)};
    }
    constexpr float largest_turn = 0.4F;  // radians; more than any smooth edge calls for
    const Vec3 turn = skin_normal(skin, nearest, step_to_normal_foot(skin, nearest, height, sideways));
    const Vec3 turned = unit_or_up(normal + turn * (largest_turn / std::max(length(turn), largest_turn)));
    const Vec3 between = normal + turned;
    return {dot(offset, between) / dot(turned, between), turned};  // exact on a sphere
}

Distance cell_distance(const DistanceGrid& grid, std::size_t node, Vec3 share) noexcept {
    const auto [distance, mean] = blend_nodes(grid, node, share);
    return {distance, unit_or_up(mean)};
}

Distance signed_distance(const Collision& shape, Vec3 point, float within) noexcept {
    const DistanceGrid& grid = shape.grid;
    if (within < anywhere) {
        if (const float bound = distance_bound(grid, point); bound > within) return {bound};
    }

    const Vec3 cells = (point - grid.origin) * (1 / grid.cell);
    const Vec3 inside = clamp_to_grid(grid, cells);
    const glm::ivec3 lowest = lowest_node(grid, inside);
    const std::size_t node = node_index(grid, lowest);
    if (inside == cells && grid.headings[node][3] >= 0)
        return cell_distance(grid, node, cells - Vec3(lowest));

    const int hint = grid.headings[node_index(grid, glm::ivec3(inside + 0.5F))][3];
    auto nearest = static_cast<Index>(std::max(hint, -1 - hint));
    Distance found = skin_distance(shape.skin, point, nearest);
    // The grid's signs come from winding numbers, and overrule the skin where parts of it cross or fold.
    const glm::ivec3 nearest_node(inside + 0.5F);
    const float at_node = grid.distances[node_index(grid, nearest_node)];
    const bool same_side = std::abs(at_node) > grid.cell * distance(inside, Vec3(nearest_node));
    if (inside != cells ? found.distance < 0 : same_side && found.distance * at_node < 0)
        found = {-found.distance, -found.normal};
    return found;
}

Estimate estimate_distance(const Collision& shape, Vec3 point, float within) noexcept {
    constexpr float widest_spread = 0.5F;  // past it, the cell holds a thin wall or a sharp edge
    const DistanceGrid& grid = shape.grid;
    if (const float bound = distance_bound(grid, point); bound > within) return {{bound}};

    const Vec3 cells = (point - grid.origin) * (1 / grid.cell);
    if (clamp_to_grid(grid, cells) != cells) return {signed_distance(shape, point)};
    const glm::ivec3 lowest = lowest_node(grid, cells);
    const std::size_t node = node_index(grid, lowest);
    const auto [distance, mean] = blend_nodes(grid, node, cells - Vec3(lowest));
    if (grid.headings[node][3] >= 0) return {{distance, unit_or_up(mean)}};
    const float spread = std::sqrt(std::max(1 - dot(mean, mean), 1e-4F));
    if (spread > widest_spread) return {signed_distance(shape, point)};
    // The error is that of a crease through the middle of the cell.
    return {{distance, normalize(mean)}, spread * grid.cell / 4, spread};
}

}  // namespace tetrachord::field
