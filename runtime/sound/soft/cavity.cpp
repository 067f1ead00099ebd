#include "runtime/sound/soft/cavity.hpp"

#include <algorithm>
#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord::sound {
namespace {

constexpr double air_viscosity = 1.5e-5;    // m^2/s
constexpr double air_diffusivity = 2.1e-5;  // m^2/s, of heat

constexpr double same_frequency = 0.015;  // cooked modes within this share of each other count as one

/// Where the slope of a spherical Bessel function is zero, and its order.
constexpr std::array<std::pair<float, int>, max_cavity_modes> ball_roots{{{2.0816F, 1},
                                                                          {3.3421F, 2},
                                                                          {4.4934F, 0},
                                                                          {4.5141F, 3},
                                                                          {5.6467F, 4},
                                                                          {5.9404F, 1},
                                                                          {6.7565F, 5},
                                                                          {7.2899F, 2},
                                                                          {7.7253F, 0},
                                                                          {7.8511F, 6},
                                                                          {8.5838F, 3},
                                                                          {8.9348F, 7},
                                                                          {9.2058F, 1},
                                                                          {9.8404F, 4},
                                                                          {10.0104F, 8},
                                                                          {10.6139F, 2}}};

/// The thermal boundary layer takes from the pressure at the wall, and the viscous one from the flow along
/// it.
std::vector<CavityMode> ball_modes(const SoftNetwork& network) {
    const double radius = std::cbrt(0.75 * network.cavity.volume / pi);
    std::vector<CavityMode> modes;
    for (const auto& [root, order] : ball_roots) {
        const double omega = root * sound_speed / radius;
        const double sideways = order * (order + 1) / square(double{root});
        const double integral = 2 / (radius * (1 - sideways));
        const double layer =
            (0.4 * std::sqrt(air_diffusivity) + sideways * std::sqrt(air_viscosity)) * std::sqrt(2 / omega);
        const double peak = std::sqrt((2 * order + 1) * integral / (4 * pi)) / radius;
        modes.push_back({static_cast<float>(omega), static_cast<float>(omega * layer * integral / 4),
                         static_cast<float>(integral),
                         std::vector(network.masses.size(), static_cast<float>(peak))});
    }
    return modes;
}

/// For each node, the nearest vertex of the cooked surface on which the air presses.
std::vector<Index> wall_vertices(const SoftNetwork& network, const Asset& cooked,
                                 std::span<const std::size_t> sealed) {
    std::vector<Index> inner;
    for (Index vertex = 0; vertex < cooked.surface.positions.size(); ++vertex) {
        if (std::ranges::any_of(sealed,
                                [&](std::size_t mode) { return cooked.air.pressure(mode, vertex) != 0; }))
            inner.push_back(vertex);
    }
    std::vector<Index> nearest;
    for (std::size_t node = 0; node < network.positions.size() && !inner.empty(); ++node) {
        nearest.push_back(*std::ranges::min_element(inner, {}, [&](Index vertex) {
            return distance(cooked.surface.positions[vertex], network.positions[node]);
        }));
    }
    return nearest;
}

double wall_integral_of(const Asset& cooked, std::size_t mode) {
    const std::vector<Vec3>& p = cooked.surface.positions;
    double integral = 0;
    for (const auto& [a, b, c] : cooked.surface.triangles) {
        const Vec3 psi(cooked.air.pressure(mode, a), cooked.air.pressure(mode, b),
                       cooked.air.pressure(mode, c));
        integral += length(cross(p[b] - p[a], p[c] - p[a])) * dot(psi, psi) / 6;
    }
    return integral;
}

std::vector<CavityMode> cooked_modes(const SoftNetwork& network, const Asset& cooked) {
    const Air& air = cooked.air;
    std::vector<std::size_t> sealed;
    for (std::size_t mode = 0; mode < air.count(); ++mode) {
        if (air.hollows[air.modes[mode].hollow].sealed()) sealed.push_back(mode);
    }
    const std::vector<Index> vertices = wall_vertices(network, cooked, sealed);
    std::vector<CavityMode> modes;
    for (auto first = sealed.begin();
         first != sealed.end() && !vertices.empty() && modes.size() < max_cavity_modes;) {
        const auto end = std::find_if(first, sealed.end(), [&](std::size_t mode) {
            return air.modes[mode].frequency_hz > (1 + same_frequency) * air.modes[*first].frequency_hz;
        });
        CavityMode& blend = modes.emplace_back(CavityMode{.shapes = std::vector<float>(vertices.size())});
        const auto count = static_cast<double>(end - first);
        for (; first != end; ++first) {
            blend.omega += 2 * pi * air.modes[*first].frequency_hz / count;
            blend.boundary_rate += air.modes[*first].boundary_rate / count;
            blend.wall_integral += wall_integral_of(cooked, *first) / count;
            for (std::size_t node = 0; node < vertices.size(); ++node)
                blend.shapes[node] = std::hypot(blend.shapes[node], air.pressure(*first, vertices[node]));
        }
    }
    return modes;
}

}  // namespace

std::vector<CavityMode> find_cavity_modes(const SoftNetwork& network, const Asset* cooked) {
    if (!(network.cavity.volume > 0 && network.cavity.wall_density > 0)) return {};
    const std::vector<CavityMode> modes =
        cooked != nullptr ? cooked_modes(network, *cooked) : std::vector<CavityMode>();
    return modes.empty() ? ball_modes(network) : modes;
}

}  // namespace tetrachord::sound
