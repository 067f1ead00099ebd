// A vessel's resonances as it fills, by Webster's horn equation. The horn's sections are the surfaces of
// equal pressure in the empty vessel's lowest mode, so it needs no axis, has that mode exactly, and keeps the
// end corrections of the neck and the mouth. Liquid takes the deepest sections first. Lengths are in cells.
#include "tools/springgen/air/column.hpp"

#include <algorithm>

#include "tools/springgen/air/losses.hpp"

namespace tetrachord::springgen {
namespace {

struct HornSection {
    double volume;
    double inertance;  // from here to the next, or from the last to the open air
    double wall_area;
    double shear;  // the integral of the squared gradient over its walls, for unit flow
};

std::vector<HornSection> horn_of(const AirVolumes& air, const WaveField& lowest) {
    std::vector<std::pair<double, Index>> order;
    double sum = 0;
    for (Index i = 0; i < air.volumes().size(); ++i) {
        if (!air.volumes()[i].inside) continue;
        order.emplace_back(lowest.wave().pressures[i], i);
        sum += order.back().first;
    }
    for (auto& [pressure, volume] : order) pressure = std::max(sum < 0 ? -pressure : pressure, 0.0);
    std::ranges::sort(order, std::greater());
    order.emplace_back(0, 0);

    std::vector<HornSection> horn;
    double flow = 0;
    for (std::size_t i = 0; i + 1 < order.size(); ++i) {
        const auto [pressure, index] = order[i];
        const AirVolumes::Volume& volume = air.volumes()[index];
        const DVec3 gradient = lowest.gradient(index);
        flow += square(lowest.wave().wavenumber) * volume.size * pressure;
        horn.push_back({volume.size, (pressure - order[i + 1].first) / flow, volume.wall_area,
                        volume.wall_area * dot(gradient, gradient) / square(flow)});
    }
    return horn;
}

/// Follows a wave from the liquid's surface, where the pressure is 1, and returns the number of its nodes.
std::size_t follow_horn(std::span<const HornSection> horn, double k, auto&& visit) {
    double pressure = 1;
    double flow = 0;
    std::size_t nodes = 0;
    for (const HornSection& section : horn) {
        flow += k * k * section.volume * pressure;
        visit(section, pressure, flow);
        const double next = pressure - section.inertance * flow;
        if ((next < 0) != (pressure < 0) && ++nodes > Hollow::column_modes) break;
        pressure = next;
    }
    return nodes;
}

/// There are as many modes below a wavenumber as its wave has nodes.
double horn_wavenumber(std::span<const HornSection> horn, std::size_t mode, double below) {
    double above = 4;  // past all that the grid can hold
    while (above > below * 1.0002) {
        const double k = std::sqrt(below * above);
        (follow_horn(horn, k, [](auto&&...) {}) > mode ? above : below) = k;
    }
    return above;
}

ColumnMode horn_mode(std::span<const HornSection> horn, double k, double end_correction, double cell) {
    double norm = 0;
    double shear = 0;
    double squeeze = std::pow(horn.front().volume, 2.0 / 3);  // the first section rests on the liquid
    double outflow = 0;
    follow_horn(horn, k, [&](const HornSection& section, double pressure, double flow) {
        norm += section.volume * square(pressure);
        shear += section.shear * square(flow / k);
        squeeze += section.wall_area * square(pressure);
        outflow = flow;
    });
    const double hz = k / cell * sound_speed / (2 * pi);
    const double wide = k * end_correction;
    // A monopole, less what cancels across a round mouth: (k R)^2 / 6, where the end correction is 0.61 R.
    const double radiated =
        square(outflow) / (8 * pi * norm) * wide_mouth_factor(wide) / (1 + 0.45 * square(wide));
    return {{static_cast<float>(hz),
             static_cast<float>(boundary_layer_rate(hz, shear / (norm * cell), squeeze / (norm * cell))),
             static_cast<float>(sound_speed * radiated / cell)},
            static_cast<float>(outflow / (k * k * norm))};
}

}  // namespace

std::vector<ColumnMode> filling_columns(const AirVolumes& air, const WaveField& lowest) {
    std::vector<HornSection> sections = horn_of(air, lowest);
    double whole = 0;
    for (const HornSection& section : sections) whole += section.volume;
    const double end_correction = lowest.end_correction();

    std::vector<ColumnMode> columns;
    std::span horn(sections);
    double left = whole;
    for (std::size_t step = 0; step < Hollow::fill_steps; ++step) {
        const double wanted = whole * square(1 - static_cast<double>(step) / Hollow::fill_steps);
        for (; horn.size() > 1 && left - horn.front().volume > wanted; horn = horn.subspan(1))
            left -= horn.front().volume;
        horn.front().volume -= left - wanted;
        left = wanted;
        double k = lowest.wave().wavenumber / 2;
        for (std::size_t mode = 0; mode < Hollow::column_modes; ++mode) {
            k = horn_wavenumber(horn, mode, k);
            columns.push_back(horn_mode(horn, k, end_correction, air.grid().cell));
        }
    }
    return columns;
}

}  // namespace tetrachord::springgen
