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
    /// A sheet's bending or its change of area, for small displacements u. Its energy is
    /// stiffness (sum of gradients[i] . u[nodes[i]])^2 / 2.
    struct LinearTerm {
        std::vector<Index> nodes;  // all different
        std::vector<Vec3> gradients;
        float stiffness = 0;
    };
    struct SurfaceElement {
        Embedded at;
        Vec3 position{0};  // m
        Vec3 area{0};      // m^2, along the outward normal
    };
    using Patch = SurfaceElement;  // its name in release 0.1

    /// The sealed air within a hollow body, and the wall through which its ring is heard.
    struct Cavity {
        float volume = 0;           // m^3; 0 for none
        float wall_density = 0;     // kg/m^2
        float breathing_omega = 0;  // rad/s, at which the wall alone would swell and shrink
    };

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

    std::vector<LinearTerm> linear_terms;
    Cavity cavity;
};

/// How an impact flattens a soft body, for the air that this displaces. At a depth d, the patch's area is
/// flattening pi radius d: with 1 for Hertz's solid, and 2 for a wall that lies down on what it strikes.
struct ContactPatch {
    float radius = 0;  // m, of the two surfaces' relative curvature; 0 if no air is displaced
    float flattening = 1;
    float speed = 0;  // m/s of approach
    float restitution = 1;

    // Of the cavity, as the impact begins.
    float pressure = 0;  // Pa above the air's
    float swelling = 1;  // its volume over that at rest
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

    ContactPatch patch;
};

/// A soft body's springs as they now are.
struct Retune {
    BodyId body;  // read only by the deprecated Engine::post that takes no voice
    Frame start = 0;
    float stiffness = 1;  // factors on the network's own
    float damping = 1;
    std::span<const float> tensions;  // N/m: each spring's steady pull over its length; empty for none
    float contact_loss = 0;           // added to the loss factor by what the body lies on
};

}  // namespace tetrachord
