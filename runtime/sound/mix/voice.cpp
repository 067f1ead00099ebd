#include "runtime/sound/mix/voice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tetrachord::sound {
namespace {

constexpr std::size_t tap_line_frames = max_tap_frames + 4 * block_frames;

// Poses come once a tick. Gains follow them with about that lag, so that they glide rather than step.
constexpr float gain_lag_seconds = 0.015F;
constexpr float inaudible_gain = 1e-3F;  // of a fading voice's own; one more block ramps it away
constexpr float stereo_width = 0.9F;     // a source at one ear is still 22 dB down in the other, not gone
constexpr float runaway_level = 1e6F;    // 120 dB over full scale

}  // namespace

Vec2 ear_gains(const Pose& listener, Vec3 position, float radius) noexcept {
    const Vec3 offset = listener.to_local(position);
    const float range = std::max(radius, length(offset));
    // Constant power, scaled so that a source straight ahead gives each ear its whole pressure.
    const float angle = (1 + stereo_width * offset.x / range) * static_cast<float>(pi / 4);
    return Vec2(std::cos(angle), std::sin(angle)) * (std::numbers::sqrt2_v<float> / range);
}

TapLine::TapLine(Tap tap)
    : channels_(tap == Tap::stereo ? 2 : 1), samples_(tap == Tap::none ? 0 : channels_ * tap_line_frames) {}

void TapLine::write(Frame start, const StereoBlock& block) noexcept {
    float* out = &samples_[start % tap_line_frames * channels_];
    for (int i = 0; i < block_frames; ++i) {
        *out++ = block.left[i];
        if (channels_ == 2) *out++ = block.right[i];
    }
}

void TapLine::read(Frame end, std::span<float> samples) const noexcept {
    const auto count = static_cast<Frame>(samples.size());
    for (Frame i = 0; i < count; ++i) {
        const Frame at = end * static_cast<Frame>(channels_) - count + i;
        const bool kept =
            at >= 0 && !samples_.empty() && count - i <= static_cast<Frame>(max_tap_frames * channels_);
        samples[i] = kept ? samples_[at % samples_.size()] : 0;
    }
}

Voice::Voice(const VoiceDef& def, float radius)
    : pose_{def.pose.position, normalize(def.pose.rotation)},
      controls_(def.controls),
      radius_(radius),
      tap_(def.tap),
      tap_line_(def.tap) {}

void Voice::move_to(const Pose& pose, Frame when) noexcept {
    if (pose == pose_) return;
    pose_ = pose;
    last_moved_ = when;
}

Vec3 Voice::listener_direction(const RenderContext& context) const noexcept {
    const Vec3 offset = pose_.to_local(context.listener.position);
    return dot(offset, offset) > 1e-12F ? normalize(offset) : Vec3(0, 1, 0);
}

float Voice::loudness(const RenderContext& context) const noexcept {
    const float gain = context.gain * controls_.gain;
    return radius_ == 0 ? gain
                        : gain / std::max(radius_, distance(pose_.position, context.listener.position));
}

Vec2 Voice::target_gains(const RenderContext& context) const noexcept {
    if (radius_ == 0 || tap_ == Tap::mono) return Vec2(context.gain * controls_.gain);
    return ear_gains(context.listener, pose_.position, radius_) * (context.gain * controls_.gain);
}

void Voice::mix_into(RenderContext& context, StereoBlock& mix) noexcept {
    StereoBlock own;
    const Channels channels = render(context, own);
    const Block& right = channels == Channels::stereo ? own.right : own.left;
    const auto is_sane = [&](const Block& block) { return context.kernels.is_within(block, runaway_level); };
    const bool sane =
        channels == Channels::silent || (is_sane(own.left) && (&right == &own.left || is_sane(right)));
    if (!sane) {
        reset();
        ++context.statistics.voices_reset;
    }
    const bool was_running = std::exchange(running_, sane && channels != Channels::silent);
    const bool ending = context.start >= end_.load(std::memory_order_relaxed);
    ended_ = ending && !running_;
    if (!running_) {
        if (tap_ != Tap::none) tap_line_.write(context.start, {});
        return;
    }

    const Vec2 target = target_gains(context);
    const Vec2 from = was_running ? gains_ : target;
    const float lag = gain_lag_seconds * context.sample_rate;
    gains_ = from + ((ending ? Vec2(0) : target) - from) * (block_frames / (block_frames + lag));
    if (ending && length(gains_) <= inaudible_gain * std::max(length(target), 1e-3F)) {
        gains_ = Vec2(0);
        ended_ = true;
    }
    if (tap_ != Tap::mono) {
        context.kernels.add_ramped(own.left, from.x, gains_.x, mix.left);
        context.kernels.add_ramped(right, from.y, gains_.y, mix.right);
    }
    if (tap_ != Tap::none) {
        StereoBlock alone{};
        context.kernels.add_ramped(own.left, from.x, gains_.x, alone.left);
        context.kernels.add_ramped(right, from.y, gains_.y, alone.right);
        tap_line_.write(context.start, alone);
    }
}

}  // namespace tetrachord::sound
