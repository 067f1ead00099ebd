// One soft body's state, and the forces within it.
#pragma once

#include "runtime/physics/collision/aligned.hpp"
#include "runtime/physics/soft/world.hpp"

namespace tetrachord::physics::soft {

/// A value at each node, read into whole registers.
struct NodeValues {
    [[nodiscard]] Vec3A operator[](std::size_t node) const noexcept { return Vec3A::load(first[node]); }

    const Vec4* first;
};

/// Every integrator here solves the same problem in a sub-step: from a base position and velocity, one step
/// of implicit Euler that lasts `beta_h`. They differ in the base, and in how far they carry the result.
struct Scheme {
    Scheme(Integrator integrator, float seconds);

    float step;               // s
    float beta_h;             // s
    float history = 0;        // the share of the last sub-step's change that the base carries on
    float extrapolation = 1;  // the sub-step's change over that which was solved for
};

/// BDF2's memory of the whole body's acceleration is scaled to a new sub-step, if that is no more than this
/// many times the old. Else an impact has just ended, and the memory holds momentum that is still owed.
inline constexpr float widest_step_change = 1.7F;

/// A sleeping body wakes for a push of this share of its weight.
inline constexpr float waking_share = 0.05F;

/// A node that is held on a rigid body.
struct Anchor {
    Index node = 0;
    BodyId rigid;
    Vec3 point_local{0};

    // The rigid world may end a tick with the body elsewhere than the sub-steps did. Closing that gap at once
    // would add energy, so it becomes slack, which is taken up slowly. Both are in the rigid body's space.
    Vec3 slack{0};
    std::optional<Vec3> left_at;  // where the last tick left the node
};

struct DragJoint {
    Index point = 0;  // of the shell
    Vec3 target{0};
};

/// The gas within a body's walls. While the pressure is being changed its valve is open; once sealed, it
/// resists a squeeze as air does.
struct Gas {
    float pressure = 0;     // Pa, on its way to the parameters'
    float rest_volume = 0;  // m^3
    float held_volume = 0;  // at which it has that pressure
    float volume = 0;       // where the forces were last found
    float share = 1;        // of the pressure that acts: a solid fills only part of its lattice
    float stiffness = 0;    // Pa/m^3
    int open_ticks = 0;
    std::vector<Vec4> gradient;  // of the volume
};

/// How each node's neighbourhood has turned, in a body of bonds.
struct Corotation {
    std::vector<Quat> rotations;
    std::vector<Mat3> matrices;
    std::vector<Vec3> levers;       // each bond's span, times half its stiffness
    std::vector<Mat3> compliances;  // each neighbourhood's turn under a torque
    std::vector<Vec3> turns;        // scratch
};

/// The factor of a body's matrix as it once was, which preconditions it until it has changed too much.
struct LaggedFactor {
    BandMatrix matrix;
    std::vector<Vec4> arms;   // the nodes then, from the centre of mass; empty if there is no factor
    Quat turn = no_rotation;  // of the whole body since
    float scale = 0;          // beta_h then, times the root of the stiffness factor
    float waste = 0;          // the cost of the iterations that a fresh one would have saved
};

/// Node positions are measured from `origin`, which follows the centre of mass, so single precision is
/// enough.
struct SoftBody {
    SoftBody(SoftId given, const BodyDef& def);

    // Forces, in elastic.cpp.

    /// Adds the forces at `at` and returns their energy, that of the dampers included.
    float add_forces(const Kernels& kernels, float beta_h, const Vec4* at, Vec4* out);
    float add_solid_forces(const Kernels& kernels, float beta_h, const Vec4* at, Vec4* out);  // not the gas's
    void multiply(const Kernels& kernels, const Vec4* p, Vec4* out);

    /// The local part of what `multiply` does, over the nodes that are not pinned.
    void add_stiffness(BandMatrix& matrix) const;

    [[nodiscard]] double elastic_energy() const;

    /// A material keeps its loss factor as it stiffens.
    [[nodiscard]] float damper_factor() const { return parameters.damping * std::sqrt(parameters.stiffness); }

    /// Takes the terms' sizes from the nodes as they are. With `forget`, the body has no past but its
    /// velocity.
    void measure_terms(const Kernels& kernels, bool forget);

    /// Either side of a sub-step.
    void open_terms(const Scheme& scheme);
    void close_terms();

    /// Once a tick.
    void pump();

