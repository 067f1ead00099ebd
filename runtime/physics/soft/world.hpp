// Soft bodies: shapes in, vertices and impacts out. It needs no window, script or sound.
// docs/soft-bodies.md gives the methods and limits.
#pragma once

#include "runtime/physics/soft/model.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics::soft {

using SoftId = Handle<struct SoftTag>;

inline constexpr int max_soft_sub_steps = 1024;
inline constexpr float max_pressure = 1e8F;  // Pa, either way
inline constexpr float max_factor = 1e6F;    // on stiffness or damping; the least stiffness is its inverse

enum class Integrator : std::uint8_t {
    implicit_euler,     // first order; it loses omega h of a vibration's energy in each radian
    bdf2,               // second order; it damps only what the step is too long to follow
    implicit_midpoint,  // second order and lossless, so contacts chatter
};

struct Settings {
    Vec3 gravity{0, -9.81F, 0};  // m/s^2
    Integrator integrator = Integrator::bdf2;
    int sub_steps = 0;  // in each tick; 0 chooses them by stiffness, and takes more during an impact
    bool sleeping = true;
    std::uint32_t capacity = 1024;  // bodies
};

/// What may change as a body runs.
struct Parameters {
    float stiffness = 1;  // factors on the model's own
    float damping = 1;
    float pressure = 0;  // Pa above the air's: in the cavities if there are any, or else throughout

    bool operator==(const Parameters&) const = default;
};
using Tone = Parameters;  // its name in release 0.1, as are the other aliases here

struct BodyDef {
    std::shared_ptr<const Model> model;
    Pose pose;  // of the centre of mass
    Velocity velocity;
    Parameters tone;
    Finish finish;  // its restitution counts only for small rigid bodies; a soft body bounces by its own loss

    /// Where the nodes start, in the body's space, if `inflated_shape` has found that ahead of time.
    std::span<const Vec3> shape;
};

/// An impact on a soft body, known as soon as it begins.
struct SoftImpact {
    struct Side {
        SoftId soft;      // null if this side is rigid
        NodeForce force;  // for a soft side; its `body` and `start` are left to the caller
        Touch touch;      // its `body` is set for a rigid side
    };
    Side a;  // always soft
    Side b;
    float time = 0;     // s into the tick
    Vec3 point{0};      // m, in the world
    float impulse = 0;  // N s along the normal
    float speed = 0;    // m/s of approach
    float restitution = 0;
};
using Blow = SoftImpact;

/// A soft body that bore on a rigid one in the last tick.
struct SoftContact {
    SoftId soft;
    Touch rigid;
    float force = 0;       // N along the normal
    float slip_speed = 0;  // m/s
    NodeForce scrape;      // of the soft side, for two ticks; its energy is 0 if it does not slide
};
using Load = SoftContact;

/// One side of two soft bodies that slid on each other in the last tick.
struct Rub {
    SoftId soft;
    NodeForce scrape;  // for two ticks
};

/// What soft bodies put on a rigid one, however that is moved, as a mean over the last tick.
struct Reaction {
    BodyId rigid;
    Wrench wrench;
};

/// The surface on which a body collides, which is closed unless it has a radius, in the world, as the last
/// tick left it. Valid until the next call that changes the world.
struct ShellView {
    std::span<const Vec3> points;
    std::span<const Vec3> velocities;
    std::span<const Triangle> faces;  // wound outward; a lone particle is a face with three equal corners
    float radius = 0;                 // m by which the surface stands out from the faces
    Bounds bounds;
    float mass = 0;  // kg, of the whole body
};

struct Measures {
    Pose pose;                 // the centre of mass, and the rotation that fits best
    Velocity velocity;         // of the rigid body with the same momenta
    Vec3 angular_momentum{0};  // kg m^2/s, about the centre of mass
    double volume = 0;         // m^3 of solid, plus whatever its cavities have gained
    int inverted_cells = 0;
    bool asleep = false;
    float contact_loss = 0;   // for Retune: the loss factor that lying on things adds
    float contact_young = 0;  // Pa, of a solid ball that would bounce for as long
};

struct Node {
    Vec3 position{0};  // m
    Vec3 velocity{0};  // m/s
};

/// A traced spring at the start of a sub-step.
struct Sample {
    float time = 0;     // s into the tick
    float length = 0;   // m
    float stretch = 0;  // m
    float rate = 0;     // m/s
    float tension = 0;  // N, of the spring and its damper
};

/// What the last tick did. The times are for meters alone.
struct Counts {
    std::uint32_t awake = 0;
    std::uint32_t sub_steps = 0;   // summed over the bodies, as are the iterations
    std::uint32_t iterations = 0;  // of conjugate gradients
    float collision_ms = 0;
    float motion_ms = 0;
    std::uint32_t resets = 0;  // times that a last resort acted on a body
};

