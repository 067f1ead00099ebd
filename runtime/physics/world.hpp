// The rigid world: bodies in, motion and contact events out. docs/physics.md gives the methods and limits.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "formats/collision.hpp"
#include "formats/material.hpp"
#include "formats/result.hpp"
#include "runtime/base/events.hpp"
#include "runtime/physics/shapes.hpp"

namespace tetrachord::physics {

inline constexpr float tick_seconds = 1.0F / ticks_per_second;

// Input beyond these limits is refused, and motion is held within them.
inline constexpr float max_speed = 500;     // m/s
inline constexpr float max_spin = 5000;     // rad/s
inline constexpr float max_gravity = 1000;  // m/s^2
inline constexpr float max_distance = 1e6;  // m from the origin, along each axis
inline constexpr float min_size = 1e-4F;    // m
inline constexpr float max_size = 1e4F;     // m
inline constexpr int max_sub_steps = 64;
inline constexpr std::uint32_t max_capacity = 1'000'000;

struct WorldSettings {
    Vec3 gravity{0, -9.81F, 0};             // m/s^2
    int sample_rate = default_sample_rate;  // Hz, of the clock that stamps the events
    int sub_steps = 4;                      // in each tick; an island that needs more takes more
    bool sleeping = true;                   // whether bodies at rest stop costing time
    std::uint32_t capacity = 16384;         // bodies; `add` refuses more
};

enum class Motion : std::uint8_t {
    dynamic,               // moved by gravity and contact
    fixed,                 // never moves, except by `set_pose`
    kinematic,             // moved by `move_to` or `set_velocity`; pushes dynamic bodies and is never pushed
    scripted = kinematic,  // as release 0.1.0 spells it
};

/// How a surface meets others. A contact takes the geometric mean of its two sides' friction and restitution,
/// and the mean of their rolling resistance.
struct Finish {
    float friction = 0.5F;
    float restitution = 0.5F;           // 0 to 1
    float rolling_resistance = 0.002F;  // the resisting force as a share of the load
};

struct Velocity {
    Vec3 linear{0};   // m/s, of the centre of mass
    Vec3 angular{0};  // rad/s, about the world's axes
};

/// A small movement.
struct Displacement {
    Vec3 linear{0};   // m
    Vec3 angular{0};  // radians, about the world's axes
};

struct Wrench {
    Vec3 force{0};   // N, through the centre of mass
    Vec3 torque{0};  // N m
};

/// What a body's rebound follows from. When both sides of an impact have one, it replaces their restitution.
struct Resilience {
    Material material;  // it needs a contact loss
    /// Whose modes and thickness make the body give way, or null for one that does not. A Plane is an endless
    /// plate as thick as the asset is high.
    std::shared_ptr<const Asset> asset;
};

struct BodyDef {
    Shape shape;
    Motion motion = Motion::dynamic;
    Pose pose;
    Velocity velocity;
    float density = 1000;  // kg/m^3; for a Mesh too, whose own material is not consulted
    float mass = 0;        // kg; if positive, it replaces the density
    Finish finish;
    bool at_rest = false;  // before its first tick, it is let down in silence until it lies still
    std::optional<Resilience> resilience;
};

class Collider;

/// A copy of one body's state, for whatever else collides with it: soft bodies, water. Change `pose` and
/// `velocity` freely to follow the body through sub-steps of your own. It is valid until the body is removed,
/// and any number of threads may query it.
struct BodyView {
    BodyId id;
    Motion motion = Motion::fixed;
    Pose pose;
    Velocity velocity;
    float mass = 0;           // kg, however the body is moved; 0 for a plane
    float inverse_mass = 0;   // 0 unless dynamic
    Mat3 inverse_inertia{0};  // about the world's axes; 0 unless dynamic
    Finish finish;
    Bounds bounds;
    bool asleep = false;
    const Collider* collider = nullptr;
    Wrench applied;        // by `apply_force`, so far, for the next tick
    bool arrived = false;  // where `move_to` sent it, so that `velocity` was the last tick's and it now stays

    /// The signed distance from the surface to a point of the world, and the outward normal there. Where the
    /// distance exceeds `within`, the answer may be just a lower bound above `within`, which is far cheaper.
    [[nodiscard]] Distance distance(Vec3 point,
                                    float within = std::numeric_limits<float>::max()) const noexcept;

    /// This body's side of an event at a point of the world, where it is pushed along the unit vector `push`.
    [[nodiscard]] Touch touch(Vec3 point, Vec3 push, Vec3 drag = Vec3(0)) const noexcept;

