#include "tools/tetconvert/mesh/solid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/tetconvert/mesh/cut.hpp"
#include "tools/tetconvert/mesh/delaunay.hpp"
#include "tools/tetconvert/mesh/lattice.hpp"
#include "tools/tetconvert/mesh/remesher.hpp"
#include "tools/tetconvert/mesh/tetgen.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t solid_budget = 20'000;
constexpr std::size_t fine_cut_tets = 600'000;
constexpr std::size_t max_cut_tets = 1'500'000;
constexpr std::size_t max_cut_triangles = 100'000;
constexpr std::size_t cube_budget = 8000;
constexpr double coarse_cut_error = 1e-3;
constexpr double rough_wall_error = 0.08;  // of its thickness
constexpr double poor_solid_tet = 1.7;     // its energy; a roundness of 0.3
constexpr double sliver = 7;               // 0.1
constexpr double useless_roundness = 1e-7;
constexpr double dust_share = 1e-6;  // of the volume
constexpr int max_sweeps = 10;

/// The lengths that matter, as shares of the longest side. Pitch follows a wall's thickness, so they do too.
struct Tolerances {
    double snap;     // points this close are the same
    double touch;    // parts this close are one
    double surface;  // how far the solid may leave the surface to get better tets

    /// `error` is how far the surface lies from the source already, or may be taken to.
    Tolerances(double thickness, double error) {
        const double finest = std::clamp(1e-3 * thickness, 1e-8, 2e-5);
        // Reducing a surface parts faces that touched, and makes finer detail meaningless.
        const double blur = std::min(error, 0.02 * thickness);
        snap = std::max(finest, blur / 3);
        touch = std::max(10 * finest, 2 * blur);
        surface = std::max({std::min(0.01 * thickness, 5e-4), 4 * finest, blur});
    }
};

Result<TetMesh> mesh_by_tetgen(const Region& region, const Context& context) {
    if (!context.tetgen) return Error::of("it is not installed");
    Result<TetMesh> mesh = run_tetgen(*context.tetgen, region.surface(), context.cancel);
    TETRACHORD_TRY(mesh);
    std::erase_if(mesh->tets, [&](const Tet& tet) { return !region.contains(centroid(mesh->corners(tet))); });
    if (!(std::abs(moments(*mesh).volume / region.volume() - 1) < 1e-4))
        return Error::of("its mesh had the wrong volume");
    return mesh;
}

/// A Region, or anything else that is bounded by some of a set of faces.
struct Volume {
    const TriangleMesh& faces;
    const geometry::TriangleTree& tree;
    std::function<bool(const DVec3&)> contains;
};

/// Flat tets on the surface count as inside, as do those in a gap too narrow to be meant.
bool belongs(const Volume& region, const DVec3& middle, const Tolerances& tolerances) {
    if (region.contains(middle)) return true;
    const geometry::Hit hit = region.tree.nearest(middle, tolerances.touch);
    if (hit.distance <= tolerances.snap / 2) return true;
    if (hit.distance > tolerances.touch) return false;
    return region.contains(hit.point + (middle - hit.point) * (tolerances.touch / hit.distance));
}

/// The tets outside are kept while the worst debris is cleared, since with them a collapse may change the
/// topology.
std::optional<TetMesh> mesh_by_cutting(const Volume& region, const PartAt& part_at,
                                       const Tolerances& tolerances, std::size_t max_tets) {
    if (region.faces.triangles.size() > max_cut_triangles) return std::nullopt;
    std::optional<TetEditor> space = cut_space(region.faces, tolerances.snap, max_tets);
    if (!space) return std::nullopt;
    for (Index tet = 0; tet < space->slots(); ++tet) {
        if (!space->alive(tet)) continue;
        const DVec3 middle = centroid(space->corners((*space)[tet]));
        if (belongs(region, middle, tolerances)) space->relabel(tet, part_at ? part_at(middle) : 1);
    }
    Remesher remesher(*std::move(space), {.tolerance = tolerances.surface / 2}, hull_nodes,
                      4 * tolerances.snap);
    for (int sweep = 0; sweep < 3; ++sweep) {
        remesher.collapse_edges(0);
        remesher.flip(10 * sliver);
    }
    remesher.collapse_edges(0);
    return remesher.mesh().extract();
}

void improve(Remesher& remesher) {
    std::size_t room = solid_budget;  // splitting is for slivers; refining for accuracy is left to springgen
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
        std::size_t changes = remesher.collapse_edges(0);
        changes += remesher.flip(poor_solid_tet);
        changes += remesher.smooth(poor_solid_tet);
        room = std::min(room, remesher.mesh().size() * 5 / 4 + 200);
        if (sweep >= 2) changes += remesher.split_edges(sliver, room);
        if (sweep >= 2 && changes <= remesher.mesh().size() / 100) break;
    }
}

