// The wall as a layer of prisms under the kept faces, as boundary layers are meshed for fluids (Garimella and
// Shephard, "Boundary Layer Mesh Generation for Viscous Flow Simulations", 2000). They shrink prisms that
// collide; we let them overlap and take their union, so that a thin part comes out solid.
#pragma once

#include <optional>

#include "tools/geometry/triangle_tree.hpp"
#include "tools/tetconvert/repair/mitre.hpp"
#include "tools/tetconvert/wall/sides.hpp"

namespace tetrachord::convert {

class Layer {
public:
    /// `boundary` is closed, wound outward and about 1 long.
    Layer(TriangleMesh boundary, std::vector<Fate> fates, double thickness);

    [[nodiscard]] bool contains(const DVec3& point) const;

    /// The faces that bound the union, or cross its boundary. They close only if `is_simple`.
    [[nodiscard]] TriangleMesh surface() const;

    /// Whether every prism's inner face is in the open. Prisms may still graze each other.
    [[nodiscard]] bool is_simple() const { return std::ranges::count(buried_, true) == 0; }

    /// The share of the kept area under which the solid is no thicker than the walls, and so is all taken.
    [[nodiscard]] double solid_share() const { return solid_share_; }

    /// Of the faces that the prisms lie under.
    [[nodiscard]] const geometry::TriangleTree& outer_tree() const { return *outer_tree_; }

private:
    [[nodiscard]] std::vector<Mitre> gather_faces();
    [[nodiscard]] std::vector<double> place_inner(const std::vector<Mitre>& mitres);
    bool refine(const std::vector<double>& fills);
    [[nodiscard]] bool in_prism(Index face, const DVec3& point) const;
    void find_buried();

    TriangleMesh boundary_;  // refined where the layer's depth changes
    std::vector<Fate> fates_;
    double thickness_;
    geometry::TriangleTree solid_;  // of the boundary as it was given, as are these fates
    std::vector<Fate> solid_fates_;

    TriangleMesh outer_;         // the kept faces and the struts, over the boundary's vertices and more
    std::vector<DVec3> inner_;   // for each of those vertices
    std::vector<bool> shallow_;  // for each: the solid ends before the walls do
    std::vector<bool> buried_;   // for each face: its inner one lies in other prisms
    std::optional<geometry::TriangleTree> outer_tree_;
    double reach_ = 0;  // the longest offset
    double solid_share_ = 0;
};

}  // namespace tetrachord::convert
