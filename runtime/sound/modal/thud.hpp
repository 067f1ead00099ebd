// The thud of a suspended floor. Below coincidence, a wide plate of mass m a square metre that is pushed by a
// force F radiates  rho F / (2 pi m r)  in every direction (Cremer and Heckl). The modes of a free slab lack
// that, since none of them displaces any air on the whole. It is most of what a soft, heavy thing sounds like
// on floorboards.
#pragma once

#include "formats/asset.hpp"
#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/dsp/state_variable_filter.hpp"

namespace tetrachord::sound {

/// All but the constructor are for the audio thread.
class Thud {
public:
    /// Of a floor that is laid with this slab, which lies level.
    explicit Thud(const Asset& slab) noexcept;

    /// Adds each frame's impulse along the local `push` to the coming block.
    void push(const Block& impulses, Vec3 push) noexcept;

    /// Fills a block, as heard from 1 m in the half space.
    void render(float sample_rate, float pitch, Block& out) noexcept;

    [[nodiscard]] bool ringing() const noexcept { return ringing_; }
    void reset() noexcept;

private:
    Block impulses_{};  // N s, upward
    double gain_;       // full scale at 1 m, for each newton
    double coincidence_hz_;
    StateVariableFilter supports_;
    StateVariableFilter coincidence_;
    bool ringing_ = false;
};

}  // namespace tetrachord::sound
