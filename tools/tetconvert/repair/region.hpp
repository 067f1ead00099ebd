// The space that closed shells enclose between them: the union of the solid ones, less the cavities.
#pragma once

#include "tools/geometry/topology.hpp"
#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {

/// Closed surfaces, which may cross themselves and each other.
struct Shells {
    enum class Facing : std::uint8_t {
        outward,  // as the source wound it
        inward,
        unclear,
        wall,  // made by thickening a sheet, so never a cavity
    };
    TriangleMesh mesh;
    std::vector<Index> owners;    // the shell of each triangle
    std::vector<Facing> facings;  // of each shell

    double error = 0;  // about how far they lie from the source

    /// Adds a shell over the mesh's vertices.
    void add(std::span<const Triangle> triangles, Facing facing);
};

/// Where surfaces cross, or come too near for TetGen.
struct Contacts {
    std::vector<DVec3> sites;
    bool between_parts = false;
    bool within_part = false;
};

class Region {
public:
    /// A shell that lies wholly in a solid one is a cavity, unless both clearly face the same way.
    explicit Region(Shells shells);

    [[nodiscard]] const TriangleMesh& surface() const { return shells_.mesh; }
    [[nodiscard]] const geometry::TriangleTree& tree() const { return tree_; }
    [[nodiscard]] double error() const { return shells_.error; }
    [[nodiscard]] std::size_t cavities() const;
    [[nodiscard]] std::size_t inside_out() const;

    /// Right only if no shells cross.
    [[nodiscard]] double volume() const;

    /// Twice the volume over the area, which for a wall is its thickness.
    [[nodiscard]] double thickness() const { return 2 * volume() / area(surface()); }

    /// A shell holds every point that it winds around, in either sense, so a wall turned inside out is not
    /// lost.
    [[nodiscard]] bool contains(const DVec3& point) const;

    /// Crossings, edges with more than two faces, and vertices within `gap` of a face not their own.
    [[nodiscard]] Contacts contacts(double gap) const;

private:
    [[nodiscard]] std::vector<Index> shells_around(const DVec3& point) const;
    [[nodiscard]] std::vector<Index> find_parents() const;

    Shells shells_;
    geometry::TriangleTree tree_;
    std::vector<double> volumes_;
    std::vector<int> signs_;  // 1 for a solid, -1 for a cavity, 0 for a solid that is buried
};

}  // namespace tetrachord::convert
