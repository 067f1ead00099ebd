// The control thread's half of the engine: it owns the voices, and sends commands to the mixer.
#pragma once

#include <cassert>

#include "runtime/base/frame_clock.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/mix/mixer.hpp"

namespace tetrachord::sound {

struct Engine::State {
    explicit State(const Settings& chosen)
        : settings(chosen),
          shared(chosen),
          mixer(chosen, shared),
          ids(chosen.max_voices),
          voices(chosen.max_voices),
          clock(chosen.sample_rate),
          soft_seeds(chosen.seed),
          water_seeds(~chosen.seed) {}

    /// Frees the voices that the audio thread has finished with.
    void collect() {
        for (; const std::uint32_t* slot = shared.departures.front(); shared.departures.pop()) {
            voices[*slot].reset();
            ids.recycle(*slot);
        }
    }

    AddedVoice adopt(std::unique_ptr<Voice> voice) {
        collect();
        voice->prepare_tap(propagation, settings.sample_rate);
        const VoiceId id = ids.acquire();
        if (!id) {
            return Error::of("all " + std::to_string(settings.max_voices) + " voices are in use",
                             "Remove some, or raise the limit");
        }
        voice->set_id(id);
        voices[id.slot] = std::move(voice);
        [[maybe_unused]] const bool room = shared.arrivals.push(voices[id.slot].get());
        assert(room);
        return id;
    }

    /// Time 0 means at once, whatever the clocks' offset.
    [[nodiscard]] Frame on_audio_clock(Frame when) const {
        return when <= 0 ? 0 : clock.to_audio(std::min(when, never / 2));
    }

    bool send(bool usable, Frame when, VoiceId voice, const Command::What& what) {
        collect();
        if (usable && shared.commands.push({on_audio_clock(when), voice, what})) return true;
        events_dropped.fetch_add(1, std::memory_order_relaxed);
        return false;
    }

    /// Null unless the id is live and of that kind.
    template <class Kind>
    [[nodiscard]] Kind* find(VoiceId id) const {
        return ids.contains(id) ? dynamic_cast<Kind*>(voices[id.slot].get()) : nullptr;
    }

    Settings settings;
    SharedState shared;
    Mixer mixer;
    HandlePool<VoiceId> ids;
    std::vector<std::unique_ptr<Voice>> voices;                 // by slot
    std::array<std::unique_ptr<TapLine>, bus_count> bus_lines;  // of those that have ever been apart
    FrameClock clock;
    bool propagation = false;
    Random soft_seeds;  // one for each soft voice, so that no two scrape alike
    Random water_seeds;
    std::atomic<std::uint64_t> events_dropped = 0;
};

}  // namespace tetrachord::sound
