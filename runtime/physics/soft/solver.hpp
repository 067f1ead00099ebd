// One implicit sub-step for bodies that may touch each other.
//
// The step is the minimum of inertia plus energy (Gast, Schroeder, Stomakhin, Jiang and Teran, "Optimization
// Integrator for Large Time Steps", 2015), found by Newton's method with a line search and conjugate
// gradients, which preconditioner.cpp makes converge on slender and stiff bodies too. Contacts and joints are
// stiff springs within the same minimum, so a body feels its whole mass behind each of them, and so do the
// rigid bodies that it meets.
#pragma once

#include "formats/support/disjoint_sets.hpp"
#include "runtime/physics/soft/body.hpp"

namespace tetrachord::physics::soft {

[[nodiscard]] inline Vec4 lift(Vec3 value) {
    return {value, 0};
}

/// What BDF2 remembers of a rigid body's last sub-step.
struct RigidTrend {
    Displacement pose;
    Velocity velocity;
    float step = 0;          // s; 0 if it has no past
    bool supported = false;  // as a soft body's
};

/// A rigid body, followed through the sub-steps. One that nodes are anchored to is integrated as they are,
/// since only then do the two keep their momentum. Any other has no past.
struct Proxy {
    BodyView view;
    bool anchored = false;
    Mat3 inertia_local{0};  // 0 if it cannot be turned
    RigidTrend trend;
    Vec3 support{0};  // the direction in which another rigid body holds it, if any does

    // In this sub-step.
    Index first = 0;  // its two unknowns: a shift, then a turn
    Scheme scheme{Integrator::implicit_euler, 1};
    Displacement travel;  // to where it would go if nothing pushed
    Mat3 inertia{0};      // there

    // What the soft bodies have given it in this tick; and the same, weighted by the share of the tick that
    // was left, which is how much of it shows in the position.
    Velocity impulse;
    Velocity early_impulse;

    [[nodiscard]] bool dynamic() const { return view.inverse_mass > 0; }
    [[nodiscard]] Mat3 inertia_at(Quat rotation) const {
        return mat3_cast(rotation) * inertia_local * transpose(mat3_cast(rotation));
    }
};

/// The turn about an axis by its length in radians.
[[nodiscard]] inline Quat turn_by(Vec3 angle) {
    const float size = length(angle);
    return size > 0 ? angleAxis(size, angle / size) : no_rotation;
}

[[nodiscard]] inline Mat3 cross_matrix(Vec3 v) {
    return {0, v.z, -v.y, -v.z, 0, v.x, v.y, -v.x, 0};
}

/// What a contact remembers from one sub-step to the next.
struct ContactCache {
    float force = 0;  // N along the normal
    float depth = 0;  // m
    Vec3 shear{0};    // m by which friction's spring is stretched
};

/// A spring on the motion of a point of one body, less that of a point of another.
struct Row {
    Index first = 0;  // among the solver's weights
    Index count = 0;
    Proxy* proxy = nullptr;
    Vec3 arm{0};  // from the proxy's centre
    Vec3 normal{0, 1, 0};
    Vec3 offset{0};       // the stretch if nothing pushes; along the normal it is the gap
    float stiffness = 0;  // N/m
    float friction = 0;
    float max_force = 0;  // N; if positive, the spring pulls in every direction, up to this force
    ContactCache* cache = nullptr;
    bool within_body = false;  // both points are of one soft body

    // As the solver leaves it.
    float along = 0;  // N/m
    float across = 0;
    Vec3 stretch{0};
    std::array<Index, 2> members{};

    [[nodiscard]] bool is_joint() const { return max_force > 0; }
    [[nodiscard]] bool moves_proxy() const { return proxy != nullptr && proxy->dynamic(); }
    [[nodiscard]] Mat3 matrix() const {
        return Mat3(across) + outerProduct((along - across) * normal, normal);
    }
    [[nodiscard]] Vec3 resist(Vec3 motion) const {
        return across * motion + (along - across) * dot(normal, motion) * normal;
    }
};

class Solver {
public:
    struct Weight {
        Index node;
        float weight;
    };

    void begin(std::span<SoftBody* const> bodies, std::span<Proxy> proxies);

    /// Finds where everything would go if nothing pushed, and clears the rows.
    void predict(const Scheme& scheme, Vec3 gravity);

    /// Adds a row, whose `offset` is its stretch now. Then `weigh` gives it the points that it acts on.
    Row& add_row(const Row& row);
    void weigh(Row& row, const SoftBody& body, const Embedded& point, float factor);

    /// How stiff a contact with a point can be without slowing the solver, in N/m.
    [[nodiscard]] float contact_stiffness(const SoftBody& body, const Embedded& point) const;

    /// Solves, and moves the bodies and proxies. `left` is the share of the tick that remains, this sub-step
    /// included. Bodies that no row joins are solved apart. Returns the iterations, summed over the bodies.
    int advance(float left);

