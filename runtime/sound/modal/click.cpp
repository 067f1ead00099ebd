#include "runtime/sound/modal/click.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/dsp/two_pole.hpp"
#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {

Click::Click(const Asset& asset) noexcept
    : coupling_(asset.acoustics.click_volume *
                static_cast<float>(air_density / (4 * pi * sound_speed * asset.mass()))),
      radius_(asset.acoustics.click_radius),
      corner_(static_cast<float>(std::numbers::sqrt2 * sound_speed / asset.acoustics.click_radius)) {}

void Click::render(const Block& impulses, float sample_rate, float pitch, Block& out) noexcept {
    constexpr float died_away = 1e-9F;  // Pa m
    const float g = std::tan(std::min(corner_ * pitch / sample_rate, static_cast<float>(highest_omega)) / 2);
    const float scale = 1 / (1 + g * (g + std::numbers::sqrt2_v<float>));
    // An impulse in each frame becomes a force, and then its rate of change.
    Block jerks;
    jerks[0] = impulses[0] - std::exchange(last_, impulses.back());
    for (int frame = 1; frame < block_frames; ++frame) jerks[frame] = impulses[frame] - impulses[frame - 1];

    // A state-variable filter under the trapezoidal rule, whose output is the mean of two successive states.
    const float turn = 2 * g * scale;
    const TwoPole filter{.keep = {2 * scale - 1, turn, -turn, 1 - g * turn},
                         .take = Vec2(turn, g * turn) * square(sample_rate)};
    const Vec2 state = filter.run({band_, low_}, jerks);
    const Block& lows = jerks;
    out[0] += (low_ + lows[0]) / 2;
    for (int frame = 1; frame < block_frames; ++frame) out[frame] += (lows[frame - 1] + lows[frame]) / 2;
    band_ = state.x;
    low_ = state.y;
    if (std::abs(band_) + std::abs(low_) < died_away) band_ = low_ = 0;
}

}  // namespace tetrachord::sound
