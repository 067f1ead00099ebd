#include "runtime/sound/mix/mixer.hpp"

#include <cmath>

#include "runtime/base/denormals.hpp"
#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/soft/soft_voice.hpp"

namespace tetrachord::sound {
namespace {

static_assert(latency_frames == block_frames + Sinc::reach + Limiter::look_ahead);

// How many blows one block renders with their true pulse, and then with a plain kick. Any more only click.
constexpr int pulse_passes_per_block = 96;
constexpr int kicks_per_block = 512;

constexpr double shortest_blow_seconds = 1e-6;
constexpr double longest_blow_seconds = 0.1;
constexpr float liveliest_rebound = 0.95F;  // so that every train of bounces ends
constexpr float contact_ticks = 1.4F;       // a report outlasts its tick, in case the next is a little late

}  // namespace

Mixer::Mixer(const Settings& settings, Link& link)
    : link_(link),
      stage_{.sample_rate = static_cast<float>(settings.sample_rate),
             .gain = std::pow(10.0F, settings.gain_db / 20)},
      contact_frames_(std::lround(contact_ticks * settings.tick_seconds * stage_.sample_rate)),
      spring_budget_(settings.spring_budget > 0 ? settings.spring_budget
                                                : std::numeric_limits<double>::max()),
      voices_(settings.max_voices),
      rubs_(settings.seed),
      budget_(settings),
      limiter_(settings.sample_rate, settings.limiter) {
    ringing_.reserve(settings.max_voices);
    bubbling_.reserve(settings.max_voices + 1);
    Sinc::table();
}

void Mixer::obey(const SetPose& command, Frame when) noexcept {
    if (Voice* voice = voices_.find(command.voice)) voice->move_to(command.pose, when);
}

void Mixer::obey(const SetControls& command, Frame /*when*/) noexcept {
    if (Voice* voice = voices_.find(command.voice)) voice->set_controls(command.controls);
}

void Mixer::obey(const SetListener& command, Frame /*when*/) noexcept {
    stage_.listener = command.pose;
}

void Mixer::obey(const SetGain& command, Frame /*when*/) noexcept {
    stage_.gain = command.gain;
}

void Mixer::obey(const Audition& command, Frame /*when*/) noexcept {
    if (BodyVoice* body = voices_.body(command.body)) body->audition(stage_, command.mode, command.level);
}

void Mixer::obey(const Impact& impact, Frame when) noexcept {
    BodyVoice* a = voices_.body(impact.a.body);
    BodyVoice* b = voices_.body(impact.b.body);
    const double mass = impact.impulse / ((1.0 + impact.restitution) * impact.speed);
    const double seconds = hertz_pair(impact.a, a, impact.b, b).contact_seconds(mass, impact.speed);
    for (const auto& [body, touch] : {std::pair(a, &impact.a), std::pair(b, &impact.b)}) {
        if (body == nullptr) continue;
        const Blow blow{
            .point_local = touch->point_local,
            .force_local = touch->push_local + touch->drag_local,
            .start = static_cast<double>(when),
            .duration = std::clamp(seconds, shortest_blow_seconds, longest_blow_seconds) * stage_.sample_rate,
            .impulse = impact.impulse,
            .energy = static_cast<float>(mass * square(impact.speed) / 2),
            .gap = impact.rebound_seconds * stage_.sample_rate,
            .restitution = std::min(impact.restitution, liveliest_rebound)};
        if (!body->strike(blow)) ++stage_.blows_simplified;
    }
}

void Mixer::obey(const Contact& contact, Frame when) noexcept {
    BodyVoice* a = voices_.body(contact.a.body);
    BodyVoice* b = voices_.body(contact.b.body);
    const Frame until = when + contact_frames_;
    const bool at_rest =
        contact.slip_speed == 0 && contact.travel_speed_a == 0 && contact.travel_speed_b == 0;
    if (a != nullptr)
        a->damping().touch(contact.a, b != nullptr ? contact.b.body : BodyId{}, contact.load, at_rest, until);
    if (b != nullptr)
        b->damping().touch(contact.b, a != nullptr ? contact.a.body : BodyId{}, contact.load, at_rest, until);
    rubs_.report(stage_, contact, a, b, until);
}

void Mixer::obey(const Bubble& bubble, Frame when) noexcept {
    Voice* voice = bubble.voice ? voices_.find(bubble.voice) : &bubbles_;
    BubbleVoice* water = voice != nullptr ? voice->as_bubbles() : nullptr;
    if (water != nullptr && !water->start(bubble, when))
        link_.events_dropped.fetch_add(1, std::memory_order_relaxed);
}

void Mixer::obey(const ModeLoad& load, Frame /*when*/) noexcept {
    if (BodyVoice* body = voices_.body(load.body)) body->load(load);
}

SoftVoice* Mixer::soft(BodyId id) const noexcept {
    Voice* voice = voices_.find(id);
    return voice != nullptr ? voice->as_soft() : nullptr;
}

void Mixer::obey(const NodeForce& force, Frame when) noexcept {
    if (SoftVoice* voice = soft(force.body); voice != nullptr && !voice->strike(force, when))
        ++stage_.blows_simplified;
}

void Mixer::obey(const SetSprings& command, Frame /*when*/) noexcept {
    if (SoftVoice* voice = soft(command.voice)) voice->retune(command);
}

void Mixer::mix_voices() noexcept {
    std::uint32_t running = 0;
    ringing_.clear();
    bubbling_.clear();
    const auto mix_voice = [&](Voice* voice) {
        BodyVoice* body = voice->as_body();
        if (body != nullptr && body->ringing() &&
            (!body->dozing() || stage_.start % (16 * block_frames) == 0)) {
            body->damping().expire(stage_.start, *voice, [&](BodyId other) { return voices_.find(other); });
        }
        voice->mix_into(stage_, block_);
        running += voice->running() ? 1 : 0;
        if (body != nullptr && body->ringing()) ringing_.push_back(body);
        if (voice->running() && voice->as_bubbles() != nullptr) bubbling_.push_back(voice->as_bubbles());
    };
    for (const auto& [id, voice] : voices_.entries()) mix_voice(voice);
    mix_voice(&bubbles_);
    link_.voices_running.store(running, std::memory_order_relaxed);
}

void Mixer::mix_block() noexcept {
    const FlushDenormals flush;
    // Commands are received first, so that every voice that one of them names has arrived.
    link_.commands.receive();
    for (; const VoiceTable::Entry* entry = link_.arrivals.front(); link_.arrivals.pop())
        voices_.insert(*entry);
    const std::uint64_t dropped =
        link_.commands.take_until(stage_.start + block_frames, [&](const Command& command) {
            std::visit([&](const auto& what) { obey(what, std::max(command.when, stage_.start)); },
                       command.what);
        });
    link_.events_dropped.fetch_add(dropped, std::memory_order_relaxed);

    block_ = {};
    stage_.pulse_passes_left = pulse_passes_per_block;
    stage_.kicks_left = kicks_per_block;
    stage_.spring_updates_left = spring_budget_;
    stage_.modes_rendered = stage_.soft_on_springs = stage_.soft_on_modes = 0;
    rubs_.render(stage_, voices_);
    mix_voices();
    budget_.update(stage_, ringing_, bubbling_);
    voices_.sweep([&](BodyId id) { static_cast<void>(link_.departures.push(id.slot)); });
    publish(limiter_.process(block_));
    stage_.start += block_frames;
}

void Mixer::publish(float peak) noexcept {
    constexpr auto relaxed = std::memory_order_relaxed;
    const float fallen = link_.peak.load(relaxed) * std::pow(0.1F, block_frames / stage_.sample_rate);
    link_.peak.store(std::max(fallen, std::min(peak, Limiter::ceiling)), relaxed);
    link_.peak_before_limiter.store(std::max(peak, link_.peak_before_limiter.load(relaxed)), relaxed);
    link_.modes_rendered.store(stage_.modes_rendered, relaxed);
    link_.modes_resting.store(budget_.modes_resting(), relaxed);
    link_.blows_simplified.store(stage_.blows_simplified, relaxed);
    link_.voices_reset.store(stage_.voices_reset, relaxed);
    link_.soft_on_springs.store(stage_.soft_on_springs, relaxed);
    link_.soft_on_modes.store(stage_.soft_on_modes, relaxed);
    link_.soft_handovers.store(stage_.soft_handovers, relaxed);
}

void Mixer::render(std::span<float> stereo) noexcept {
    // A block is mixed only once all its frames have been pulled, so no event that is posted in time can miss
    // it.
    for (std::size_t i = 0; i + 1 < stereo.size(); i += 2) {
        const auto frame = static_cast<std::size_t>(pulled_ % block_frames);
        if (frame == 0 && pulled_ > 0) mix_block();
        stereo[i] = block_.left[frame];
        stereo[i + 1] = block_.right[frame];
        ++pulled_;
    }
    link_.frames.store(pulled_, std::memory_order_relaxed);
}

void Mixer::read_tap(BodyId id, std::span<float> samples) const noexcept {
    if (const Voice* voice = voices_.find(id))
        return voice->tap_line().read(pulled_ - block_frames - Limiter::look_ahead, samples);
    std::ranges::fill(samples, 0.0F);
}

}  // namespace tetrachord::sound