/// Drops tets too flat to compute with, and crumbs that cutting has left.
TetMesh tidied(TetMesh mesh) {
    std::erase_if(mesh.tets,
                  [&](const Tet& tet) { return roundness(mesh.corners(tet)) < useless_roundness; });
    const double volume = moments(mesh).volume;
    std::vector<Tet> kept;
    for (const std::vector<Index>& part : tet_parts(mesh)) {
        double own = 0;
        double roundest = 0;
        for (const Index tet : part) {
            own += signed_volume(mesh.corners(mesh.tets[tet]));
            roundest = std::max(roundest, roundness(mesh.corners(mesh.tets[tet])));
        }
        if (own < dust_share * volume * (roundest < 0.01 ? 100 : 1)) continue;
        for (const Index tet : part) kept.push_back(mesh.tets[tet]);
    }
    mesh.tets = std::move(kept);
    return without_hinges(mesh);
}

TetMesh finished(const TetMesh& rough, const PartAt& part_at, const Tolerances& tolerances) {
    Remesher remesher(cut_at_interfaces(without_hinges(rough), part_at), {.tolerance = tolerances.surface}, 0,
                      4 * tolerances.snap);
    improve(remesher);
    for (int attempt = 0; attempt < 4 && remesher.mesh().size() > solid_budget + solid_budget / 10;
         ++attempt) {
        remesher.set_energy(
            {.fair = remesher.energy().fair / 2, .tolerance = 1.6 * remesher.energy().tolerance});
        improve(remesher);
    }
    return tidied(remesher.mesh().extract());
}

}  // namespace

Result<TetMesh> make_clean_solid(const Region& region, const PartAt& part_at, const Context& context) {
    const Tolerances tolerances(region.thickness(), region.error());
    if (!region.contacts(tolerances.touch).sites.empty()) return Error::of("its faces cross or touch");
    const Result<TetMesh> mesh = mesh_by_tetgen(region, context);
    TETRACHORD_TRY(mesh);
    return finished(*mesh, part_at, tolerances);
}

std::optional<TetMesh> make_tangled_solid(const TriangleMesh& faces,
                                          const std::function<bool(const DVec3&)>& contains, double thickness,
                                          const PartAt& part_at) {
    const Tolerances tolerances(thickness, coarse_cut_error);
    const geometry::TriangleTree tree(faces);
    const auto mesh = mesh_by_cutting({faces, tree, contains}, part_at, tolerances, fine_cut_tets);
    return mesh ? std::optional(finished(*mesh, part_at, tolerances)) : std::nullopt;
}

TetMesh improved_wall(const TetMesh& rough, double thickness, const PartAt& part_at) {
    Tolerances tolerances(thickness, coarse_cut_error);
    tolerances.surface = rough_wall_error * thickness;
    return finished(rough, part_at, tolerances);
}

Result<TetMesh> make_solid(const Region& region, const PartAt& part_at, const Context& context,
                           RepairLog& log) {
    const Tolerances tolerances(region.thickness(), region.error());
    const Contacts contacts = region.contacts(tolerances.touch);
    for (const DVec3& site : contacts.sites) log.mark(site);
    if (contacts.between_parts) log.repairs.emplace_back("United parts that overlap or touch.");
    if (contacts.within_part)
        log.repairs.emplace_back("Resolved places where the surface crosses or touches itself.");
    if (contacts.sites.empty()) {
        const Result<TetMesh> mesh = mesh_by_tetgen(region, context);
        if (mesh) return finished(*mesh, part_at, tolerances);
        if (!mesh.error().place.empty()) return mesh.error();
        log.repairs.push_back(fmt::format("Meshed it without TetGen, as {}.", mesh.error().fault));
    }
    const Volume volume{region.surface(), region.tree(),
                        [&](const DVec3& point) { return region.contains(point); }};
    if (const auto mesh = mesh_by_cutting(volume, part_at, tolerances, fine_cut_tets))
        return finished(*mesh, part_at, tolerances);
    const Tolerances coarse(region.thickness(), std::max(region.error(), coarse_cut_error));
    if (const auto mesh = mesh_by_cutting(volume, part_at, coarse, max_cut_tets))
        return finished(*mesh, part_at, coarse);

    log.repairs.emplace_back("Wrapped the surface in cubes, as it was too tangled to follow.");
    log.warnings.emplace_back(
        "The surface is too tangled to follow, so thin walls have swollen, and the mass and pitch "
        "are rough. Remove hidden or very small parts to get them right.");
    return wrap_in_cubes(volume.faces, volume.contains, cube_budget);
}

}  // namespace tetrachord::convert
