#include "tools/tetconvert/wall/wall.hpp"

#include <fmt/core.h>

#include "tools/tetconvert/repair/simplify.hpp"
#include "tools/tetconvert/wall/carve.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t most_layer_triangles = 5000;
constexpr double chip_share = 2e-3;  // of the volume
constexpr double all_solid_share = 0.98;
constexpr double notable_solid_share = 0.01;

/// Twice the volume over the area, as a share of the longest side. A ball has 0.33 and a wine bottle 0.11.
constexpr double lump_thickness = 0.1;

/// Of a vessel's wall, likewise. Crockery has up to 0.04.
constexpr double fat_thickness = 0.045;

/// Smaller things, such as dice, marbles and coins, are mostly solid.
constexpr double smallest_hollow_m = 0.06;

double mean_thickness(const TetMesh& solid) {
    return 2 * moments(solid).volume / area(boundary_mesh(solid));
}

/// The wall lies under this surface, so its errors move the wall and leave its thickness alone.
TriangleMesh surface_for_wall(const TetMesh& solid) {
    TriangleMesh surface = boundary_mesh(solid);
    const double thickness = mean_thickness(solid);
    const std::array<SimplifyStage, 3> stages{{{most_layer_triangles, std::min(0.1 * thickness, 4e-3)},
                                               {2500, std::min(0.03 * thickness, 1e-3)},
                                               {0, std::min(0.005 * thickness, 1e-4)}}};
    std::vector<Index> tags(surface.triangles.size());
    simplify(surface, tags, stages);
    surface.vertices = keep_used(surface.vertices, surface.triangles);
    return surface;
}

/// Drops the smallest pieces, if there are more than the solid had and they are only chips off a border.
TetMesh without_chips(TetMesh mesh, std::size_t solid_pieces) {
    std::vector<std::pair<double, std::vector<Index>>> pieces;
    for (std::vector<Index>& tets : tet_parts(mesh)) {
        double volume = 0;
        for (const Index tet : tets) volume += signed_volume(mesh.corners(mesh.tets[tet]));
        pieces.emplace_back(volume, std::move(tets));
    }
    std::ranges::sort(pieces, std::greater<>());
    const double chip = chip_share * moments(mesh).volume;
    while (pieces.size() > solid_pieces && pieces.back().first < chip) pieces.pop_back();
    std::vector<Tet> kept;
    for (const auto& [volume, tets] : pieces) {
        for (const Index tet : tets) kept.push_back(mesh.tets[tet]);
    }
    return {keep_used(mesh.nodes, kept), kept};
}

}  // namespace

Hollower::Hollower(const TetMesh& solid, Interior interior)
    : solid_(solid),
      surface_(surface_for_wall(solid)),
      interior_(interior),
      sides_(find_sides(surface_, interior)) {}

double Hollower::kept_area() const {
    double sum = 0;
    for (std::size_t face = 0; face < sides_.fates.size(); ++face) {
        if (sides_.fates[face] == Fate::kept)
            sum += length(vector_area(surface_.vertices, surface_.triangles[face]));
    }
    return sum;
}

Result<TetMesh> Hollower::wall(double thickness, double metres, const PartAt& part_at, const Context& context,
                               RepairLog& log) const {
    const Layer layer(surface_, sides_.fates, thickness);
    if (layer.solid_share() > all_solid_share) {
        log.repairs.push_back(
            fmt::format("Left it as drawn: it is nowhere thick enough to be thinned to a wall of {:.3g} m.",
                        thickness * metres));
        return TetMesh{};
    }
    report(thickness * metres, layer.solid_share(), log);
    Result<TetMesh> mesh = mesh_layer(layer, thickness, part_at, context);
    TETRACHORD_TRY(mesh);
    if (mesh->tets.empty()) {
        log.warnings.emplace_back(
            "The shape is too intricate for an even wall, so the mass and pitch are rough. "
            "Remove hidden or very small parts to get them right.");
        mesh = improved_wall(carved(solid_, layer.outer_tree(), thickness), thickness, part_at);
    }
    return without_chips(*std::move(mesh), tet_parts(solid_).size());
}

/// Empty if the surface is too intricate.
Result<TetMesh> Hollower::mesh_layer(const Layer& layer, double thickness, const PartAt& part_at,
                                     const Context& context) const {
    const TriangleMesh surface = layer.surface();
    if (layer.is_simple()) {
        Shells shells{{surface.vertices}};
        shells.add(surface.triangles, Shells::Facing::wall);
        Result<TetMesh> mesh = make_clean_solid(Region(std::move(shells)), part_at, context);
        if (mesh || !mesh.error().place.empty()) return mesh;
    }
    if (surface_.triangles.size() > most_layer_triangles) return TetMesh{};
    const auto contains = [&](const DVec3& point) { return layer.contains(point); };
    return make_tangled_solid(surface, contains, thickness, part_at).value_or(TetMesh{});
}

void Hollower::report(double wall_m, double solid_share, RepairLog& log) const {
    const int walls = sides_.vessel_walls + sides_.flat_walls;
    if (walls == 0) log.repairs.push_back(fmt::format("Hollowed it, leaving a wall of {:.3g} m.", wall_m));
    log.count("Thinned", walls, "fat wall",
              fmt::format(" to {:.3g} m, and hollowed whatever else was solid", wall_m));
    if (sides_.flat_walls > 0 && interior_ == Interior::automatic) {
        log.count("Took", sides_.flat_walls, "flat part",
                  " for one sheet; --interior hollow would give two skins");
    }
    if (walls == 0 && interior_ == Interior::sheet)
        log.warnings.emplace_back("No part of it is broad enough to be a sheet, so it was hollowed.");
    if (solid_share > notable_solid_share) {
        log.repairs.push_back(fmt::format(
            "Left {:.0f}% of the surface solid, as it is too thin there to be hollowed.", 100 * solid_share));
    }
}

void warn_if_too_heavy(const TetMesh& solid, double metres, double mass, RepairLog& log) {
    const double thickness = mean_thickness(solid);
    if (metres < smallest_hollow_m || thickness < fat_thickness / 2) return;
    const Hollower hollower(solid, Interior::automatic);
    const Sides& sides = hollower.sides();
    const bool vessel = sides.vessel_area > hollower.kept_area() / 10;
    if (vessel ? sides.vessel_thickness < fat_thickness : thickness < lump_thickness) return;
    log.warnings.push_back(fmt::format(
        "It is cooked as {} of {:.3g} kg. If the real object is {}, give its wall with --wall or its weight "
        "with "
        "--mass; if not, --interior solid says so.",
        vessel
            ? fmt::format("a vessel with a wall {:.2g} m thick and a mass", sides.vessel_thickness * metres)
            : "a solid lump",
        mass, vessel ? "thinner" : "hollow"));
}

}  // namespace tetrachord::convert
