#include "runtime/sound/mix/propagation.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tetrachord::sound {
namespace {

constexpr float resting_seconds = 0.25F;  // with no pose; longer than a tick in slow motion
constexpr float fastest_start = 20;       // m/s in the first tick after a rest
constexpr double highest_mach = 0.5;

// Two lags of this length take 24 dB from the 60 Hz ripple in the speed, and more from its harmonics.
constexpr double travel_lag_seconds = 0.01;

/// The resampler needs its reach, so nothing arrives sooner: 9 cm at 48 kHz.
double within_reach(const TravelTime::Ends& ends, double delay) {
    return std::clamp<double>(delay, Sinc::reach, ends.longest);
}

double delay_at(const TravelTime::Ends& ends, Frame frame) {
    const double metres = distance(DVec3(ends.source.at(frame)), DVec3(ends.listener.at(frame)));
    return within_reach(ends, metres / sound_speed * ends.sample_rate);
}

}  // namespace

void Trajectory::move_to(Vec3 position, Frame when, float sample_rate, float tick_seconds) noexcept {
    const auto since = static_cast<float>(when - since_);
    const bool rested = since > resting_seconds * sample_rate;
    if (since > 0) {
        from_ = at(when);
        frames_ = rested ? tick_seconds * sample_rate : since;
    }
    since_ = when;
    to_ = position;
    // Poses with no time of their own fall on the blocks, so two may seem closer together than they were.
    const float speed = distance(from_, to_) * sample_rate / std::max<float>(frames_, 2 * block_frames);
    if (when > 0 && speed <= (rested ? fastest_start : highest_mach * sound_speed)) return;
    from_ = to_;
    ++jumps_;
}

Vec3 Trajectory::at(Frame frame) const noexcept {
    const float share = static_cast<float>(frame - since_) / frames_;
    return share >= 1 ? to_ : from_ + std::max(share, -1.0F) * (to_ - from_);
}

Vec3 Trajectory::velocity(Frame frame) const noexcept {
    return static_cast<float>(frame - since_) <= frames_ ? (to_ - from_) / frames_ : Vec3(0);
}

void TravelTime::restart(const Ends& ends, Frame now) noexcept {
    const Vec3 apart = ends.source.at(now) - ends.listener.at(now);
    const Vec3 velocity = ends.source.velocity(now) - ends.listener.velocity(now);
    const double mach = dot(apart, velocity) / (length(apart) + 1e-6) * ends.sample_rate / sound_speed;
    const double behind =
        std::clamp(mach, -highest_mach, highest_mach) * travel_lag_seconds * ends.sample_rate;
    wanted_ = delay_at(ends, now);
    eased_ = within_reach(ends, wanted_ - behind);
    delay_ = within_reach(ends, wanted_ - 2 * behind);
    jumps_ = ends.source.jumps() + ends.listener.jumps();
}

TravelTime::Knots TravelTime::advance(const Ends& ends, Frame start) noexcept {
    constexpr double most = highest_mach * piece_frames;
    const double follow = piece_frames / (piece_frames + travel_lag_seconds * ends.sample_rate);
    Knots knots{delay_};
    const double step = (delay_at(ends, start + block_frames) - wanted_) / (knots.size() - 1.0);
    for (double& knot : std::span(knots).subspan(1)) {
        wanted_ += step;
        eased_ += follow * (wanted_ - eased_);
        delay_ += std::clamp(follow * (eased_ - delay_), -most, most);
        knot = delay_ = within_reach(ends, delay_);
    }
    return knots;
}

TravelTime::Knots TravelTime::held() const noexcept {
    Knots knots;
    knots.fill(delay_);
    return knots;
}

Arrival DopplerResampler::resample(const MixKernels& kernels, const Block& block, Frame start,
                                   const TravelTime::Knots& delays, Scratch& scratch) const noexcept {
    constexpr int piece = TravelTime::piece_frames;
    std::array<float, 2 * Sinc::reach + block_frames + 1> window;
    std::ranges::copy(block, std::ranges::copy(past_, window.begin()).out);
    window.back() = 0;

    // The sinc looks ahead, so what is sent is the block as it was Sinc::reach frames earlier.
    const auto arrives = [&](std::size_t knot) {
        return static_cast<double>(piece * knot) - Sinc::reach + delays[knot];
    };
    const double first = std::ceil(arrives(0));
    std::size_t count = 0;
    for (std::size_t knot = 0; knot + 1 < delays.size(); ++knot) {
        const double step = piece / (arrives(knot + 1) - arrives(knot));
        const double lead = first + static_cast<double>(count) - arrives(knot);
        const auto end = static_cast<std::size_t>(std::ceil(arrives(knot + 1)) - first);
        assert(first >= 0 && end <= scratch.size());
        kernels.interpolate(Sinc::table(), window.data(),
                            static_cast<double>(Sinc::reach + piece * knot) + lead * step, step,
                            std::span(scratch).subspan(count, end - count));
        count = end;
    }
    return {start + static_cast<Frame>(first), std::span(scratch).first(count)};
}

void DopplerResampler::remember(const Block& block) noexcept {
    std::copy_n(block.end() - past_.size(), past_.size(), past_.begin());
}

}  // namespace tetrachord::sound
