// From the lattice to its masses, springs, dampers and step rate.
#pragma once

#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {

/// The network is fitted to this many of the free solid's modes.
inline constexpr std::size_t fitted_modes = 20;

/// Past this error in the moduli, the fit gives up stretching and keeps the pitch.
inline constexpr double hopeless_modulus_error = 0.1;

/// Renumbers the nodes along a Z-order curve, so that neighbours lie together in memory.
void order_nodes(TetMesh& lattice);

/// What the fit bought. Errors are the worst of the ten lowest frequencies, relative to the solid's.
struct FitReport {
    double error_before = 0;
    double error_after = 0;
    double modulus_error = 0;  // the worst under a uniform stress, after the fit
    double rate_before_hz = 0;
};

/// Fills `asset.springs`, so that they ring like `solid`, which holds the free body's modes.
FitReport make_springs(Asset& asset, const Problem& problem, const Vibration& solid);

/// Sets the dampers and the step rate from the stiffnesses, the frequencies and the material.
void set_damping(Asset& asset);

}  // namespace tetrachord::springgen
