// How a hollow's air loses energy. Each loss is a perturbation of the lossless mode, whose pressure psi has a
// square that integrates to 1.
#pragma once

#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::springgen {

/// The decay in Kirchhoff's boundary layers, in 1/s. `shear` and `squeeze` are the integrals over the walls
/// of (grad psi / k)^2 and of psi^2, in 1/m.
[[nodiscard]] inline double boundary_layer_rate(double hz, double shear, double squeeze) {
    constexpr double kinematic_viscosity = 1.51e-5;  // m^2/s, at 20 C
    constexpr double prandtl_number = 0.71;
    constexpr double heat_capacity_ratio = 1.4;
    const double omega = 2 * pi * hz;
    const double depth = std::sqrt(2 * kinematic_viscosity / omega);
    return omega * depth * (shear + squeeze * (heat_capacity_ratio - 1) / std::sqrt(prandtl_number)) / 4;
}

/// Air that cannot be compressed outside a mouth holds it too still once the end correction is a fair part of
/// a wavelength. This factor on the radiated power makes up for that. It is fitted to the reflection at an
/// unflanged pipe's end (Levine and Schwinger, 1948).
[[nodiscard]] inline double wide_mouth_factor(double wavenumber_times_end_correction) {
    return 1 + std::pow(wavenumber_times_end_correction, 4);
}

}  // namespace tetrachord::springgen
