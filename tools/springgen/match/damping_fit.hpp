// A material's damping, from the decays of some of its modes.
#pragma once

#include <cmath>
#include <span>

#include "formats/material.hpp"

namespace tetrachord::springgen {

struct MeasuredDecay {
    double hz = 0;
    double rate = 0;       // 1/s, as recorded
    double radiation = 0;  // 1/s: the share that the air takes, at the density that was given
    double weight = 1;
    double error = 0;      // of the rate's logarithm
    bool blurred = false;  // by a room
};

struct DampingLaw {
    Material material;
    double room = HUGE_VAL;  // 1/s; it hides any decay that is quicker. Infinite if there is no sign of one
    double radiation_factor = 1;  // an object that is denser than was given loses less to the air

    /// With no room.
    [[nodiscard]] double rate(const MeasuredDecay& decay) const {
        return material.decay_rate(decay.hz) + radiation_factor * decay.radiation;
    }
};

/// Fits `loss`. It keeps `alpha`, and makes `beta` zero, unless the decays call for others. Decays that say
/// nothing of the material leave it as given.
[[nodiscard]] DampingLaw fit_damping(std::span<const MeasuredDecay> decays, const Material& given);

}  // namespace tetrachord::springgen
