// The steady forces of contact in one sub-step: what holds bodies up, rolls them and drags on them.
#pragma once

#include <vector>

#include "runtime/physics/rigid/gauss_seidel.hpp"
#include "runtime/physics/rigid/islands.hpp"
#include "runtime/physics/rigid/support_sweep.hpp"

namespace tetrachord::physics {

class ContactSolver {
public:
    /// Adds gravity and the contacts' impulses to the velocities, and works out the corrections out of
    /// overlaps.
    void solve(ContactGraph& graph, Islands& islands);

private:
    struct Entry {
        ContactPair* pair = nullptr;
        ContactPatch* patch = nullptr;
        Index body = 0;  // a dynamic one of the two
        bool overlaps = false;
        bool anchored = false;  // the other is not dynamic
    };

    void gather(ContactGraph& graph, Islands& islands);
    void sort_by_island(const Islands& islands);
    void solve_island(ContactGraph& graph, std::span<const Entry> entries);
    void pay_for_lift(ContactGraph& graph);

    std::vector<Entry> gathered_;
    std::vector<Entry> sorted_;
    std::vector<Index> starts_;
    std::vector<ContactConstraint> constraints_;
    std::vector<ContactPair*> pairs_;  // of the island that is being solved
    std::vector<Index> members_;       // its bodies
    GaussSeidel solver_;
    SupportSweep support_sweep_;
};

}  // namespace tetrachord::physics
