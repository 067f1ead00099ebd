// Two bodies that are near each other, and what is remembered of their contact from one sub-step to the next.
#pragma once

#include <vector>

#include "runtime/physics/collision/manifold_cache.hpp"
#include "runtime/physics/rigid/contact_constraint.hpp"

namespace tetrachord::physics {

/// An approach slower than this, in m/s, is no impact: it is that of a fall from 20 micrometres.
inline constexpr float min_impact_speed = 0.02F;

/// A point that bore a load this few sub-steps ago has not really left the surface.
inline constexpr int sustained_idle = 2;

/// What a pair's Contact is made from.
struct ContactHistory {
    float impulse = 0;      // N s, so far in this tick
    float seconds_ago = 0;  // when the contact was last measured
    Vec3A travel{0};        // m/s of the contact over A's surface, in the world's axes
    // The contact as it was then, in A's own space.
    Vec3A point_local{0};
    Vec3A push_local{0};
    Vec3A normal{0};
};

/// A large heap's pairs do not fit the cache, so what is read most comes first: all that a parked pair needs
/// is in the first line.
struct alignas(64) ContactPair {
    Index a = 0;  // the smaller body
    Index b = 0;
    bool alive = false;
    bool listed = false;  // among the awake pairs
    bool active = false;  // among those that this sub-step works on
    bool stale = true;    // it must be tested again, whatever the movement
    bool linked = false;  // solved in the last sub-step, and so part of an island
    bool loaded = false;
    bool seated = false;             // three patches or more touch, as when one bowl lies in another
    bool rolls = false;              // on one or two points, in an island small enough to be solved exactly
    bool over_budget = false;        // by more impacts than can be followed
    bool set_down_too_deep = false;  // it began in an overlap, and is not yet out

    // While the bodies are well apart the pair is parked, and is not looked at until their odometers, added
    // together, could reach `parked_until`.
    bool parked = false;
    double parked_until = 0;
    double parked_at = 0;

    std::vector<ContactPatch> patches;
    float step = 0;       // s: the sub-step for which the patches' impulses were found
    float clearance = 0;  // at the last test
    float window = 0;     // likewise
    float moved = 0;      // at most, since then
    float speed = 0;      // m/s: at most how fast it is moving now
    int age = 0;          // sub-steps since then

    Finish finish;
    float impact_threshold =
        min_impact_speed;              // m/s; raised when the world has more impacts than it can follow
    int impacts = 0;                   // in this sub-step
    std::uint32_t schedule_stamp = 0;  // counts them, so that an outdated one is known

    // Lengths that suit the smaller body.
    float size = 0;
    float slop = 0;      // the overlap that is left alone
    float stale_at = 0;  // after this much relative movement, the shapes are tested again
    float widest_window = 0;
    float roll_reach = 0;  // a point this near to a loaded one is the same contact, rolled on
    float depth = 0;       // an overlap that is still far from passing through

    float tested_at = 0;  // s into its sub-step
    bool untested = true;
    bool probed = false;  // a mesh meets something other than a sphere or a plane, which is slow to test
    ContactHistory history;

    WarmStart warm_start;
    std::unique_ptr<ManifoldCache> cache;  // of a probed pair, once it has borne a load
    std::array<float, 2> turn_rates{};  // rad/s of the loaded points round A's centre, at the last two tests
    std::size_t last_report = 0;        // among the tick's impacts, if that one is this pair's
    std::array<Index, 2> places{};      // in each body's list of pairs

    [[nodiscard]] Index other(Index slot) const noexcept { return slot == a ? b : a; }

    void set_scales(const Collider& smaller, const Collider& larger) noexcept;
    void measure_speed(const Body& body_a, const Body& body_b, float seconds) noexcept;
    /// A contact that rolls or slides on so fast that it would sink in this far is stopped within the
    /// sub-step, like an impact but in silence.
    [[nodiscard]] float plunge() const noexcept { return std::max(0.4F * depth, 4 * slop); }
    [[nodiscard]] Tolerances tolerances(float travel) const noexcept;

    /// Whether a rolling contact must be found again. Points that lag behind the motion delay the restoring
    /// torque, which pumps up any rocking, so the lag is kept well within what rolling resistance absorbs.
    [[nodiscard]] bool lags() const noexcept {
        return rolls && moved > 0.25F * finish.rolling_resistance * size;
    }

    /// Scales the impulses that it holds to suit a sub-step of another length.
    void change_step(float seconds) noexcept;

    /// At most how far the bodies will have moved since the last test, `time` into the sub-step; huge if
    /// unknown.
    [[nodiscard]] float moved_by(const Body& body_a, const Body& body_b, float time) const noexcept;

    /// Sub-steps since the contact that this point continues bore a load.
    [[nodiscard]] int idle_near(const ManifoldPoint& found) const noexcept;

    /// Replaces the patches by those of a manifold that was found `time` into the sub-step, and hands on the
    /// impulses. `spare` is room to work in.
    void adopt(const Manifold& manifold, const Body& body_a, const Body& body_b, float time,
               std::vector<ContactPatch>& spare);
};

/// At most how fast, or given displacements how far, any point of one body moves against the other near it.
[[nodiscard]] inline float relative_bound(const Body& a, const Body& b, const Twist& of_a,
                                          const Twist& of_b) noexcept {
    const float reach_b =
        b.sweep_radius <= 4 * a.sweep_radius || of_b.angular == Vec3A(0)
            ? b.sweep_radius
            : std::min(b.sweep_radius, length(Vec3(a.position - b.position)) + a.collider->radius());
    return length(of_a.linear - of_b.linear) + length(of_a.angular) * a.sweep_radius +
           length(of_b.angular) * reach_b;
}

}  // namespace tetrachord::physics
