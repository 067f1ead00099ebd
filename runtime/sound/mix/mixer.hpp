// The audio thread's half of the engine: it obeys commands, mixes the voices block by block, and limits the
// sum.
#pragma once

#include <atomic>

#include "runtime/sound/mix/budget.hpp"
#include "runtime/sound/mix/commands.hpp"
#include "runtime/sound/mix/limiter.hpp"
#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/friction_exciter.hpp"
#include "runtime/sound/sources/bubble_voice.hpp"

namespace tetrachord::sound {

/// All that the two threads share.
struct Link {
    explicit Link(const Settings& settings)
        : commands(settings.max_events), arrivals(settings.max_voices), departures(settings.max_voices) {}

    CommandQueue commands;
    Ring<VoiceTable::Entry> arrivals;  // neither of these can fill: each has room for every voice
    Ring<std::uint32_t> departures;    // the slots of voices that the control thread may now free

    // The audio thread's side of Statistics.
    std::atomic<Frame> frames = 0;
    std::atomic<std::uint32_t> voices_running = 0;
    std::atomic<std::uint32_t> modes_rendered = 0;
    std::atomic<std::uint32_t> modes_resting = 0;
    std::atomic<float> peak = 0;
    std::atomic<float> peak_before_limiter = 0;
    std::atomic<std::uint64_t> blows_simplified = 0;
    std::atomic<std::uint64_t> voices_reset = 0;
    std::atomic<std::uint64_t> events_dropped = 0;  // bubbles with no room, and the sounds of a pause
    std::atomic<std::uint32_t> soft_on_springs = 0;
    std::atomic<std::uint32_t> soft_on_modes = 0;
    std::atomic<std::uint64_t> soft_handovers = 0;
};

class Mixer {
public:
    Mixer(const Settings& settings, Link& link);

    void render(std::span<float> stereo) noexcept;
    void read_tap(BodyId id, std::span<float> samples) const noexcept;

private:
    void mix_block() noexcept;
    void mix_voices() noexcept;
    void publish(float peak) noexcept;

    void obey(const SetPose& command, Frame when) noexcept;
    void obey(const SetControls& command, Frame when) noexcept;
    void obey(const SetListener& command, Frame when) noexcept;
    void obey(const SetGain& command, Frame when) noexcept;
    void obey(const Audition& command, Frame when) noexcept;
    void obey(const Impact& impact, Frame when) noexcept;
    void obey(const Contact& contact, Frame when) noexcept;
    void obey(const Bubble& bubble, Frame when) noexcept;
    void obey(const ModeLoad& load, Frame when) noexcept;
    void obey(const NodeForce& force, Frame when) noexcept;
    void obey(const SetSprings& command, Frame when) noexcept;
    [[nodiscard]] SoftVoice* soft(BodyId id) const noexcept;

    Link& link_;
    Stage stage_;
    Frame contact_frames_;  // how long one report keeps a contact going
    double spring_budget_;
    VoiceTable voices_;
    std::vector<BodyVoice*> ringing_;
    std::vector<BubbleVoice*> bubbling_;
    BubbleVoice bubbles_;  // those that name no voice
    Rubs rubs_;
    Budget budget_;
    Limiter limiter_;
    StereoBlock block_{};  // the one being pulled
    Frame pulled_ = 0;
};

}  // namespace tetrachord::sound
