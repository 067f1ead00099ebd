// The sounding surface. Mean curvature comes from dihedral angles (Cohen-Steiner and Morvan, "Restricted
// Delaunay Triangulations and Normal Cycle", 2003). We spread a gentle edge's share over the whole of its two
// facets, as the artist meant them to be round, and keep a crease's share on the crease.
#include <algorithm>
#include <cmath>

#include "formats/support/disjoint_sets.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::size_t surface_vertices = 2000;
constexpr double crease_angle = 0.7;     // rad; a ten-sided prism is round and a chamfer is not
constexpr double coplanar_angle = 2e-3;  // rad; above the rounding of a text file's coordinates

struct Fold {
    Edge edge;
    std::array<Index, 2> faces;
    double angle;     // rad, positive where convex
    double integral;  // m, of the mean curvature
};

std::vector<Fold> folds_of(const TriangleMesh& mesh) {
    std::vector<std::pair<Edge, Index>> sides;
    for (Index face = 0; face < mesh.triangles.size(); ++face) {
        const Triangle& t = mesh.triangles[face];
        for (std::size_t i = 0; i < 3; ++i) sides.push_back({{t[i], t[(i + 1) % 3]}, face});
    }
    std::ranges::sort(sides);
    std::vector<Fold> folds;
    for (const auto& [edge, face] : sides) {
        if (edge[0] > edge[1]) continue;
        const Edge back{edge[1], edge[0]};
        const auto twin = std::ranges::lower_bound(sides, std::pair(back, Index{0}));
        if (twin == sides.end() || twin->first != back) continue;
        const DVec3 along = mesh.vertices[edge[1]] - mesh.vertices[edge[0]];
        const DVec3 left = vector_area(mesh, mesh.triangles[face]);
        const DVec3 right = vector_area(mesh, mesh.triangles[twin->second]);
        const double angle = std::atan2(dot(cross(left, right), unit_or_zero(along)), dot(left, right));
        folds.push_back({edge, {face, twin->second}, angle, angle * length(along) / 2});
    }
    return folds;
}

/// For each triangle, the mean curvature of the flat facet that it is part of.
std::vector<double> facet_curvatures(const TriangleMesh& mesh) {
    const std::vector<Fold> folds = folds_of(mesh);
    const auto count = static_cast<Index>(mesh.triangles.size());
    DisjointSets facets(count);
    for (const Fold& fold : folds) {
        if (std::abs(fold.angle) < coplanar_angle) facets.join(fold.faces[0], fold.faces[1]);
    }
    std::vector<double> areas(count);
    std::vector<double> integrals(count);
    for (Index face = 0; face < count; ++face) {
        areas[facets.find(face)] += length(vector_area(mesh, mesh.triangles[face]));
    }
    for (const Fold& fold : folds) {
        if (std::abs(fold.angle) > crease_angle) continue;
        for (const Index face : fold.faces) integrals[facets.find(face)] += fold.integral / 2;
    }
    std::vector<double> curvatures(count);
    for (Index face = 0; face < count; ++face) {
        const Index facet = facets.find(face);
        if (areas[facet] > 0) curvatures[face] = integrals[facet] / areas[facet];
    }
    return curvatures;
}

/// The facets' curvature around each vertex of `surface`, on its own side of a wall. Averaging over a
/// vertex's cell removes a scan's noise.
std::vector<float> smooth_curvatures(const TriangleMesh& boundary, const Surface& surface) {
    const std::vector<double> facets = facet_curvatures(boundary);
    const geometry::TriangleTree tree(boundary);
    const DVec3 reach(even_spacing(area(boundary), surface.positions.size()) / 2);
    std::vector<float> curvatures;
    for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex) {
        const DVec3 at(surface.positions[vertex]);
        double sum = 0;
        double weights = 0;
        tree.for_each_near({at - reach, at + reach}, [&](Index face) {
            const double facing =
                dot(vector_area(boundary, boundary.triangles[face]), DVec3(surface.normals[vertex]));
            const double weight = std::clamp(facing, 0.0, square(reach.x));
            sum += weight * facets[face];
            weights += weight;
        });
        curvatures.push_back(weights > 0 ? static_cast<float>(sum / weights) : 0);
    }
    return curvatures;
}

/// Rounds edges and corners to about the mesh's spacing.
void add_creases(const TriangleMesh& mesh, std::vector<float>& curvatures) {
    const double cell = area(mesh) / static_cast<double>(mesh.vertices.size());
    std::vector<float> creases(curvatures.size());
    for (const Fold& fold : folds_of(mesh)) {
        if (std::abs(fold.angle) <= crease_angle) continue;
        for (const Index vertex : fold.edge) creases[vertex] += static_cast<float>(fold.integral / 2 / cell);
    }
    for (std::size_t vertex = 0; vertex < creases.size(); ++vertex) {
        if (std::abs(creases[vertex]) > std::abs(curvatures[vertex])) curvatures[vertex] = creases[vertex];
    }
}

}  // namespace

Surface make_surface(const Asset& asset) {
    if (asset.solid.empty()) return {};
    const TriangleMesh boundary = boundary_mesh(asset.solid.mesh);
    const TriangleMesh mesh = remeshed(boundary, surface_vertices);

    // Weighting by area lets a thin wall's faces, not its rim, set the normals along its edge.
    std::vector<DVec3> sums(mesh.vertices.size(), DVec3(0));
    for (const Triangle& t : mesh.triangles) {
        for (const Index vertex : t) sums[vertex] += vector_area(mesh, t);
    }
    Surface surface{.positions = {mesh.vertices.begin(), mesh.vertices.end()}, .triangles = mesh.triangles};
    for (const DVec3& sum : sums)
        surface.normals.emplace_back(length(sum) > 0 ? normalize(sum) : DVec3(0, 1, 0));
    surface.curvatures = smooth_curvatures(boundary, surface);
    add_creases(mesh, surface.curvatures);
    return surface;
}

}  // namespace tetrachord::springgen
