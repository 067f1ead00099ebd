// What a physics engine, ours or a game's, tells the sound library. Plain data, stamped on the audio clock.
#pragma once

#include <cstdint>

#include "formats/math.hpp"
#include "runtime/base/handle.hpp"

namespace tetrachord {

/// Time, as a count of audio frames.
using Frame = std::int64_t;

inline constexpr int ticks_per_second = 60;
inline constexpr int default_sample_rate = 48000;

/// A body of the physics. The sound engine takes a VoiceId, and whoever joins the two translates.
using BodyId = Handle<struct BodyTag>;

/// One body's side of a contact. Local space has its origin at the centre of mass.
template <class Id>
struct BasicTouch {
    Id body;               // null for something that makes no sound of its own
    Vec3 point_local{0};   // m
    Vec3 push_local{0};    // the unit direction in which this body is pushed, along the contact's normal
    Vec3 drag_local{0};    // friction on this body, as a share of that push
    float curvature = -1;  // 1/m, mean, at the point; negative to take it from the body's cooked surface
};

/// One impact between two bodies. Reported once, however many steps the contact lasts.
template <class Id>
struct BasicImpact {
    Frame start = 0;
    BasicTouch<Id> a;
    BasicTouch<Id> b;
    float impulse = 0;      // N s along the normal, excluding the load that holds a body up
    float speed = 0;        // m/s of approach along the normal
    float restitution = 0;  // as the physics applied it, or would have
    // When the physics lets the body lie although it would bounce on, too quickly for the tick to follow: the
    // time to the next bounce. Each later bounce and gap is `restitution` times the last. Otherwise 0.
    float rebound_seconds = 0;
    // Whether the restitution followed from the bodies themselves. The sound then carries no more energy than
    // the collision lost, and otherwise no more than it had.
    bool modelled = false;
};

/// Two bodies that stay in touch, as they are during the tick that begins at `start`. One report for each
/// pair and tick; the contact ends when the reports do.
template <class Id>
struct BasicContact {
    Frame start = 0;
    BasicTouch<Id> a;
    BasicTouch<Id> b;
    float load = 0;            // N along the normal
    float slip_speed = 0;      // m/s of one surface against the other
    float travel_speed_a = 0;  // m/s of the contact over a's surface; a rolling ball has travel but no slip
    float travel_speed_b = 0;
};

using Touch = BasicTouch<BodyId>;
using Impact = BasicImpact<BodyId>;
using Contact = BasicContact<BodyId>;

struct Pose {
    Vec3 position{0};  // m
    Quat rotation = no_rotation;

    [[nodiscard]] Vec3 to_world(Vec3 point_local) const noexcept { return position + rotation * point_local; }
    [[nodiscard]] Vec3 to_local(Vec3 point) const noexcept {
        return conjugate(rotation) * (point - position);
    }
    bool operator==(const Pose&) const = default;
};

}  // namespace tetrachord
