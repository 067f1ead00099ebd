// The sounding surface. Mean curvature comes from dihedral angles (Cohen-Steiner and Morvan, "Restricted
// Delaunay Triangulations and Normal Cycle", 2003). We spread a gentle edge's share over the whole of its two
// facets, as the artist meant them to be round, and keep a crease's share on the crease.
#include <algorithm>
#include <cmath>

#include "tools/geometry/facets.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::size_t surface_vertices = 2000;

/// A fold's integral of mean curvature, in m.
double curvature_integral(const TriangleMesh& mesh, const geometry::Fold& fold) {
    const auto [from, to] = ends_of(mesh.triangles, fold.sides[0]);
    return fold.angle * distance(mesh.vertices[from], mesh.vertices[to]) / 2;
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
                dot(vector_area(boundary.vertices, boundary.triangles[face]), DVec3(surface.normals[vertex]));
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
    for (const geometry::Fold& fold : geometry::find_folds(mesh)) {
        if (!fold.is_crease()) continue;
        for (const Index vertex : ends_of(mesh.triangles, fold.sides[0]))
            creases[vertex] += static_cast<float>(curvature_integral(mesh, fold) / 2 / cell);
    }
    for (std::size_t vertex = 0; vertex < creases.size(); ++vertex) {
        if (std::abs(creases[vertex]) > std::abs(curvatures[vertex])) curvatures[vertex] = creases[vertex];
    }
}

}  // namespace

std::vector<double> facet_curvatures(const TriangleMesh& mesh) {
    const geometry::Facets facets = geometry::find_facets(mesh);
    std::vector<double> integrals(facets.areas.size());
    for (const geometry::Fold& fold : geometry::find_folds(mesh)) {
        if (fold.is_crease()) continue;
        for (const Side side : fold.sides)
            integrals[facets.of_triangle[side / 3]] += curvature_integral(mesh, fold) / 2;
    }
    std::vector<double> curvatures(mesh.triangles.size());
    std::ranges::transform(facets.of_triangle, curvatures.begin(), [&](Index facet) {
        return facets.areas[facet] > 0 ? integrals[facet] / facets.areas[facet] : 0;
    });
    return curvatures;
}

Surface make_surface(const Asset& asset) {
    if (asset.solid.empty()) return {};
    const TriangleMesh boundary = boundary_mesh(asset.solid.mesh);
    const TriangleMesh mesh = remeshed(boundary, surface_vertices);

    // Weighting by area lets a thin wall's faces, not its rim, set the normals along its edge.
    std::vector<DVec3> sums(mesh.vertices.size(), DVec3(0));
    for (const Triangle& t : mesh.triangles) {
        for (const Index vertex : t) sums[vertex] += vector_area(mesh.vertices, t);
    }
    Surface surface{.positions = {mesh.vertices.begin(), mesh.vertices.end()}, .triangles = mesh.triangles};
    for (const DVec3& sum : sums)
        surface.normals.emplace_back(length(sum) > 0 ? normalize(sum) : DVec3(0, 1, 0));
    surface.curvatures = smooth_curvatures(boundary, surface);
    add_creases(mesh, surface.curvatures);
    return surface;
}

}  // namespace tetrachord::springgen
