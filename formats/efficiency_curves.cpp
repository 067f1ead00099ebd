#include "formats/efficiency_curves.hpp"

#include <cmath>

#include "formats/modes.hpp"

namespace tetrachord {

std::optional<double> EfficiencyCurves::at(const Modes& modes, std::size_t mode,
                                           double wavenumber_times_side) const {
    const double place = std::log2(first_station / wavenumber_times_side) / octaves_apart;
    if (empty() || !std::isfinite(place) || place < 0) return std::nullopt;
    const std::size_t count = modes.count();
    const std::size_t last_gap = levels.size() / count - 2;
    const auto above = static_cast<std::size_t>(std::min(place, static_cast<double>(last_gap)));
    const double level = std::lerp(levels[above * count + mode], levels[(above + 1) * count + mode],
                                   place - static_cast<double>(above));
    return std::pow(10, (level - unit_level) * level_db / 10);
}

Fault EfficiencyCurves::fault(const Modes& modes) const {
    if (first_station <= 0 || octaves_apart <= 0) return "the stations are not positive and descending";
    const std::size_t count = modes.count();
    return count > 0 && levels.size() % count == 0 && levels.size() >= 2 * count
               ? nullptr
               : "the curves do not match the modes";
}

}  // namespace tetrachord
