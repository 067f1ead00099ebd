// The audio thread's half of the engine: it applies commands, mixes the voices block by block, and limits the
// sum.
#pragma once

#include <atomic>

#include "runtime/base/snapshot.hpp"
#include "runtime/sound/mix/budget.hpp"
#include "runtime/sound/mix/command_queue.hpp"
#include "runtime/sound/mix/limiter.hpp"
#include "runtime/sound/mix/room_voice.hpp"
#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/contacts.hpp"
#include "runtime/sound/sources/bubble_voice.hpp"

namespace tetrachord::sound {

/// All that the two threads share.
struct SharedState {
    explicit SharedState(const Settings& settings)
        : commands(settings.max_events),
          arrivals(settings.max_voices),
          removals(settings.max_voices),
          departures(settings.max_voices) {}

    struct Removal {
        VoiceId voice;
        Frame when;
    };

    CommandQueue commands;
    Ring<Voice*> arrivals;  // none of these three can fill: each has room for every voice
    Ring<Removal> removals;
    Ring<std::uint32_t> departures;  // the slots of voices that the control thread may now free

    std::atomic<Frame> frames = 0;  // pulled so far
    Snapshot<Statistics> statistics;
};

class Mixer {
public:
    Mixer(const Settings& settings, SharedState& shared);

    void render(std::span<float> stereo) noexcept;
    void read_tap(VoiceId id, std::span<float> samples) const noexcept;
    void read_bus(std::uint32_t bus, std::span<float> stereo) const noexcept;

private:
    void read(const TapLine* line, std::span<float> samples) const noexcept;
    [[nodiscard]] bool meets_pause(const Command& command) const noexcept;
    void apply_to_all(const Command& command) noexcept;
    void apply(const Command& command) noexcept;
    void enter(RoomVoice* room) noexcept;
    void receive_voices() noexcept;
    void mix_block() noexcept;
    void mix_voices() noexcept;
    void publish(float peak) noexcept;

    SharedState& shared_;
    VoiceTable voices_;
    StereoBus mix_;
    RenderContext context_;
    RoomVoice* room_ = nullptr;  // the newest
    float sample_rate_;
    double spring_budget_;
    BubbleVoice bubbles_;  // those that name no voice
    ModalContacts contacts_;
    Budget budget_;
    Limiter limiter_;
    StereoBlock block_{};  // the one being pulled
    Frame pulled_ = 0;
};

}  // namespace tetrachord::sound
