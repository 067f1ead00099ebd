// Any filter with two numbers of state. Each frame waits for the one before, so it steps two frames at a
// time.
#pragma once

#include "formats/math.hpp"
#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// state' = keep * state + take * input. The output is the new state's second number.
struct TwoPole {
    glm::mat2 keep;
    Vec2 take;

    /// Filters in place, and returns the new state. Audio thread.
    [[nodiscard]] Vec2 run(Vec2 state, Block& samples) const noexcept {
        const glm::mat2 twice = keep * keep;
        const Vec2 earlier = keep * take;
        for (int frame = 0; frame < block_frames; frame += 2) {
            const Vec2 taken = earlier * samples[frame] + take * samples[frame + 1];
            samples[frame] = keep[0].y * state.x + keep[1].y * state.y + take.y * samples[frame];
            state = (twice[0] * state.x + taken) + twice[1] * state.y;
            samples[frame + 1] = state.y;
        }
        return state;
    }
};

}  // namespace tetrachord::sound
