#include "tools/springgen/air/survey.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::springgen {
namespace {

constexpr double survey_cells = 300'000;
constexpr std::size_t fewest_cells = 40;  // less is a pore or a crevice

/// The first ends a vessel just inside its mouth. The others find one that stands in a corner or on a shelf,
/// whose air is half enclosed already.
constexpr std::array enclosures{15, 20, 23};

/// Of volume over (mouth area)^(3/2). A pan half as deep as its radius has 0.28, and a Q of about 2.
constexpr double least_depth = 0.3;

/// The air kept round the mouths, in radii of a circle of their area. Beyond it their flow is a monopole's.
constexpr double apron_radii = 1.2;

DMat3 axes_of(const TriangleMesh& mesh) {
    std::vector<DVec3> middles;  // of the edges, which integrate a quadratic exactly
    std::vector<double> areas;
    for (const Triangle& t : mesh.triangles) {
        const DVec3 a = mesh.vertices[t[0]];
        const DVec3 b = mesh.vertices[t[1]];
        const DVec3 c = mesh.vertices[t[2]];
        middles.insert(middles.end(), {(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0});
        areas.insert(areas.end(), 3, length(cross(b - a, c - a)));
    }
    return principal_axes(middles, areas);
}

DAabb box_along(const DMat3& axes, std::span<const DVec3> points) {
    DAabb box;
    for (const DVec3& point : points) box.add(point * axes);
    return box;
}

std::vector<DVec3> centres_of(const AirGrid& grid, std::span<const Index> cells) {
    std::vector<DVec3> centres;
    centres.reserve(cells.size());
    for (const Index cell : cells) centres.push_back(grid.to_local(grid.coordinates(cell)));
    return centres;
}

/// The cells just outside, once for each link by which air leaves.
std::vector<Index> mouth_of(const AirGrid& grid, std::span<const Index> cells, int enclosure) {
    std::vector<Index> mouth;
    for (const Index cell : cells) {
        grid.for_each_neighbour(cell, [&](Index other) {
            if (grid.enclosure[other] < enclosure) mouth.push_back(other);
        });
    }
    return mouth;
}

/// As clear of the walls as any, and then as enclosed.
Index deepest_of(const AirGrid& grid, std::span<const Index> cells) {
    return std::ranges::max(cells, {}, [&](Index cell) {
        int links = 0;
        grid.for_each_neighbour(cell, [&](Index) { ++links; });
        return std::pair(links, grid.enclosure[cell]);
    });
}

HollowSite site_of(const AirGrid& grid, std::span<const Index> cells, std::span<const Index> mouth,
                   int enclosure) {
    const std::vector<DVec3> centres = centres_of(grid, cells);
    const DMat3 axes = principal_axes(centres, std::vector(centres.size(), 1.0));
    DAabb box = box_along(axes, centres).widened(1.5 * grid.cell);
    const double radius = std::sqrt(static_cast<double>(mouth.size()) / pi) * grid.cell;
    if (!mouth.empty())
        box.include(box_along(axes, centres_of(grid, mouth)).widened(apron_radii * radius + grid.cell));
    return {axes,
            box,
            grid.to_local(grid.coordinates(deepest_of(grid, cells))),
            enclosure,
            static_cast<double>(cells.size()) * std::pow(grid.cell, 3),
            radius};
}

}  // namespace

std::vector<HollowSite> survey_hollows(const TriangleMesh& boundary) {
    const DMat3 axes = axes_of(boundary);
    const DAabb box = box_along(axes, boundary.vertices);
    const AirGrid grid(boundary, GridLayout::covering(axes, box, length(box.size()) / 2000, survey_cells));

    std::vector<HollowSite> sites;
    std::vector<std::uint8_t> taken(grid.count());
    for (const int enclosure : enclosures) {
        std::vector<std::uint8_t> seen = taken;
        for (Index seed = 0; seed < grid.count(); ++seed) {
            if (seen[seed] != 0 || grid.enclosure[seed] < enclosure) continue;
            const std::vector<Index> cells = grid.flood(seed, enclosure, seen);
            if (cells.size() < fewest_cells) continue;
            const std::vector<Index> mouth = mouth_of(grid, cells, enclosure);
            if (static_cast<double>(cells.size()) < least_depth * std::pow(mouth.size(), 1.5)) continue;
            sites.push_back(site_of(grid, cells, mouth, enclosure));
            for (const Index cell : cells) taken[cell] = 1;
        }
    }
    std::ranges::stable_sort(sites, std::greater(), &HollowSite::volume);
    return sites;
}

}  // namespace tetrachord::springgen
