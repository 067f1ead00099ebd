// The acoustic stage of a cook: the surface that sounds, and how its motion reaches the air.
// docs/radiation.md describes the methods. The calls are repeatable, and safe on any thread.
#pragma once

#include <functional>

#include "formats/asset.hpp"
#include "tools/springgen/acoustics/compression.hpp"

namespace tetrachord::springgen {

/// The boundary of `asset.solid`, evenly meshed with about 2,000 vertices that all lie on it.
[[nodiscard]] Surface make_surface(const Asset& asset);

/// For each triangle, the mean curvature of the flat facet that it is part of, in 1/m. Creases do not count.
[[nodiscard]] std::vector<double> facet_curvatures(const TriangleMesh& mesh);

/// For an asset that has its modes. Empty if it has none, or is in too many parts for boundary elements.
[[nodiscard]] EfficiencyCurves solve_efficiency_curves(const Asset& asset);

/// What became of the modes.
struct AcousticsReport {
    std::size_t modes = 0;       // before compression
    std::size_t resonators = 0;  // after it
    std::size_t merged = 0;      // modes that share a stronger one's resonator
    std::size_t dropped = 0;     // modes that can never be heard
    std::size_t asymptotic = 0;  // modes above the reach of the boundary elements
};

/// Fills `asset.acoustics` from the facts, material, surface and modes; there may be no modes. Joins
/// `asset.air` to the walls. `progress` hears the share that is done, from 0 to 1. `retune` may change how
/// each mode rings, before any are merged.
AcousticsReport cook_acoustics(Asset& asset, const std::function<void(double)>& progress = {},
                               const std::function<void(std::span<Partial>)>& retune = {});

}  // namespace tetrachord::springgen
