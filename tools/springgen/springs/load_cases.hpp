// The loads under which the network is fitted. Each set is scaled so that the solid's compliance is the
// identity.
#pragma once

#include "tools/springgen/elasticity.hpp"
#include "tools/springgen/springs/compliance_fit.hpp"

namespace tetrachord::springgen {

/// The inertia of each mode, omega M shape, once the shapes are made orthonormal under the network's masses.
[[nodiscard]] LoadSet modal_loads(const System& network, const std::vector<std::vector<Vec3>>& shapes,
                                  const std::vector<double>& frequencies_hz);

/// Pressure and five shears, each alike throughout the body. `volumes` is the solid's volume in each tet.
[[nodiscard]] LoadSet uniform_stress_loads(const TetMesh& lattice, const std::vector<double>& volumes,
                                           const Elasticity& law);

}  // namespace tetrachord::springgen
