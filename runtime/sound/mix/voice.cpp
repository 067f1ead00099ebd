#include "runtime/sound/mix/voice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tetrachord::sound {
namespace {

constexpr std::size_t tap_line_frames = max_tap_frames + 4 * block_frames;

constexpr float runaway_level = 1e6F;  // 120 dB over full scale

float bus_gain(const RenderContext& context, std::optional<std::uint32_t> bus) noexcept {
    return bus ? context.buses[*bus].controls.gain : 1;
}

}  // namespace

void VoiceMotion::move_to(const RenderContext& context, const Pose& next, Frame when) noexcept {
    if (next == pose) return;
    pose = next;
    last_moved = when;
    trajectory.move_to(pose.position, when, context.sample_rate, context.tick_seconds);
}

float Attenuation::loudness(const RenderContext& context, Vec3 position) const noexcept {
    const float range = radius == 0 ? 1 : std::max(radius, distance(position, context.listener.position));
    return context.gain * gain * bus_gain(context, bus) / range;
}

TapLine::TapLine(Tap tap, std::size_t longest_delay)
    : input(longest_delay), channels_(tap == Tap::mono ? 1 : 2), samples_(channels_ * tap_line_frames) {}

void TapLine::advance(Frame start) noexcept {
    StereoBlock block;
    input.take(start, block);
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
        const bool kept = at >= 0 && count - i <= static_cast<Frame>(max_tap_frames * channels_);
        samples[i] = kept ? samples_[at % samples_.size()] : 0;
    }
}

Voice::Voice(const VoiceDef& def, float radius)
    : tap_(def.tap),
      pose_{def.pose.position, normalize(def.pose.rotation)},
      controls_(def.controls),
      spatializer_(def, radius) {}

void Voice::prepare_tap(bool propagation, int sample_rate) {
    if (tap_ == Tap::none) return;
    const bool delayed = spatializer_.wants_delay(propagation);
    tap_line_ = std::make_unique<TapLine>(tap_, delayed ? longest_travel_frames(sample_rate) : 0);
    spatializer_.set_tap(&tap_line_->input);
}

void Voice::set_motion(const VoiceMotion& motion) noexcept {
    pose_ = motion.pose;
    last_moved_ = motion.last_moved;
    spatializer_.move_to(pose_.position, motion.trajectory);
}

void Voice::move_to(const RenderContext& context, const Pose& pose, Frame when) noexcept {
    VoiceMotion moved = motion();
    moved.move_to(context, pose, when);
    set_motion(moved);
}

void Voice::wake(const VoiceMotion& motion, std::int64_t blocks_missed) noexcept {
    set_motion(motion);
    skip(blocks_missed);
}

Vec3 Voice::listener_direction(const RenderContext& context) const noexcept {
    const Vec3 offset = pose_.to_local(context.listener.position);
    return dot(offset, offset) > 1e-12F ? normalize(offset) : Vec3(0, 1, 0);
}

Channels Voice::render_sanely(RenderContext& context, StereoBlock& out) noexcept {
    const Channels channels = render(context, out);
    const auto is_sane = [&](const Block& block) { return context.kernels.is_within(block, runaway_level); };
    if (channels == Channels::silent ||
        (is_sane(out.left) && (channels == Channels::mono || is_sane(out.right))))
        return channels;
    reset();
    ++context.statistics.voices_reset;
    return Channels::silent;
}

/// Returns false once a closing voice has faded.
bool Voice::place(RenderContext& context, StereoBlock& block, Channels channels, bool fresh,
                  bool closing) noexcept {
    occluder_.process(block, channels != Channels::mono, fresh, context.sample_rate);
    const float right = channels == Channels::mono ? 0 : context.kernels.mean_square(block.right);
    const float power = context.kernels.mean_square(block.left) + right;
    const Attenuation unoccluded{controls_.gain, bus_, spatializer_.radius()};
    level_.store(std::sqrt(power) * unoccluded.loudness(context, spatializer_.position()),
                 std::memory_order_relaxed);

    const float gain = controls_.gain * bus_gain(context, bus_);
    const Bus* bus = bus_ ? &context.buses[*bus_] : nullptr;
    StereoBus& output = bus != nullptr && bus->controls.apart ? bus->line->input : *context.mix;
    return spatializer_.mix(context, {block, channels, power, output}, {gain, fresh, closing});
}

void Voice::mix(RenderContext& context) noexcept {
    const bool pausing = paused(context);
    const bool resumed = frozen_ && !pausing;
    frozen_ = pausing && (frozen_ || !running_);
    StereoBlock own;
    const Channels channels = faded_ || frozen_ ? Channels::silent : render_sanely(context, own);
    const bool was_running = std::exchange(running_, channels != Channels::silent);
    const bool ending = context.start >= end_;
    if (was_running && !running_) level_.store(0, std::memory_order_relaxed);

    // A voice that has faded for a pause comes back from the silence that it reached.
    const bool fresh = !was_running && !(resumed && spatializer_.closed());
    const bool open = running_ && place(context, own, channels, fresh, ending || pausing);
    frozen_ = pausing && !open;
    faded_ = ending && !open;
    if (tap_line_) tap_line_->advance(context.start);
    ended_ = faded_ && !(tap_line_ && tap_line_->input.left.busy(context.start + block_frames));
}

}  // namespace tetrachord::sound
