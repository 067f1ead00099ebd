// One tick. Each sub-step tests the pairs that have moved, resolves the impacts at their own times, solves
// the loads, and moves the bodies.
#pragma once

#include "runtime/physics/rigid/contact_solver.hpp"
#include "runtime/physics/rigid/impact_solver.hpp"

namespace tetrachord::physics {

class Stepper {
public:
    void step(ContactGraph& graph);

    [[nodiscard]] Frame now(int sample_rate) const noexcept {
        return ticks_ * sample_rate / ticks_per_second;
    }
    [[nodiscard]] std::span<const Impact> impacts() const noexcept { return impacts_; }
    [[nodiscard]] std::span<const Contact> contacts() const noexcept { return contacts_; }

private:
    ImpactSolver impact_solver_;
    ContactSolver contact_solver_;
    Islands islands_;
    std::vector<Impact> impacts_;
    std::vector<Contact> contacts_;
    std::int64_t ticks_ = 0;
};

}  // namespace tetrachord::physics
