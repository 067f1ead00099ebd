// The loads under which the network is fitted. Each set is scaled so that the solid's compliance is the
// identity.
#pragma once

#include "tools/springgen/elasticity.hpp"
#include "tools/springgen/medium.hpp"
#include "tools/springgen/springs/compliance_fit.hpp"

namespace tetrachord::springgen {

/// The inertia of each mode, omega M shape, once the shapes are made orthonormal under the network's masses.
[[nodiscard]] LoadSet modal_loads(const System& network, const std::vector<std::vector<Vec3>>& shapes,
                                  const std::vector<double>& frequencies_hz);

/// Pressure and five shears, each alike throughout the body. `volumes` is the solid's volume in each tet.
[[nodiscard]] LoadSet uniform_stress_loads(const TetMesh& lattice, const std::vector<double>& volumes,
                                           const Elasticity& law);

/// Pressure in the cavities with as much suction outside, which sets how far the outside swells when the body
/// is pumped. The solid's compliance takes one solve by finite elements. There is no load if the body has no
/// cavity, or a wall so thin that a sheet stands for it.
[[nodiscard]] LoadSet cavity_loads(const Asset& asset, const Medium& medium, double shift);

}  // namespace tetrachord::springgen
