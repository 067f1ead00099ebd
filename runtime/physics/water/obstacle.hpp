// What the water needs to know of a solid for one tick, and what it did to it. Units are SI, in world space.
#pragma once

#include <functional>
#include <vector>

#include "runtime/physics/world.hpp"

namespace tetrachord::physics::water {

/// Where a point lies with respect to an obstacle's surface, as that is at the end of the tick.
struct Nearest {
    float distance = 0;    // m; negative inside
    Vec3 normal{0, 1, 0};  // unit, outward
    float swell = 0;    // m that a deforming surface has moved along that normal, beyond the change of pose
    Index feature = 0;  // the obstacle's own name for the place; it comes back in Wetting
};

/// The push of water in a gap that is too narrow for particles: see seepage.hpp.
struct Film {
    Vec3 force{0};   // N
    Vec3 torque{0};  // N m
};

/// A solid that has already been moved through the tick, under a guess at the water's push. The water follows
/// that path, and finds how far the true push would have taken the solid from it.
struct Obstacle {
    Pose from;
    Pose to;
    Velocity acceleration;  // along that path
    Bounds bounds;          // at `to`
    bool convex = false;    // it has no corner that water could lie in, which saves looking for one
    bool flat = false;      // its faces are, which saves following their curve
    bool arrived = false;   // put here at once, so that any water in its place must go

    float mass = 0;  // kg; 0 if water cannot move it
    Mat3 inverse_inertia{0};
    Vec3 guessed_force{0};       // N
    Vec3 guessed_torque{0};      // N m
    bool held = false;           // at rest on something, so that it keeps to its path in this tick
    std::vector<Vec3> supports;  // the unit directions in which other solids push it

    Film film;      // from the last tick's Reaction
    Vec3 creep{0};  // N of the caller's own, added to the water's push

    /// Called from many threads at once. Beyond `within`, a lower bound that is above `within` will do.
    std::function<Nearest(Vec3 point, float within)> nearest;

    float volume = 0;  // m^3 that it displaces when wholly under water; 0 if that is not known
};

/// A patch of an obstacle that lies under water.
struct Wetting {
    Vec3 point_local{0};  // m
    float area = 0;       // m^2
    Index feature = 0;
    Vec3 force{0};  // N, from the pressure at the end of the tick
};

/// One particle running into an obstacle.
struct Splash {
    float time = 0;  // s into the tick
    Vec3 point_local{0};
    Vec3 normal_local{0};
    float speed = 0;  // m/s of approach
};

struct Reaction {
    Vec3 force{0};   // N, the mean over the tick
    Vec3 torque{0};  // N m; 0 for what water cannot move

    // Where the solid should be instead of `to`, and what should be added to its velocity.
    Pose pose;
    Velocity gain;

    /// The share of (force - guessed_force) that those two account for. It is under 1 for a solid that is
    /// lighter than the particles that touch it, which the whole would set trembling.
    float share = 1;

    Film film;  // to be handed back with the next tick

    std::vector<Wetting> wetted;
    std::vector<Splash> splashes;
};

}  // namespace tetrachord::physics::water
