// Sweeps a group of constraints until they agree. Given many passes, it accelerates them as in
// Silcowitz-Hansen, Niebe and Erleben, "A Nonsmooth Nonlinear Conjugate Gradient Method for Interactive
// Contact Force Problems" (2010), which is what lets a tall stack of small boxes, or a heavy body on a light
// one, stand still.
#pragma once

#include <vector>

#include "runtime/physics/rigid/contact_constraint.hpp"

namespace tetrachord::physics {

class GaussSeidel {
public:
    /// Stops when a pass changes no speed by more than `tolerance`, in m/s. Returns the largest change
    /// of the last pass.
    float solve(std::span<ContactConstraint> constraints, int most_passes, float tolerance);

private:
    struct Conjugate {
        ContactConstraint::Impulses change;  // in the last pass
        ContactConstraint::Impulses direction;
    };

    std::vector<Conjugate> conjugates_;
};

}  // namespace tetrachord::physics
