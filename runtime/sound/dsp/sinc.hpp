// A Kaiser-windowed sinc, for placing a pulse between frames and for changing a clip's rate. At 48 kHz it is
// flat to 19 kHz and 70 dB down from 29 kHz.
#pragma once

#include <array>

namespace tetrachord::sound {

class Sinc {
public:
    static constexpr int reach = 12;    // frames to each side
    static constexpr int phases = 128;  // rows of the table between two frames
    using Weights = std::array<float, 2 * reach>;

    /// The first call fills the table, so it must not come from the audio thread.
    static const Sinc& table() noexcept;

    /// The weights of frames 1 - reach to reach, for a moment `fraction` (0 to 1) after frame 0.
    [[nodiscard]] Weights weights(float fraction) const noexcept {
        const float at = fraction * phases;
        const int phase = static_cast<int>(at);
        const float t = at - static_cast<float>(phase);
        Weights blend;
        for (int i = 0; i < 2 * reach; ++i)
            blend[i] = rows_[phase][i] + t * (rows_[phase + 1][i] - rows_[phase][i]);
        return blend;
    }

    [[nodiscard]] const Weights& row(std::size_t phase) const noexcept { return rows_[phase]; }

    /// The function itself, `x` frames from its middle.
    [[nodiscard]] float at(float x) const noexcept;

private:
    Sinc() noexcept;

    alignas(32) std::array<Weights, phases + 2> rows_{};
};

}  // namespace tetrachord::sound
