// A soft body's shape and material. It never changes, so bodies share it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/material.hpp"
#include "formats/result.hpp"
#include "runtime/base/soft_events.hpp"
#include "runtime/physics/soft/band_matrix.hpp"
#include "runtime/physics/soft/sheet.hpp"

namespace tetrachord {
struct Asset;
}

namespace tetrachord::physics::soft {

inline constexpr std::size_t max_nodes = 4096;
inline constexpr std::size_t max_springs = 65536;
inline constexpr std::size_t max_mesh_triangles = 2'000'000;

enum class Kind : std::uint8_t {
    springs,        // spring dampers and volume terms
    shape_matched,  // each node's neighbourhood is drawn to its rest shape
    particles,      // the MPS elastic solid, on a regular grid
};

/// The surface on which a body collides. It is closed, but for a sheet with a rim.
struct Shell {
    std::vector<Embedded> points;
    std::vector<Triangle> faces;
    std::vector<Index> fan_starts;  // the faces around point p are fans[fan_starts[p]] up to the next start
    std::vector<Index> fans;
    float radius = 0;   // m by which the surface stands out from the faces
    float spacing = 0;  // m, the mean edge

    std::vector<Vec3> rest_points;   // m, for telling a point's neighbours from what has folded onto it
    std::vector<Vec3> rest_normals;  // unit, or zero

    [[nodiscard]] std::span<const Index> fan(Index point) const {
        return {fans.data() + fan_starts[point], fans.data() + fan_starts[point + 1]};
    }
};

struct Model {
    Kind kind = Kind::springs;
    SoftNetwork network;
    Shell shell;

    // What is drawn.
    std::vector<Embedded> vertices;
    std::vector<Vec3> normals;  // at rest
    Vec3 centre{0};             // m; the centre of mass, in the coordinates that the model was given in

    // What pressure acts on: the cavities' walls, or else the whole boundary. Wound away from the gas.
    std::vector<Triangle> walls;
    bool hollow = false;

    std::vector<float> solid_volumes;  // m^3 that each cell stands for
    float mass = 0;                    // kg
    float radius = 0;                  // m, from the centre of mass to the farthest node
    float young = 0;                   // Pa; for hand-placed springs, that of a solid about as stiff
    float compliance = 0;              // 1/Pa, as Material::contact_compliance
    float curvature = 0;               // 1/m, of the ball that an impact takes the body for
    float first_omega = 0;             // rad/s, of the lowest mode; 0 if it is not known
    float damping_time = 0;            // s; each damper over its stiffness
    float step = 0;                    // s; the sub-step that follows an impact closely

    // One more term, on the volume of the whole solid, for springs that would not keep it.
    std::vector<float> fills;    // the share of each cell that is solid; empty if there is no such term
    float volume_stiffness = 0;  // Pa/m^3

    // The network again, as the solver reads it.
    std::vector<SpringPack> spring_packs;
    std::vector<CellPack> cell_packs;
    std::vector<float> node_stiffnesses;  // N/m; the mean of each node's diagonal
    Band band;

    Sheet sheet;  // in place of cells, for a thin wall

    // Of a hollow body, for foretelling its impacts.
    float wall_thickness = 0;  // m
    float wall_stiffness = 0;  // N/m, under a point

    float self_clearance = 0;  // m; it cannot touch itself until a node is so far from its rest shape

    /// Whether it is a network that was placed particle by particle.
    [[nodiscard]] bool is_explicit() const { return network.cells.empty() && sheet.empty(); }
};

/// A body straight from a triangle mesh, with no cooking. The mesh should be closed, but need not be clean.
struct MeshDef {
    std::span<const Vec3> vertices;  // m
    std::span<const Index> indices;  // three for each triangle
    float mass = 1;                  // kg
    float young = 1e5F;              // Pa
    float poisson = 0.3F;
    float loss = 0.05F;
    Kind kind = Kind::springs;
    int cells = 100;  // about how many cubes of lattice it gets
};

/// Particles and springs, placed one by one.
struct ExplicitDef {
    std::vector<Vec3> positions;               // m
    std::vector<float> masses;                 // kg
    std::vector<SoftNetwork::Spring> springs;  // a negative rest length stands for the ends' distance
    std::vector<Triangle> faces;               // optional; wound outward around a closed surface
    float radius = 0.01F;                      // m, of each particle
};
using HandDef = ExplicitDef;  // its name in release 0.1

/// A copy of the asset whose drawn triangles are divided until they can show the lattice's bending, or null
/// if they already can. The vertices that it had keep their numbers.
[[nodiscard]] std::shared_ptr<const Asset> divided_for_bending(const Asset& asset);

/// `orthotropy` scales Young's modulus along each local axis, for Kind::particles. The asset needs its
/// lattice, and its springs for Kind::springs.
Result<std::shared_ptr<const Model>> make_model(const Asset& asset, Kind kind = Kind::springs,
                                                Vec3 orthotropy = Vec3(1));
Result<std::shared_ptr<const Model>> make_model(const MeshDef& def);
Result<std::shared_ptr<const Model>> make_model(const ExplicitDef& def);

}  // namespace tetrachord::physics::soft
