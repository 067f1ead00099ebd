#include "runtime/sound/mix/spatializer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/mix/room_input.hpp"

namespace tetrachord::sound {
namespace {

// Poses come once a tick. Gains follow them with about that lag, so that they glide rather than step.
constexpr float gain_lag_seconds = 0.015F;
constexpr float inaudible_gain = 1e-3F;  // of a fading voice's own; one more block ramps it away
constexpr float stereo_width = 0.9F;     // a source at one ear is still 22 dB down in the other, not gone

// Frames in a block. The floor's reflection of anything faster is faded across, and not bent in pitch.
constexpr float fastest_floor_glide = 32;

}  // namespace

Vec2 ear_gains(const Pose& listener, Vec3 position, float radius) noexcept {
    const Vec3 offset = listener.to_local(position);
    const float range = std::max(radius, length(offset));
    // Constant power, scaled so that a source straight ahead gives each ear its whole pressure.
    const float angle = (1 + stereo_width * offset.x / range) * static_cast<float>(pi / 4);
    return Vec2(std::cos(angle), std::sin(angle)) * (std::numbers::sqrt2_v<float> / range);
}

Spatializer::Spatializer(const VoiceDef& def, float radius) noexcept
    : position_(def.pose.position),
      radius_(radius),
      to_one_metre_(radius > 0 ? 1 : 0),
      apart_(def.tap == Tap::mono),
      trajectory_(position_) {}

void Spatializer::send_from(Vec3 centre, float to_one_metre) noexcept {
    assert(radius_ == 0);
    position_ = centre;
    to_one_metre_ = to_one_metre;
}

bool Spatializer::delayed(const RenderContext& context) const noexcept {
    return wants_delay(context.propagation) && (tap_ == nullptr || tap_->longest_delay > 0);
}

TravelTime::Ends Spatializer::ends(const RenderContext& context) const noexcept {
    return {trajectory_, context.listener_trajectory, context.sample_rate,
            static_cast<double>(context.mix->longest_delay)};
}

double Spatializer::travel_frames(const RenderContext& context, Frame when, bool fresh) const noexcept {
    if (!delayed(context)) return 0;
    TravelTime coming = travel_;
    if (fresh || !was_delayed_ || coming.broken(ends(context))) coming.restart(ends(context), context.start);
    return coming.advance(ends(context), context.start)
        .at((when - context.start) / TravelTime::piece_frames + 1);
}

Spatializer::Gains Spatializer::target(const RenderContext& context, float gain,
                                       bool delayed) const noexcept {
    const Frame end = context.start + block_frames;
    const Vec3 position = delayed ? trajectory_.at(end) : position_;
    Pose listener = context.listener;
    if (delayed) listener.position = context.listener_trajectory.at(end);
    const Vec2 ears = radius_ == 0 || apart_ ? Vec2(1) : ear_gains(listener, position, radius_);
    Gains gains{.ears = ears * (context.gain * gain)};
    if (context.room == nullptr || apart_ || to_one_metre_ == 0) return gains;

    // The image lies right under the source, so it is panned alike.
    const RoomInput::Reflection floor = context.room->off_floor(radius_ > 0 ? trajectory_.at(end) : position_,
                                                                context.listener_trajectory.at(end), radius_);
    gains.floor = ears * (gain * floor.share);
    gains.floor_delay = floor.delay;
    gains.send = gain * to_one_metre_;
    return gains;
}

bool Spatializer::mix(const RenderContext& context, const Signal& signal, Fade fade) noexcept {
    const bool is_delayed = delayed(context);
    const Gains wanted = target(context, fade.gain, is_delayed);
    Gains from = fade.fresh ? wanted : gains_;
    if (from.floor == Vec2(0) ||
        !(from.floor_delay <= (context.room ? context.room->longest_floor_delay : 0)))
        from.floor_delay = wanted.floor_delay;
    const float follow = block_frames / (block_frames + gain_lag_seconds * context.sample_rate);
    const Gains aim = fade.closing ? Gains{} : wanted;
    gains_ = {from.ears + (aim.ears - from.ears) * follow, from.floor + (aim.floor - from.floor) * follow,
              from.send + (aim.send - from.send) * follow, wanted.floor_delay, from.crowded};
    const bool faded =
        fade.closing && length(gains_.ears) <= inaudible_gain * std::max(length(wanted.ears), 1e-3F);
    if (faded) gains_ = {.floor_delay = wanted.floor_delay, .crowded = from.crowded};

    if (context.room != nullptr && gains_.send > 0)
        share_floor(*context.room, signal.power, from, fade.fresh);
    travel({context, signal, from, gains_}, is_delayed, fade.fresh || closed_);
    closed_ = faded;
    return !faded;
}

void Spatializer::share_floor(RoomInput& room, float power, Gains& from, bool fresh) noexcept {
    constexpr float step = 0.125F;  // in a block
    const bool own = room.note(position_, square(gains_.send) * power);
    if (fresh) from.crowded = own ? 0 : 1;
    gains_.crowded = std::clamp(from.crowded + (own ? -step : step), 0.0F, 1.0F);
}

/// A delay that cannot glide to its new length, or is switched on or off, is faded across within the block.
void Spatializer::travel(const Pass& pass, bool delayed, bool fresh) noexcept {
    const bool was_delayed = std::exchange(was_delayed_, delayed);
    if (!delayed && (fresh || !was_delayed)) return send(pass, std::nullopt, {1, 1});

    const TravelTime::Ends between = ends(pass.context);
    const bool broken = !fresh && (delayed != was_delayed || travel_.broken(between));
    if (broken) send(pass, was_delayed ? std::optional(travel_.held()) : std::nullopt, {1, 0});
    if (!delayed) return send(pass, std::nullopt, {0, 1});
    if (fresh || !was_delayed) resamplers_ = {};
    if (fresh || broken) travel_.restart(between, pass.context.start);
    send(pass, travel_.advance(between, pass.context.start), {broken ? 0.0F : 1.0F, 1});
    resamplers_[0].remember(pass.signal.block.left);
    resamplers_[1].remember(pass.signal.channels == Channels::mono ? Block{} : pass.signal.block.right);
}

void Spatializer::send(const Pass& pass, const std::optional<TravelTime::Knots>& delays,
                       Ramp share) noexcept {
    const Frame start = pass.context.start;
    if (pass.signal.channels == Channels::stereo) {
        assert(!delays);
        return deliver(pass, {start, pass.signal.block.left}, pass.signal.block.right, share, false);
    }
    for (int part = 0; part < (pass.signal.channels == Channels::mono ? 1 : 2); ++part) {
        const Block& block = part == 0 ? pass.signal.block.left : pass.signal.block.right;
        DopplerResampler::Scratch scratch;
        const Arrival arrival =
            delays ? resamplers_[part].resample(pass.context.kernels, block, start, *delays, scratch)
                   : Arrival{start, block};
        deliver(pass, arrival, arrival.samples, share, part == 1);
    }
}

void Spatializer::deliver(const Pass& pass, Arrival left, std::span<const float> right, Ramp share,
                          bool half_space) noexcept {
    const Gains& from = pass.from;
    const Gains& to = pass.to;
    const auto add = [&](StereoBus& bus, Vec2 first, Vec2 last, Ramp part, auto... delay) {
        bus.left.add(left.start, left.samples, part * Ramp{first.x, last.x}, delay...);
        bus.right.add(left.start, right, part * Ramp{first.y, last.y}, delay...);
    };
    if (!apart_) add(pass.signal.output, from.ears, to.ears, share);
    if (tap_ != nullptr) add(*tap_, from.ears, to.ears, share);

    RoomInput* room = pass.context.room;
    if (room == nullptr || from.send + to.send == 0) return;
    // The room adds the image that a half-space signal holds already, so it takes the half that is the
    // source.
    const float own = half_space ? 0.5F : 1;
    const auto feed = [&](DelayBus& bus, Ramp part) {
        const Ramp gain = share * part * Ramp{from.send, to.send};
        bus.add(left.start, left.samples, gain);
        if (pass.signal.channels == Channels::stereo) bus.add(left.start, right, gain);
    };
    feed(room->send, {own, own});

    if (half_space || from.floor + to.floor == Vec2(0)) return;
    if (from.crowded + to.crowded > 0) feed(room->crowd, {from.crowded, to.crowded});
    if (from.crowded + to.crowded == 2) return;
    share = share * Ramp{1 - from.crowded, 1 - to.crowded};
    if (std::abs(to.floor_delay - from.floor_delay) <= fastest_floor_glide)
        return add(room->floor, from.floor, to.floor, share, Ramp{from.floor_delay, to.floor_delay});
    add(room->floor, from.floor, Vec2(0), share, Ramp{from.floor_delay, from.floor_delay});
    add(room->floor, Vec2(0), to.floor, share, Ramp{to.floor_delay, to.floor_delay});
}

}  // namespace tetrachord::sound
