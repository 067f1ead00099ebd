// Striking a freely hanging body with a ball, with no physics engine.
#pragma once

#include "runtime/sound/model.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

struct Striker {
    VoiceId body;  // a mute body of this material in the same engine; null for a perfectly hard ball
    Material material;
    float diameter = 0.005F;  // m
    float speed = 1;          // m/s
};

/// The impact of the ball, square on to the surface point nearest `point_local`. Where parts touch, it
/// strikes the one that faces `listening_point`.
[[nodiscard]] VoiceImpact strike(const Model& model, VoiceId body, Vec3 point_local, const Striker& striker,
                                 Frame when = 0);

/// A local point at which a strike sounds all of the low modes, as nearly as one point can.
[[nodiscard]] Vec3 liveliest_point(const Model& model);

/// A local point `clearance` metres outside the body and on none of its planes of symmetry.
[[nodiscard]] Vec3 listening_point(const Model& model, float clearance = 0.5F);

}  // namespace tetrachord::sound
