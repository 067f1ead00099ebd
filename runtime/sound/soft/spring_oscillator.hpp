// A soft network's small vibration, by symplectic Euler.
#pragma once

#include "runtime/sound/soft_model.hpp"

namespace tetrachord::sound {

/// All but the constructor are for the audio thread. Times are on the network's clock.
class SpringOscillator {
public:
    explicit SpringOscillator(const SoftModel& model);

    /// `alpha` and `beta` are Rayleigh's.
    void set_step(double step, double alpha, double beta) noexcept;

    void kick(float share, std::span<const float> field) noexcept;
    void step(const SoftTuning& tuning) noexcept;

    /// A step in which the springs pass from the share `before` to the share `now` of the way between two
    /// tunings. Returns the factor on the state that takes back whatever energy the change gave.
    [[nodiscard]] float step(const SoftTuning& from, const SoftTuning& to, float before, float now) noexcept;

    void scale(float factor) noexcept;
    void clear() noexcept;

    /// The multipoles' matrix is nearly as large as the springs', and would push it out of the cache. So it
    /// is read once for a batch of steps, whose velocities are recorded until then.
    static constexpr std::size_t batch_steps = 12;
    using Batch = std::array<float, batch_steps * multipole_count>;
    void record() noexcept;

    /// Those of each step that was recorded, in turn. The record is then empty.
    void take_multipoles(Batch& out) noexcept;

    /// Each mode's velocity, and its displacement at the same instant times its omega.
    void project(const SoftModes& omegas, SoftModes& velocities, SoftModes& quadratures) const noexcept;

    // In joules.
    [[nodiscard]] double kinetic_energy() const noexcept;
    [[nodiscard]] double energy(const SoftTuning& tuning) noexcept;

private:
    [[nodiscard]] double product(std::span<const float> a, std::span<const float> b) const noexcept;
    void accelerate(const SoftTuning& tuning, float scale, std::span<float> velocity) const noexcept;
    double load(const SoftTuning& tuning, std::span<float> force) const noexcept;
    void advance(bool taut) noexcept;

    const SoftModel& model_;
    SoftKernels kernels_ = vector_soft_kernels();
    std::vector<float> position_;
    std::vector<float> velocity_;  // half a step behind
    std::array<std::vector<float>, 2> forces_;
    std::vector<float> record_;
    std::size_t recorded_ = 0;  // floats
    std::vector<Vec4> nodes_;   // the position, led by the dampers' share of the velocity
    bool backwards_ = false;    // the way in which the last step read the springs
    float step_ = 0;            // s
    float keep_ = 1;            // of the state in each step
    float lead_ = 0;            // s
};

}  // namespace tetrachord::sound
