#include "tools/springgen/stored_modes.hpp"

#include <fmt/core.h>

#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

/// Two frequencies this close may be one repeated, whose shapes two solves would choose differently.
constexpr double same_frequency = 1.003;

/// The first `count` shapes, as Modes::set_shapes takes them.
std::vector<std::vector<Vec3>> stored_shapes(const Asset& asset, std::size_t count) {
    std::vector<std::vector<Vec3>> shapes(count, std::vector<Vec3>(asset.surface.positions.size()));
    for (std::size_t mode = 0; mode < count; ++mode) {
        for (std::size_t vertex = 0; vertex < shapes[mode].size(); ++vertex)
            shapes[mode][vertex] = asset.modes.shape(mode, vertex);
    }
    return shapes;
}

double pitch_error(std::span<const float> errors) {
    return errors.empty() ? 0 : std::ranges::max(errors.first(std::min(pitch_modes, errors.size())));
}

constexpr std::string_view inaudible_opening = "No mode is audible";
constexpr std::string_view capped_opening = "The cap of";

std::size_t count_below(const std::vector<double>& hz, double limit) {
    return std::ranges::lower_bound(hz, limit) - hz.begin();
}

/// Whether some connected piece of the surface, not all clamped, moves in none of the modes.
bool has_silent_part(const Asset& asset) {
    const Surface& surface = asset.surface;
    const std::size_t row = 3 * asset.modes.count();
    const auto accounted_for = [&](Index vertex) {
        const auto holds = [&](const Clamp& clamp) { return clamp.distance(surface.positions[vertex]) < 0; };
        return std::ranges::any_of(std::span(asset.modes.shapes).subspan(vertex * row, row),
                                   std::identity()) ||
               std::ranges::any_of(asset.modes.clamps, holds);
    };
    const TriangleMesh mesh{{surface.positions.begin(), surface.positions.end()}, surface.triangles};
    return std::ranges::any_of(connected_parts(mesh).sets(), [&](const std::vector<Index>& part) {
        return std::ranges::none_of(part, accounted_for);
    });
}

/// Keeps the modes from `first` up to `end`.
void keep_modes(Asset& asset, std::size_t first, std::size_t end) {
    Modes& modes = asset.modes;
    if (first == 0 && end == modes.count()) return;
    if (first > 0) asset.coverage.left_out_hz = modes.frequencies_hz[first - 1];
    if (end < modes.count()) {
        const double next_hz = modes.frequencies_hz[end];
        modes.solved.complete_to_hz = std::min(modes.solved.complete_to_hz, next_hz);
        for (float& hz : asset.coverage.complete_to_hz) hz = std::min(hz, static_cast<float>(next_hz));
    }
    std::vector<std::vector<Vec3>> shapes = stored_shapes(asset, end);
    const auto trim = [&](auto& values, std::size_t each = 1) {
        if (!values.empty()) values = {values.begin() + first * each, values.begin() + end * each};
    };
    trim(asset.parts.strain_shares, asset.parts.list.size());
    trim(shapes);
    trim(modes.frequencies_hz);
    trim(modes.errors);
    modes.set_shapes(shapes);
    if (first > 0) modes.error_estimate = pitch_error(modes.errors);
}

}  // namespace

bool has_all(const Asset& asset, const Wanted& wanted) {
    const Modes& modes = asset.modes;
    const Coverage& coverage = asset.coverage;
    if (modes.empty() || (coverage.left_out_hz > 0 && coverage.left_out_hz >= wanted.min_hz)) return false;
    if (wanted.max_hz == 0) {  // the lowest so many
        if (coverage.empty()) return modes.count() >= wanted.most;
        return count_below(modes.frequencies_hz, modes.solved.complete_to_hz) >= wanted.most;
    }
    if (modes.solved.complete_to_hz > wanted.max_hz) return true;
    if (coverage.empty() && modes.count() < wanted.most) return false;
    // The modes are capped. They are solved again only if they are ill spent, and can be.
    const bool mostly_heard = 2 * count_below(modes.frequencies_hz, wanted.min_hz) <= modes.count();
    return asset.solid.empty() || (mostly_heard && (!coverage.complete_to_hz.empty() || modes.count() == 0 ||
                                                    !has_silent_part(asset)));
}

