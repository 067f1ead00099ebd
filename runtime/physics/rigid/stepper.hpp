// One tick. Each sub-step tests the pairs that have moved, resolves the impacts at their own times, solves
// the lasting contacts, and moves the bodies.
#pragma once

#include "runtime/physics/rigid/contact_solver.hpp"
#include "runtime/physics/rigid/impact_solver.hpp"
#include "runtime/physics/rigid/refinement.hpp"

namespace tetrachord::physics {

class Stepper {
public:
    void step(ContactGraph& graph);

    /// Has the next step begin by letting this body down in silence.
    void settle_first(BodyId id) { unsettled_.push_back(id); }

    [[nodiscard]] Frame now(int sample_rate) const noexcept {
        return ticks_ * sample_rate / ticks_per_second;
    }
    [[nodiscard]] std::span<const Impact> impacts() const noexcept { return impacts_; }
    [[nodiscard]] std::span<const Contact> contacts() const noexcept { return contacts_; }

private:
    void settle(ContactGraph& graph);
    // `start` is in ticks.
    void take_sub_steps(ContactGraph& graph);
    void step_groups(ContactGraph& graph, std::span<const Refinement::Share> shares, double start);
    void advance(ContactGraph& graph, double start);

    ImpactSolver impact_solver_;
    ContactSolver contact_solver_;
    Islands islands_;
    Refinement refinement_;
    std::vector<Index> stepped_;
    std::vector<BodyId> unsettled_;
    std::vector<Impact> impacts_;
    std::vector<Contact> contacts_;
    std::int64_t ticks_ = 0;
};

}  // namespace tetrachord::physics
