#pragma once

#include <algorithm>
#include <limits>

#include "runtime/base/events.hpp"

namespace tetrachord {

/// Maps a simulation's time onto the audio clock, which runs off another crystal and is pulled in bursts.
///
/// The offset between them keeps every tick a few milliseconds early. A tick that would be late pushes it up
/// at once. Otherwise it moves only when a whole second of ticks were too early or too close: by a
/// millisecond, unless a stall has left it far too high. A lead of half a second means that the audio has
/// paused, and each tick then takes the place of the last until it moves again.
class FrameClock {
public:
    explicit FrameClock(int sample_rate) noexcept : second_(sample_rate) {}

    /// How a tick lies against the earlier ones that have not been heard yet.
    enum class Shift {
        none,    // after them
        back,    // among them
        paused,  // in their place
    };

    /// Once a tick. `pulled` is the audio clock now.
    Shift follow(Frame tick_start, Frame pulled) noexcept {
        const Frame cushion = second_ / 250;
        const Frame settled = second_ / 80;
        const Frame lead = to_audio(tick_start) - pulled;
        const bool paused = following_ && (lead > second_ / 2 || pulled == paused_at_);
        const bool lost = !following_ || paused || tick_start < last_tick_;
        paused_at_ = paused ? pulled : -1;
        following_ = true;
        last_tick_ = tick_start;
        if (lead < 0 || lost) {
            offset_ += (lost ? settled : cushion) - lead;
            start_window(tick_start);
            return paused ? Shift::paused : Shift::none;
        }
        least_lead_ = std::min(least_lead_, lead);
        if (tick_start - window_start_ < second_) return Shift::none;
        const bool far_ahead = least_lead_ > 3 * settled;
        if (far_ahead) {
            offset_ -= least_lead_ - settled;
        } else if (least_lead_ > settled + cushion || least_lead_ < settled / 2) {
            offset_ += (least_lead_ > settled ? -second_ : second_) / 1000;
        }
        start_window(tick_start);
        return far_ahead ? Shift::back : Shift::none;
    }

    [[nodiscard]] Frame to_audio(Frame simulated) const noexcept { return simulated + offset_; }

private:
    void start_window(Frame now) noexcept {
        window_start_ = now;
        least_lead_ = std::numeric_limits<Frame>::max();
    }

    Frame second_;
    Frame offset_ = 0;
    Frame last_tick_ = 0;
    Frame window_start_ = 0;
    Frame least_lead_ = 0;
    Frame paused_at_ = -1;  // on the audio clock
    bool following_ = false;
};

}  // namespace tetrachord
