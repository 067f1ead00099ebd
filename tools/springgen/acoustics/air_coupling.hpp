#pragma once

#include "formats/asset.hpp"
#include "tools/springgen/acoustics/radiator.hpp"

namespace tetrachord::springgen {

/// Joins `asset.air` to the walls: fills in how they move in each of its modes, and so how it is excited and
/// heard. `far_fields` are the solved modes', and give up what the air's own modes will carry.
void couple_air(Asset& asset, const Radiator& radiator, const Directions& directions,
                std::span<FarField> far_fields);

}  // namespace tetrachord::springgen
