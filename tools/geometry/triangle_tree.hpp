// A bounding-box tree over triangles. Winding numbers follow Barill et al., "Fast Winding Numbers for Soups
// and Clouds" (2018), with the dipole term alone.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "formats/support/tree.hpp"
#include "formats/tet_mesh.hpp"

namespace tetrachord::geometry {

struct Hit {
    Index triangle = 0;
    DVec3 point{0};
    DVec3 weights{0};  // barycentric
    double distance = std::numeric_limits<double>::infinity();
};

/// Keeps its own copy of the triangles. Queries may run on several threads at once.
class TriangleTree {
public:
    explicit TriangleTree(const TriangleMesh& mesh);

    /// The nearest point of the surface. If none lies `within` reach, the distance is infinite.
    [[nodiscard]] Hit nearest(const DVec3& point,
                              double within = std::numeric_limits<double>::infinity()) const;

    /// The first triangle, facing either way, beyond `from` along a unit direction.
    [[nodiscard]] std::optional<Hit> cast(const DVec3& from, const DVec3& direction) const;

    /// Visits every triangle beyond `from`, in no order. `leaving` is true if it faces the way that the ray
    /// goes.
    void for_each_crossing(const DVec3& from, const DVec3& direction,
                           const std::function<void(Index triangle, bool leaving)>& visit) const;

    /// About 1 inside a closed outward surface and 0 outside; between the two near a hole.
    [[nodiscard]] double winding_number(const DVec3& point) const;

    /// Visits each triangle whose bounding box meets `box`.
    void for_each_near(const DAabb& box, const std::function<void(Index triangle)>& visit) const;

private:
    struct Face {
        std::array<DVec3, 3> corners;
        Index triangle;
    };
    struct Dipole {
        DVec3 centre{0};  // of area
        DVec3 vector_area{0};
        double area = 0;

        void add(const Dipole& other);
    };

    void walk(auto&& enter, auto&& visit) const;

    std::vector<Face> faces_;  // in the leaves' order
    std::vector<TreeLink> links_;
    std::vector<DAabb> boxes_;     // of each node
    std::vector<Dipole> dipoles_;  // likewise
};

}  // namespace tetrachord::geometry
