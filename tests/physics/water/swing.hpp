// Setting water swinging, and measuring the swing.
#pragma once

#include <functional>

#include "tests/physics/water/basin.hpp"

namespace tetrachord::test {

/// Of a small gravity wave, in s.
inline double wave_period(double wavenumber, double depth) {
    return 2 * pi / std::sqrt(gravity * wavenumber * std::tanh(wavenumber * depth));
}

struct Swing {
    double period = 0;         // s; 0 if it does not swing
    std::vector<double> kept;  // in each cycle, the share of the height from crest to trough
};

/// `values` has one for each tick. `about` is the period, to within a third.
inline Swing measure_swing(std::span<const double> values, double about) {
    const auto reach = static_cast<std::size_t>(about * ticks_per_second / 4);
    std::vector<double> peaks;
    std::vector<double> ticks;
    for (std::size_t i = reach; i + reach < values.size(); ++i) {
        const auto [least, most] = std::ranges::minmax(values.subspan(i - reach, 2 * reach + 1));
        if (values[i] != least && values[i] != most) continue;
        if (values[i] == values[i + 1]) break;  // it has gone to sleep
        peaks.push_back(values[i]);
        ticks.push_back(static_cast<double>(i) + (values[i - 1] - values[i + 1]) /
                                                     (2 * (values[i - 1] - 2 * values[i] + values[i + 1])));
    }
    Swing swing;
    if (peaks.size() < 3) return swing;
    swing.period =
        2 * (ticks.back() - ticks.front()) / static_cast<double>(ticks.size() - 1) / ticks_per_second;
    for (std::size_t i = 0; i + 3 < peaks.size(); i += 2)
        swing.kept.push_back((peaks[i + 2] - peaks[i + 3]) / (peaks[i] - peaks[i + 1]));
    return swing;
}

/// Rocks gravity through one period, up to `slope`, and follows the free swing for `cycles` more. `tick`
/// takes the slope and returns the water's lean.
inline Swing excite(double period, float slope, int cycles, const std::function<double(float)>& tick) {
    const double ticks = period * ticks_per_second;
    for (int i = 0; i < ticks; ++i) tick(slope * static_cast<float>(std::sin(2 * pi * i / ticks)));
    std::vector<double> leans(static_cast<std::size_t>(std::ceil((cycles + 1.4) * ticks)));
    for (double& lean : leans) lean = tick(0);
    return measure_swing(leans, period);
}

/// The lowest wave along a tank that is filled to `size`, started about `height` high at the ends.
inline Swing slosh(Vec3 size, float height, int cycles) {
    Basin basin;
    basin.add_tank({size.x, 1, size.z});
    basin.fill(size);
    basin.run(1);
    return excite(wave_period(pi / size.x, size.y), static_cast<float>(pi) * height / (4 * size.x), cycles,
                  [&](float slope) {
                      static_cast<void>(basin.world.set_gravity({slope * gravity, -gravity, 0}));
                      basin.tick();
                      return basin.mean([](const water::Drop& drop) { return drop.position.x; });
                  });
}

}  // namespace tetrachord::test
