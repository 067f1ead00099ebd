#pragma once

#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::springgen {

/// A cosine and a sine together, to 1e-4, from the series for half the angle. A loop over it vectorises.
struct Phasor {
    float cosine;
    float sine;

    explicit Phasor(float angle) {
        const float turns = angle * static_cast<float>(0.5 / pi);
        const auto whole = static_cast<int>(turns + std::copysign(0.5F, turns));
        const float x = (turns - static_cast<float>(whole)) * static_cast<float>(pi);
        const float y = x * x;
        const float s = x * (1 - y * (1.0F / 6 - y * (1.0F / 120 - y * (1.0F / 5040 - y * (1.0F / 362880)))));
        const float c = 1 - y * (0.5F - y * (1.0F / 24 - y * (1.0F / 720 - y * (1.0F / 40320))));
        cosine = 1 - 2 * s * s;
        sine = 2 * s * c;
    }
};

}  // namespace tetrachord::springgen
