// An asset in another material and size, by the laws of similarity, in no time.
#pragma once

#include "formats/similarity.hpp"

namespace tetrachord {

/// Frequencies follow sqrt(Young's modulus / density) / size, which is exact unless Poisson's ratio or the
/// grain changes. Radiation is exact for a change of size, and estimated for one of wave speed.
/// Modes that come down into hearing join the tail.
/// `material` stands for the mixture of an asset with parts, each of which changes in proportion.
[[nodiscard]] Asset rescaled(Asset asset, const Material& material, double size);

}  // namespace tetrachord
