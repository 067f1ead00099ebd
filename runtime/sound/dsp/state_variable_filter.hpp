// A second-order filter under the trapezoidal rule, which may be retuned as it runs.
#pragma once

#include <cmath>
#include <utility>

#include "formats/math.hpp"

namespace tetrachord::sound {

struct StateVariableFilter {
    struct Outputs {
        double low;
        double high;
    };

    /// `corner` is a share of the sample rate, under a half; `damping` is 1 / Q.
    void tune(double corner, double damping) noexcept {
        gain = std::tan(pi * corner);
        feedback = gain + damping;
        scale = 1 / (1 + gain * feedback);
    }

    /// Both integrators step from the old state, so neither waits for the other.
    Outputs process(double sample) noexcept {
        const double turn = 2 * gain * scale;
        const double lead = sample - low;
        const double old_band = std::exchange(band, (2 * scale - 1) * band + turn * lead);
        const double old_low = std::exchange(low, (low + turn * old_band) + gain * turn * lead);
        return {(old_low + low) / 2, scale * (lead - feedback * old_band)};
    }

    double gain = 0;
    double feedback = 0;
    double scale = 1;
    double band = 0;
    double low = 0;
};

}  // namespace tetrachord::sound
