// The parts of an asset that tetconvert writes: what it was made from, how it looks, and its two meshes.
// Positions are local: in metres, along the source's axes, from the centre of mass.
#pragma once

#include <string>
#include <vector>

#include "formats/tet_mesh.hpp"

namespace tetrachord {

/// Where the asset came from, and the solid's measurements, which outlive the solid when it is stripped.
struct Facts {
    std::string source_name;        // without its folder
    std::uint64_t recipe_hash = 0;  // of the source, the options and the cook's version
    double scale = 1;               // from the source's units to metres
    DVec3 origin{0};                // m; local + origin is the position in the scaled source

    double volume = 0;  // m^3
    double area = 0;    // m^2
    DMat3 inertia{0};   // m^5; times the density it is the inertia tensor
    DVec3 lower{0};     // the solid's bounding box
    DVec3 upper{0};
    Index solid_nodes = 0;
    Index solid_tets = 0;
    double solid_min_dihedral_deg = 0;

    std::vector<std::string> repairs;   // sentences
    std::vector<Vec3> repair_sites;     // a sample of the places that were repaired
    std::vector<std::string> warnings;  // sentences, about the geometry

    /// Fills in everything that is measured from the solid.
    void measure(const TetMesh& solid);
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) {
        visit(self.source_name, self.recipe_hash, self.scale, self.origin, self.volume, self.area,
              self.inertia, self.lower, self.upper, self.solid_nodes, self.solid_tets,
              self.solid_min_dihedral_deg, self.repairs, self.repair_sites, self.warnings);
    }
};

/// Which way up the source declares the object to stand, for those that show it. A scene takes it as it lies.
struct Upright {
    Index axis = 1;

    [[nodiscard]] bool empty() const { return axis == 1; }
    [[nodiscard]] Fault fault() const { return axis <= 2 ? nullptr : "the axis is not X, Y or Z"; }

    static void fields(auto& self, auto& visit) { visit(self.axis); }
};

/// The source's surface as the artist made it, seams and all, for drawing.
struct Appearance {
    /// A run of triangles that share a source material.
    struct Submesh {
        Index triangle_count = 0;
        Vec4 colour{0};             // sRGB; alpha 0 leaves the colour to the body's material
        std::int32_t texture = -1;  // into `textures`, or -1

        static void fields(auto& self, auto& visit) { visit(self.triangle_count, self.colour, self.texture); }
    };
    using Patch = Submesh;  // as release 0.1.0 named it

    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;                             // one for each position, or none; v points up
    std::vector<std::array<std::uint8_t, 4>> colours;  // sRGB and alpha; one for each position, or none
    std::vector<Triangle> triangles;
    std::vector<Submesh> patches;                     // in order, covering all the triangles
    std::vector<std::vector<std::uint8_t>> textures;  // whole image files, as the source had them

    [[nodiscard]] bool empty() const { return triangles.empty(); }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) {
        visit(self.positions, self.normals, self.uvs, self.colours, self.triangles, self.patches,
              self.textures);
    }
};

/// The fine mesh that follows the surface and gives mass, pitch and collision shape. Only the tools need it.
struct Solid {
    TetMesh mesh;
    TriangleMesh sheet;          // the mid-surface of whatever was thickened; empty if nothing was
    double sheet_thickness = 0;  // m

    [[nodiscard]] bool empty() const { return mesh.tets.empty(); }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) { visit(self.mesh, self.sheet, self.sheet_thickness); }
};

/// The coarse, well-shaped mesh that carries the springs, with the drawn surface embedded in it.
struct Lattice {
    TetMesh mesh;
    std::vector<float> solid_volumes;  // m^3 of the solid that each tet stands for; they sum to its volume

    // For each position of the Appearance, a tet and barycentric weights in it, negative for a point outside.
    std::vector<Index> vertex_tets;
    std::vector<Vec4> vertex_weights;

    [[nodiscard]] bool empty() const { return mesh.tets.empty(); }
    [[nodiscard]] Fault fault(const Appearance& appearance) const;

    static void fields(auto& self, auto& visit) {
        visit(self.mesh, self.solid_volumes, self.vertex_tets, self.vertex_weights);
    }
};

}  // namespace tetrachord
