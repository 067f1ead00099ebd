// A soft network's small vibration, by its lowest modes. Each is a phasor whose length is its energy, so no
// change of frequency or of step can add any.
#pragma once

#include "runtime/sound/soft/spring_oscillator.hpp"

namespace tetrachord::sound {

/// All but the constructor are for the audio thread. Times are on the network's clock.
class ModalOscillator {
public:
    explicit ModalOscillator(const SoftModel& model) : model_(model) {}

    /// `alpha` and `beta` are Rayleigh's.
    void set_step(const SoftModes& omegas, double step, double alpha, double beta) noexcept;

    void take_over(const SpringOscillator& springs, const SoftModes& omegas) noexcept {
        springs.project(omegas, velocities_, quadratures_);
    }
    void kick(float share, const SoftModes& kicks) noexcept { add_scaled(velocities_, share, kicks.data()); }
    void step() noexcept;
    void scale(float factor) noexcept;
    void clear() noexcept { velocities_ = quadratures_ = {}; }

    [[nodiscard]] Multipoles multipoles() const noexcept;
    [[nodiscard]] double energy() const noexcept;  // J

    /// In proportion to the power above 20 Hz that the modes would radiate, with the energies that they have,
    /// if they rang at `root` times `omegas` and were played `pitch` times as fast.
    [[nodiscard]] double audible_power(const SoftModes& omegas, double root, double pitch) const noexcept;

private:
    [[nodiscard]] double energy(std::size_t mode) const noexcept {
        return (square<double>(velocities_[mode]) + square<double>(quadratures_[mode])) / 2;
    }

    const SoftModel& model_;
    SoftKernels kernels_ = vector_soft_kernels();
    SoftModes velocities_{};
    SoftModes quadratures_{};  // displacement times omega
    SoftModes cosines_{};      // of a step's turn, times what it keeps
    SoftModes sines_{};
};

}  // namespace tetrachord::sound
