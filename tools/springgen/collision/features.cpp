// Tells the edges that a modeller meant from those that only stand for a curve.
#include <algorithm>
#include <cmath>

#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen::collision {
namespace {

constexpr double sharp_rim_radians = 20 * pi / 180;
constexpr double largest_bulge = 0.012;  // of the diagonal: rounding may not change the shape by more

void classify(FeatureMesh& features, const geometry::Fold& fold) {
    const Index side = next(next(fold.sides[0]));  // the corner opposite
    const Index twin = next(next(fold.sides[1]));
    const DVec3 edge = features.position(next(next(side))) - features.position(next(side));
    const double angle = std::abs(fold.angle);
    const double smaller = std::min(features.facet_area(side / 3), features.facet_area(twin / 3));
    const double larger = std::max(features.facet_area(side / 3), features.facet_area(twin / 3));

    Seam seam = Seam::smooth;
    if (!features.is_gentle(angle, std::min(smaller / length(edge), std::sqrt(smaller)))) {
        seam = Seam::sharp;
    } else if (larger > dominance * smaller && larger > square(0.05 * features.diagonal)) {
        seam = angle > sharp_rim_radians ? Seam::sharp : Seam::rim;
    }
    const bool convex = fold.angle > 0;
    features.sides[side] = {twin, seam, convex};
    features.sides[twin] = {side, seam, convex};
}

}  // namespace

double angle_between(const DVec3& a, const DVec3& b) {
    return std::atan2(length(cross(a, b)), dot(a, b));
}

bool FeatureMesh::is_gentle(double radians, double width) const {
    return radians < geometry::crease_radians && width * radians / 8 < largest_bulge * diagonal;
}

FeatureMesh find_features(TriangleMesh mesh) {
    FeatureMesh features{std::move(mesh)};
    features.diagonal = length(DAabb::around(features.mesh.vertices).size());
    for (Index corner = 0; corner < 3 * features.mesh.triangles.size(); corner += 3) {
        const DVec3& a = features.position(corner);
        features.normals.push_back(
            normalize(cross(features.position(corner + 1) - a, features.position(corner + 2) - a)));
    }
    features.facets = geometry::find_facets(features.mesh);
    for (Index side = 0; side < 3 * features.mesh.triangles.size(); ++side)
        features.sides.push_back({.twin = side});
    for (const geometry::Fold& fold : geometry::find_folds(features.mesh)) classify(features, fold);
    return features;
}

}  // namespace tetrachord::springgen::collision
