#include "runtime/sound/modal/thud.hpp"

#include <algorithm>
#include <numbers>

#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {
namespace {

/// Slower forces are borne by the joists. Timber floors have their first mode at 15 to 30 Hz.
constexpr double supports_hz = 25;

}  // namespace

Thud::Thud(const Asset& slab) noexcept {
    const Material& material = slab.material;
    const double thickness = slab.facts.upper.y - slab.facts.lower.y;
    const double wave_speed = 1 / std::sqrt(material.contact_compliance() * material.density);
    gain_ = air_density / (2 * pi * material.density * thickness * full_scale_pa);
    coincidence_hz_ = std::numbers::sqrt3 * square(sound_speed) / (pi * wave_speed * thickness);
}

void Thud::push(const Block& impulses, Vec3 push) noexcept {
    for (int frame = 0; frame < block_frames; ++frame) impulses_[frame] += push.y * impulses[frame];
    ringing_ = true;
}

void Thud::render(float sample_rate, float pitch, Block& out) noexcept {
    constexpr double died_away = 1e-8;  // of full scale
    const auto share = [&](double hz) { return std::min(hz * pitch / sample_rate, 0.45); };
    supports_.tune(share(supports_hz), std::numbers::sqrt2);
    coincidence_.tune(share(coincidence_hz_), std::numbers::sqrt2);
    for (int frame = 0; frame < block_frames; ++frame) {
        const double forced = gain_ * sample_rate * impulses_[frame];
        out[frame] = static_cast<float>(coincidence_.process(supports_.process(forced).high).low);
    }
    impulses_.fill(0);
    const auto left = [](const StateVariableFilter& each) {
        return std::abs(each.band) + std::abs(each.low);
    };
    if (left(supports_) + left(coincidence_) < died_away) reset();
}

void Thud::reset() noexcept {
    impulses_.fill(0);
    supports_ = coincidence_ = {};
    ringing_ = false;
}

}  // namespace tetrachord::sound
