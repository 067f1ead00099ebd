#include "runtime/sound/mix/mixer.hpp"

#include <cassert>
#include <cmath>

#include "runtime/base/denormals.hpp"
#include "runtime/sound/dsp/prefetch.hpp"
#include "runtime/sound/dsp/sinc.hpp"

namespace tetrachord::sound {
namespace {

static_assert(latency_frames == block_frames + Sinc::reach + Limiter::look_ahead);

// How many impacts one block renders with their true pulse, and then with a plain kick. Any more only click.
constexpr int pulse_passes_per_block = 96;
constexpr int kicks_per_block = 512;

/// Starts to fetch the next two voices, and returns what is left of the first one's working set.
std::span<const std::byte> prefetch_voices(std::span<Voice* const> coming) noexcept {
    constexpr std::size_t voice_bytes = 896;  // a voice keeps what every block reads at its start
    constexpr std::size_t small_bank_bytes = 1280;
    if (coming.empty()) return {};
    if (coming.size() > 1)
        prefetch_front({reinterpret_cast<const std::byte*>(coming[1]), voice_bytes}, voice_bytes);
    return prefetch_front(coming[0]->working_set(), small_bank_bytes);
}

}  // namespace

Mixer::Mixer(const Settings& settings, SharedState& shared)
    : shared_(shared),
      voices_(settings.max_voices),
      mix_(longest_travel_frames(settings.sample_rate)),
      context_{.sample_rate = static_cast<float>(settings.sample_rate),
               .tick_seconds = settings.tick_seconds,
               .gain = std::pow(10.0F, settings.gain_db / 20),
               .voices = &voices_,
               .budget = &budget_,
               .mix = &mix_},
      sample_rate_(context_.sample_rate),
      spring_budget_(settings.spring_budget > 0 ? settings.spring_budget
                                                : std::numeric_limits<double>::max()),
      contacts_(settings),
      budget_(settings),
      limiter_(settings.sample_rate, settings.limiter) {
    Sinc::table();
}

bool Mixer::meets_pause(const Command& command) const noexcept {
    const auto paused = [&](VoiceId id) {
        const Voice* voice = voices_.find(id);
        return voice != nullptr && voice->paused(context_);
    };
    if (const auto* impact = std::get_if<VoiceImpact>(&command.what))
        return paused(impact->a.body) || paused(impact->b.body);
    if (const auto* contact = std::get_if<VoiceContact>(&command.what))
        return paused(contact->a.body) || paused(contact->b.body);
    return command.voice ? paused(command.voice) : bubbles_.paused(context_);
}

void Mixer::apply_to_all(const Command& command) noexcept {
    const Command::What* what = &command.what;
    if (const auto* set = std::get_if<SetListener>(what)) {
        context_.listener = set->pose;
        context_.listener_trajectory.move_to(set->pose.position, command.when, context_.sample_rate,
                                             context_.tick_seconds);
    }
    if (const auto* set = std::get_if<SetGain>(what)) context_.gain = set->gain;
    if (const auto* set = std::get_if<SetPropagation>(what)) context_.propagation = set->on;
    // A paused voice stands still, where one that sleeps goes on dying away.
    if (const auto* set = std::get_if<SetPaused>(what)) {
        if (std::exchange(context_.paused, set->paused) != set->paused) voices_.wake_all();
    }
    if (const auto* set = std::get_if<SetTimeScale>(what)) context_.sample_rate = sample_rate_ / set->scale;
    if (const auto* set = std::get_if<SetBusControls>(what)) {
        if (context_.buses[set->bus].controls.paused != set->controls.paused) voices_.wake_all();
        context_.buses[set->bus] = {set->controls, set->line};
    }
}

void Mixer::apply(const Command& command) noexcept {
    assert(command.when >= context_.start && command.when < context_.start + block_frames);
    const Command::What* what = &command.what;
    if (const auto* moved = std::get_if<SetPose>(what))
        return voices_.move(context_, command.voice, moved->pose, command.when);
    if (command.sounds() && meets_pause(command)) return;
    if (const auto* impact = std::get_if<VoiceImpact>(what))
        return contacts_.apply(context_, *impact, command.when);
    if (const auto* contact = std::get_if<VoiceContact>(what))
        return contacts_.apply(context_, *contact, command.when);
    apply_to_all(command);

    const bool own = !command.voice && std::holds_alternative<Bubble>(*what);
    Voice* voice = own ? &bubbles_ : voices_.wake(command.voice);
    if (voice == nullptr) return;
    if (const auto* set = std::get_if<SetControls>(what)) return voice->set_controls(set->controls);
    if (const auto* set = std::get_if<SetOcclusion>(what)) return voice->set_occlusion(set->occlusion);
    if (const auto* set = std::get_if<SetBus>(what)) return voice->set_bus(set->bus);
    voice->apply(context_, command);
}

void Mixer::mix_voices() noexcept {
    const auto mix_voice = [&](Voice& voice) {
        voice.mix(context_);
        if (!voice.frozen()) voice.enlist(budget_);
        context_.statistics.voices_running += voice.running() ? 1 : 0;
    };
    const std::span awake = voices_.begin_block();
    for (std::size_t i = 0; i < awake.size(); ++i) {
        context_.upcoming = prefetch_voices(awake.subspan(i + 1));
        if (awake[i] != room_) mix_voice(*awake[i]);
    }
    mix_voice(bubbles_);
    if (room_ != nullptr) mix_voice(*room_);
    if (room_ != nullptr && room_->ended()) enter(nullptr);
    mix_.take(context_.start, block_);
    for (const Bus& bus : context_.buses) {
        if (bus.line != nullptr) bus.line->advance(context_.start);
    }
}

void Mixer::enter(RoomVoice* room) noexcept {
    room_ = room;
    context_.room = room != nullptr ? &room->input() : nullptr;
}

void Mixer::receive_voices() noexcept {
    for (; Voice* const* voice = shared_.arrivals.front(); shared_.arrivals.pop()) {
        voices_.insert(**voice);
        if (auto* room = dynamic_cast<RoomVoice*>(*voice)) enter(room);
    }
    for (; const SharedState::Removal* removal = shared_.removals.front(); shared_.removals.pop()) {
        Voice* voice = voices_.wake(removal->voice);
        if (voice == nullptr) return;  // it was added just now, and arrives with the next block
        voice->end_at(removal->when);
    }
}

void Mixer::mix_block() noexcept {
    const FlushDenormals flush;
    Statistics& counts = context_.statistics;
    // Commands are received first, so that every voice that one of them names has arrived.
    shared_.commands.receive();
    receive_voices();
    const std::uint64_t dropped =
        shared_.commands.take_until(context_.start + block_frames, [&](Command& command) {
            command.when = std::max(command.when, context_.start);
            apply(command);
        });
    counts.events_dropped += dropped;

    context_.pulse_passes_left = pulse_passes_per_block;
    context_.kicks_left = kicks_per_block;
    context_.spring_updates_left = spring_budget_;
    counts.voices_running = counts.modes_rendered = counts.soft_on_springs = counts.soft_on_modes = 0;
    contacts_.render(context_);
    mix_voices();
    budget_.update(context_);
    voices_.sweep([&](VoiceId id) {
        [[maybe_unused]] const bool room = shared_.departures.push(id.slot);
        assert(room);
    });
    publish(limiter_.process(block_));
    context_.start += block_frames;
}

void Mixer::publish(float peak) noexcept {
    Statistics& counts = context_.statistics;
    const float fallen = counts.peak * std::pow(0.1F, block_frames / sample_rate_);
    counts.peak = std::max(fallen, std::min(peak, Limiter::ceiling));
    counts.peak_before_limiter = std::max(peak, counts.peak_before_limiter);
    shared_.statistics.store(counts);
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
    shared_.frames.store(pulled_, std::memory_order_relaxed);
}

void Mixer::read(const TapLine* line, std::span<float> samples) const noexcept {
    if (line != nullptr) return line->read(pulled_ - block_frames - Limiter::look_ahead, samples);
    std::ranges::fill(samples, 0.0F);
}

void Mixer::read_tap(VoiceId id, std::span<float> samples) const noexcept {
    const Voice* voice = voices_.find(id);
    read(voice != nullptr ? voice->tap_line() : nullptr, samples);
}

void Mixer::read_bus(std::uint32_t bus, std::span<float> stereo) const noexcept {
    read(bus < bus_count ? context_.buses[bus].line : nullptr, stereo);
}

}  // namespace tetrachord::sound
