// Voices add their sound at the frame at which it will arrive, so travel time needs no delay line for each.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <vector>

#include "runtime/base/events.hpp"
#include "runtime/sound/mix/kernels.hpp"

namespace tetrachord::sound {

/// A gain over a run of frames.
struct Ramp {
    float from = 0;
    float to = 0;

    [[nodiscard]] float at(float share) const noexcept { return from + share * (to - from); }
    [[nodiscard]] Ramp operator*(Ramp other) const noexcept { return {from * other.from, to * other.to}; }
};

/// One channel's coming frames. It allocates only when it is made.
class DelayBus {
public:
    explicit DelayBus(std::size_t longest_delay)
        : samples_(std::bit_ceil(longest_delay + 4 * block_frames)) {}

    /// `start` is no earlier than the block that is taken next, and at most `longest_delay` later.
    void add(Frame start, std::span<const float> samples, Ramp gain) noexcept {
        assert(samples.size() <= samples_.size());
        const std::size_t place = start & (samples_.size() - 1);
        const std::size_t first = samples_.size() - place;
        busy_until_ = std::max(busy_until_, start + std::ssize(samples));
        if (samples.size() <= first) return add_ramped_(samples, gain.from, gain.to, &samples_[place]);
        const float between = gain.at(static_cast<float>(first) / static_cast<float>(samples.size()));
        add_ramped_(samples.first(first), gain.from, between, &samples_[place]);
        add_ramped_(samples.subspan(first), between, gain.to, samples_.data());
    }

    /// The same, later by a `delay` that glides, in frames. Each sample is shared between the two frames
    /// around it.
    void add(Frame start, std::span<const float> samples, Ramp gain, Ramp delay) noexcept {
        const auto count = static_cast<float>(samples.size());
        const float slope = (delay.to - delay.from) / count;
        for (std::size_t done = 0; done < samples.size();) {
            const float whole = std::max(0.0F, std::floor(delay.from + slope * static_cast<float>(done + 1)));
            const float edge = slope > 0 ? whole + 1 : whole;
            const float leaves = slope != 0 ? (edge - delay.from) / slope : count;
            const std::size_t end =
                std::max(done + 1, static_cast<std::size_t>(std::clamp(leaves, 0.0F, count)));
            const auto over_run = [&](Ramp ramp) {
                return Ramp{ramp.at(static_cast<float>(done) / count),
                            ramp.at(static_cast<float>(end) / count)};
            };
            const Ramp late = over_run({delay.from - whole, delay.to - whole});
            const Frame frame = start + static_cast<Frame>(done) + static_cast<Frame>(whole);
            const std::span run = samples.subspan(done, end - done);
            add(frame, run, over_run(gain) * Ramp{1 - late.from, 1 - late.to});
            add(frame + 1, run, over_run(gain) * late);
            done = end;
        }
    }

    /// Whether anything has been added from that frame on.
    [[nodiscard]] bool busy(Frame from) const noexcept { return from < busy_until_; }

    /// Each block is taken once, in order, for as long as the bus is busy.
    void take(Frame start, Block& out) noexcept {
        assert(start % block_frames == 0);
        float* first = &samples_[start & (samples_.size() - 1)];
        std::copy_n(first, block_frames, out.begin());
        std::fill_n(first, block_frames, 0.0F);
    }

private:
    std::vector<float> samples_;
    Frame busy_until_ = 0;
    decltype(MixKernels::add_ramped) add_ramped_ = mix_kernels().add_ramped;
};

struct StereoBus {
    explicit StereoBus(std::size_t longest) : left(longest), right(longest), longest_delay(longest) {}

    void take(Frame start, StereoBlock& out) noexcept {
        left.take(start, out.left);
        right.take(start, out.right);
    }

    DelayBus left;
    DelayBus right;
    std::size_t longest_delay;
};

}  // namespace tetrachord::sound
