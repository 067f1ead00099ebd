// Chooses the test that suits a pair of shapes.
#pragma once

#include <vector>

#include "runtime/physics/collision/probes.hpp"

namespace tetrachord::physics {

class NarrowPhase {
public:
    /// The result lasts until the next call. `a` is not a plane.
    const Manifold& collide(const Placed& a, const Placed& b, const Tolerances& tolerances, WarmStart& start);
    const Manifold& collide(const Placed& a, const Placed& b, const Tolerances& tolerances) {
        WarmStart cold;
        return collide(a, b, tolerances, cold);
    }

private:
    float find_points(const Placed& a, const Placed& b, const Tolerances& tolerances, WarmStart& start);
    float probe_both_ways(const Placed& a, const Placed& b, float window);
    void mirror_from(std::size_t first) noexcept;

    Prober prober_;
    std::vector<ManifoldPoint> points_;
    Manifold manifold_;
};

}  // namespace tetrachord::physics
