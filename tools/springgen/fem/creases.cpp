#include "tools/springgen/fem/creases.hpp"

#include <algorithm>
#include <cmath>

#include "tools/geometry/facets.hpp"

namespace tetrachord::springgen {
namespace {

/// Strain varies along a crease over about the distance to its end, and across it over the distance to the
/// crease. A tet may be stretched by this share of their ratio, up to the most. Both gave the lowest
/// frequencies for the unknowns on a closed case of 3 mm sheet, where 16 times was no better.
constexpr double stretch_share = 0.75;
constexpr double most_stretch = 8;

/// Along a crease with no end, the low modes vary over this share of the body's diagonal.
constexpr double reach_share = 0.3;

TriangleMesh inner_segments(const TetMesh& mesh) {
    const TriangleMesh boundary = boundary_mesh(mesh);
    TriangleMesh segments{boundary.vertices, {}};
    for (const geometry::Fold& fold : geometry::find_folds(boundary)) {
        const auto [a, b] = ends_of(boundary.triangles, fold.sides[0]);
        if (fold.is_crease() && fold.angle < 0) segments.triangles.push_back({a, b, b});
    }
    return segments;
}

TriangleMesh crease_ends(const TriangleMesh& segments) {
    const std::vector<DVec3>& points = segments.vertices;
    std::vector<std::vector<DVec3>> ways(points.size());
    for (const auto& [a, b, same] : segments.triangles) {
        ways[a].push_back(normalize(points[b] - points[a]));
        ways[b].push_back(-ways[a].back());
    }
    TriangleMesh ends{points, {}};
    for (Index point = 0; point < points.size(); ++point) {
        const std::vector<DVec3>& out = ways[point];
        const bool passes = out.size() == 2 && -dot(out[0], out[1]) > std::cos(geometry::crease_radians);
        if (!out.empty() && !passes) ends.triangles.push_back({point, point, point});
    }
    return ends;
}

}  // namespace

InnerCreases::InnerCreases(const TetMesh& mesh)
    : InnerCreases(inner_segments(mesh), reach_share * length(DAabb::around(mesh.nodes).size())) {}

InnerCreases::InnerCreases(TriangleMesh segments, double reach)
    : segments_(std::move(segments)), tree_(segments_), ends_(crease_ends(segments_)), reach_(reach) {}

InnerCreases::Nearness InnerCreases::at(const DVec3& point) const {
    if (segments_.triangles.empty()) return {};
    const geometry::Hit hit = tree_.nearest(point);
    const double run = stretch_share * std::min(reach_, ends_.nearest(point, reach_).distance);
    const double kept = hit.distance < run ? std::max(hit.distance / run, 1 / most_stretch) : 1;
    const auto& [a, b, same] = segments_.triangles[hit.triangle];
    return {hit.distance, normalize(segments_.vertices[b] - segments_.vertices[a]) * std::sqrt(1 - kept)};
}

}  // namespace tetrachord::springgen
