// What a simulation of water, ours or a game's, tells the sound library. Plain data, like the other events.
#pragma once

#include "runtime/base/events.hpp"

namespace tetrachord {

inline constexpr float min_bubble_radius = 1e-4F;  // m; it rings at 33 kHz
inline constexpr float max_bubble_radius = 0.15F;  // m; 22 Hz

/// One pocket of air, at the moment when it closes.
struct Bubble {
    Frame start = 0;
    Vec3 position{0};         // m, in the world
    float radius = 0.003F;    // m
    float depth = 0.05F;      // m from the surface down to its centre; a shallow bubble rises more in pitch
    float wall_speed = 0.2F;  // m/s with which its wall starts to swing; the pressure is in proportion
    BodyId voice;             // read only by the deprecated Engine::post that takes no voice
};

}  // namespace tetrachord
