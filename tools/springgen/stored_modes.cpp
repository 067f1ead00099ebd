#include "tools/springgen/stored_modes.hpp"

#include <fmt/core.h>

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

}  // namespace

bool has_all(const Modes& modes, const Wanted& wanted) {
    if (modes.empty()) return false;
    return modes.count() >= wanted.most ||
           (modes.count() >= wanted.least && modes.solved.complete_to_hz > wanted.max_hz);
}

void store_modes(Asset& asset, const Problem& problem, const Vibration& vibration) {
    Modes& modes = asset.modes;
    std::vector<double> hz = vibration.spectrum.frequencies_hz;
    const std::size_t count = problem.wanted.among(hz);
    std::size_t kept = modes.count() < count ? modes.count() : 0;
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

    modes.solved.complete_to_hz = count < hz.size() ? hz[count] : vibration.spectrum.complete_to_hz;
    modes.error_estimate =
        errors.empty() ? 0 : std::ranges::max(std::span(errors).first(std::min(pitch_modes, errors.size())));
    hz.resize(count);
    errors.resize(std::min(count, errors.size()));
    modes.frequencies_hz = hz;
    modes.errors = errors;
    modes.set_shapes(shapes);
    modes.warnings = vibration.warnings;

    Parts& parts = asset.parts;
    if (parts.empty()) return;
    parts.strain_shares = vibration.shares_among(parts.list.size(), count);
    parts.of_vertices.resize(points.size());
    std::ranges::transform(points, parts.of_vertices.begin(),
                           [&](const DVec3& at) { return problem.medium->part_at(at); });
}

void drop_unwanted(Asset& asset, const Wanted& wanted) {
    Modes& modes = asset.modes;
    const std::size_t count = wanted.among(modes.frequencies_hz);
    if (count == modes.count()) return;
    modes.set_shapes(stored_shapes(asset, count));
    modes.solved.complete_to_hz = modes.frequencies_hz[count];
    modes.frequencies_hz.resize(count);
    asset.parts.strain_shares.resize(count * asset.parts.list.size());
    modes.errors.resize(std::min(count, modes.errors.size()));
}

std::string range_warning(const Modes& modes) {
    const double lowest = modes.count() > 0 ? modes.frequencies_hz.front() : modes.solved.complete_to_hz;
    if (lowest > highest_audible_hz) {
        return fmt::format("No mode is audible: the lowest is at {:.0f} Hz. The object will still click.",
                           lowest);
    }
    if (modes.count() != audible_mode_cap || modes.solved.complete_to_hz > highest_audible_hz) return "";
    return fmt::format("The cap of {} modes stops at {:.0f} Hz. Give --modes for more.", audible_mode_cap,
                       modes.frequencies_hz.back());
}

}  // namespace tetrachord::springgen
