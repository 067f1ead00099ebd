#include "runtime/sound/engine.hpp"

#include <cassert>
#include <cmath>

#include "runtime/base/frame_clock.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/mix/mixer.hpp"
#include "runtime/sound/mix/validation.hpp"
#include "runtime/sound/soft/soft_voice.hpp"
#include "runtime/sound/sources/oscillator_voice.hpp"
#include "runtime/sound/sources/player_voice.hpp"

namespace tetrachord::sound {

struct Engine::State {
    explicit State(const Settings& chosen)
        : settings(chosen),
          link(chosen),
          mixer(chosen, link),
          ids(chosen.max_voices),
          voices(chosen.max_voices),
          clock(chosen.sample_rate),
          soft_seeds(chosen.seed) {}

    /// Frees the voices that the audio thread has finished with.
    void collect() {
        for (; const std::uint32_t* slot = link.departures.front(); link.departures.pop()) {
            voices[*slot].reset();
            ids.recycle(*slot);
        }
    }

    Result<BodyId> adopt(std::unique_ptr<Voice> voice) {
        collect();
        const BodyId id = ids.acquire();
        if (!id) {
            return Error::of("all " + std::to_string(settings.max_voices) + " voices are in use",
                             "Remove some, or raise the limit");
        }
        voices[id.slot] = std::move(voice);
        static_cast<void>(link.arrivals.push({id, voices[id.slot].get()}));
        return id;
    }

    /// Time 0 means at once, whatever the clocks' offset.
    [[nodiscard]] Frame on_audio_clock(Frame when) const {
        return when <= 0 ? 0 : clock.to_audio(std::min(when, never / 2));
    }

    bool send(bool usable, Frame when, const decltype(Command::what)& what) {
        collect();
        if (usable && link.commands.push({on_audio_clock(when), what})) return true;
        events_dropped.fetch_add(1, std::memory_order_relaxed);
        return false;
    }

    [[nodiscard]] SoftVoice* soft(BodyId id) const {
        return ids.contains(id) ? voices[id.slot]->as_soft() : nullptr;
    }

