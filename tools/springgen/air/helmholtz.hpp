// The Helmholtz equation on a hollow's finite volumes. Lengths are in cells.
#pragma once

#include "tools/springgen/air/volumes.hpp"

namespace tetrachord::springgen {

struct StandingWave {
    double wavenumber = 0;
    std::vector<double> pressures;  // in each volume; their square integrates to 1 over the hollow
};

/// The pressure when a vessel's air swells evenly. It takes one solve, and is close to the lowest mode.
[[nodiscard]] StandingWave swelling(const AirVolumes& air);

/// The lowest modes, ascending. A sealed cavity's constant pressure is not among them.
[[nodiscard]] std::vector<StandingWave> standing_waves(const AirVolumes& air, std::size_t count);

}  // namespace tetrachord::springgen
