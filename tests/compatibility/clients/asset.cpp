// The asset of formats. The argument is whole.tetc: a bar of 200 x 10 x 20 mm.
#include "formats/asset.hpp"

#include "formats/support/files.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;

namespace {

void names() {
    AGGREGATE(Asset, FIELD(facts, Facts), FIELD(material, Material), FIELD(appearance, Appearance),
              FIELD(solid, Solid), FIELD(lattice, Lattice), FIELD(springs, Springs), FIELD(surface, Surface),
              FIELD(modes, Modes), FIELD(acoustics, Acoustics), FIELD(collision, Collision));
    AGGREGATE(ChunkSize, FIELD(tag, std::string), FIELD(bytes, std::uint64_t));
    are<std::uint32_t>(format_version);
    AGGREGATE(Material, FIELD(name, std::string), FIELD(density, double), FIELD(young, double),
              FIELD(poisson, double), FIELD(cross_young_ratio, double), FIELD(shear_ratio, double),
              FIELD(loss, double), FIELD(alpha, double), FIELD(beta, double), FIELD(friction, double),
              FIELD(restitution, double), FIELD(rolling_resistance, double), FIELD(roughness, double),
              FIELD(roughness_slope, double), FIELD(colour, Vec3), FIELD(shine, float),
              FIELD(metallic, float));
    AGGREGATE(Facts, FIELD(source_name, std::string), FIELD(recipe_hash, std::uint64_t), FIELD(scale, double),
              FIELD(origin, DVec3), FIELD(volume, double), FIELD(area, double), FIELD(inertia, DMat3),
              FIELD(lower, DVec3), FIELD(upper, DVec3), FIELD(solid_nodes, Index), FIELD(solid_tets, Index),
              FIELD(solid_min_dihedral_deg, double), FIELD(repairs, std::vector<std::string>),
              FIELD(repair_sites, std::vector<Vec3>), FIELD(warnings, std::vector<std::string>));
    AGGREGATE(Appearance::Patch, FIELD(triangle_count, Index), FIELD(colour, Vec4),
              FIELD(texture, std::int32_t));
    AGGREGATE(Appearance, FIELD(positions, std::vector<Vec3>), FIELD(normals, std::vector<Vec3>),
              FIELD(uvs, std::vector<Vec2>), FIELD(colours, std::vector<std::array<std::uint8_t, 4>>),
              FIELD(triangles, std::vector<Triangle>), FIELD(patches, std::vector<Appearance::Patch>),
              FIELD(textures, std::vector<std::vector<std::uint8_t>>));
    AGGREGATE(Solid, FIELD(mesh, TetMesh), FIELD(sheet, TriangleMesh), FIELD(sheet_thickness, double));
    AGGREGATE(Lattice, FIELD(mesh, TetMesh), FIELD(solid_volumes, std::vector<float>),
              FIELD(vertex_tets, std::vector<Index>), FIELD(vertex_weights, std::vector<Vec4>));
    AGGREGATE(TriangleMesh, FIELD(vertices, std::vector<DVec3>), FIELD(triangles, std::vector<Triangle>));
    AGGREGATE(TetMesh, FIELD(nodes, std::vector<DVec3>), FIELD(tets, std::vector<Tet>));
    AGGREGATE(Moments, FIELD(volume, double), FIELD(centre, DVec3), FIELD(inertia, DMat3));
    are<std::array<Triangle, 4>>(tet_faces);
    are<std::array<Edge, 6>>(tet_edges);
    AGGREGATE(Springs, FIELD(node_masses, std::vector<float>), FIELD(ends, std::vector<Edge>),
              FIELD(rest_lengths, std::vector<float>), FIELD(stiffnesses, std::vector<float>),
              FIELD(dampers, std::vector<float>), FIELD(batch_starts, std::vector<Index>),
              FIELD(volume_moduli, std::vector<float>), FIELD(top_frequency_hz, double),
              FIELD(stable_rate_hz, double), FIELD(frequencies_hz, std::vector<double>));
    AGGREGATE(Surface, FIELD(positions, std::vector<Vec3>), FIELD(normals, std::vector<Vec3>),
              FIELD(curvatures, std::vector<float>), FIELD(triangles, std::vector<Triangle>));
    AGGREGATE(Clamp, FIELD(lower, DVec3), FIELD(upper, DVec3), FIELD(radius, double));
    AGGREGATE(Solved, FIELD(recipe, std::string), FIELD(size, double), FIELD(young, double),
              FIELD(density, double), FIELD(complete_to_hz, double));
    AGGREGATE(Modes, FIELD(model, std::string), FIELD(frequencies_hz, std::vector<double>),
              FIELD(shapes, std::vector<std::int16_t>), FIELD(shape_scales, std::vector<float>),
              FIELD(clamps, std::vector<Clamp>), FIELD(grain, DVec3), FIELD(solved, Solved),
              FIELD(error_estimate, double), FIELD(errors, std::vector<float>),
              FIELD(warnings, std::vector<std::string>));
    AGGREGATE(Acoustics::Blend, FIELD(nodes, std::array<Index, 4>), FIELD(weights, std::array<float, 4>));
    AGGREGATE(Acoustics, FIELD(efficiencies, std::vector<float>), FIELD(decay_rates, std::vector<float>),
              FIELD(member_starts, std::vector<Index>), FIELD(members, std::vector<Index>),
              FIELD(pattern_side, Index), FIELD(pattern_axes, Mat3),
              FIELD(patterns, std::vector<std::uint16_t>), FIELD(pattern_scales, std::vector<float>),
              FIELD(click_volume, Mat3), FIELD(click_radius, float));
    AGGREGATE(Distance, FIELD(distance, float), FIELD(normal, Vec3));
    AGGREGATE(BoxNode, FIELD(lower, Vec3), FIELD(upper, Vec3));
    AGGREGATE(Skin::Curve, FIELD(normals, std::array<Vec3, 3>), FIELD(bulges, std::array<Vec3, 3>));
    AGGREGATE(Skin, FIELD(vertices, std::vector<Vec3>), FIELD(triangles, std::vector<Triangle>),
              FIELD(curves, std::vector<Skin::Curve>), FIELD(sharp, std::vector<std::uint8_t>),
              FIELD(boxes, std::vector<BoxNode>), FIELD(links, std::vector<TreeLink>));
    AGGREGATE(DistanceGrid, FIELD(origin, Vec3), FIELD(cell, float), FIELD(size, std::array<Index, 3>),
              FIELD(distances, std::vector<float>), FIELD(headings, std::vector<DistanceGrid::Heading>));
    AGGREGATE(Probe, FIELD(point, Vec3), FIELD(normal, Vec3), FIELD(along, std::array<Vec3, 2>),
              FIELD(bend, std::array<Vec3, 2>));
    AGGREGATE(ProbeTree, FIELD(probes, std::vector<Probe>), FIELD(balls, std::vector<Vec4>),
              FIELD(links, std::vector<TreeLink>), FIELD(spacing, float), FIELD(sag, float));
    AGGREGATE(Collision, FIELD(skin, Skin), FIELD(grid, DistanceGrid), FIELD(probes, ProbeTree));
    are<std::size_t>(max_tree_depth);
    are<float>(DistanceGrid::normal_unit);
}

void parts(const Asset& bar) {
    EXPECT(validate(bar) && bar.can_sound() && within(bar.mass(), 4e-5 * bar.material.density, 1e-4));
    for (const Fault fault :
         {bar.facts.fault(), bar.material.fault(), bar.appearance.fault(), bar.solid.fault(),
          bar.solid.mesh.fault(), bar.lattice.fault(bar.appearance), bar.springs.fault(bar.lattice),
          bar.surface.fault(), bar.modes.fault(bar.surface), bar.acoustics.fault(bar.modes),
          bar.collision.fault()}) {
        EXPECT(fault == nullptr);
    }
    for (const bool empty :
         {bar.appearance.empty(), bar.solid.empty(), bar.lattice.empty(), bar.springs.empty(),
          bar.surface.empty(), bar.modes.empty(), bar.acoustics.empty(), bar.collision.empty()}) {
        EXPECT(!empty);
    }
}

void measures(const TetMesh& mesh) {
    Facts facts;
    facts.measure(mesh);
    EXPECT(within(facts.volume, 4e-5, 1e-4) && within(moments(mesh).volume, 4e-5, 1e-4));
    EXPECT(within(area(boundary_mesh(mesh)), 0.0124, 1e-4));
    EXPECT(boundary_faces(mesh).size() >= 12 && unique_edges(mesh).size() >= 18);
    const std::array<DVec3, 4> corners = mesh.corners(mesh.tets[0]);
    EXPECT(signed_volume(corners) > 0 && min_dihedral_deg(corners) >= min_dihedral_deg(mesh));
}

void vibration(const Asset& bar) {
    const Material material{.name = "own", .density = 1000, .young = 1e9, .poisson = 0, .loss = 0.01};
    EXPECT(within(material.decay_rate(100), pi, 1e-9) && within(material.contact_compliance(), 1e-9, 1e-9));
    EXPECT(material != bar.material);
    EXPECT(within(Clamp{.radius = 1}.distance({3, 0, 0}), 2, 1e-9));

    Modes modes{.model = "fem", .frequencies_hz = {440}};
    modes.set_shapes({{Vec3(0, 2, 0)}});
    EXPECT(modes.count() == 1 && within(modes.shape(0, 0).y, 2, 1e-3));

    const Acoustics& air = bar.acoustics;
    const Acoustics::Blend blend = air.blend(air.node_direction(0));
    EXPECT(within(blend.weights[0] + blend.weights[1] + blend.weights[2] + blend.weights[3], 1, 1e-4));
    EXPECT(air.resonator_count() > 0 && air.pattern(0, {0, 1, 0}) > 0);
}

void files(const Asset& bar) {
    const std::vector<std::byte> bytes = must(encode_asset(bar));
    EXPECT(must(decode_asset(bytes)).modes.frequencies_hz == bar.modes.frequencies_hz);
    EXPECT(!must(chunk_sizes(bytes)).empty());
    EXPECT(save_asset("copy.tetc", bar));
    EXPECT(decode_asset(as_bytes(must(read_file("copy.tetc", max_asset_bytes)))));
    EXPECT(write_file("copy.tetc", "no asset") && !load_asset(Path("copy.tetc")));
}

}  // namespace

int main(int /*count*/, char** arguments) {
    names();
    const Asset bar = must(load_asset(arguments[1]));
    parts(bar);
    measures(bar.solid.mesh);
    vibration(bar);
    files(bar);
}
