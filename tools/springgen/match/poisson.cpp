// Rayleigh's quotient is stationary, so the derivative is that of the energy at a fixed stress. Only the
// surface's motion is stored, but a free surface is in plane stress, and in a wall or a rod it is a fair
// sample of the whole:
//     d ln f / d nu = integral(det s) / integral(s : s - 2 nu det s).
// That is 0 for a bent rod, -1 / (2 + 2 nu) for a twisted one, and nu / (1 - nu^2) for a plate bent one way.
#include "tools/springgen/match/poisson.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tetrachord::springgen {

std::vector<double> poisson_slopes(const Asset& asset) {
    const double nu = asset.material.poisson;
    const std::vector<Vec3>& points = asset.surface.positions;
    std::vector<double> slopes(asset.modes.count());
    std::vector<double> energies(slopes.size(), 1e-300);
    for (const Triangle& corners : asset.surface.triangles) {
        const DVec3 a = DVec3(points[corners[1]]) - DVec3(points[corners[0]]);
        const DVec3 b = DVec3(points[corners[2]]) - DVec3(points[corners[0]]);
        const double area = length(cross(a, b));
        if (!(area > 0)) continue;
        const DVec3 x = normalize(a);
        const DVec3 y = normalize(b - dot(b, x) * x);
        for (std::size_t mode = 0; mode < slopes.size(); ++mode) {
            const DVec3 first = asset.modes.shape(mode, corners[0]);
            const DVec3 along_x = (DVec3(asset.modes.shape(mode, corners[1])) - first) / length(a);
            const DVec3 along_y =
                (DVec3(asset.modes.shape(mode, corners[2])) - first - dot(b, x) * along_x) / dot(b, y);
            const double xx = dot(along_x, x) + nu * dot(along_y, y);
            const double yy = dot(along_y, y) + nu * dot(along_x, x);
            const double xy = (1 - nu) / 2 * (dot(along_x, y) + dot(along_y, x));
            const double determinant = xx * yy - xy * xy;
            slopes[mode] += area * determinant;
            energies[mode] += area * (xx * xx + yy * yy + 2 * xy * xy - 2 * nu * determinant);
        }
    }
    for (std::size_t mode = 0; mode < slopes.size(); ++mode) slopes[mode] /= energies[mode];
    return slopes;
}

void change_poisson(Asset& asset, std::span<const double> slopes, double change) {
    asset.material.poisson += change;
    Modes& modes = asset.modes;
    for (std::size_t mode = 0; mode < modes.count(); ++mode)
        modes.frequencies_hz[mode] *= std::exp(slopes[mode] * change);
    std::vector<std::size_t> order(modes.count());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t mode) { return modes.frequencies_hz[mode]; });
    const auto reorder = [&](auto& values) {
        const auto before = values;
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = before[i - i % order.size() + order[i % order.size()]];
    };
    reorder(modes.frequencies_hz);
    reorder(modes.shapes);
    reorder(modes.shape_scales);
    reorder(modes.errors);
}

}  // namespace tetrachord::springgen