    [[nodiscard]] std::span<Row> rows() { return rows_; }
    [[nodiscard]] const Scheme& scheme() const { return scheme_; }
    [[nodiscard]] const Kernels& kernels() const { return kernels_; }

private:
    /// The unknowns of one body or dynamic proxy.
    struct Member {
        Index first = 0;
        Index count = 0;  // even
        SoftBody* body = nullptr;
        Proxy* proxy = nullptr;
        float noise = 0;        // what rounding leaves of its residual's measure
        float slack = 0;        // J that rounding hides of its energy
        float unseen = 0;       // the measure of an error that would not show in a body that touches nothing
        bool factored = false;  // whether its factor preconditions it, rather than its diagonal
        bool fresh = false;     // whether that factor was made for this very matrix

        /// Whether its diagonal preconditions it, with a term for each node's normal.
        [[nodiscard]] bool uses_normals() const {
            return body != nullptr && !factored && !body->model->sheet.empty();
        }

        // Its rigid motions, in the coarse matrix.
        Index slot = 0;
        float mass = 0;  // over beta_h^2, as is the inertia; 0 for a pinned body, which has no such motions
        Mat3 inertia{0};
        Wrench net;  // of the forces that were last given to it
    };

    /// The whole of a group, about its centre of mass.
    struct GroupMotion {
        DVec3 centre{0};
        Vec3 angular_momentum{0};
        DMat3 inertia{0};
    };

    void invent_past(SoftBody& body) const;
    void guess_rigidly(const SoftBody& body, std::size_t first, float within);
    void predict_body(Member& member);
    void predict_proxy(const Member& member);
    [[nodiscard]] Vec3 motion_of(const Row& row, const std::vector<Vec4>& values) const;
    void push(const Row& row, Vec3 force, std::vector<Vec4>& out) const;
    [[nodiscard]] static Vec4 turning_inertia(const Proxy& proxy, const std::vector<Vec4>& values);
    [[nodiscard]] std::span<const Weight> weights_of(const Row& row) const {
        return {weights_.data() + row.first, row.count};
    }
    [[nodiscard]] CgVectors cg_vectors(const Member& member);
    void join_members();

    // These work on one group of members, and are in newton.cpp.
    void for_each_unknown(auto&& use) const;
    [[nodiscard]] static float weighed(const Member& member, const std::vector<Vec4>& values,
                                       const std::vector<Vec4>& weights);
    [[nodiscard]] float weighed(const std::vector<Vec4>& values, const std::vector<Vec4>& weights) const;
    double find_forces();
    [[nodiscard]] double row_energy() const;
    double set_rows(bool first);
    [[nodiscard]] float residual_error(bool after_a_step);
    int solve_linear(float tolerance);
    void search_line(double& energy);
    int minimise();
    float curvature_along_direction();
    void cancel_residual_work();
    void balance();

    // As do these, in preconditioner.cpp.
    [[nodiscard]] static bool needs_factor(const SoftBody& body, float beta_h, float diagonal_sum);
    void find_rigid_motions();
    void find_normals(const Member& member);
    void weigh_normals();
    float correct_normals(const Member& member);
    void factorise_coarse();
    float add_coarse(const std::vector<Vec4>& forces, std::vector<Vec4>& out);
    void factorise(Member& member);
    void prepare_factors();
    bool renew_factors(int iteration);
    float solve_factor(const Member& member);
    float precondition(bool coarse);

    [[nodiscard]] GroupMotion group_motion() const;
    void spin_group(Vec3 angular_momentum);
    void move_group();
    void move_body(SoftBody& body, std::size_t first);
    static void move_proxy(Proxy& proxy, const Displacement& shift);

    Kernels kernels_ = vector_kernels();
    Scheme scheme_{Integrator::bdf2, 1};
    Vec3 gravity_{0};
    std::span<Proxy> proxies_;
    std::vector<Member> members_;
    DisjointSets groups_;        // of the members that rows join
    std::vector<Index> firsts_;  // of each body's nodes, by its slot
    std::vector<Row> rows_;
    std::vector<Weight> weights_;

    std::vector<Member*> group_;
    std::vector<Row*> group_rows_;
    std::vector<Row*> active_;  // those of them that push
    BandMatrix coarse_;
    std::vector<Index> coarse_lasts_;

    // One value for each unknown, which is the shift from where it would go if nothing pushed.
    std::vector<Index> owners_;  // members
    std::vector<float> diagonal_;
    std::vector<Vec4> inertias_;          // mass over beta_h^2
    std::vector<Vec4> inverse_inertias_;  // its inverse; 0 for what is held
    std::vector<Vec4> travel_;            // to where it would go
    std::vector<Vec4> shift_;
    std::vector<Vec4> trial_;
    std::vector<Vec4> forces_;  // all but the rows'
    std::vector<Vec4> residual_;
    std::vector<Vec4> arms_;           // from the centre of mass; w is 1, or 0 in padding
    std::vector<Vec4> normals_;        // of a sheet, with the diagonal along each in w
    std::vector<float> normal_gives_;  // what the preconditioner gains along it
    std::vector<Vec4> preconditioner_;
    std::vector<Vec4> correction_;
    std::vector<Vec4> change_;
    std::vector<Vec4> direction_;
    std::vector<Vec4> product_;
};

}  // namespace tetrachord::physics::soft
