// A triangle mesh read for what its maker meant: flat facets, gentle folds that stand for a curve, and
// creases.
#pragma once

#include <cmath>

#include "tools/geometry/topology.hpp"

namespace tetrachord::geometry {

/// A twelve-sided prism is round, and a ten-sided one is not: to the eye, to a contact and to the ear alike.
inline constexpr double crease_radians = 35 * pi / 180;

/// An edge with exactly two sides, which run opposite ways.
struct Fold {
    std::array<Side, 2> sides;
    double angle = 0;  // rad, between the normals; positive where convex

    [[nodiscard]] bool is_crease() const { return std::abs(angle) >= crease_radians; }
};

[[nodiscard]] std::vector<Fold> find_folds(const TriangleMesh& mesh);

struct Facets {
    std::vector<std::vector<Index>> triangles;  // of each facet; the first gives its plane
    std::vector<double> areas;                  // of each facet
    std::vector<Index> of_triangle;
};

/// Facets whose triangles face one way, to within the rounding of a text file's coordinates.
[[nodiscard]] Facets find_facets(const TriangleMesh& mesh);

/// Facets that have no corner further than `flatness` from the plane of their largest triangle.
[[nodiscard]] Facets find_facets(const TriangleMesh& mesh, double flatness);

/// All edges but those within a facet, which a mesh has no need to follow.
[[nodiscard]] std::vector<Edge> facet_borders(const TriangleMesh& mesh, const Facets& facets);

}  // namespace tetrachord::geometry
