#include "runtime/sound/engine.hpp"

#include <cassert>
#include <cmath>

#include "runtime/sound/mix/engine_state.hpp"
#include "runtime/sound/mix/room_voice.hpp"
#include "runtime/sound/mix/validation.hpp"
#include "runtime/sound/sources/oscillator_voice.hpp"
#include "runtime/sound/sources/player_voice.hpp"

namespace tetrachord::sound {

Engine::Engine(const Settings& settings) : state_(std::make_unique<State>(settings)) {
    assert(check(settings));
}

Engine::~Engine() = default;

AddedVoice Engine::add(const BodyDef& body) {
    TETRACHORD_TRY(check(body));
    return state_->adopt(std::make_unique<ModalVoice>(body));
}

AddedVoice Engine::add(const OscillatorDef& oscillator) {
    TETRACHORD_TRY(check(oscillator));
    return state_->adopt(std::make_unique<OscillatorVoice>(oscillator));
}

AddedVoice Engine::add(const PlayerDef& player) {
    TETRACHORD_TRY(check(player));
    PlayerDef timed = player;
    timed.start = state_->on_audio_clock(player.start);
    return state_->adopt(std::make_unique<PlayerVoice>(timed));
}

AddedVoice Engine::add(const WaterDef& water) {
    TETRACHORD_TRY(check(water.voice));
    return state_->adopt(std::make_unique<BubbleVoice>(water, state_->water_seeds.next()));
}

AddedVoice Engine::add(const RoomDef& room) {
    TETRACHORD_TRY(check(room));
    return state_->adopt(std::make_unique<RoomVoice>(room, state_->settings.sample_rate));
}

void Engine::remove(VoiceId voice, Frame when) {
    if (!contains(voice)) return;
    state_->ids.expire(voice);
    [[maybe_unused]] const bool room = state_->shared.removals.push({voice, state_->on_audio_clock(when)});
    assert(room);
    state_->collect();
}

bool Engine::contains(VoiceId voice) const {
    return state_->ids.contains(voice);
}

bool Engine::expect(std::size_t events) {
    if (state_->shared.commands.room() >= events) return true;
    state_->events_dropped.fetch_add(1, std::memory_order_relaxed);
    return false;
}

bool Engine::post(const VoiceImpact& impact) {
    return state_->send(is_usable(impact), impact.start, {}, impact);
}

bool Engine::post(const VoiceContact& contact) {
    return state_->send(is_usable(contact), contact.start, {}, contact);
}

bool Engine::post(VoiceId water, const Bubble& bubble) {
    return state_->send(is_usable(bubble), bubble.start, water, bubble);
}

bool Engine::post(VoiceId body, const FluidLoading& loading) {
    return state_->send(is_usable(loading), loading.start, body, loading);
}

bool Engine::post(VoiceId body, const VesselFill& fill) {
    return state_->send(is_usable(fill), fill.start, body, fill);
}

bool Engine::post(VoiceId water, const AirColumn& column) {
    return state_->send(is_usable(column), column.start, water, column);
}

bool Engine::set_pose(VoiceId voice, const Pose& pose, Frame when) {
    return state_->send(is_usable(pose), when, voice, SetPose{{pose.position, normalize(pose.rotation)}});
}

bool Engine::set_controls(VoiceId voice, const Controls& controls, Frame when) {
    return state_->send(is_usable(controls), when, voice, SetControls{controls});
}

bool Engine::set_listener(const Pose& pose, Frame when) {
    return state_->send(is_usable(pose), when, {}, SetListener{{pose.position, normalize(pose.rotation)}});
}

bool Engine::set_gain_db(float decibels, Frame when) {
    return state_->send(is_usable_gain(decibels), when, {}, SetGain{std::pow(10.0F, decibels / 20)});
}

bool Engine::set_propagation(bool on, Frame when) {
    const bool sent = state_->send(true, when, {}, SetPropagation{on});
    if (sent) state_->propagation = on;
    return sent;
}

bool Engine::set_bus(VoiceId voice, std::uint32_t bus, Frame when) {
    return state_->send(bus < bus_count, when, voice, SetBus{bus});
}

bool Engine::set_bus_controls(std::uint32_t bus, const BusControls& controls, Frame when) {
    if (bus >= bus_count || !is_usable(Controls{controls.gain})) return state_->send(false, when, {}, {});
    std::unique_ptr<TapLine>& line = state_->bus_lines[bus];
    if (controls.apart && !line)
        line = std::make_unique<TapLine>(Tap::stereo, longest_travel_frames(settings().sample_rate));
    return state_->send(true, when, {}, SetBusControls{bus, controls, line.get()});
}

bool Engine::set_paused(bool paused, Frame when) {
    return state_->send(true, when, {}, SetPaused{paused});
}

bool Engine::set_time_scale(float scale, Frame when) {
    return state_->send(scale >= 1.0F / 16 && scale <= 4, when, {}, SetTimeScale{scale});
}

bool Engine::set_occlusion(VoiceId voice, float occlusion, Frame when) {
    return state_->send(occlusion >= 0 && occlusion <= 1, when, voice, SetOcclusion{occlusion});
}

float Engine::level(VoiceId voice) const noexcept {
    return contains(voice) ? state_->voices[voice.slot]->level() : 0;
}

bool Engine::audition(VoiceId body, std::size_t mode, float level) {
    return state_->send(level >= 0 && level <= 1, 0, body, Audition{mode, level});
}

void Engine::follow(Frame tick_start) {
    const FrameClock::Shift shift = state_->clock.follow(
        std::clamp<Frame>(tick_start, 0, never / 4), state_->shared.frames.load(std::memory_order_relaxed));
    if (shift != FrameClock::Shift::none) state_->shared.commands.hurry_settings();
    if (shift == FrameClock::Shift::paused) state_->shared.commands.drop_sounds();
}

const Settings& Engine::settings() const noexcept {
    return state_->settings;
}

Statistics Engine::statistics() const noexcept {
    Statistics statistics = state_->shared.statistics.load();
    statistics.frames = state_->shared.frames;
    statistics.events_dropped += state_->events_dropped;
    return statistics;
}

void Engine::render(std::span<float> stereo) noexcept {
    state_->mixer.render(stereo);
}

void Engine::read_tap(VoiceId voice, std::span<float> samples) noexcept {
    state_->mixer.read_tap(voice, samples);
}

void Engine::read_bus(std::uint32_t bus, std::span<float> stereo) noexcept {
    state_->mixer.read_bus(bus, stereo);
}

Pose looking_at(Vec3 position, Vec3 target) {
    const Vec3 ahead = target - position;
    if (!(dot(ahead, ahead) > 0)) return {position};
    const bool vertical = std::abs(normalize(ahead).y) > 0.9999F;
    return {position, glm::quatLookAtRH(normalize(ahead), vertical ? Vec3(0, 0, -1) : Vec3(0, 1, 0))};
}

}  // namespace tetrachord::sound
