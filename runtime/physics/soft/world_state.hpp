// What a World holds, for the files that implement it.
#pragma once

#include "runtime/physics/soft/stepper.hpp"

namespace tetrachord::physics::soft {

struct World::State {
    explicit State(const Settings& chosen) : settings(chosen), pool(chosen.capacity) {}

    [[nodiscard]] SoftBody* find(SoftId id) const {
        return pool.contains(id) ? slots[id.slot].get() : nullptr;
    }

    /// After its nodes have been moved by hand.
    void restart(SoftBody& body) {
        stepper.forget(body);
        body.rolling_torque = Vec3(0);
        body.measure_terms(stepper.kernels(), true);
        body.refresh();
        body.wake();
    }

    Settings settings;
    HandlePool<SoftId> pool;
    std::vector<std::unique_ptr<SoftBody>> slots;
    std::vector<SoftId> ids;  // oldest first, as are the bodies
    std::vector<SoftBody*> bodies;
    Stepper stepper;
};

}  // namespace tetrachord::physics::soft
