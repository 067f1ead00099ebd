// The three kinds of network, from a cooked asset or a bare mesh.
//
// Shape matching is that of Mueller, Heidelberger, Teschner and Gross (2005), with one neighbourhood to each
// node, written as an energy so that the implicit solver takes it. The particle solid follows Yamamoto, "The
// Framework of Sound Rendering for Particle-Based Physics": his equation 4 gives the bonds and his equation 2
// the radiating areas. We take the divergence over the grid's cells, and scale the areas to the true one.
#include "runtime/physics/soft/model.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "formats/asset.hpp"
#include "runtime/physics/soft/model/lattice.hpp"
#include "runtime/physics/soft/model/mid_surface.hpp"
#include "runtime/physics/soft/model/packing.hpp"

namespace tetrachord::physics::soft {
namespace {

using Made = Result<std::shared_ptr<const Model>>;

constexpr double highest_poisson = 0.45;  // nearer to one half, the volume terms lock the lattice
constexpr double mps_reach = 1.9;         // particle spacings: the 26 nearest neighbours

// A sheet has as many nodes as the lattice that it replaces, within these.
constexpr std::size_t fewest_sheet_nodes = 24;
constexpr std::size_t most_sheet_nodes = 2000;

/// Dampers suit one frequency. A bounce is about a quarter of the first mode's, and the wobble all of it.
constexpr double damped_share = 0.5;

Status check_nodes(const TetMesh& lattice) {
    if (lattice.nodes.size() <= max_nodes) return {};
    return Error::of("a soft body cannot have more than " + std::to_string(max_nodes) + " nodes",
                     "Give it a coarser lattice");
}

struct Lame {
    explicit Lame(const Material& material) {
        const double poisson = std::min(material.poisson, highest_poisson);
        mu = material.young / (2 + 2 * poisson);
        lambda = std::max(0.0, 2 * mu * poisson / (1 - 2 * poisson));
    }
    double mu;
    double lambda;
};

/// Nodes, masses and cells. Each cell's modulus is `modulus` times the share of it that is filled.
void fill_lattice(const TetMesh& mesh, std::span<const float> volumes, double density, double modulus,
                  Model& model) {
    SoftNetwork& network = model.network;
    network.positions.assign(mesh.nodes.begin(), mesh.nodes.end());
    network.masses.assign(mesh.nodes.size(), 0);
    model.solid_volumes.assign(volumes.begin(), volumes.end());
    for (std::size_t i = 0; i < mesh.tets.size(); ++i) {
        for (const Index node : mesh.tets[i]) network.masses[node] += density * volumes[i] / 4;
        const double fill = volumes[i] / signed_volume(mesh.corners(mesh.tets[i]));
        network.cells.push_back({mesh.tets[i], static_cast<float>(modulus * fill)});
    }
}

/// One spring for each pair, with  stiffness length^2  equal to the pair's value.
void add_springs(const std::map<Edge, double>& moments, SoftNetwork& network) {
    for (const auto& [ends, moment] : moments) {
        const float rest = distance(network.positions[ends[0]], network.positions[ends[1]]);
        network.springs.push_back({ends, rest, static_cast<float>(moment / square(rest))});
    }
    scatter(network.springs);
}

Edge ordered(Index a, Index b) {
    return {std::min(a, b), std::max(a, b)};
}

/// Springs in all directions alike have both Lame constants equal to a fifteenth of their moment per volume.
/// Bonds have a shear modulus of a sixth of it, and no other.
void link_edges(const TetMesh& mesh, std::span<const float> volumes, const Material& material, Model& model) {
    const Lame lame(material);
    const bool bonded = model.network.bonded = model.kind == Kind::shape_matched;
    fill_lattice(mesh, volumes, material.density, bonded ? 0 : std::max(0.0, lame.lambda - lame.mu), model);
    const double moment = bonded ? 3 * material.young : 15 * lame.mu;
    std::map<Edge, double> moments;
    for (std::size_t i = 0; i < mesh.tets.size(); ++i) {
        for (const auto& [a, b] : tet_edges)
            moments[ordered(mesh.tets[i][a], mesh.tets[i][b])] += moment * volumes[i] / 6;
    }
    add_springs(moments, model.network);
}

void link_particles(const Grid& grid, const Material& material, const DMat3& compliance, Model& model) {
    const Lame lame(material);
    model.network.bonded = true;
    fill_lattice(grid.mesh, grid.solid_volumes, material.density, lame.lambda, model);
    const auto weight = [](int axes) { return mps_reach / std::sqrt(axes) - 1; };
    const double number_density = 6 * weight(1) + 12 * weight(2) + 8 * weight(3);
    std::map<Edge, double> moments;
    for (const Grid::Cube& cube : grid.cubes) {
        for (unsigned a = 0; a < 8; ++a) {
            for (unsigned b = a + 1; b < 8; ++b) {
                const int axes = std::popcount(a ^ b);
                const DVec3 along =
                    normalize(grid.mesh.nodes[cube.nodes[b]] - grid.mesh.nodes[cube.nodes[a]]);
                const double shear = lame.mu / dot(along, compliance * along);
                const double volume = cube.volume / static_cast<float>(8 >> axes);  // so many cubes share it
                moments[ordered(cube.nodes[a], cube.nodes[b])] +=
                    12 * shear * volume * weight(axes) / number_density;
            }
        }
    }
    add_springs(moments, model.network);
}

/// Weights each patch by  1 + reach curvature / 2,  and keeps the whole area and a net area of zero.
void radiate_as_particles(const Grid& grid, Model& model) {
    const Shell& shell = model.shell;
    std::vector<SoftNetwork::SurfaceElement>& patches = model.network.patches;
    if (patches.size() != shell.points.size()) return;  // a sheet, whose two sides have met
    const auto reach = static_cast<float>(mps_reach * distance(grid.mesh.nodes[0], grid.mesh.nodes[1]));
    std::vector<Vec2> bends(patches.size(), Vec2(0));  // fall, and squared distance, summed over neighbours
    for (const Triangle& face : shell.faces) {
        for (int i = 0; i < 3; ++i) {
            const Vec3 step = patches[face[(i + 1) % 3]].position - patches[face[i]].position;
            bends[face[i]] += Vec2(-2 * dot(step, normalize(patches[face[i]].area)), dot(step, step));
        }
    }
    float before = 0;
    float after = 0;
    Vec3 net(0);
    for (std::size_t i = 0; i < patches.size(); ++i) {
        before += length(patches[i].area);
        patches[i].area *= std::clamp(1 + reach * bends[i].x / std::max(bends[i].y, 1e-20F) / 2, 0.25F, 4.0F);
        after += length(patches[i].area);
        net += patches[i].area;
    }
    for (SoftNetwork::SurfaceElement& patch : patches)
        patch.area = (patch.area - net * (length(patch.area) / after)) * (before / after);
}

/// Where a thin wall is no sheet, its springs are softened until they bend like it, which leaves them next to
/// no resistance to swelling. One term on the whole volume gives some back, and hardly stiffens a bend.
void guard_volume(Model& model, double volume, const Lame& lame) {
    constexpr double least_share = 0.25;  // of the material's bulk modulus
    constexpr double least_fill = 0.5;    // of the lattice
    double resistance = 0;
    double whole = 0;
    for (const SoftNetwork::Spring& spring : model.network.springs)
        resistance += spring.stiffness * square(spring.rest_length) / 9;
    for (const CellPack& cells : model.cell_packs) {
        for (std::size_t i = 0; i < pack_size; ++i) resistance += cells.stiffness[i] * square(cells.rest[i]);
        whole += std::reduce(cells.rest.begin(), cells.rest.end());
    }
    if (volume > least_fill * whole && resistance > least_share * (lame.lambda + 2 * lame.mu / 3) * volume)
        return;
    model.volume_stiffness = lame.mu / volume;
    for (std::size_t i = 0; i < model.solid_volumes.size(); ++i)
        model.fills.push_back(model.solid_volumes[i] / model.cell_packs[i / pack_size].rest[i % pack_size]);
}

/// Dampers in proportion to stiffness, for a body whose lowest mode is at `first_hz`.
float damping_time(const Material& material, double first_hz) {
    const double hz = damped_share * first_hz;
    return std::min(2 * material.decay_rate(hz), 4 * pi * hz) / square(2 * pi * hz);
}

/// A hollow body meets others as a ball of its outer size, whose wall gives as Reissner's shallow shell does.
void measure_hollow(Model& model, double volume, const Material& material) {
    const std::vector<Vec3>& p = model.network.positions;
    double cavity = model.sheet.empty() ? 0 : -volume / 2;
    double wall_area = 0;
    for (const auto& [a, b, c] : model.walls) {
        cavity += determinant(Mat3(p[a], p[b], p[c])) / 6;
        wall_area += length(cross(p[b] - p[a], p[c] - p[a])) / 2;
    }
    // A sheet's nodes lie on the wall, so its facets cut the corners: of a ball, by this share.
    if (!model.sheet.empty()) cavity *= 1 + 5.4 / static_cast<double>(p.size());
    if (!(cavity > 0)) return;
    const double outer = std::cbrt(0.75 * (cavity + volume) / pi);
    const double wall = model.sheet.empty() ? outer - std::cbrt(0.75 * cavity / pi) : model.sheet.thickness;
    model.curvature = 1 / outer;
    const double middle = outer - wall / 2;
    model.network.cavity = {
        static_cast<float>(cavity), static_cast<float>(model.mass / wall_area),
        static_cast<float>(std::sqrt(2 * material.young / (material.density * (1 - material.poisson))) /
                           middle)};
    model.wall_thickness = wall;
    model.wall_stiffness =
        4 * material.young * square(wall) / (middle * std::sqrt(3 * (1 - square(material.poisson))));
}

/// Half the largest ball about the centre that sees every face from within, if there is one.
float self_clearance(const Shell& shell) {
    float least = max_size;
    for (const auto& [a, b, c] : shell.faces) {
        const std::vector<Vec3>& p = shell.rest_points;
        const Vec3 normal = cross(p[b] - p[a], p[c] - p[a]);
        if (length(normal) > 0.1F * square(shell.spacing))
            least = std::min(least, dot(normalize(normal), p[a]));
    }
    return std::max(least / 2, 0.05F * shell.spacing);
}

/// `first_hz` is the lowest mode's frequency, or 0 to take that of a ball as large.
Made finish_solid(Model model, const Material& material, double first_hz) {
    SoftNetwork& network = model.network;
    centre_network(model);
    const double volume = model.mass / material.density;
    const double speed = std::sqrt(material.young / material.density);
    network.alpha = material.alpha;
    network.loss = material.loss;
    network.beta = material.beta;
    model.young = material.young;
    model.first_omega = 2 * pi * first_hz;
    model.compliance = material.contact_compliance();
    model.curvature = 1 / std::cbrt(0.75 * volume / pi);
    const double ball_hz = 0.26 * speed / model.radius;
    model.sheet.bending_time = damping_time(material, first_hz > 0 ? first_hz : ball_hz);
    model.damping_time = model.sheet.open ? damping_time(material, ball_hz) : model.sheet.bending_time;
    model.self_clearance = self_clearance(model.shell);
    if (model.hollow) measure_hollow(model, volume, material);
    model.step = step_share * std::cbrt(volume) / speed * (model.kind == Kind::shape_matched ? 2 : 1);
    for (SoftNetwork::Spring& spring : network.springs) spring.damper = spring.stiffness * model.damping_time;
    scatter(network.cells);
    scatter(model.solid_volumes);
    pack(model);
    if (model.kind == Kind::springs && model.sheet.empty()) guard_volume(model, volume, Lame(material));
    return std::make_shared<const Model>(std::move(model));
}

Made model_on_grid(const SurfaceView& surface, int cubes, Material material, float mass,
                   const DMat3& compliance, Model model) {
    const Grid grid(surface, cubes);
    TETRACHORD_TRY(check_nodes(grid.mesh));
    material.density = mass / std::accumulate(grid.solid_volumes.begin(), grid.solid_volumes.end(), 0.0);
    if (model.kind == Kind::particles) {
        link_particles(grid, material, compliance, model);
    } else {
        link_edges(grid.mesh, grid.solid_volumes, material, model);
    }
    for (const Vec3 position : surface.positions) model.vertices.push_back(grid.embed(position));
    make_shell(grid.mesh, surface, model);
    if (model.kind == Kind::particles) radiate_as_particles(grid, model);
    return finish_solid(std::move(model), material, 0);
}

void copy_cooked_springs(const Asset& asset, Model& model) {
    const Springs& cooked = asset.springs;
    fill_lattice(asset.lattice.mesh, asset.lattice.solid_volumes, 0, 0, model);
    model.network.masses = cooked.node_masses;
    for (std::size_t i = 0; i < cooked.volume_moduli.size(); ++i)
        model.network.cells[i].modulus = cooked.volume_moduli[i];
    for (std::size_t i = 0; i < cooked.ends.size(); ++i)
        model.network.springs.push_back({cooked.ends[i], cooked.rest_lengths[i], cooked.stiffnesses[i]});
    scatter(model.network.springs);
}

/// The lattice's solid volumes, with none so small that its nodes would be thrown about.
std::vector<float> padded_volumes(const Asset& asset) {
    const TetMesh& mesh = asset.lattice.mesh;
    const double least_fill = 0.1 * asset.facts.volume / moments(mesh).volume;
    std::vector<float> volumes = asset.lattice.solid_volumes;
    for (std::size_t i = 0; i < volumes.size(); ++i)
        volumes[i] = std::max<float>(volumes[i], least_fill * signed_volume(mesh.corners(mesh.tets[i])));
    const double scale = asset.facts.volume / std::accumulate(volumes.begin(), volumes.end(), 0.0);
    for (float& volume : volumes) volume *= scale;
    return volumes;
}

/// 1 / (n . compliance n) is the share of Young's modulus along n.
DMat3 directional_compliance(const Asset& asset, Vec3 orthotropy) {
    DMat3 compliance(1);
    for (int axis = 0; axis < 3; ++axis) compliance[axis][axis] = 1 / orthotropy[axis];
    if (const DVec3 grain = asset.modes.grain; grain != DVec3(0) && asset.material.cross_young_ratio > 0)
        compliance += (DMat3(1) - outerProduct(grain, grain)) * (1 / asset.material.cross_young_ratio - 1);
    return compliance;
}

Status check_mesh(const MeshDef& def) {
    if (def.indices.empty() || def.indices.size() % 3 != 0 || def.indices.size() / 3 > max_mesh_triangles) {
        return Error::of(
            "the mesh has " + std::to_string(def.indices.size()) + " indices",
            "Give three for each triangle, and at most " + std::to_string(max_mesh_triangles) + " triangles");
    }
    if (std::ranges::max(def.indices) >= def.vertices.size())
        return Error::of("an index names no vertex", "Count the vertices from 0");
    if (!are_places(def.vertices))
        return Error::of("a vertex is not a usable position", "Give finite metres");
    float size = 0;
    for (const Index index : def.indices)
        size = std::max(size, distance(def.vertices[index], def.vertices[def.indices[0]]));
    if (!in_range(size, min_size, max_size))
        return Error::of("the mesh is too small or too large", "Give it in metres, 0.1 mm to 10 km across");
    if (!in_range(def.mass, 1e-9, 1e12) || !in_range(def.young, 1, 1e13) || !in_range(def.poisson, 0, 0.5) ||
        !in_range(def.loss, 0, 2) || !in_range(def.cells, 1, 2000)) {
        return Error::of(
            "a soft body's material or lattice is out of range",
            "Use mass 1e-9 to 1e12, young 1 to 1e13, poisson 0 to 0.5, loss 0 to 2 and cells 1 to 2000");
    }
    return {};
}

}  // namespace

Made make_model(const Asset& asset, Kind kind, Vec3 orthotropy) {
    if (asset.lattice.empty() || (kind == Kind::springs && asset.springs.empty())) {
        return Error::of(
            "the asset has no springs, so it cannot be a soft body",
            asset.can_sound() ? "Cook it --for soft, or --for all" : "Cook it again without --mesh-only");
    }
    if (!all(greaterThanEqual(orthotropy, Vec3(1e-3F))) || !all(lessThanEqual(orthotropy, Vec3(1e3F))))
        return Error::of("the orthotropy is out of range", "Use factors from 0.001 to 1000");
    const Lattice& lattice = asset.lattice;
    const SurfaceView drawn{asset.appearance.positions, asset.appearance.triangles};
    Model model{.kind = kind, .normals = asset.appearance.normals};
    if (kind == Kind::particles) {
        const int cubes = std::clamp<int>(lattice.mesh.tets.size() / 3, 8, 2000);
        const Made made = model_on_grid(drawn, cubes, asset.material, asset.mass(),
                                        directional_compliance(asset, orthotropy), std::move(model));
        TETRACHORD_TRY(made);
        Model scaled = **made;  // the grid only samples the volume, which the asset knows
        const double sampled = std::accumulate(scaled.solid_volumes.begin(), scaled.solid_volumes.end(), 0.0);
        for (float& volume : scaled.solid_volumes) volume *= asset.facts.volume / sampled;
        return std::make_shared<const Model>(std::move(scaled));
    }
    TETRACHORD_TRY(check_nodes(lattice.mesh));
    const SurfaceView boundary =
        asset.surface.empty() ? drawn : SurfaceView{asset.surface.positions, asset.surface.triangles};
    const double first_hz = asset.springs.frequencies_hz.empty() ? 0 : asset.springs.frequencies_hz.front();
    if (kind == Kind::springs) {
        const std::size_t nodes = std::clamp(lattice.mesh.nodes.size(), fewest_sheet_nodes, most_sheet_nodes);
        if (const std::optional<MidSurface> middle = find_mid_surface(boundary, asset.facts.volume, nodes)) {
            model.sheet.volume = asset.facts.volume;
            make_sheet(*middle, asset.material, drawn.positions, model);
            return finish_solid(std::move(model), asset.material, first_hz);
        }
        copy_cooked_springs(asset, model);
    } else {
        link_edges(lattice.mesh, padded_volumes(asset), asset.material, model);
    }
    for (std::size_t i = 0; i < lattice.vertex_tets.size(); ++i)
        model.vertices.push_back({lattice.mesh.tets[lattice.vertex_tets[i]], lattice.vertex_weights[i]});
    make_shell(lattice.mesh, boundary, model);
    return finish_solid(std::move(model), asset.material, first_hz);
}

Made make_model(const MeshDef& def) {
    TETRACHORD_TRY(check_mesh(def));
    std::vector<Triangle> triangles(def.indices.size() / 3);
    for (std::size_t i = 0; i < def.indices.size(); ++i) triangles[i / 3][i % 3] = def.indices[i];
    Model model{.kind = def.kind};
    vector_areas(def.vertices, triangles, model.normals);
    for (Vec3& normal : model.normals) normal = dot(normal, normal) > 0 ? normalize(normal) : Vec3(0, 1, 0);
    const Material material{.young = def.young, .poisson = def.poisson, .loss = def.loss};
    return model_on_grid({def.vertices, triangles}, def.cells, material, def.mass, DMat3(1),
                         std::move(model));
}

}  // namespace tetrachord::physics::soft
