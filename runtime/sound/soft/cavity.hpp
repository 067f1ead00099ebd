// The resonances of the air within a hollow soft body.
#pragma once

#include "runtime/base/soft_events.hpp"

namespace tetrachord {
struct Asset;
}

namespace tetrachord::sound {

inline constexpr std::size_t max_cavity_modes = 16;

/// The air's pressure is P(t) psi(x), where psi^2 integrates to 1 over the cavity. Modes of one frequency
/// count as the one blend of them that a point of the wall drives.
struct CavityMode {
    float omega = 0;            // rad/s
    float boundary_rate = 0;    // 1/s of decay, by viscosity and heat conduction
    float wall_integral = 0;    // 1/m: of psi^2 over the wall
    std::vector<float> shapes;  // psi on the wall, by each node
};

/// Those that were cooked, or else those of a ball of the same volume. None if the body is solid.
[[nodiscard]] std::vector<CavityMode> find_cavity_modes(const SoftNetwork& network, const Asset* cooked);

}  // namespace tetrachord::sound
