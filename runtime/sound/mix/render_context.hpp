#pragma once

#include "runtime/sound/mix/delay_bus.hpp"
#include "runtime/sound/mix/propagation.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

class Budget;
class VoiceTable;
struct RoomInput;

class TapLine;

struct Bus {
    BusControls controls;
    TapLine* line = nullptr;
};

/// What all voices share during one block.
struct RenderContext {
    Frame start = 0;
    float sample_rate = default_sample_rate;  // frames in a second of the scene, which a time scale changes
    float tick_seconds = 0;
    Pose listener;
    Trajectory listener_trajectory;
    float gain = 1;  // the master's
    MixKernels kernels = mix_kernels();
    VoiceTable* voices = nullptr;
    const Budget* budget = nullptr;
    StereoBus* mix = nullptr;
    RoomInput* room = nullptr;  // null in the open
    bool propagation = false;
    bool paused = false;
    std::array<Bus, bus_count> buses{};
    Statistics statistics;
    std::span<const std::byte> upcoming;  // of the next voice's working set, still to be fetched

    // Work that is left in this block.
    int pulse_passes_left = 0;
    int kicks_left = 0;
    double spring_updates_left = 0;  // a second
};

}  // namespace tetrachord::sound
