// Finds a solid's hollows on a coarse grid: bodies of enclosed air that are deep for the size of their
// openings.
#pragma once

#include "tools/springgen/air/grid.hpp"

namespace tetrachord::springgen {

struct HollowSite {
    DMat3 axes{1};
    DAabb box;                // along those axes, round the hollow and the air that moves at its mouths
    DVec3 seed{0};            // m, local; well inside it
    int enclosure = 0;        // the least that its cells have
    double volume = 0;        // m^3, roughly
    double mouth_radius = 0;  // m, of a circle as large as its openings; 0 if none was seen
};

/// Largest first.
[[nodiscard]] std::vector<HollowSite> survey_hollows(const TriangleMesh& boundary);

}  // namespace tetrachord::springgen
