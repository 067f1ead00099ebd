// The steady forces of contact in one sub-step: what holds bodies up, rolls them and drags on them.
#pragma once

#include <vector>

#include "runtime/physics/rigid/gauss_seidel.hpp"
#include "runtime/physics/rigid/islands.hpp"

namespace tetrachord::physics {

class Loads {
public:
    /// Adds gravity and the contacts' impulses to the velocities, and works out the nudges out of overlaps.
    void solve(Space& space, Islands& islands);

private:
    struct Entry {
        Pair* pair = nullptr;
        Patch* patch = nullptr;
        Index body = 0;  // a dynamic one of the two
        bool overlaps = false;
        bool anchored = false;  // the other is not dynamic
    };

    void gather(Space& space, Islands& islands);
    void sort_by_island(const Islands& islands);
    void solve_island(Space& space, std::span<const Entry> entries);

    std::vector<Entry> gathered_;
    std::vector<Entry> sorted_;
    std::vector<Index> starts_;
    std::vector<Constraint> constraints_;
    Solver solver_;
};

}  // namespace tetrachord::physics
