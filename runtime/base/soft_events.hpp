// What a soft body's two layers share: the network that both of them step, and the events that the visible
// layer sends to the audible one. Plain data, in the body's own space.
#pragma once

#include <span>
#include <vector>

#include "runtime/base/events.hpp"

namespace tetrachord {

/// A point that moves with up to four nodes. The weights sum to 1.
struct Embedded {
    Tet nodes{};
    Vec4 weights{1, 0, 0, 0};

    /// The point's share of something that each node has: a position, a velocity.
    template <class Values>
    [[nodiscard]] auto of(const Values& values) const noexcept {
        return values[nodes[0]] * weights[0] + values[nodes[1]] * weights[1] + values[nodes[2]] * weights[2] +
               values[nodes[3]] * weights[3];
    }
};

/// Point masses, the springs between them, and the surface through which they move the air.
struct SoftNetwork {
    struct Spring {
        Edge ends{};
        float rest_length = 0;  // m
        float stiffness = 0;    // N/m
        float damper = 0;       // N s/m
    };
    /// Its energy is  modulus (V - V0)^2 / (2 V0).
    struct Cell {
        Tet nodes{};
        float modulus = 0;  // Pa
    };
    struct SurfaceElement {
        Embedded at;
        Vec3 position{0};  // m
        Vec3 area{0};      // m^2, along the outward normal
    };
    using Patch = SurfaceElement;  // its name in release 0.1

    std::vector<Vec3> positions;  // m, from the centre of mass
    std::vector<float> masses;    // kg
    std::vector<Spring> springs;
    std::vector<Cell> cells;
    std::vector<SurfaceElement> patches;

    /// Whether the springs are bonds, which keep their direction within each end's neighbourhood as well as
    /// their length. Each neighbourhood is free to turn as a whole.
    bool bonded = false;

    // A vibration at omega dies away at  (alpha + loss omega + beta omega^2) / 2.
    float alpha = 0;  // 1/s
    float loss = 0;
    float beta = 0;  // s
};

/// One impact on a soft body: a smooth pulse of force, shared among a few nodes.
struct NodeForce {
    static constexpr std::size_t max_nodes = 8;

    BodyId body;  // read only by the deprecated Engine::post that takes no voice
    Frame start = 0;
    float duration = 0;     // s
    float energy = 0;       // J that the collision has to give; the vibration takes no more
    Vec3 impulse_local{0};  // N s
    std::array<Index, max_nodes> nodes{};
    std::array<float, max_nodes> shares{};  // they sum to 1

    /// s. If positive this is no impact but a piece of a scrape: noise that changes within this time, whose
    /// rms is the impulse over the duration. It swells and fades, so pieces that overlap by half are steady.
    float grain = 0;
};

/// A soft body's springs as they now are.
struct Retune {
    BodyId body;  // read only by the deprecated Engine::post that takes no voice
    Frame start = 0;
    float stiffness = 1;  // factors on the network's own
    float damping = 1;
    std::span<const float> tensions;  // N/m: each spring's steady pull over its length; empty for none
};

}  // namespace tetrachord
