// Lets each group of bodies that may touch take the steps that it needs. A whirring coin or a stack that is
// settling divides the world's sub-step by 2, 4 or 8, and everything else takes it whole.
#pragma once

#include <vector>

#include "formats/support/disjoint_sets.hpp"
#include "runtime/physics/rigid/contact_graph.hpp"

namespace tetrachord::physics {

class Refinement {
public:
    struct Share {
        Index slot = 0;
        int steps = 1;
    };

    /// Each moving body's steps in the coming sub-step, given the pairs that are active in it. Empty if all
    /// take one. It lasts until the next call.
    std::span<const Share> plan(ContactGraph& graph);

private:
    struct Group {
        float needed = 1;
        int bodies = 0;
        int steps = 0;  // 0 until it is decided
    };

    DisjointSets sets_;
    std::vector<Group> groups_;  // by their roots
    std::vector<Share> shares_;
};

}  // namespace tetrachord::physics
