// The peer: our network as a Jolt soft body, with each spring's and each cell's own compliance.
#pragma once

#include <memory>

#include "runtime/base/soft_events.hpp"

namespace tetrachord::bench {

/// Alone over the ground, and never asleep. Jolt's soft bodies do not meet each other.
class JoltSoftBody {
public:
    JoltSoftBody(const SoftNetwork& network, float height, int sub_steps);
    ~JoltSoftBody();

    void tick();

    /// m above the ground, of its lowest node.
    [[nodiscard]] float lowest() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tetrachord::bench
