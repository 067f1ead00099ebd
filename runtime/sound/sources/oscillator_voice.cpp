#include "runtime/sound/sources/oscillator_voice.hpp"

#include <complex>

namespace tetrachord::sound {
namespace {

constexpr std::size_t harmonic_count = 256;  // a saw keeps all that can be heard down to 80 Hz
constexpr float oscillator_radius = 0.1F;    // m

/// The size of a Fourier sine coefficient, for a wave with a peak of 1.
double harmonic_amplitude(Wave wave, int n) {
    const bool odd = n % 2 == 1;
    switch (wave) {
        case Wave::triangle:
            return odd ? 8 / square(pi * n) : 0;
        case Wave::square:
            return odd ? 4 / (pi * n) : 0;
        case Wave::saw:
            return 2 / (pi * n);
        default:
            return n == 1 ? 1 : 0;
    }
}

}  // namespace

OscillatorVoice::OscillatorVoice(const OscillatorDef& def)
    : Voice(def.voice, oscillator_radius),
      frequency_hz_(def.frequency_hz),
      wave_(def.wave),
      level_(def.level),
      bank_(def.wave == Wave::sine ? 1 : harmonic_count) {}

void OscillatorVoice::retune(double omega) noexcept {
    omega_ = omega;
    const ModeArrays& modes = bank_.modes();
    for (std::size_t i = 0; i < bank_.size(); ++i) {
        const int n = static_cast<int>(i) + 1;
        const bool playable = n * omega < highest_omega;
        if (playable) bank_.tune(i, n * omega);
        modes.gain[i] = level_ * static_cast<float>(harmonic_amplitude(wave_, n));
        modes.wanted[i] = playable && modes.gain[i] > 0 ? 1 : 0;
    }
}

Channels OscillatorVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    const double omega = 2 * pi * frequency_hz_ * controls().pitch / context.sample_rate;
    if (omega != omega_) retune(omega);

    // The phasors are set from one exact phase in every block, so that hours of rounding cannot change the
    // wave.
    const ModeArrays& modes = bank_.modes();
    const std::complex<double> turn = std::polar(1.0, phase_);
    std::complex<double> z(0, -1);
    for (std::size_t i = 0; i < bank_.size(); ++i) {
        z *= turn;
        if (modes.wanted[i] == 0) continue;
        const bool inverted = (wave_ == Wave::saw && i % 2 == 1) || (wave_ == Wave::triangle && i % 4 == 2);
        modes.re[i] = static_cast<float>(inverted ? -z.real() : z.real());
        modes.im[i] = static_cast<float>(inverted ? -z.imag() : z.imag());
    }
    phase_ = std::fmod(phase_ + omega * block_frames, 2 * pi);
    out.left.fill(0);
    return bank_.ring(out.left) > 0 ? Channels::mono : Channels::silent;
}

}  // namespace tetrachord::sound
