#include "tools/tetconvert/repair/repair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/tetconvert/repair/classify.hpp"
#include "tools/tetconvert/repair/simplify.hpp"
#include "tools/tetconvert/repair/thicken.hpp"
#include "tools/tetconvert/repair/weld.hpp"

namespace tetrachord::convert {
namespace {

constexpr double thinnest_sheet = 1e-5;
constexpr double thickest_sheet = 1;

// A solid has two or three tets for each triangle of its surface.
constexpr std::size_t few_triangles = 3000;
constexpr std::size_t usual_triangles = 6000;
constexpr std::size_t most_triangles = 10'000;

/// Reduces the solids and the sheets together. The sheets' triangles come last, with the tag `none`.
void reduce(Shells& all, double thickness, double sheet_share, RepairLog& log) {
    const std::size_t before = all.mesh.triangles.size();
    const auto budget = [&](std::size_t triangles) {
        return static_cast<std::size_t>(triangles / (1 + sheet_share));
    };
    if (before <= budget(few_triangles)) return;
    // Pitch follows a wall's thickness, so the smaller budgets are met only within a share of that.
    const std::array<SimplifyStage, 3> stages{
        {{budget(most_triangles), std::numeric_limits<double>::infinity()},
         {budget(usual_triangles), std::min(0.03 * thickness, 2e-3)},
         {budget(few_triangles), std::min(0.005 * thickness, 3e-4)}}};
    all.error = simplify(all.mesh, all.owners, stages);
    if (before <= budget(usual_triangles) || before == all.mesh.triangles.size()) return;
    log.repairs.push_back(
        fmt::format("Reduced the surface from {} to {} triangles for the solid; all are still drawn.", before,
                    all.mesh.triangles.size()));
}

void report_sheets(double metres, bool given, Openings openings, RepairLog& log) {
    log.repairs.push_back(fmt::format("Thickened open sheets into walls of {:.3g} m.", metres));
    if (given) return;
    log.warnings.push_back(
        fmt::format("Open sheets were given a wall of {:.3g} m, {:g}% of the longest side. Pitch follows the "
                    "wall, so set it with --thickness{}.",
                    metres, 100 * default_thickness_share,
                    openings == Openings::automatic ? ", or use --openings cap for a solid" : ""));
}

}  // namespace

Result<Repaired> repair(Soup soup, double metres, const Options& options, RepairLog& log) {
    const std::optional<double> given =
        options.thickness ? std::optional(*options.thickness / metres) : std::nullopt;
    const double wall = given.value_or(options.wall ? *options.wall / metres : default_thickness_share);
    const bool sheets_meant = given || options.interior == Interior::sheet;
    weld(soup, log);
    if (!(measure(soup.points, soup.faces).area > 1e-12)) {
        return Error::of("every face is degenerate, so the mesh has no area",
                         "Check the export's scale and precision");
    }
    const Classified parts = classify(soup.points, std::move(soup.faces), options.openings,
                                      sheets_meant ? std::optional(wall) : std::nullopt, log);
    const std::vector<Face> sheets = faces_of(parts.sheets);
    const double sheet_area = measure(soup.points, sheets).area;
    if (sheet_area > 0 && (wall < thinnest_sheet || wall > thickest_sheet)) {
        return Error::of(
            fmt::format("a wall of {:g} m does not suit an object {:g} m long", wall * metres, metres),
            "Give the wall in metres, and check --units or --size");
    }
    double volume = sheet_area * wall;
    double area = 2 * sheet_area;
    for (const Component& solid : parts.solids) {
        const ComponentMeasures measures = measure(soup.points, solid.faces);
        volume += measures.volume;  // as wound, a cavity's is negative
        area += measures.area;
    }

    Repaired result{to_shells(soup.points, parts.solids)};
    Shells& shells = result.shells;
    for (const Face& face : sheets) shells.mesh.triangles.push_back(face.corners);
    shells.owners.resize(shells.mesh.triangles.size(), none);
    reduce(shells, 2 * std::abs(volume) / area, static_cast<double>(sheets.size()) / shells.owners.size(),
           log);

    const std::ptrdiff_t solid_triangles = std::ranges::find(shells.owners, none) - shells.owners.begin();
    if (sheet_area > 1e-12) {
        result.sheet.triangles.assign(shells.mesh.triangles.begin() + solid_triangles,
                                      shells.mesh.triangles.end());
        result.sheet.vertices = keep_used(shells.mesh.vertices, result.sheet.triangles);
        result.sheet_thickness = wall;
        report_sheets(wall * metres, given || options.wall, options.openings, log);
    } else if (given) {
        log.warnings.emplace_back(
            options.wall
                ? "The thickness is for open sheets, and this surface has none."
                : "--thickness does nothing here: it is for open sheets, and this surface is a closed solid. "
                  "To hollow or thin it, give --wall.");
    }
    shells.mesh.triangles.resize(solid_triangles);
    shells.owners.resize(solid_triangles);
    shells.mesh.vertices = keep_used(shells.mesh.vertices, shells.mesh.triangles);
    thicken(result.sheet, wall, shells);
    return result;
}

}  // namespace tetrachord::convert
