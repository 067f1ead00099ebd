// What the liquid in an open vessel does to the air above it. Plain data, like the other events.
#pragma once

#include "runtime/base/events.hpp"

namespace tetrachord {

/// For a body's voice: it retunes the air modes of one of its vessels. It holds until it is replaced.
struct VesselFill {
    Frame start = 0;
    Index hollow = 0;  // in the asset's Air
    float liquid = 0;  // m^3
};

/// For a water's voice, all of whose bubbles are then heard through the vessel's mouth. The resonances hold
/// until they are replaced, and the stream dies away unless it is reported in every tick.
struct AirColumn {
    struct Resonance {
        float frequency_hz = 1000;
        float decay_rate = 100;  // 1/s
        float gain = 1;          // at its peak, of the pressure that would be heard with no vessel
    };

    Frame start = 0;
    std::array<Resonance, 3> resonances;

    // The stream that falls into the vessel.
    Vec3 position{0};  // m, in the world
    float flow = 0;    // m^3/s
    float speed = 0;   // m/s with which it lands
};

}  // namespace tetrachord