    [[nodiscard]] Vec3 velocity_at(Vec3 point) const noexcept {
        return velocity.linear + cross(velocity.angular, point - pose.position);
    }

    /// The speed that the point gains along a unit direction, for each N s along it.
    [[nodiscard]] float inverse_mass_at(Vec3 point, Vec3 direction) const noexcept {
        const Vec3 arm = cross(point - pose.position, direction);
        return inverse_mass + dot(arm, inverse_inertia * arm);
    }
};

struct RayHit {
    BodyId body;
    float distance = 0;  // m
    Vec3 point{0};
    Vec3 normal{0};
};

/// What the last tick did.
struct TickCounts {
    std::uint32_t bodies = 0;
    std::uint32_t awake = 0;           // dynamic bodies that were stepped
    std::uint32_t pairs = 0;           // whose bounding boxes meet
    std::uint32_t pairs_dropped = 0;   // for want of room, when very many bodies fill one place
    std::uint32_t blows_absorbed = 0;  // impacts over the budget: stopped without a bounce or a report
    std::uint32_t resets = 0;          // times that a last resort acted on a body
    std::uint32_t most_sub_steps = 0;  // that any island took
};

/// One thread at a time may change a world; const calls may run together. The same calls give the same bytes.
/// A call that names a body which is gone changes nothing, and returns an error or a default value.
class World {
public:
    static Result<World> create(const WorldSettings& settings = {});
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    [[nodiscard]] const WorldSettings& settings() const noexcept;
    Status set_gravity(Vec3 gravity);

    Result<BodyId> add(const BodyDef& def);
    void remove(BodyId id);
    [[nodiscard]] bool contains(BodyId id) const noexcept;

    [[nodiscard]] Pose pose(BodyId id) const noexcept;
    [[nodiscard]] Velocity velocity(BodyId id) const noexcept;
    [[nodiscard]] bool asleep(BodyId id) const noexcept;
    [[nodiscard]] std::optional<BodyView> view(BodyId id) const noexcept;

    /// Puts a body somewhere at once, meeting nothing on the way.
    Status set_pose(BodyId id, const Pose& pose);
    Status set_velocity(BodyId id, const Velocity& velocity);
    /// A change of restitution states it, and ends the body's Resilience.
    Status set_finish(BodyId id, const Finish& finish);

    /// Corrects a dynamic body's last tick: moves it a little, and adds `gain` to its velocity. Unlike the
    /// calls above, it keeps the body's contacts and lets it fall asleep. A sleeping body is left as it is.
    Status nudge(BodyId id, const Pose& pose, const Velocity& gain);

    /// Carries a kinematic body to `target` during the next tick, and stops it there.
    Status move_to(BodyId id, const Pose& target);

    /// Changes a dynamic body's velocity at once, and wakes it. N s, at a point of the world.
    Status apply_impulse(BodyId id, Vec3 impulse, Vec3 point);

    /// Adds a force (N, through the centre of mass) and a torque (N m) that act throughout the next tick.
    /// This suits a steady push such as buoyancy or a soft body's weight, which as an impulse would be an
    /// impact at every tick. A sleeping body wakes when the sum differs from the one that it fell asleep
    /// under.
    Status apply_force(BodyId id, Vec3 force, Vec3 torque = Vec3(0));
    void wake(BodyId id);

    /// Replaces `found` with the bodies whose bounding boxes meet `bounds`, in a repeatable order.
    void overlapping(const Bounds& bounds, std::vector<BodyId>& found) const;

    /// The first surface along a ray. Bodies that hold `from` inside them are passed over.
    [[nodiscard]] std::optional<RayHit> cast_ray(Vec3 from, Vec3 direction, float reach = max_size) const;

    /// Advances by one tick.
    void step();

    /// The frame at which the next tick begins: ticks so far * sample_rate / 60, rounded down.
    [[nodiscard]] Frame now() const noexcept;

    /// The impacts of the last tick, in order of time. Valid until the next step, as are the contacts.
    [[nodiscard]] std::span<const Impact> impacts() const noexcept;

    /// The pairs that bore a load in the last tick. A pair that falls asleep is reported a last time, with
    /// all its speeds exactly zero, and stays in touch until one of its bodies next moves.
    [[nodiscard]] std::span<const Contact> contacts() const noexcept;

    [[nodiscard]] TickCounts counts() const noexcept;

private:
    struct State;
    explicit World(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace tetrachord::physics
