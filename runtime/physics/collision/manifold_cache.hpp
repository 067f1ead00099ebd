// Probing two meshes can take milliseconds. While they keep their places against each other, as in a stack
// that sways or is carried, the last result is only turned with them.
#pragma once

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/collision/manifold.hpp"

namespace tetrachord::physics {

class ManifoldCache {
public:
    void store(const Placed& a, const Placed& b, float window, const Manifold& manifold) noexcept;

    /// Fills `manifold` and returns true, unless A has moved against B by more than `leeway` since.
    bool recall(const Placed& a, const Placed& b, float window, float leeway,
                Manifold& manifold) const noexcept;

private:
    Manifold local_;  // in A's space
    Placed a_in_b_;
    float window_ = -1;
};

}  // namespace tetrachord::physics
