#include "formats/modes.hpp"

#include <cmath>

namespace tetrachord {

Fault Surface::fault() const {
    if (normals.size() != positions.size() || curvatures.size() != positions.size()) {
        return "the vertex arrays differ in length";
    }
    return all_below(triangles, positions.size()) ? nullptr : "a triangle names a vertex that does not exist";
}

double Clamp::distance(const DVec3& point_local) const {
    const DVec3 beyond = max(lower - point_local, point_local - upper);
    return length(max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0) - radius;
}

void Modes::set_shapes(const std::vector<std::vector<Vec3>>& by_mode) {
    const std::size_t modes = by_mode.size();
    blends = {};
    shape_scales.assign(modes, 0);
    shapes.assign(modes == 0 ? 0 : 3 * by_mode.front().size() * modes, 0);
    for (std::size_t mode = 0; mode < modes; ++mode) {
        float peak = 0;
        for (const Vec3& v : by_mode[mode])
            peak = std::max({peak, std::abs(v.x), std::abs(v.y), std::abs(v.z)});
        if (peak == 0) continue;
        shape_scales[mode] = peak / INT16_MAX;
        for (std::size_t row = 0; row < 3 * by_mode[mode].size(); ++row) {
            const float value = by_mode[mode][row / 3][static_cast<int>(row % 3)];
            shapes[row * modes + mode] = static_cast<std::int16_t>(std::lround(value / shape_scales[mode]));
        }
    }
}

Fault Modes::fault(const Surface& surface) const {
    if (surface.empty()) return "there is no surface to carry the shapes";
    if (!all_positive(frequencies_hz) || !std::ranges::is_sorted(frequencies_hz)) {
        return "the frequencies are not positive and ascending";
    }
    const std::size_t vertices = surface.positions.size();
    const std::size_t rows = blends.empty() || count() == 0 ? vertices : shapes.size() / (3 * count());
    if (shape_scales.size() != count() || shapes.size() != 3 * rows * count()) {
        return "the shapes do not match the surface";
    }
    Index last_row = 0;
    for (const Blends::Blend& blend : blends.of_vertices) {
        for (const Blends::Term term : blend) last_row = std::max(last_row, Blends::row(term));
    }
    if (!blends.empty() && (blends.of_vertices.size() != vertices || last_row >= rows))
        return "the blends do not match the surface and the shapes";
    if (!errors.empty() && errors.size() != count()) return "the error estimates do not match the modes";
    return nullptr;
}

}  // namespace tetrachord
