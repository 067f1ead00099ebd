// The stages of the collision cook, in the order in which they run.
#pragma once

#include <vector>

#include "formats/collision.hpp"
#include "tools/geometry/facets.hpp"

namespace tetrachord::springgen::collision {

/// Bounds the file's size, and lets a triangle's number fit the grid's 16-bit hints.
inline constexpr std::size_t max_skin_triangles = 10000;

/// Takes out the vertices that only subdivide flat facets, and then simplifies to `max_skin_triangles`.
[[nodiscard]] TriangleMesh coarsen(const TriangleMesh& surface);

/// What an edge between two triangles stands for.
enum class Seam : std::uint8_t {
    smooth,  // part of a curve, or of a flat
    rim,     // where a true flat meets a curve: no break in the normal, but a line that the body rolls on
    sharp,
};

/// A triangle's side. Side 3 t + i of triangle t lies opposite its corner i, which is corner 3 t + i.
struct HalfEdge {
    Index twin = 0;  // the same edge in the neighbouring triangle; the side itself if there is none
    Seam seam = Seam::sharp;
    bool convex = true;
};

/// A mesh, read for what its maker meant by it.
struct FeatureMesh {
    TriangleMesh mesh;
    double diagonal = 0;         // m, of the bounding box
    std::vector<DVec3> normals;  // of each triangle
    geometry::Facets facets;
    std::vector<HalfEdge> sides;

    [[nodiscard]] Index vertex(Index corner) const { return mesh.triangles[corner / 3][corner % 3]; }
    [[nodiscard]] const DVec3& position(Index corner) const { return mesh.vertices[vertex(corner)]; }
    [[nodiscard]] double facet_area(Index triangle) const {
        return facets.areas[facets.of_triangle[triangle]];
    }

    /// Whether a turn between two pieces, the narrower of this width, reads as a curve.
    [[nodiscard]] bool is_gentle(double radians, double width) const;
};

/// The corner that follows around a triangle. Side s runs from corner next(s) to next(next(s)).
[[nodiscard]] inline Index next(Index corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// A piece this many times larger than its neighbour is truly flat, or straight, and not part of their curve.
inline constexpr double dominance = 6;

[[nodiscard]] double angle_between(const DVec3& a, const DVec3& b);
[[nodiscard]] FeatureMesh find_features(TriangleMesh mesh);

struct CurvedMesh {
    Skin skin;                   // its triangles are in the order of the FeatureMesh
    std::vector<Index> corners;  // vertices where sharp edges meet or end, and the tips of cones
};

/// `features.mesh` must be in the order of `links`.
[[nodiscard]] CurvedMesh curve(const FeatureMesh& features, std::vector<TreeLink> links);

[[nodiscard]] DistanceGrid sample_grid(const Skin& skin, const TriangleMesh& flat);
[[nodiscard]] ProbeTree place_probes(const FeatureMesh& features, const CurvedMesh& curved);

}  // namespace tetrachord::springgen::collision
