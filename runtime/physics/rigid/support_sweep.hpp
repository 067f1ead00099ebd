// A first guess at the impulses in a stack. Gauss-Seidel carries a load down by one body in each pass, and a
// bending moment far more slowly, so a tall stack sways and sinks. If the stack stands, one sweep from the
// top is exact: each body is stopped against those below it as if they were fixed, and they take the
// reaction. This is the shock propagation of Guendelman, Bridson and Fedkiw (2003) run downward, so that
// weight is passed on. It only seeds the solver, by a line search on the solver's own cost, so a stack can
// still fall.
#pragma once

#include <vector>

#include "runtime/physics/rigid/contact_graph.hpp"
#include "runtime/physics/rigid/gauss_seidel.hpp"

namespace tetrachord::physics {

class SupportSweep {
public:
    /// `pairs` are those of one island, whose patches' impulses have been applied. `tolerance` is in m/s.
    void improve(ContactGraph& graph, std::span<ContactPair* const> pairs, float tolerance);

private:
    struct Member {
        Index slot = 0;
        int height = 0;  // contacts between it and something that cannot move
        Twist before;
    };

    void rank(const ContactGraph& graph, std::span<ContactPair* const> pairs);
    [[nodiscard]] int height_of(const ContactGraph& graph, Index slot) const noexcept;
    void stop(ContactGraph& graph, const Member& member, std::span<ContactPair* const> pairs,
              float tolerance);

    /// What the solver minimises, in J.
    [[nodiscard]] float cost(const ContactGraph& graph, std::span<ContactPair* const> pairs) const noexcept;
    /// Keeps only a share of the change from the saved impulses.
    void blend(ContactGraph& graph, std::span<ContactPair* const> pairs, float share);

    std::vector<Member> members_;  // from the bottom up
    std::vector<ContactPair*> supports_;
    std::vector<ContactPatch> saved_;
    std::vector<ContactConstraint> constraints_;
    Body anchor_;  // stands in for whatever is below
    GaussSeidel solver_;
};

}  // namespace tetrachord::physics
