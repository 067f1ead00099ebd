// A solid's sharp inner edges. Strain is singular there (Williams 1952): it varies without bound across such
// an edge, but only slowly along it. So tets should shrink towards the edge and stay long in its direction
// (Apel, "Anisotropic Finite Elements", 1999).
#pragma once

#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::springgen {

class InnerCreases {
public:
    explicit InnerCreases(const TetMesh& mesh);

    /// How a point lies to the nearest crease.
    struct Nearness {
        double distance = 1;  // m; alike everywhere if there is no crease
        DVec3 along{0};  // the crease's direction; its square is the share of a length that does not count
    };
    [[nodiscard]] Nearness at(const DVec3& point) const;

private:
    InnerCreases(TriangleMesh segments, double reach);

    TriangleMesh segments_;  // as triangles whose last two corners are one
    geometry::TriangleTree tree_;
    geometry::TriangleTree ends_;  // the points where a crease stops, turns sharply or forks
    double reach_;                 // m; no point counts as further than this from an end
};

}  // namespace tetrachord::springgen
