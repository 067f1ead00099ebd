// How well each solved mode would radiate at other frequencies, for a body that is given another wave speed.
#pragma once

#include <optional>
#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct Modes;

/// A station is a wavenumber of the air, times the body's longest side. They descend in even ratios.
struct EfficiencyCurves {
    static constexpr double level_db = 0.5;
    static constexpr int unit_level = 220;  // of an efficiency of 1

    float first_station = 0;
    float octaves_apart = 0;
    std::vector<std::uint8_t> levels;  // [station * count + mode]

    /// Nothing above the first station. Below the last it goes on as a power of the wavenumber.
    [[nodiscard]] std::optional<double> at(const Modes& modes, std::size_t mode,
                                           double wavenumber_times_side) const;

    [[nodiscard]] bool empty() const { return levels.empty(); }
    [[nodiscard]] Fault fault(const Modes& modes) const;

    static void fields(auto& self, auto& visit) {
        visit(self.first_station, self.octaves_apart, self.levels);
    }
};

}  // namespace tetrachord
