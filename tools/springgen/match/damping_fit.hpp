// A material's damping, from the decays of some of its modes.
#pragma once

#include <span>

#include "formats/material.hpp"

namespace tetrachord::springgen {

struct MeasuredDecay {
    double hz = 0;
    double rate = 0;       // 1/s, as recorded
    double radiation = 0;  // 1/s: the share that the air takes
    double weight = 1;
};

/// Sets `loss`. It keeps `alpha`, and makes `beta` zero, unless the decays call for others. Returns the
/// room's decay rate, which hides any that is quicker; infinite if there is no sign of one.
double fit_damping(std::span<const MeasuredDecay> decays, Material& material);

}  // namespace tetrachord::springgen
