// The force of an impact, taken as sin^1.5 over the time of contact, which is within 3% of its peak of
// Hertz's exact curve.
#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// Adds the part of a pulse that falls in the block, as N s in each frame, free of aliasing. Times are in
/// frames from the block's start, and the pulse comes out Sinc::reach frames late. Returns the first frame
/// that it touched.
int add_pulse(double start, double duration, float impulse, Block& out) noexcept;

/// The share of its impulse with which a pulse drives a mode that makes `cycles` during the contact: the main
/// lobe of the pulse's spectrum, and then the crests of its side lobes.
[[nodiscard]] inline float pulse_outline(float cycles) noexcept {
    const float x = cycles * cycles;
    const float main_lobe = 1 + x * (0.76F + x * (0.3F + 0.26F * x));
    const float side_lobes = x * std::sqrt(cycles) * (1 / 0.33F);
    return 1 / std::min(main_lobe, std::max(side_lobes, 12.3F));  // the two meet at 1.75 cycles
}

}  // namespace tetrachord::sound
