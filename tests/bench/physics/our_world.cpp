#include <algorithm>

#include "runtime/physics/collision/narrow_phase.hpp"
#include "tests/bench/physics/contenders.hpp"

namespace tetrachord::bench {
namespace {

class OurWorld final : public Contender {
public:
    explicit OurWorld(const std::vector<physics::BodyDef>& defs) {
        for (const physics::BodyDef& def : defs) bodies_.push_back(*world_.add(def));
    }

    void tick() override { world_.step(); }

    float deepest_overlap() override {
        const auto placed = [](const physics::BodyView& body) {
            return physics::Placed{body.collider, body.pose.position, mat3_cast(body.pose.rotation)};
        };
        physics::NarrowPhase narrow;
        std::vector<BodyId> near;
        float deepest = 0;
        for (const BodyId id : bodies_) {
            const physics::BodyView body = *world_.view(id);
            if (body.motion != physics::Motion::dynamic) continue;
            world_.overlapping(body.bounds, near);
            for (const BodyId other : near) {
                if (other == id) continue;
                const physics::Manifold& manifold =
                    narrow.collide(placed(body), placed(*world_.view(other)), {.slop = 1e-4F});
                for (const physics::ManifoldPoint& point : manifold.all())
                    deepest = std::max(deepest, -point.gap);
            }
        }
        return deepest;
    }

private:
    physics::World world_ = *physics::World::create({.sleeping = false});
    std::vector<BodyId> bodies_;
};

}  // namespace

std::unique_ptr<Contender> make_our_world(const std::vector<physics::BodyDef>& defs) {
    return std::make_unique<OurWorld>(defs);
}

float dynamic_mass(const physics::BodyDef& def) {
    physics::World scales = *physics::World::create();
    return def.motion == physics::Motion::dynamic ? scales.view(*scales.add(def))->mass : 0;
}

}  // namespace tetrachord::bench
