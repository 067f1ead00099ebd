// One tick of all the soft bodies: what is near what, the islands, their sub-steps, and sleep.
#pragma once

#include "runtime/physics/soft/contacts.hpp"
#include "runtime/physics/soft/rigid_coupling.hpp"

namespace tetrachord::physics::soft {

class Stepper {
public:
    /// Moves the bodies, and gives the rigid world what it needs to follow in its own step.
    void begin_step(std::span<SoftBody* const> bodies, const Settings& settings, physics::World& rigid);
    void end_step(physics::World& rigid) { coupling_.reconcile(rigid); }

    /// Brings a body that starts under pressure to its inflated shape, unless it is `shaped` already.
    void inflate(SoftBody& body, bool shaped);

    /// Drops all that is known of a body's contacts, and wakes what it touched.
    void forget(const SoftBody& body);

    [[nodiscard]] const Kernels& kernels() const { return solver_.kernels(); }

    std::vector<SoftImpact> impacts;
    std::vector<SoftContact> contacts;
    std::vector<Rub> rubs;
    std::vector<Reaction> reactions;
    Counts counts;

private:
    struct Key {
        SoftId a;
        SoftId b;
        BodyId rigid;
        auto operator<=>(const Key&) const = default;
    };
    struct Island {
        std::vector<SoftBody*> bodies;
        std::vector<Pair*> pairs;
    };

    void find_rigid_pairs(SoftBody& body, const physics::World& rigid);
    void find_soft_pairs(std::span<SoftBody* const> bodies);
    void add_pair(SoftBody& a, SoftBody* b, BodyId rigid);
    [[nodiscard]] std::vector<Island> make_islands(std::span<SoftBody* const> bodies,
                                                   const physics::World& rigid);

    void run_island(const Island& island, physics::World& rigid);
    void open_pairs(const Island& island, const physics::World& rigid);
    [[nodiscard]] int choose_sub_steps(const Island& island) const;
    void add_drag_joint(SoftBody& body);
    void sub_step(const Island& island, const Scheme& scheme, float time);
    void review_contacts(float time, float step);
    void report_contact(const Pair& pair);
    void measure_contact_losses(const Island& island);
    void finish_bodies(const Island& island);
    void update_sleep(const Island& island, std::vector<std::pair<BodyId, Wrench>> loads);

    Settings settings_;
    Solver solver_;
    std::map<Key, Pair> pairs_;
    RigidCoupling coupling_;
    std::vector<ContactPoint> contact_points_;

    std::vector<BodyId> near_;
};

}  // namespace tetrachord::physics::soft
