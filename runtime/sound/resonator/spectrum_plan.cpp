#include "runtime/sound/resonator/spectrum_plan.hpp"

#include <cmath>
#include <complex>

namespace tetrachord::sound {
namespace {

constexpr int centre_frame = block_frames / 2 - 1;  // half a block after the last block's end
constexpr double spreading_beta = 13.6;             // spread_polynomials are fitted to it

double spreading_window(int frame) {
    const double root =
        std::sqrt(square(spreading_beta) - square(spread_bins / 2.0 * bin_spacing * (frame - centre_frame)));
    return std::sinh(root) / root / (std::sinh(spreading_beta) / spreading_beta);
}

/// What a wave of `omega` radians a frame, of phase 0 at the centre, gives to the first pair of frames.
std::complex<double> first_pair(double omega) {
    return std::polar(0.5, -centre_frame * omega) * (1.0 + std::polar(1.0, omega + pi / 2));
}

SpectrumPlan make_spectrum_plan() {
    SpectrumPlan plan{};
    for (std::size_t bin = 0; bin < bin_count; ++bin) {
        const auto store = [&](std::complex<double> value, ComplexBins& table) {
            table.re[bin] = static_cast<float>(value.real());
            table.im[bin] = static_cast<float>(value.imag());
        };
        const double omega = static_cast<double>(bin) * bin_spacing;
        const std::size_t steps = bin / SpectrumPlan::side * (bin % SpectrumPlan::side);
        store(first_pair(omega), plan.own);
        store(first_pair(omega - pi), plan.mirrored);
        store(std::polar(1.0, 2 * bin_spacing * static_cast<double>(steps)), plan.twiddles);
    }
    for (int frame = 0; frame < block_frames; ++frame)
        plan.inverse_window[frame] = static_cast<float>(1 / spreading_window(frame));
    return plan;
}

}  // namespace

const SpectrumPlan& spectrum_plan() noexcept {
    static const SpectrumPlan plan = make_spectrum_plan();
    return plan;
}

SpectrumPlace place_in_spectrum(double omega) noexcept {
    const double bins = omega / bin_spacing;
    const int below = static_cast<int>(bins);
    return {Spectrum::place(below - 2, below % 2 == 1), static_cast<float>(bins - below - 0.5)};
}

}  // namespace tetrachord::sound
