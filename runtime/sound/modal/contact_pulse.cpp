#include "runtime/sound/modal/contact_pulse.hpp"

#include <algorithm>
#include <cmath>

#include "formats/math.hpp"
#include "runtime/sound/dsp/sinc.hpp"

namespace tetrachord::sound {
namespace {

// A pulse longer than this has too little energy near the Nyquist frequency to alias.
constexpr double long_pulse_frames = 48;

/// The force at `t`, from 0 to 1, of a pulse with unit area.
float pulse_shape(double t) {
    constexpr float mean_of_shape = 0.556418F;
    const float sine = std::max(0.0F, std::sin(static_cast<float>(pi * t)));
    return sine * std::sqrt(sine) / mean_of_shape;
}

}  // namespace

int add_pulse(double start, double duration, float impulse, Block& out) noexcept {
    start += Sinc::reach;
    if (duration > long_pulse_frames) {
        const int first = static_cast<int>(std::clamp<double>(std::ceil(start), 0, block_frames));
        const int end = static_cast<int>(std::clamp<double>(std::ceil(start + duration), 0, block_frames));
        for (int frame = first; frame < end; ++frame) {
            out[frame] += impulse * pulse_shape((frame - start) / duration) / static_cast<float>(duration);
        }
        return first;
    }
    const int pieces = 8 + static_cast<int>(2 * duration);
    for (int piece = 0; piece < pieces; ++piece) {
        const double t = (piece + 0.5) / pieces;
        const double moment = start + t * duration;
        const int base = static_cast<int>(std::floor(moment)) + 1 - Sinc::reach;
        const Sinc::Weights weights = Sinc::table().weights(static_cast<float>(moment - std::floor(moment)));
        const float share = impulse * pulse_shape(t) / static_cast<float>(pieces);
        for (int i = std::max(0, -base); i < std::min(2 * Sinc::reach, block_frames - base); ++i) {
            out[base + i] += share * weights[i];
        }
    }
    return static_cast<int>(std::clamp<double>(start - Sinc::reach, 0, block_frames));
}

}  // namespace tetrachord::sound
