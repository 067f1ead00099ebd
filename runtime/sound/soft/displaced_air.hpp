// The air that an impact's contact patch displaces, and the ring that this leaves in a cavity.
//
// While the patch grows, the air outside sees the body lose volume at the patch's area times the speed of
// approach, Q. Above what it strikes that gives  rho Q' / (2 pi r):  one cycle, which is the thump. Q' jumps
// at first touch, and that is the slap. The same Q drives the air inside, which is heard through the wall.
#pragma once

#include <optional>

#include "runtime/sound/settings.hpp"
#include "runtime/sound/soft_model.hpp"

namespace tetrachord::sound {

/// All but the constructor are for the audio thread.
class DisplacedAir {
public:
    explicit DisplacedAir(const SoftModel& model) : model_(model) {}

    /// Returns false if so many impacts are under way that the weakest was left out.
    bool strike(const NodeForce& force, Frame when) noexcept;

    /// Fills a block, as heard from 1 m in the half space.
    void render(Frame start, double sample_rate, const Controls& controls, std::span<float> out) noexcept;

    [[nodiscard]] bool flattening() const noexcept { return patch_count_ > 0; }
    void clear() noexcept;

private:
    using Modes = std::array<float, max_cavity_modes>;

    struct Flattening {
        /// m^3 that the body has lost, where a damped spring would be `depth` m in.
        [[nodiscard]] double volume(double depth) const noexcept;

        ContactPatch patch;
        Frame start = 0;
        double seconds = 0;
        double frames = 0;  // 0 until it has begun
        double decay = 0;   // nepers of speed that it loses
        Modes shapes{};
    };

    void tune(const Controls& controls) noexcept;
    void add_patch(Flattening& each, Frame start, const Controls& controls, std::span<float> out) noexcept;
    void ring(std::span<const float> flows, const Modes& shapes, Modes& real, Modes& imaginary,
              std::span<float> out) const noexcept;

    const SoftModel& model_;
    double sample_rate_ = 0;
    std::array<Flattening, 6> patches_;
    std::size_t patch_count_ = 0;

    // Each cavity mode is a phasor whose real part is its pressure over rho c^2, so retuning adds no energy.
    ContactPatch latest_;
    std::optional<Controls> tuned_for_;
    Modes real_{};
    Modes imaginary_{};
    Modes cosines_{};  // of a frame's turn, times what it keeps
    Modes sines_{};
    Modes gains_{};
};

}  // namespace tetrachord::sound
