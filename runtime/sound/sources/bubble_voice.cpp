#include "runtime/sound/sources/bubble_voice.hpp"

#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/mix/budget.hpp"
#include "runtime/sound/sources/bubble_model.hpp"

namespace tetrachord::sound {
namespace {

constexpr float bubble_near_radius = 0.05F;  // m; the patch of surface that radiates
constexpr float faded_bubble_level = 1e-6F;  // -120 dBFS
constexpr double least_retune = 2e-4;        // a third of a cent

float squared_amplitude(const ModeArrays& modes, Index slot) {
    return square(modes.re[slot]) + square(modes.im[slot]);
}

}  // namespace

BubbleVoice::BubbleVoice(const WaterDef& def, std::uint64_t seed)
    : Voice(def.voice, 0),
      ears_(def.voice.tap == Tap::mono ? 1 : 2),
      banks_{ResonatorBank(capacity), ResonatorBank(capacity)},
      bubbles_(capacity),
      bands_(capacity),
      vessel_(seed) {
    live_.reserve(capacity);
    for (Index slot = capacity; slot > 0; --slot) free_.push_back(slot - 1);
}

void BubbleVoice::apply(RenderContext& context, const Command& command) noexcept {
    const auto* bubble = std::get_if<Bubble>(&command.what);
    if (const auto* column = std::get_if<AirColumn>(&command.what)) vessel_.set(*column);
    if (bubble == nullptr) return;
    const double metres =
        context.propagation && ears_ == 2 ? distance(bubble->position, context.listener.position) : 0;
    const Frame travel = std::llround(
        std::min<double>(metres / sound_speed * context.sample_rate, context.mix->longest_delay));
    if (!start(*bubble, command.when + travel)) ++context.statistics.events_dropped;
}

void BubbleVoice::enlist(Budget& budget) noexcept {
    if (running()) budget.enlist(*this);
}

bool BubbleVoice::start(const Bubble& bubble, Frame when) noexcept {
    if (free_.empty()) return false;
    live_.push_back(free_.back());
    free_.pop_back();
    LiveBubble& live =
        bubbles_[live_.back()] = {.bubble = bubble, .phasor = {0, -bubble_pressure(bubble) / full_scale_pa}};
    live.bubble.start = when + Sinc::reach;  // in step with impacts, whose filter delays them so
    return true;
}

Vec2 BubbleVoice::gains_at(const RenderContext& context, Vec3 position) const noexcept {
    return ears_ == 1 ? Vec2(1) : ear_gains(context.listener, position, bubble_near_radius);
}

/// Sets the pitch and the gains for the coming block. The phase carries on, so a step in pitch is no click.
void BubbleVoice::follow(const RenderContext& context, Index slot) noexcept {
    LiveBubble& live = bubbles_[slot];
    const Bubble& bubble = live.bubble;
    const Frame middle = (std::max(context.start, bubble.start) + context.start + block_frames) / 2;
    const float age = static_cast<float>(middle - bubble.start) / context.sample_rate;
    const float hz = minnaert_hz(bubble.radius) * controls().pitch * bubble_pitch_rise(bubble, age);
    const double omega = std::min(2 * pi * hz / context.sample_rate, highest_omega);
    const bool retune = std::abs(omega - live.omega) > least_retune * omega;
    if (retune) {
        live.omega = omega;
        bands_[slot] = band_of(hz);
    }
    const Vec2 gains = gains_at(context, bubble.position);
    for (std::size_t ear = 0; ear < ears_; ++ear) {
        if (retune) banks_[ear].tune(slot, omega);
        banks_[ear].modes().gain[slot] = gains[static_cast<int>(ear)];
    }
}

/// Renders from the bubble's own frame to the end of the block in which its first cycle ends, and leaves the
/// rest to the banks. It swells over that cycle: a sine that starts at once has a thump below its pitch.
void BubbleVoice::begin(const RenderContext& context, Index slot, StereoBlock& out) noexcept {
    LiveBubble& live = bubbles_[slot];
    const auto age = static_cast<int>(context.start - live.bubble.start);
    const auto cycles_a_frame = static_cast<float>(live.omega / (2 * pi));
    live.begun = static_cast<float>(age + block_frames) * cycles_a_frame >= 1;
    if (live.omega >= highest_omega) {
        live.begun = true;
        return;
    }
    const float decay =
        std::min(max_decay, bubble_decay_rate(live.bubble.radius) / (controls().decay * context.sample_rate));
    const std::complex<float> pole = std::polar(std::exp(-decay), static_cast<float>(live.omega));
    const Vec2 gains(banks_[0].modes().gain[slot], banks_[1].modes().gain[slot]);
    float re = live.phasor.real();
    float im = live.phasor.imag();
    for (int frame = std::max(1 - age, 0); frame < block_frames; ++frame) {
        const float turned = re * pole.real() - im * pole.imag();
        im = re * pole.imag() + im * pole.real();
        re = turned;
        const float sample = re * std::min(static_cast<float>(age + frame) * cycles_a_frame, 1.0F);
        out.left[frame] += gains.x * sample;
        out.right[frame] += gains.y * sample;
    }
    live.phasor = {re, im};
    if (!live.begun) return;
    for (ResonatorBank& bank : banks()) {
        const ModeArrays& modes = bank.modes();
        modes.re[slot] = re;
        modes.im[slot] = im;
        modes.decay[slot] = decay;
        modes.weight[slot] = modes.gain[slot];
        modes.wanted[slot] = 1;
    }
}

void BubbleVoice::place_in_room(const RenderContext& context) noexcept {
    const ModeArrays& left = banks_[0].modes();
    DVec3 moment(0);
    double power = 0;
    double heard = 0;
    for (const Index slot : live_) {
        const LiveBubble& live = bubbles_[slot];
        if (live.bubble.start >= context.start + block_frames) continue;
        const double own = live.begun ? squared_amplitude(left, slot) : std::norm(live.phasor);
        moment += own * DVec3(live.bubble.position);
        power += own;
        heard += own * square(left.gain[slot] + banks_[1].modes().gain[slot]);
    }
    if (vessel_.sounding() && heard == 0) {  // a stream alone
        const Vec2 gains = gains_at(context, vessel_.position());
        spatializer().send_from(vessel_.position(), 1 / (gains.x + gains.y));
    }
    if (heard > 0) spatializer().send_from(moment / power, static_cast<float>(std::sqrt(power / heard)));
}

void BubbleVoice::release_faded(const RenderContext& context) noexcept {
    const float faded = square(faded_bubble_level / std::max(loudness(context), 1e-6F));
    std::erase_if(live_, [&](Index slot) {
        const ModeArrays& left = banks_[0].modes();
        const float gain = std::max(left.gain[slot], banks_[1].modes().gain[slot]);
        if (!bubbles_[slot].begun || square(gain) * squared_amplitude(left, slot) > faded) return false;
        for (ResonatorBank& bank : banks()) {
            const ModeArrays& modes = bank.modes();
            modes.re[slot] = modes.im[slot] = modes.weight[slot] = modes.wanted[slot] = 0;
        }
        free_.push_back(slot);
        return true;
    });
}

Channels BubbleVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    if (live_.empty() && !vessel_.sounding()) return Channels::silent;
    const auto due = [&](Index slot) { return bubbles_[slot].bubble.start < context.start + block_frames; };
    for (const Index slot : live_) {
        if (due(slot)) follow(context, slot);
    }
    out = {};
    context.statistics.modes_rendered += banks_[0].ring(out.left);
    if (ears_ == 2) context.statistics.modes_rendered += banks_[1].ring(out.right);
    for (const Index slot : live_) {
        if (due(slot) && !bubbles_[slot].begun) begin(context, slot, out);
    }
    if (context.room != nullptr) place_in_room(context);
    release_faded(context);
    vessel_.render(context.sample_rate, controls().pitch,
                   gains_at(context, vessel_.position()) / full_scale_pa, out);
    return ears_ == 2 ? Channels::stereo : Channels::mono;
}

std::uint32_t BubbleVoice::choose(const RenderContext& context, std::span<const float> thresholds) noexcept {
    const float gain = loudness(context);
    std::uint32_t resting = 0;
    for (ResonatorBank& bank : banks()) {
        const ModeArrays& modes = bank.modes();
        for (const Index slot : live_) {
            const float level = square(gain * modes.gain[slot]) * squared_amplitude(modes, slot);
            // A bubble only fades, so one that has lost its place does not get it back.
            if (level <= thresholds[bands_[slot]]) modes.wanted[slot] = 0;
            resting += modes.wanted[slot] == 0 && level > square(faded_bubble_level) ? 1 : 0;
        }
    }
    return resting;
}

void BubbleVoice::reset() noexcept {
    for (ResonatorBank& bank : banks_) bank.silence();
    for (const Index slot : live_) free_.push_back(slot);
    live_.clear();
    vessel_.reset();
}

}  // namespace tetrachord::sound
