// What crosses from the control thread to the audio thread.
#pragma once

#include <variant>

#include "runtime/base/air_column.hpp"
#include "runtime/base/bubble.hpp"
#include "runtime/base/mode_load.hpp"
#include "runtime/base/soft_events.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

struct SetPose {
    Pose pose;
};
struct SetControls {
    Controls controls;
};
struct SetListener {
    Pose pose;
};
struct SetGain {
    float gain;
};
struct SetPropagation {
    bool on;
};
struct SetPaused {
    bool paused;
};
struct SetTimeScale {
    float scale;
};
struct SetOcclusion {
    float occlusion;
};
struct SetBus {
    std::uint32_t bus;
};
class TapLine;
struct SetBusControls {
    std::uint32_t bus;
    BusControls controls;
    TapLine* line;  // the engine owns it; null until the bus is first apart
};
struct Audition {
    std::size_t mode;
    float level;
};

struct SoftTuning;
struct SetSprings {
    const SoftTuning* tuning = nullptr;  // the voice owns it
    std::uint64_t serial = 0;
    float stiffness = 1;
    float damping = 1;
    float contact_loss = 0;
};

struct Command {
    using What =
        std::variant<SetPose, SetControls, SetListener, SetGain, SetPropagation, SetPaused, SetTimeScale,
                     SetOcclusion, SetBus, SetBusControls, Audition, VoiceImpact, VoiceContact, Bubble,
                     NodeForce, SetSprings, FluidLoading, VesselFill, AirColumn>;

    Frame when = 0;  // on the audio clock
    VoiceId voice;   // null unless it is for one voice
    What what;

    /// Whether it makes a sound at its moment, as against setting something that lasts.
    [[nodiscard]] bool sounds() const noexcept {
        if (const auto* contact = std::get_if<VoiceContact>(&what))
            return contact->slip_speed > 0 || contact->travel_speed_a > 0 || contact->travel_speed_b > 0;
        return std::holds_alternative<VoiceImpact>(what) || std::holds_alternative<Bubble>(what) ||
               std::holds_alternative<NodeForce>(what) || std::holds_alternative<Audition>(what);
    }
};

}  // namespace tetrachord::sound
