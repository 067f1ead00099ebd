#include "tools/tetconvert/convert.hpp"

#include <fmt/core.h>

#include "tools/tetconvert/appearance.hpp"
#include "tools/tetconvert/body.hpp"
#include "tools/tetconvert/mesh/lattice.hpp"

namespace tetrachord::convert {
namespace {

constexpr double smallest_metres = 1e-6;
constexpr double largest_metres = 1e7;
constexpr std::size_t max_repair_sites = 500;

/// Between the source's coordinates, the space in which its longest side is 1, and metres.
struct Placement {
    DVec3 centre;    // in the source
    double longest;  // in the source's units
    double scale;    // from those to metres

    [[nodiscard]] double metres() const { return longest * scale; }
};

Result<Placement> place(const Source& source, const Options& options) {
    DAabb box;
    for (const Source::Corner& corner : source.corners) box.add(source.positions[corner.position]);
    const double longest = std::max({box.size().x, box.size().y, box.size().z});
    if (!(longest > 1e-30))
        return Error::of("all the vertices lie at one point", "Check the export's scale and precision");
    const Placement placement{
        (box.lower + box.upper) / 2.0, longest,
        options.size ? *options.size / longest : options.unit.value_or(source.unit_or_metre())};
    if (placement.metres() < smallest_metres || placement.metres() > largest_metres) {
        return Error::of(fmt::format("the object would be {:.3g} m long", placement.metres()),
                         "Give its real size with --size or --units");
    }
    return placement;
}

/// Few things that ring are longer than 5 m, while most things measured in centimetres are.
void check_size(double metres, const Options& options, RepairLog& log) {
    if (options.size || (metres >= 0.002 && metres <= (options.unit ? 100 : 5))) return;
    log.warnings.push_back(
        fmt::format("The object is {:.4g} m long, which suggests the wrong unit. Give the file's unit with "
                    "--units, or the real size with --size.",
                    metres));
}

Soup to_soup(const Source& source, const Placement& placement) {
    std::vector<Triangle> triangles(source.faces.size());
    for (std::size_t i = 0; i < source.corners.size(); ++i)
        triangles[i / 3][i % 3] = source.corners[i].position;
    Soup soup{keep_used(source.positions, triangles)};
    for (DVec3& point : soup.points) point = (point - placement.centre) / placement.longest;
    soup.faces = to_faces(triangles);
    return soup;
}

void report_pieces(const TetMesh& solid, const Cover& cover, RepairLog& log) {
    const std::size_t parts = tet_parts(solid).size();
    if (parts > 1) log.count("Kept", parts, "separate part", " as one asset");
    if (parts <= cover.parts.size()) return;
    log.warnings.push_back(fmt::format(
        "The lattice is too small to give each of {} parts tets of its own. Raise --tets.", parts));
}

}  // namespace

Result<Asset> convert(Source source, const Options& options, const Context& context) {
    const Result<Placement> placement = place(source, options);
    TETRACHORD_TRY(placement);
    const double metres = placement->metres();
    RepairLog log{.warnings = source.warnings};
    check_size(metres, options, log);

    const Soup soup = to_soup(source, *placement);
    const Result<PartMap> parts = PartMap::of(source, soup, metres, options);
    TETRACHORD_TRY(parts);
    Result<Asset> made = make_body(soup, metres, options, *parts, context, log);
    TETRACHORD_TRY(made);
    Asset asset = *std::move(made);
    Solid& solid = asset.solid;
    context.progress("meshing the lattice", 0.65);
    Cover cover = make_lattice(solid.mesh, options.tets);
    report_pieces(solid.mesh, cover, log);

    context.progress("embedding", 0.9);
    const DVec3 centre = moments(solid.mesh).centre;
    for (std::vector<DVec3>* points : {&solid.mesh.nodes, &solid.sheet.vertices,
                                       &asset.wall.envelope.vertices, &cover.mesh.nodes, &log.sites}) {
        for (DVec3& point : *points) point = (point - centre) * metres;
    }
    const DVec3 origin = placement->centre + centre * placement->longest;
    asset.appearance = make_appearance(std::move(source), origin, placement->scale);
    asset.lattice = embed(std::move(cover), solid.mesh, asset.appearance.positions);

    Facts& facts = asset.facts;
    facts = {.scale = placement->scale,
             .origin = origin * placement->scale,
             .repairs = std::move(log.repairs),
             .warnings = std::move(log.warnings)};
    for (std::size_t i = 0; i < log.sites.size(); i += log.sites.size() / max_repair_sites + 1)
        facts.repair_sites.emplace_back(log.sites[i]);
    weigh(asset);
    return asset;
}

}  // namespace tetrachord::convert