    Settings settings;
    Link link;
    Mixer mixer;
    HandlePool<BodyId> ids;
    std::vector<std::unique_ptr<Voice>> voices;  // by slot
    FrameClock clock;
    Random soft_seeds;  // one for each soft voice, so that no two scrape alike
    std::atomic<std::uint64_t> events_dropped = 0;
};

Engine::Engine(const Settings& settings) : state_(std::make_unique<State>(settings)) {
    assert(check(settings));
}

Engine::~Engine() = default;

Result<BodyId> Engine::add(const BodyDef& body) {
    TETRACHORD_TRY(check(body));
    const Material& material = body.model ? body.model->asset().material : body.material;
    BodyVoice::Skin skin{
        .compliance = material.contact_compliance(),
        .roughness = static_cast<float>(material.roughness),
        .profile = body.roughness ? body.roughness : Profile::fractal(material.roughness_slope),
        .recorded = body.roughness != nullptr};
    return state_->adopt(std::make_unique<BodyVoice>(body, std::move(skin)));
}

Result<BodyId> Engine::add(const OscillatorDef& oscillator) {
    TETRACHORD_TRY(check(oscillator));
    return state_->adopt(std::make_unique<OscillatorVoice>(oscillator));
}

Result<BodyId> Engine::add(const PlayerDef& player) {
    TETRACHORD_TRY(check(player));
    PlayerDef timed = player;
    timed.start = state_->on_audio_clock(player.start);
    return state_->adopt(std::make_unique<PlayerVoice>(timed));
}

Result<BodyId> Engine::add(const WaterDef& water) {
    TETRACHORD_TRY(check(water.voice));
    return state_->adopt(std::make_unique<BubbleVoice>(water));
}

Result<BodyId> Engine::add(const SoftDef& soft) {
    TETRACHORD_TRY(check(soft, state_->settings.sample_rate));
    return state_->adopt(
        std::make_unique<SoftVoice>(soft, state_->settings.sample_rate, state_->soft_seeds.next()));
}

void Engine::remove(BodyId voice, Frame when) {
    if (!contains(voice)) return;
    state_->ids.expire(voice);
    state_->voices[voice.slot]->end_at(state_->on_audio_clock(when));
    state_->collect();
}

bool Engine::contains(BodyId voice) const {
    return state_->ids.contains(voice);
}

bool Engine::expect(std::size_t events) {
    if (state_->link.commands.room() >= events) return true;
    state_->events_dropped.fetch_add(1, std::memory_order_relaxed);
    return false;
}

bool Engine::post(const Impact& impact) {
    return state_->send(is_usable(impact), impact.start, impact);
}

bool Engine::post(const Contact& contact) {
    return state_->send(is_usable(contact), contact.start, contact);
}

bool Engine::post(const Bubble& bubble) {
    return state_->send(is_usable(bubble), bubble.start, bubble);
}

bool Engine::post(const ModeLoad& load) {
    return state_->send(is_usable(load), load.start, load);
}

bool Engine::post(const NodeForce& force) {
    return state_->send(is_usable(force), force.start, force);
}

bool Engine::post(const Retune& retune) {
    SoftVoice* voice = state_->soft(retune.body);
    if (voice == nullptr) return true;
    const std::optional<SetSprings> command = voice->prepare(retune);
    return state_->send(command.has_value(), retune.start, command.value_or(SetSprings{}));
}

SoftPath Engine::soft_path(BodyId voice) const noexcept {
    const SoftVoice* soft = state_->soft(voice);
    return soft != nullptr ? soft->path() : SoftPath::modes;
}

bool Engine::set_pose(BodyId voice, const Pose& pose, Frame when) {
    return state_->send(is_usable(pose), when, SetPose{voice, {pose.position, normalize(pose.rotation)}});
}

bool Engine::set_controls(BodyId voice, const Controls& controls, Frame when) {
    return state_->send(is_usable(controls), when, SetControls{voice, controls});
}

bool Engine::set_listener(const Pose& pose, Frame when) {
    return state_->send(is_usable(pose), when, SetListener{{pose.position, normalize(pose.rotation)}});
}

bool Engine::set_gain_db(float decibels, Frame when) {
    return state_->send(is_usable_gain(decibels), when, SetGain{std::pow(10.0F, decibels / 20)});
}

bool Engine::audition(BodyId body, std::size_t mode, float level) {
    return state_->send(level >= 0 && level <= 1, 0, Audition{body, mode, level});
}

void Engine::follow(Frame tick_start) {
    const FrameClock::Shift shift = state_->clock.follow(std::clamp<Frame>(tick_start, 0, never / 4),
                                                         state_->link.frames.load(std::memory_order_relaxed));
    if (shift != FrameClock::Shift::none) state_->link.commands.hurry_settings();
    if (shift == FrameClock::Shift::paused) state_->link.commands.drop_sounds();
}

const Settings& Engine::settings() const noexcept {
    return state_->settings;
}

Statistics Engine::statistics() const noexcept {
    const Link& link = state_->link;
    return {.frames = link.frames,
            .voices_running = link.voices_running,
            .modes_rendered = link.modes_rendered,
            .modes_resting = link.modes_resting,
            .peak = link.peak,
            .peak_before_limiter = link.peak_before_limiter,
            .events_dropped = state_->events_dropped + link.events_dropped,
            .blows_simplified = link.blows_simplified,
            .voices_reset = link.voices_reset,
            .soft_on_springs = link.soft_on_springs,
            .soft_on_modes = link.soft_on_modes,
            .soft_handovers = link.soft_handovers};
}

void Engine::render(std::span<float> stereo) noexcept {
    state_->mixer.render(stereo);
}

void Engine::read_tap(BodyId voice, std::span<float> samples) noexcept {
    state_->mixer.read_tap(voice, samples);
}

Pose looking_at(Vec3 position, Vec3 target) {
    const Vec3 ahead = target - position;
    if (!(dot(ahead, ahead) > 0)) return {position};
    const bool vertical = std::abs(normalize(ahead).y) > 0.9999F;
    return {position, glm::quatLookAtRH(normalize(ahead), vertical ? Vec3(0, 0, -1) : Vec3(0, 1, 0))};
}

}  // namespace tetrachord::sound