void store_modes(Asset& asset, const Problem& problem, const Vibration& vibration) {
    Modes& modes = asset.modes;
    std::vector<double> hz = vibration.spectrum.frequencies_hz;
    Wanted wanted = problem.wanted;
    if (vibration.shared_out) wanted.most = max_modes;
    const std::size_t count = wanted.among(hz);
    const bool extends = asset.coverage.empty() && !vibration.shared_out && modes.count() < count;
    std::size_t kept = extends ? modes.count() : 0;
    while (kept > 0 && hz[kept] < std::max(modes.frequencies_hz[kept - 1], same_frequency * hz[kept - 1]))
        --kept;

    const std::vector<DVec3> points(asset.surface.positions.begin(), asset.surface.positions.end());
    std::vector<std::vector<Vec3>> shapes = vibration.shapes_at(points, count);
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        if (!problem.clamping.holds(points[vertex])) continue;
        for (std::vector<Vec3>& shape : shapes) shape[vertex] = Vec3(0);
    }
    std::ranges::move(stored_shapes(asset, kept), shapes.begin());
    std::copy_n(modes.frequencies_hz.begin(), kept, hz.begin());
    std::vector<float> errors = vibration.errors;
    std::copy_n(modes.errors.begin(), std::min({kept, modes.errors.size(), errors.size()}), errors.begin());

    const double next_hz = count < hz.size() ? hz[count] : HUGE_VAL;
    modes.solved.complete_to_hz = std::min(next_hz, vibration.spectrum.complete_to_hz);
    asset.coverage = {};
    for (std::size_t vertex = 0; vibration.shared_out && vertex < points.size(); ++vertex) {
        const Spectrum& own = vibration.parts[vibration.part_at(points[vertex])].spectrum;
        asset.coverage.complete_to_hz.push_back(static_cast<float>(std::min(next_hz, own.complete_to_hz)));
    }
    if (!vibration.shared_out && count < wanted.most &&
        modes.solved.complete_to_hz < wanted.max_hz)  // given up
        asset.coverage.complete_to_hz.assign(points.size(), static_cast<float>(modes.solved.complete_to_hz));
    modes.error_estimate = pitch_error(errors);
    hz.resize(count);
    errors.resize(std::min(count, errors.size()));
    modes.frequencies_hz = hz;
    modes.errors = errors;
    modes.set_shapes(shapes);
    modes.warnings = vibration.warnings;

    if (Parts& parts = asset.parts; !parts.empty()) {
        parts.strain_shares = vibration.shares_among(parts.list.size(), count);
        parts.of_vertices.resize(points.size());
        std::ranges::transform(points, parts.of_vertices.begin(),
                               [&](const DVec3& at) { return problem.medium->part_at(at); });
    }
    keep_modes(asset, count_below(hz, wanted.min_hz), count);
}

void drop_unwanted(Asset& asset, Wanted wanted) {
    const std::vector<double>& hz = asset.modes.frequencies_hz;
    if (wanted.max_hz == 0) asset.coverage = {};
    if (!asset.coverage.complete_to_hz.empty()) wanted.most = max_modes;
    const std::size_t first = count_below(hz, wanted.min_hz);
    wanted.most_below = first;
    keep_modes(asset, first, wanted.among(hz));
}

std::string range_warning(const Asset& asset, const Options& options) {
    const Modes& modes = asset.modes;
    const double lowest = modes.count() > 0 ? modes.frequencies_hz.front() : modes.solved.complete_to_hz;
    if (lowest > highest_audible_hz)
        return fmt::format("{}: the lowest is at {:.0f} Hz. The object will still click.", inaudible_opening,
                           lowest);
    if (options.tail || options.modes > 0 || modes.solved.complete_to_hz > highest_audible_hz) return "";
    return fmt::format("{} {} modes stops at {:.0f} Hz. Give --modes for more, or --tail on.", capped_opening,
                       audible_mode_cap, modes.solved.complete_to_hz);
}

bool is_range_warning(const std::string& warning) {
    return warning.starts_with(inaudible_opening) || warning.starts_with(capped_opening);
}

}  // namespace tetrachord::springgen
