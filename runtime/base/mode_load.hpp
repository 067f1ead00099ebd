// What a liquid in or around a stiff body does to its modes. Plain data, like the other events.
#pragma once

#include "runtime/base/events.hpp"

namespace tetrachord {

/// For a run of a body's resonators. It holds until it is replaced, and multiplies the body's own controls.
struct FluidLoading {
    static constexpr std::size_t size = 8;

    struct Factors {
        float pitch =
            1;  // 1/64 to 1. The mode is heavier by 1 / pitch^2, and an impact moves it that much less
        float decay = 1;  // on its ring time; 1/1000 to 1
    };

    Frame start = 0;
    BodyId body;      // read only by the deprecated Engine::post that takes no voice
    Index first = 0;  // resonator; any past the body's last are ignored
    std::array<Factors, size> factors;
};

using ModeLoad = FluidLoading;

}  // namespace tetrachord
