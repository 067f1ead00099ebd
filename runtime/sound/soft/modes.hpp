// The lowest modes of a soft network.
#pragma once

#include "runtime/sound/soft/stiffness.hpp"

namespace tetrachord::sound {

/// Three values for each node, scaled as in Stiffness.
using Motion = std::vector<double>;

/// The motions of the network as a rigid body, orthonormal: three shifts, then up to three turns.
[[nodiscard]] std::vector<Motion> rigid_motions(const SoftNetwork& network);

/// Up to `count` of the lowest modes, orthonormal, leaving out `rigid` and whatever else has no stiffness.
[[nodiscard]] std::vector<Motion> lowest_modes(const Stiffness& stiffness, double top_omega,

                                               const std::vector<Motion>& rigid, std::size_t count);

}  // namespace tetrachord::sound