    /// Once a tick, after `refresh`; in untangle.cpp. `contact_force` is the sum of the sizes of its
    /// contacts' forces. Returns whether it was reset to its rest shape.
    bool untangle(const Kernels& kernels, float contact_force);

    // Whole-body motion, in body.cpp.

    [[nodiscard]] Vec3 world(Vec3 local) const { return Vec3(origin) + local; }
    [[nodiscard]] std::size_t size() const { return x.size(); }

    /// The velocity of the rigid body that has the same momenta, now or else a sub-step ago.
    struct RigidMotion {
        Vec3 centre{0};  // from the origin
        Velocity velocity;
        Vec3 angular_momentum{0};
        Mat3 inertia{0};
        Mat3 inverse_inertia{0};
    };
    [[nodiscard]] RigidMotion rigid_motion(bool before = false) const;
    void add_velocity(const Velocity& change, Vec3 centre);

    void carry_to(const Pose& pose);

    /// Stretches the memory of the last sub-step to one of another length.
    void change_step(float seconds, Vec3 gravity);

    /// Brings the shell and the bounds up to date, if the nodes have moved.
    void follow_nodes();
    void measure_speed();

    /// The same and more, at the end of a tick: origin, pose, velocity, and the shell's velocities.
    void refresh();

    void wake() {
        asleep = false;
        still_ticks = 0;
    }

    SoftId id;
    std::shared_ptr<const Model> model;
    Parameters parameters;
    Finish finish;

    DVec3 origin;
    std::vector<Vec4> x;
    std::vector<Vec4> v;
    std::vector<Vec4> x_trend;  // the change over the last sub-step, as is the next
    std::vector<Vec4> v_trend;
    std::vector<Vec4>
        pulls;  // m/s^2 from the springs and contacts in the last sub-step: the next one's guess
    std::vector<Vec4> applied;  // N, during the next tick; empty for none
    std::vector<bool> pinned;
    std::size_t pin_count = 0;
    float step = 0;  // s, the last sub-step; 0 if the body has no past

    std::vector<SpringState> spring_states;
    std::vector<CellState> cell_states;
    SheetState sheet_state;
    LaggedFactor factor;
    Gas gas;
    std::vector<Vec4> volume_gradient;  // of the whole solid, if the model has `fills`
    Corotation corotation;
    std::vector<Anchor> anchors;
    std::optional<DragJoint> drag_joint;
    std::vector<float> tensions;
    std::optional<Index> traced;
    std::vector<Sample> samples;

    // The shell, in the world.
    std::vector<Vec3> points;
    std::vector<Vec3> point_velocities;
    std::vector<Vec3> normals;  // not of unit length; empty until a contact needs them in this tick
    bool shell_lags = true;     // behind the nodes
    Bounds bounds;
    Vec4 ball{0};     // centre and radius, around the shell
    float speed = 0;  // m/s, of the fastest node

    Quat rotation = no_rotation;
    RigidMotion motion;  // at the end of the last tick

    float travel_m = 0;         // how far any part should travel in this tick
    float reach_m = 0;          // the same, with a margin
    int impact_ticks = 0;       // for which an impact is still under way
    float contact_impulse = 0;  // N s from its contacts, in this tick
    Vec3 rolling_torque{0};     // N m, with which rolling resistance holds it still
    float contact_loss = 0;
    float knotted_seconds = 0;
    float distortion = 0;  // m, of the node that is farthest from the rest shape
    int still_ticks = 0;
    bool asleep = false;
    Vec4 resting_force{0};   // the sum of `applied`, when it was last awake
    bool touched = false;    // by anything else, in this sub-step
    bool supported = false;  // whether something outside its group of touching bodies pushed on that group
    std::vector<std::pair<BodyId, Wrench>>
        resting_loads;                // what its island puts on rigid bodies as it sleeps
    std::vector<Reaction> reactions;  // of its island's last tick awake, if it is the first of that
    std::uint64_t surroundings = 0;  // a hash of the rigid bodies nearby, by which a sleeper notices a change
};

/// The inertia of masses whose sum of  mass arm arm'  is `spread`. Particles in a line are given a little.
[[nodiscard]] Mat3 inertia_of(const Mat3& spread, const Model& model);

/// Turns `rotation` towards the one that best carries the second factors of `covariance` onto the first.
void fit_rotation(const Mat3& covariance, Quat& rotation, int iterations);

}  // namespace tetrachord::physics::soft
