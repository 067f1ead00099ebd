// The resonator bank as plain loops in double precision: the definition that the vector kernels are tested
// against.
#include <cmath>
#include <complex>

#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {
namespace {

using Phasor = std::complex<double>;

/// Runs one mode from frame `first` while its weight grows by `glide` nepers a block. Returns its new state.
Phasor run_mode(const ModeArrays& modes, std::size_t mode, Phasor z, double weight, double glide,
                const Drive* drive, int first, Block& out) {
    const Phasor half(modes.half_cos[mode], modes.half_sin[mode]);
    const Phasor pole = std::polar(std::exp(glide / block_frames - modes.decay[mode]), 2 * std::arg(half));
    // The imaginary part of a kick is what makes a steady force give no steady velocity.
    const Phasor kick = half.real() * Phasor(1, (1 - pole.real()) / pole.imag());
    for (int frame = first; frame < block_frames; ++frame) {
        z *= pole;
        if (drive != nullptr) z += kick * (double{drive->inputs[mode]} * drive->impulses[frame]);
        out[frame] += static_cast<float>(weight * z.real());
    }
    return z * std::exp(-glide);
}

std::size_t advance(const ModeArrays& modes, const Drive* drive, Block& out) {
    std::size_t rendered = 0;
    for (std::size_t mode = 0; mode < modes.count; ++mode) {
        const double target = modes.gain[mode] * modes.wanted[mode];
        double weight = modes.weight[mode] == 0 ? target * glide_floor : modes.weight[mode];
        const double glide = weight == 0 ? 0 : glide_rate * (target - weight) / (target + weight);
        const Phasor z =
            run_mode(modes, mode, {modes.re[mode], modes.im[mode]}, weight, glide, drive, 0, out);
        rendered += weight > 0 ? 1 : 0;
        weight *= std::exp(glide);
        modes.re[mode] = static_cast<float>(z.real());
        modes.im[mode] = static_cast<float>(z.imag());
        modes.weight[mode] =
            target == 0 && weight < modes.gain[mode] * glide_floor ? 0 : static_cast<float>(weight);
    }
    return rendered;
}

void add_response(const ModeArrays& modes, const Drive& drive, int first, Block& out) noexcept {
    for (std::size_t mode = 0; mode < modes.count; ++mode) {
        const Phasor z = run_mode(modes, mode, 0, modes.weight[mode], 0, &drive, first, out);
        modes.re[mode] += static_cast<float>(z.real());
        modes.im[mode] += static_cast<float>(z.imag());
    }
}

}  // namespace

Kernels reference_kernels() {
    return {
        .lanes = 1,
        .pass = 1,
        .ring = [](const ModeArrays& modes, Block& out,
                   std::span<const std::byte> /*upcoming*/) noexcept { return advance(modes, nullptr, out); },
        .drive = [](const ModeArrays& modes, const Drive& drive,
                    Block& out) noexcept { advance(modes, &drive, out); },
        .add_drive = add_response};
}

}  // namespace tetrachord::sound
