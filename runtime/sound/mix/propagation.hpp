// Travel time and Doppler's shift. Each sample is sent on its way with the distance at the moment when it
// leaves, which is exact for a moving source, and right to the first order of the speed for a moving
// listener.
#pragma once

#include <array>
#include <limits>
#include <span>

#include "runtime/base/events.hpp"
#include "runtime/sound/mix/kernels.hpp"

namespace tetrachord::sound {

/// One second.
[[nodiscard]] inline std::size_t longest_travel_frames(int sample_rate) noexcept {
    return sample_rate;
}

/// A position between the poses that come once a tick. It reaches each one a tick after it was given.
class Trajectory {
public:
    Trajectory() = default;
    explicit Trajectory(Vec3 position) noexcept : from_(position), to_(position) {}

    void move_to(Vec3 position, Frame when, float sample_rate, float tick_seconds) noexcept;

    [[nodiscard]] Vec3 at(Frame frame) const noexcept;
    [[nodiscard]] Vec3 velocity(Frame frame) const noexcept;  // m a frame

    /// How often it has been put somewhere else, too far to have moved there.
    [[nodiscard]] std::uint32_t jumps() const noexcept { return jumps_; }

private:
    Vec3 from_{0};
    Vec3 to_{0};
    Frame since_ = std::numeric_limits<Frame>::min() / 2;
    float frames_ = 1;
    std::uint32_t jumps_ = 0;
};

/// A source's delay, in frames, smoothed so that the ticks' steps in speed are not heard as steps in pitch.
class TravelTime {
public:
    static constexpr int piece_frames = 32;

    /// At the ends of a block's pieces.
    using Knots = std::array<double, block_frames / piece_frames + 1>;

    struct Ends {
        const Trajectory& source;
        const Trajectory& listener;
        float sample_rate;
        double longest;  // frames
    };

    /// Settles on the motion at `now`, as if that had always gone on.
    void restart(const Ends& ends, Frame now) noexcept;

    /// Over the block that begins at `start`.
    [[nodiscard]] Knots advance(const Ends& ends, Frame start) noexcept;

    /// Over a block in which the delay stays as it is.
    [[nodiscard]] Knots held() const noexcept;

    /// Whether either end has jumped since `restart`.
    [[nodiscard]] bool broken(const Ends& ends) const noexcept {
        return jumps_ != ends.source.jumps() + ends.listener.jumps();
    }

private:
    double wanted_ = 0;
    double eased_ = 0;
    double delay_ = 0;
    std::uint32_t jumps_ = 0;
};

/// A run of frames as it reaches the listener.
struct Arrival {
    Frame start = 0;
    std::span<const float> samples;
};

/// Resamples a source's blocks to the frames at which they arrive.
class DopplerResampler {
public:
    using Scratch = std::array<float, 2 * block_frames>;

    /// The result lies in `scratch`, and starts no earlier than `start`.
    [[nodiscard]] Arrival resample(const MixKernels& kernels, const Block& block, Frame start,
                                   const TravelTime::Knots& delays, Scratch& scratch) const noexcept;

    /// After each block.
    void remember(const Block& block) noexcept;

private:
    std::array<float, 2 * Sinc::reach> past_{};
};

}  // namespace tetrachord::sound
