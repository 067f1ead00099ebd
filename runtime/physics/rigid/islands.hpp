// Groups of dynamic bodies that lean on each other. Each is solved, and falls asleep, as one.
#pragma once

#include <vector>

#include "formats/support/disjoint_sets.hpp"
#include "runtime/physics/rigid/contact_graph.hpp"

namespace tetrachord::physics {

class Islands {
public:
    /// Makes each moving body an island of its own; then joins two; then numbers the islands from 0.
    void reset(const Space& space);
    void join(Index first, Index second) noexcept { sets_.attach(first, second); }
    void number(const Space& space) noexcept;

    [[nodiscard]] Index count() const noexcept { return count_; }
    [[nodiscard]] Index of_body(Index slot) const noexcept { return numbers_[slot]; }
    [[nodiscard]] Index of_pair(const Space& space, const Pair& pair) const noexcept {
        return numbers_[space.bodies[pair.a].dynamic() ? pair.a : pair.b];
    }

    /// At the end of a tick, with the islands of its last sub-step: stops those that have lain still for
    /// long.
    void put_to_sleep(Space& space);

private:
    DisjointSets sets_;
    std::vector<Index> numbers_;
    std::vector<bool> restless_;
    Index count_ = 0;
};

}  // namespace tetrachord::physics
