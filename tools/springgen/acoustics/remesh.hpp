#pragma once

#include "formats/support/disjoint_sets.hpp"
#include "tools/geometry/topology.hpp"

namespace tetrachord::springgen {

/// `v` at unit length, or zero.
[[nodiscard]] inline DVec3 unit_or_zero(const DVec3& v) {
    const double size = length(v);
    return size > 0 ? v / size : DVec3(0);
}

/// The edge of the equilateral mesh that covers `area` with this many vertices.
[[nodiscard]] inline double even_spacing(double area, std::size_t vertices) {
    return std::sqrt(area / (std::numbers::sqrt3 / 2 * static_cast<double>(vertices)));
}

/// The vertices, joined where a triangle joins them.
[[nodiscard]] DisjointSets connected_parts(const TriangleMesh& mesh);

/// A closed mesh with its vertices thinned evenly to `vertices`, creases last. Parts, holes and both sides of
/// thin walls are kept, so more vertices remain if those need them.
[[nodiscard]] TriangleMesh coarsened(const TriangleMesh& mesh, std::size_t vertices);

/// The same, but long edges are first split, so that coarse regions gain vertices.
[[nodiscard]] TriangleMesh remeshed(const TriangleMesh& mesh, std::size_t vertices);

}  // namespace tetrachord::springgen
