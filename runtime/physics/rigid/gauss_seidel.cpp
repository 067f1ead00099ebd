#include "runtime/physics/rigid/gauss_seidel.hpp"

#include <cassert>

namespace tetrachord::physics {

float GaussSeidel::solve(std::span<ContactConstraint> constraints, int most_passes, float tolerance) {
    assert(most_passes > 0);
    constexpr int plain_passes = 3;  // which is all that most groups need
    for (int pass = 0; pass < plain_passes; ++pass) {
        float largest = 0;
        for (std::size_t i = 0; i < constraints.size(); ++i) {
            if (i + 4 < constraints.size()) constraints[i + 4].fetch();
            largest = std::max(largest, constraints[i].solve());
        }
        if (largest < tolerance || pass == most_passes - 1) return largest;
    }
    conjugates_.assign(constraints.size(), {});
    float last_energy = 0;
    for (int pass = plain_passes;; ++pass) {
        float largest = 0;
        float energy = 0;
        for (std::size_t i = 0; i < constraints.size(); ++i) {
            const ContactConstraint::Impulses before = constraints[i].impulses();
            largest = std::max(largest, constraints[i].solve());
            const ContactConstraint::Impulses after = constraints[i].impulses();
            const auto& [normal, friction_impulse] = conjugates_[i].change = {
                after.normal - before.normal, after.friction_impulse - before.friction_impulse};
            energy += (dot(normal, normal) + dot(friction_impulse, friction_impulse)) *
                      constraints[i].inverse_mass();
        }
        // It must end on a plain pass, as only that leaves every impulse within its bounds.
        if (largest < tolerance || pass == most_passes - 1) return largest;
        const float momentum = energy < last_energy ? energy / last_energy : 0;
        last_energy = energy;
        for (std::size_t i = 0; i < constraints.size(); ++i) {
            auto& [change, direction] = conjugates_[i];
            direction = {momentum * direction.normal, momentum * direction.friction_impulse};
            if (momentum > 0) constraints[i].add(direction);
            direction = {direction.normal + change.normal,
                         direction.friction_impulse + change.friction_impulse};
        }
    }
}

}  // namespace tetrachord::physics
