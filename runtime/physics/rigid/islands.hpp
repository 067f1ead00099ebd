// Groups of dynamic bodies that lean on each other. Each is solved, and falls asleep, as one.
#pragma once

#include <vector>

#include "formats/support/disjoint_sets.hpp"
#include "runtime/physics/rigid/contact_graph.hpp"

namespace tetrachord::physics {

class Islands {
public:
    /// Makes each moving body an island of its own; then joins two; then numbers the islands from 0.
    void reset(const ContactGraph& graph);
    void join(Index first, Index second) noexcept { sets_.attach(first, second); }
    void number(const ContactGraph& graph) noexcept;

    [[nodiscard]] Index count() const noexcept { return count_; }
    [[nodiscard]] Index of_body(Index slot) const noexcept { return numbers_[slot]; }
    [[nodiscard]] Index of_pair(const ContactGraph& graph, const ContactPair& pair) const noexcept {
        return numbers_[graph.bodies[pair.a].dynamic() ? pair.a : pair.b];
    }

    /// At the end of a tick: stops the islands that have lain still for long.
    void put_to_sleep(ContactGraph& graph);

private:
    DisjointSets sets_;
    std::vector<Index> numbers_;
    std::vector<bool> restless_;
    Index count_ = 0;
};

}  // namespace tetrachord::physics
