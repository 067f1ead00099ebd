#include "runtime/sound/soft/modal_oscillator.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::sound {
namespace {

// A mode that turns this far in a step is above the interpolator's band, and is damped ever more until it is
// left out.
constexpr double fading_mode_angle = 2.2;
constexpr double highest_mode_angle = 2.3;

constexpr double most_kept = 1 - 1.2e-7;  // so that the pole is inside the unit circle once it is rounded

}  // namespace

void ModalOscillator::set_step(const SoftModes& omegas, double step, double alpha, double beta) noexcept {
    for (std::size_t i = 0; i < soft_mode_count; ++i) {
        const double angle = omegas[i] * step;
        const double playable = (highest_mode_angle - angle) / (highest_mode_angle - fading_mode_angle);
        const double kept =
            std::clamp(playable, 0.0, most_kept) * std::exp(-(alpha + beta * square(omegas[i])) * step / 2);
        cosines_[i] = static_cast<float>(kept * std::cos(angle));
        sines_[i] = static_cast<float>(kept * std::sin(angle));
    }
}

void ModalOscillator::step() noexcept {
    for (std::size_t i = 0; i < soft_mode_count; ++i) {
        const float velocity = velocities_[i];
        velocities_[i] = cosines_[i] * velocity - sines_[i] * quadratures_[i];
        quadratures_[i] = sines_[i] * velocity + cosines_[i] * quadratures_[i];
    }
}

void ModalOscillator::scale(float factor) noexcept {
    for (float& value : velocities_) value *= factor;
    for (float& value : quadratures_) value *= factor;
}

Multipoles ModalOscillator::multipoles() const noexcept {
    Multipoles velocities;
    kernels_.project(model_.mode_multipoles.data(), velocities_, velocities);
    return velocities;
}

double ModalOscillator::energy() const noexcept {
    double sum = 0;
    for (std::size_t mode = 0; mode < soft_mode_count; ++mode) sum += energy(mode);
    return sum;
}

double ModalOscillator::audible_power(const SoftModes& omegas, double root, double pitch) const noexcept {
    double power = 0;
    for (std::size_t mode = 0; mode < soft_mode_count; ++mode) {
        const double omega = root * omegas[mode];
        const double above = square(square(square(pitch * omega / (2 * pi * lowest_audible_hz))));
        const double heard = energy(mode) * above / (1 + above);  // through AudibleBand
        for (int order = 0; order < multipole_orders; ++order) {
            double strength = 0;
            for (int pole = square(order); pole < square(order + 1); ++pole)
                strength += square<double>(model_.mode_multipoles[pole * soft_mode_count + mode]);
            power += heard * strength * multipole_efficiency(order, omega * model_.radius / sound_speed);
        }
    }
    return power;
}

}  // namespace tetrachord::sound
