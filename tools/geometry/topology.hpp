// Plain questions about how triangles and tetrahedra are joined.
#pragma once

#include <span>

#include "formats/connectivity.hpp"

namespace tetrachord {

inline constexpr Index none = no_neighbour;

[[nodiscard]] inline Edge ordered(Index a, Index b) {
    return a < b ? Edge{a, b} : Edge{b, a};
}

template <std::size_t N>
[[nodiscard]] bool has(const std::array<Index, N>& cell, Index node) {
    bool found = false;
    for (const Index corner : cell) found |= corner == node;
    return found;
}

[[nodiscard]] inline Triangle flipped(const Triangle& triangle) {
    return {triangle[0], triangle[2], triangle[1]};
}

/// The triangle's normal times its area.
[[nodiscard]] inline DVec3 vector_area(std::span<const DVec3> points, const Triangle& t) {
    return cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]) / 2.0;
}

[[nodiscard]] inline DVec3 centroid(std::span<const DVec3> points, const Triangle& t) {
    return (points[t[0]] + points[t[1]] + points[t[2]]) / 3.0;
}

[[nodiscard]] inline DVec3 centroid(const std::array<DVec3, 4>& corners) {
    return (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0;
}

/// A triangle's edge, numbered 3 * triangle + the corner that it leaves.
using Side = Index;

[[nodiscard]] inline Edge ends_of(std::span<const Triangle> triangles, Side side) {
    return {triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]};
}

/// The sides that lie along each edge.
class EdgeTable {
public:
    /// Of triangles, or of any faces for which there is an `ends_of`.
    explicit EdgeTable(const auto& faces)
        : EdgeTable(3 * faces.size(), [&](Side side) { return ends_of(faces, side); }) {}

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<const Side> operator[](std::size_t edge) const {
        return std::span(sides_).subspan(starts_[edge], starts_[edge + 1] - starts_[edge]);
    }

    /// For each side, the other along its edge; `none` unless there is exactly one.
    [[nodiscard]] std::vector<Side> twins() const;

private:
    EdgeTable(std::size_t side_count, const std::function<Edge(Side)>& ends);

    std::vector<Side> sides_;
    std::vector<Index> starts_;
};

/// For each point, the first that has exactly its coordinates.
[[nodiscard]] std::vector<Index> first_at_same_point(std::span<const DVec3> points);

/// The tets of each part. Tets that share a face are of one part.
[[nodiscard]] std::vector<std::vector<Index>> tet_parts(const TetMesh& mesh);

/// Gives tets that meet only at a node or an edge nodes of their own, so that nothing hangs by a hinge.
[[nodiscard]] TetMesh without_hinges(const TetMesh& mesh);

}  // namespace tetrachord
