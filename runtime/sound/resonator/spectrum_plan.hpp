// Many modes are summed by a non-uniform FFT, as in Dutt and Rokhlin, "Fast Fourier transforms for
// nonequispaced data" (1993). Each mode is spread over the six nearest bins of a spectrum that is oversampled
// twice. One inverse FFT then gives their sum under a Kaiser-Bessel kernel's window, which is divided out.
//
// We depart from the paper in letting a mode grow or decay. Its frequency is then complex, and so is the
// argument of the polynomials that stand for the kernel.
#pragma once

#include <array>
#include <cstddef>

#include "formats/math.hpp"
#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

inline constexpr std::size_t bin_count = block_frames;  // below the Nyquist frequency
inline constexpr double bin_spacing = pi / bin_count;   // radians a frame
inline constexpr std::size_t spread_bins = 6;

/// A mode that grows or decays by more than this in half a block is rendered by itself.
inline constexpr float max_half_block_nepers = 1;

/// A mode that lies x bins above the middle of its six gives even(x^2) + x odd(x^2) to a bin above that
/// middle, and even(x^2) - x odd(x^2) to the bin opposite.
struct SpreadPolynomials {
    std::array<float, 4> even, odd;  // the constant first
};

/// From the middle outwards. They are a minimax fit of the mode's signal over a block, whose error is -101 dB
/// for a steady mode, -88 dB at 0.75 nepers in half a block, and -78 dB at the limit.
inline constexpr std::array<SpreadPolynomials, spread_bins / 2> spread_polynomials{{
    {{0.412301803F, -0.200213205F, 0.041104629F, -0.003384937F},
     {0.304131653F, -0.187430260F, 0.057141171F, -0.004392916F}},
    {{0.086164946F, 0.175240791F, -0.061650817F, 0.005833140F},
     {0.215569214F, 0.009623527F, -0.026908003F, 0.002428813F}},
    {{0.001528838F, 0.025001408F, 0.020549023F, -0.002705152F},
     {0.009803710F, 0.031889495F, 0.004347334F, -0.000536485F}},
}};

/// Bins, each a real part and then an imaginary one. Modes add to them two at a time, and a read that
/// overlaps part of a recent write is slow. So a mode that starts on an odd bin adds to a second copy, which
/// lies one bin askew. The spectrum is the sum of the two.
struct alignas(64) Spectrum {
    static constexpr int margin = 8;  // bins below 0 Hz

    [[nodiscard]] static constexpr std::size_t place(int bin, bool askew) noexcept {
        return 2 * (margin + bin + (askew ? margin + bin_count + 1 : 0));
    }

    std::array<float, 4 * (margin + bin_count) + 16> parts;
};

struct alignas(64) ComplexBins {
    std::array<float, bin_count> re, im;
};

/// The real transform is done as a complex one of half the length, whose values each hold two frames. That
/// one's bins are laid out as a square, and transformed along each side in turn.
struct SpectrumPlan {
    static constexpr std::size_t side = 16;

    ComplexBins own, mirrored;  // its bin k is own X[k] + mirrored conj(X[bin_count - k])
    ComplexBins twiddles;       // between the two sides
    Block inverse_window;
};

/// The first call builds the tables, so make it before the audio thread does.
[[nodiscard]] const SpectrumPlan& spectrum_plan() noexcept;

struct SpectrumPlace {
    std::size_t first;  // among the parts, of the lowest of its six bins
    float offset;       // in bins above their middle
};

/// Of a mode of `omega` radians a frame.
[[nodiscard]] SpectrumPlace place_in_spectrum(double omega) noexcept;

}  // namespace tetrachord::sound
