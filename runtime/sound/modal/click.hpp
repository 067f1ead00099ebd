// The acceleration click: a body that is jolted pushes the air as a dipole, which is all that one hears of a
// marble or a die. The filter is the exact one for a rigid sphere, s / (1 + sT + (sT)^2 / 2) with T = radius
// / sound speed; other shapes use it with their own volume tensor and radius.
#pragma once

#include "formats/asset.hpp"
#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

class Click {
public:
    Click() = default;  // silent
    explicit Click(const Asset& asset) noexcept;

    /// The gain from an impulse along `push` to the filter's input, for a listener along `direction`. Both
    /// are local.
    [[nodiscard]] float coupling(Vec3 push, Vec3 direction) const noexcept {
        return dot(direction, coupling_ * push);
    }

    /// Of the sphere from whose surface the filter's wave sets out, in m; 0 for a body that makes no click.
    [[nodiscard]] float radius() const noexcept { return radius_; }

    /// Filters `impulses`, the coupled impulses of each frame, and adds pressure times distance to `out`.
    void render(const Block& impulses, float sample_rate, float pitch, Block& out) noexcept;

    [[nodiscard]] bool ringing() const noexcept { return band_ != 0 || low_ != 0 || last_ != 0; }
    void reset() noexcept { band_ = low_ = last_ = 0; }

private:
    Mat3 coupling_{0};
    float radius_ = 0;
    float corner_ = 1;  // rad/s
    float band_ = 0;    // the state-variable filter's two integrators
    float low_ = 0;
    float last_ = 0;  // the last input
};

}  // namespace tetrachord::sound
