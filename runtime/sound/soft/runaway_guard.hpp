// The last resort behind a passive oscillator: one whose energy grows with no input is faded out.
#pragma once

#include <algorithm>
#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::sound {

/// It keeps a bound on the oscillator's energy, which rises only with input and follows the energy down. So
/// growth is caught soon after the quietest moment, however loud the last impact was. Audio thread.
class RunawayGuard {
public:
    /// For a change of that size in the mass-scaled velocity.
    void allow(double kick) noexcept {
        if (steps_faded_ == 0) bound_ = square(std::sqrt(bound_) + std::abs(kick) / std::numbers::sqrt2);
    }

    /// Asked once a step. The whole energy costs a step to measure, so it is wanted seldom.
    [[nodiscard]] bool wants_energy() noexcept { return ++steps_ % steps_between_measures == 0; }
    void note_energy(double energy) noexcept { bound_ = std::min(bound_, energy + least_energy); }

    /// Asked once a step. Returns the factor on the state, which is 1 unless it has run away. The kinetic
    /// energy is watched because a negative stiffness would keep the sum with the potential energy constant.
    [[nodiscard]] float restrain(double kinetic_energy) noexcept {
        if (steps_faded_ == 0 && kinetic_energy <= headroom * bound_) return 1;
        ++steps_faded_;
        bound_ *= square(fade_per_step);
        return static_cast<float>(std::min(fade_per_step, std::sqrt(headroom * bound_ / kinetic_energy)));
    }

    [[nodiscard]] bool faded() const noexcept { return steps_faded_ >= fade_length; }

private:
    static constexpr double headroom = 16;         // symplectic Euler's own swing, in its top mode, is 5
    static constexpr double least_energy = 1e-30;  // J; single precision holds no smaller sum of squares well
    static constexpr unsigned steps_between_measures = 64;
    static constexpr double fade_per_step = 0.95;
    static constexpr int fade_length = 180;  // steps, for 80 dB

    double bound_ = least_energy;  // J
    unsigned steps_ = 0;
    int steps_faded_ = 0;
};

}  // namespace tetrachord::sound
