// What may touch what is found once a tick. In each sub-step a pair then looks again at those of its points
// that could have closed their gap, and gives the solver a row for each that is near. Between sheets, edges
// that cross have rows too.
#pragma once

#include <map>

#include "runtime/physics/soft/edge_pairs.hpp"
#include "runtime/physics/soft/nearest.hpp"
#include "runtime/physics/soft/solver.hpp"

namespace tetrachord::physics::soft {

/// One point of a shell, or a small rigid body's centre, against the other side of a pair.
struct Candidate {
    float due = 0;     // the pair's `travel` at which it could touch
    Index face = 0;    // of the other shell, where it was last nearest
    int seen = -1000;  // the pair's `clock` then
    ContactCache cache;
    ShellPlace place;         // on the faces around the point, where a rigid body is nearest
    ContactCache beside;      // of that place
    Vec3 side{0};             // of a sheet: the normal towards the point, if it was near in the last sub-step
    bool edges_near = false;  // of a sheet: whether the point's edges could touch
    bool held = false;        // by anchors, in or on the rigid body, which it therefore passes through
};

/// A soft body and something near it, which may be itself.
struct Pair {
    SoftBody* a = nullptr;
    SoftBody* b = nullptr;  // null for a rigid body
    BodyId rigid;
    Proxy* proxy = nullptr;       // during the pair's island
    std::vector<Index> anchored;  // a's nodes on the rigid body, as the candidates were last marked for them

    std::vector<Candidate> candidates;  // a's points; then b's, or the rigid body's centre
    float travel = 0;                   // m; no two points of the pair have closed by more
    float due = 0;                      // the least of the candidates'
    int clock = 0;                      // ticks
    bool wanted = false;                // in this tick

    std::vector<EdgePair> edge_pairs;  // if both are sheets

    float busy_seconds = 0;  // until the impact that is under way ends
    bool bearing = false;    // in the last sub-step
    Vec3 pushed{0};          // N s on `a` in this tick, along the normals
    Vec3 dragged{0};         // the same, by friction that slipped
    Vec3 pushed_at{0};       // the points of contact, weighted by their impulses
    float weight = 0;        // the sum of those
    float slip = 0;          // m/s, likewise weighted
};

/// What is known of a row besides what the solver needs.
struct ContactPoint {
    Pair* pair = nullptr;
    Index row = 0;
    ShellPlace on_a;
    ShellPlace on_b;
    Vec3 point{0};
    float gap = 0;       // m, at the start of the sub-step
    Vec3 velocity{0};    // m/s, of a's point against b's
    bool fresh = false;  // it bore no load then
};

/// Adds a pair's rows for this sub-step. Normals point towards `a`.
void collide(Pair& pair, Solver& solver, std::vector<ContactPoint>& contacts);

/// The speed of a rigid body's fastest point, at most.
[[nodiscard]] float top_speed(const BodyView& view);

}  // namespace tetrachord::physics::soft
