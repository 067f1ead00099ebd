// A second-order filter under the trapezoidal rule, which may be retuned as it runs.
#pragma once

#include <cmath>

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
    Outputs process(double sample) noexcept {
        const double high = scale * (sample - low - feedback * band);
        const double rise = gain * (band + gain * high);
        band += 2 * gain * high;
        low += 2 * rise;
        return {low - rise, high};
    }

    double gain = 0;
    double feedback = 0;
    double scale = 1;
    double band = 0;
    double low = 0;
};

}  // namespace tetrachord::sound
