#include "tools/geometry/facets.hpp"

#include <algorithm>
#include <numeric>

namespace tetrachord::geometry {
namespace {

std::vector<DVec3> vector_areas(const TriangleMesh& mesh) {
    std::vector<DVec3> areas(mesh.triangles.size());
    std::ranges::transform(mesh.triangles, areas.begin(),
                           [&](const Triangle& triangle) { return vector_area(mesh.vertices, triangle); });
    return areas;
}

/// Floods from each free triangle in ascending order of `rank`, over the sides that `fits(seed, side)`.
Facets grow_facets(const TriangleMesh& mesh, auto&& rank, auto&& fits) {
    const std::vector<Side> twins = EdgeTable(mesh.triangles).twins();
    std::vector<Index> order(mesh.triangles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, rank);
    Facets facets{.of_triangle = std::vector(order.size(), none)};
    for (const Index seed : order) {
        if (facets.of_triangle[seed] != none) continue;
        facets.of_triangle[seed] = static_cast<Index>(facets.areas.size());
        std::vector<Index>& members = facets.triangles.emplace_back();
        double& area = facets.areas.emplace_back();
        for (std::vector<Index> waiting{seed}; !waiting.empty();) {
            const Index face = members.emplace_back(waiting.back());
            waiting.pop_back();
            area += length(vector_area(mesh.vertices, mesh.triangles[face]));
            for (const Side twin : std::span(twins).subspan(3 * face, 3)) {
                if (twin == none || facets.of_triangle[twin / 3] != none || !fits(seed, twin)) continue;
                facets.of_triangle[twin / 3] = facets.of_triangle[seed];
                waiting.push_back(twin / 3);
            }
        }
    }
    return facets;
}

}  // namespace

std::vector<Fold> find_folds(const TriangleMesh& mesh) {
    const std::vector<DVec3> normals = vector_areas(mesh);
    const EdgeTable table(mesh.triangles);
    std::vector<Fold> folds;
    for (std::size_t edge = 0; edge < table.size(); ++edge) {
        const std::span<const Side> sides = table[edge];
        const auto [from, to] = ends_of(mesh.triangles, sides[0]);
        if (sides.size() != 2 || ends_of(mesh.triangles, sides[1])[0] != to) continue;
        const DVec3 turn = cross(normals[sides[0] / 3], normals[sides[1] / 3]);
        const double angle = std::atan2(length(turn), dot(normals[sides[0] / 3], normals[sides[1] / 3]));
        const bool convex = dot(turn, mesh.vertices[to] - mesh.vertices[from]) > 0;
        folds.push_back({{sides[0], sides[1]}, convex ? angle : -angle});
    }
    return folds;
}

Facets find_facets(const TriangleMesh& mesh) {
    constexpr double same_way = 1 - 2e-6;  // the cosine of 2 milliradians, which six decimals in a file allow
    const std::vector<DVec3> normals = vector_areas(mesh);
    return grow_facets(mesh, std::identity(), [&](Index seed, Side side) {
        return dot(normalize(normals[seed]), normalize(normals[side / 3])) >= same_way;
    });
}

Facets find_facets(const TriangleMesh& mesh, double flatness) {
    const std::vector<DVec3> normals = vector_areas(mesh);
    const auto largest_first = [&](Index face) { return -length(normals[face]); };
    return grow_facets(mesh, largest_first, [&](Index seed, Side side) {
        const DVec3& tip = mesh.vertices[mesh.triangles[side / 3][(side + 2) % 3]];
        const double height = dot(tip - mesh.vertices[mesh.triangles[seed][0]], normals[seed]);
        return std::abs(height) <= flatness * length(normals[seed]) &&
               dot(normals[side / 3], normals[seed]) > 0;
    });
}

std::vector<Edge> facet_borders(const TriangleMesh& mesh, const Facets& facets) {
    const EdgeTable table(mesh.triangles);
    std::vector<Edge> borders;
    for (std::size_t edge = 0; edge < table.size(); ++edge) {
        const std::span<const Side> sides = table[edge];
        const Edge ends = ends_of(mesh.triangles, sides[0]);
        const bool inner = sides.size() == 2 &&
                           facets.of_triangle[sides[0] / 3] == facets.of_triangle[sides[1] / 3] &&
                           ends != ends_of(mesh.triangles, sides[1]);
        if (!inner) borders.push_back(ends);
    }
    return borders;
}

}  // namespace tetrachord::geometry