/// A body's nodes under its pressure, which `World::add` otherwise takes some milliseconds to find. Any
/// thread.
[[nodiscard]] std::vector<Vec3> inflated_shape(const std::shared_ptr<const Model>& model,
                                               const Parameters& parameters);

/// One thread at a time may use a world. The same calls give the same bytes. A call that names a body which
/// is gone changes nothing, and returns an error or an empty value.
class World {
public:
    static Result<World> create(const Settings& settings = {});
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    [[nodiscard]] const Settings& settings() const noexcept;

    /// The capacity stays as it was.
    Status configure(const Settings& settings);

    Result<SoftId> add(const BodyDef& def);
    void remove(SoftId id);
    [[nodiscard]] std::span<const SoftId> bodies() const noexcept;

    /// Advances by one tick, and `rigid` with it.
    void step(physics::World& rigid);

    /// The same in two halves, for a caller that steps the rigid world itself between them. Forces on
    /// rigid bodies are best applied before the first, so that the soft bodies that hold them feel them at
    /// once.
    void begin_step(physics::World& rigid);
    void end_step(physics::World& rigid);

    // Reading. Positions are in the world.

    /// The model's own vertices, in the order given, with fresh normals.
    void read_vertices(SoftId id, std::vector<Vec3>& positions, std::vector<Vec3>& normals) const;
    void read_nodes(SoftId id, std::vector<Vec3>& positions) const;
    [[nodiscard]] Node node(SoftId id, Index node) const noexcept;
    [[nodiscard]] ShellView shell(SoftId id) const noexcept;
    [[nodiscard]] Measures measures(SoftId id) const noexcept;

    /// J: kinetic and elastic, and potential from the world's origin.
    [[nodiscard]] double energy(SoftId id) const noexcept;

    /// How far along a ray, whose direction is a unit vector, the body's shell lies.
    [[nodiscard]] std::optional<float> cast_ray(SoftId id, Vec3 from, Vec3 direction) const noexcept;

    /// For Retune: each spring's steady pull over its length. Empty unless the body is inflated or held.
    [[nodiscard]] std::span<const float> tensions(SoftId id) const noexcept;

    /// The last tick's, until the next one. Impacts are in order of time.
    [[nodiscard]] std::span<const SoftImpact> impacts() const noexcept;
    [[nodiscard]] std::span<const SoftContact> contacts() const noexcept;
    [[nodiscard]] std::span<const Blow> blows() const noexcept { return impacts(); }
    [[nodiscard]] std::span<const Load> loads() const noexcept { return contacts(); }
    [[nodiscard]] std::span<const Rub> rubs() const noexcept;

    /// A rigid body has one for each island of soft ones that bore on it, asleep or not. It may be gone by
    /// now.
    [[nodiscard]] std::span<const Reaction> reactions() const noexcept;
    [[nodiscard]] Counts counts() const noexcept;

    /// Has one of a body's springs sampled in every sub-step. `samples` gives the last tick's.
    void trace(SoftId id, Index spring);
    [[nodiscard]] std::span<const Sample> samples(SoftId id) const noexcept;

    // Changing. Each of these wakes the body.

    Status set_parameters(SoftId id, const Parameters& parameters);
    Status set_tone(SoftId id, const Tone& tone) { return set_parameters(id, tone); }

    /// Moves the body as it is, pins and all, touching nothing on the way.
    Status set_pose(SoftId id, const Pose& pose);
    Status set_velocity(SoftId id, const Velocity& velocity);

    /// A small correction from another simulation: it moves the body as it is and adds to its velocity, but
    /// keeps its contacts. A body that sleeps wakes only for a gain of more than a tick of 5% of gravity.
    Status nudge(SoftId id, const Pose& pose, const Velocity& gain);

    /// A pinned node stays at rest.
    Status set_node(SoftId id, Index node, const Node& state);

    /// Puts every node somewhere, at rest.
    Status set_nodes(SoftId id, std::span<const Vec3> positions);

    /// Adds a force (N) that acts throughout the next tick, one for each point of the shell: water, wind.
    /// A body that sleeps wakes only when their sum changes by 5% of its weight.
    Status apply_forces(SoftId id, std::span<const Vec3> forces);

    /// Strikes the body at a point of the world. The result is what to tell the sound engine.
    Result<NodeForce> apply_impulse(SoftId id, Vec3 impulse, Vec3 point);

    /// What to tell the sound engine of an impact that the caller has dealt by other means.
    [[nodiscard]] NodeForce node_force(SoftId id, Vec3 impulse, Vec3 point, float speed) const;

    /// Holds a node where it is: in the world, or on a rigid body, which then feels its pull.
    Status pin(SoftId id, Index node, const std::optional<BodyView>& rigid = std::nullopt);
    void unpin(SoftId id, Index node);

    /// Draws the part of the shell that rests at `point_local` towards a target during the next tick.
    Status drag(SoftId id, Vec3 point_local, Vec3 target);

private:
    struct State;
    explicit World(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace tetrachord::physics::soft
