#include "tools/springgen/air/air.hpp"

#include <algorithm>
#include <cmath>

#include "formats/modes.hpp"
#include "tools/springgen/air/column.hpp"
#include "tools/springgen/air/survey.hpp"

namespace tetrachord::springgen {
namespace {

// The modes are shared among the largest hollows by volume, and the work with them.
constexpr std::size_t most_hollows = 16;
constexpr double modes_in_all = 48;
constexpr double fewest_modes = 4;
constexpr double most_modes = 32;
constexpr double leaves_for_a_mode = 100;
constexpr double fewest_leaves = 1000;
constexpr double cells_for_a_leaf = 800;  // in the whole grid, which also holds the walls and the air outside

// A vessel's leaves are split where its air moves fastest: in the neck, and at the rim.
constexpr int refinements = 3;
constexpr double split_share = 1.0 / 600;

constexpr double least_quality = 3;   // Q; anything broader is a colour, which the radiation solve gives
constexpr double widest_mouth = 1.2;  // wavenumber times end correction; past it a mouth reflects little

constexpr int mask_step = 2;  // cells of the grid in one of a vessel's mask

struct SolvedAirMode {
    AirMode mode;
    std::vector<float> pattern;
    std::vector<double> pressures;  // at the Surface's vertices
};

bool resonates(const AirMode& mode) {
    return pi * mode.frequency_hz > least_quality * mode.decay_rate();
}

/// The grid, and the level of the hollow's leaves in it. They are four cells wide, or eight where a mouth is
/// narrower than a few of them and so many cells can be afforded.
std::pair<GridLayout, int> layout_for(const HollowSite& site, double leaves) {
    const double leaf = std::cbrt(site.volume / leaves);
    const double most = cells_for_a_leaf * leaves;
    const GridLayout fine = GridLayout::covering(site.axes, site.box, leaf / 8, 1.5 * most);
    if (site.mouth_radius > 0 && site.mouth_radius < 1.5 * leaf && 8 * fine.cell < 1.2 * leaf)
        return {fine, 3};
    return {GridLayout::covering(site.axes, site.box, leaf / 4, most), 2};
}

/// Refines a vessel's volumes, unless its air is found not to resonate.
bool refine_vessel(AirVolumes& air) {
    for (int round = 0; round < refinements; ++round) {
        const StandingWave wave = swelling(air);
        if (wave.pressures.empty()) return false;
        const WaveField field(air, wave);
        if (round == 0 && !resonates(field.mode(field.end_correction()).first)) return false;
        air.refine(wave.pressures, split_share);
    }
    return true;
}

/// A cell of the mask is in the hollow if most of its air is.
void store_mask(const AirVolumes& air, std::span<const Index> cells, Hollow& hollow) {
    const AirGrid& grid = air.grid();
    BasicAabb<glm::ivec3> box;
    for (const Index cell : cells) box.add(grid.coordinates(cell));
    const GridLayout mask{.size = box.size() / mask_step + 1};
    std::vector<int> votes(mask.count());
    for (Index cell = 0; cell < grid.count(); ++cell) {
        const glm::ivec3 at = grid.coordinates(cell);
        if (grid.solid[cell] == 0 && box.contains({at, at}))
            votes[mask.index((at - box.lower) / mask_step)] += air.in_hollow(cell) ? 1 : -1;
    }
    hollow.axes = grid.axes;
    hollow.corner = grid.origin + (DVec3(box.lower) - 0.5) * grid.cell;
    hollow.cell = static_cast<float>(mask_step * grid.cell);
    for (int axis = 0; axis < 3; ++axis) hollow.size[axis] = mask.size[axis];
    hollow.mask.resize((votes.size() + 7) / 8);
    for (std::size_t bit = 0; bit < votes.size(); ++bit)
        hollow.mask[bit / 8] |= (votes[bit] > 0 ? 1 : 0) << bit % 8;
}

std::vector<SolvedAirMode> measure_waves(const AirVolumes& air, std::span<const StandingWave> waves,
                                         const Surface& surface) {
    const double end_correction = WaveField(air, waves.front()).end_correction();
    std::vector<SolvedAirMode> modes;
    for (const StandingWave& wave : waves) {
        if (wave.wavenumber * end_correction > widest_mouth) break;
        const WaveField field(air, wave);
        auto [mode, pattern] = field.mode(end_correction);
        if (!resonates(mode)) continue;
        std::vector<double> pressures;
        pressures.reserve(surface.positions.size());
        for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex)
            pressures.push_back(field.wall_pressure(surface.positions[vertex], surface.normals[vertex]));
        modes.push_back({mode, std::move(pattern), std::move(pressures)});
    }
    return modes;
}

/// Fills in `hollow` if it has any modes.
std::vector<SolvedAirMode> solve_hollow(const TriangleMesh& boundary, const Surface& surface,
                                        const HollowSite& site, double wanted, Hollow& hollow) {
    const double leaves = std::max(leaves_for_a_mode * wanted, fewest_leaves);
    const auto [layout, level] = layout_for(site, leaves);
    const AirGrid grid(boundary, layout);
    const Index seed = grid.index(glm::ivec3(round(grid.to_grid(site.seed))));
    if (grid.enclosure[seed] < site.enclosure) return {};
    std::vector<std::uint8_t> marks(grid.count());
    const std::vector<Index> cells = grid.flood(seed, site.enclosure, marks);

    AirVolumes air(grid, std::move(marks), seed, level);
    if (!air.sealed() && !refine_vessel(air)) return {};
    const std::vector<StandingWave> waves = standing_waves(air, static_cast<std::size_t>(wanted));
    if (waves.empty()) return {};
    double volume = 0;
    for (const AirVolumes::Volume& each : air.volumes()) volume += each.inside ? each.size : 0;
    hollow.volume = static_cast<float>(volume * std::pow(grid.cell, 3));
    if (!air.sealed()) {
        hollow.columns = filling_columns(air, WaveField(air, waves.front()));
        store_mask(air, cells, hollow);
    }
    return measure_waves(air, waves, surface);
}

void store_air_modes(std::vector<SolvedAirMode> modes, std::size_t vertices, Air& air) {
    std::ranges::stable_sort(modes, {}, [](const SolvedAirMode& each) { return each.mode.frequency_hz; });
    const std::size_t count = modes.size();
    air.pressures.resize(vertices * count);
    air.mouth_patterns.resize(square(Air::pattern_side) * count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto& [mode, pattern, pressures] = modes[i];
        air.modes.push_back(mode);
        for (std::size_t node = 0; node < pattern.size(); ++node)
            air.mouth_patterns[node * count + i] = pattern[node];
        double peak = 0;
        for (const double pressure : pressures) peak = std::max(peak, std::abs(pressure));
        air.pressure_scales.push_back(static_cast<float>(peak / INT16_MAX));
        for (std::size_t vertex = 0; vertex < vertices && peak > 0; ++vertex)
            air.pressures[vertex * count + i] =
                static_cast<std::int16_t>(std::lround(pressures[vertex] / peak * INT16_MAX));
    }
}

}  // namespace

Air solve_air(const TriangleMesh& boundary, const Surface& surface) {
    std::vector<HollowSite> sites = survey_hollows(boundary);
    sites.resize(std::min(sites.size(), most_hollows));
    double total = 0;
    for (const HollowSite& site : sites) total += site.volume;

    Air air;
    std::vector<SolvedAirMode> all;
    for (const HollowSite& site : sites) {
        const double wanted = std::clamp(modes_in_all * site.volume / total, fewest_modes, most_modes);
        Hollow hollow;
        std::vector<SolvedAirMode> modes = solve_hollow(boundary, surface, site, wanted, hollow);
        if (modes.empty()) continue;
        for (SolvedAirMode& each : modes) each.mode.hollow = static_cast<Index>(air.hollows.size());
        std::ranges::move(modes, std::back_inserter(all));
        air.hollows.push_back(std::move(hollow));
    }
    store_air_modes(std::move(all), surface.positions.size(), air);
    return air;
}

}  // namespace tetrachord::springgen
