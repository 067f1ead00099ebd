// The rigid bodies that soft ones meet: taken from their world, followed through the sub-steps, and handed
// back.
//
// The rigid world takes a whole tick under one force, so it would end up elsewhere than the sub-steps did,
// and stiff contacts and joints would turn that gap into energy. So the sub-steps have the last word, unless
// the rigid world met something that they did not know of.
#pragma once

#include <map>

#include "runtime/physics/soft/solver.hpp"

namespace tetrachord::physics::soft {

class RigidCoupling {
public:
    /// Makes the proxies of one island, from ids that may repeat.
    void gather(std::vector<BodyId> touched, std::span<SoftBody* const> bodies, const physics::World& rigid);

    [[nodiscard]] std::span<Proxy> proxies() { return proxies_; }
    [[nodiscard]] Proxy& proxy(BodyId id);

    /// Either side of each sub-step's solve. The supports' rows come last.
    void add_anchors(SoftBody& body, Solver& solver);
    void add_supports(Solver& solver);
    void review_supports(float step);

    /// Gives the rigid world what it needs to follow the island in its own step, and returns the forces.
    std::vector<std::pair<BodyId, Wrench>> hand_back(std::span<SoftBody* const> bodies,
                                                     physics::World& rigid);

    /// After the rigid world's step.
    void reconcile(physics::World& rigid);

private:
    /// A place where a rigid body meets another, so that it does not give way under a soft one.
    struct Support {
        BodyId other;
        int feature = 0;  // tells it from the pair's others, from tick to tick
        Vec3 point_local{0};
        Vec3 normal{0};    // towards the proxy
        float height = 0;  // of the supporting surface along the normal
        float friction = 0;
        ContactCache cache;
        float approach = 0;  // m/s, at the start of the sub-step
        float impulse = 0;   // N s, in this tick
    };

    /// A dynamic proxy's tick.
    struct Record {
        Velocity start;  // before the sub-steps, as is the next
        Vec3 angular_momentum{0};
        std::vector<Support> supports;
        bool landed = false;  // on one of them

        Proxy end;
        Velocity owed;      // the impulse that is left to give after the rigid world's step
        Vec3 expected{0};   // m/s, with which that step ends if nothing else acts
        bool leads = true;  // whether the sub-steps have the last word
        std::vector<std::pair<BodyId, Vec3>> touches;  // the rigid bodies that it met in that step, and where
    };

    void recall(Proxy& proxy, Record& record) const;
    void find_supports(Proxy& proxy, Record& record, const physics::World& rigid) const;
    [[nodiscard]] static Wrench steer(const Proxy& proxy, const Record& record, Vec3 gravity);
    void note_touch(const Touch& own, BodyId other, bool impact, const physics::World& rigid);

    std::vector<Proxy> proxies_;
    std::map<BodyId, Record> records_;  // of all this tick's islands
    std::map<BodyId, Record> last_records_;
};

}  // namespace tetrachord::physics::soft
