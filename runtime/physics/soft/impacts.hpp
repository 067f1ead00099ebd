// Tells an impact from the rest of a contact, at the moment that it begins.
//
// The sound cannot wait for an impact to end, so its impulse and length are foretold: by the momentum of the
// two bodies, and by Hertz's theory (Johnson, "Contact Mechanics", 1985, chapter 11) or that of a flat punch.
#pragma once

#include "runtime/physics/soft/contacts.hpp"

namespace tetrachord::physics::soft {

/// Given a pair's contacts, just after the sub-step that began `time` into the tick.
[[nodiscard]] std::optional<SoftImpact> find_impact(std::span<const ContactPoint> contacts,
                                                    std::span<const Row> rows, float time, float step);

/// An impact from something that the world does not know.
[[nodiscard]] NodeForce outside_impact(const SoftBody& body, const ShellPlace& place, Vec3 impulse,
                                       float speed);

/// The noise that a pair's sliding in the last tick makes in one of its soft sides.
[[nodiscard]] NodeForce scrape_of(const Pair& pair, const SoftBody& body);

/// The force over the depth, in N/m, when a hollow body is flattened so deep. It is 0 for any other.
[[nodiscard]] float wall_stiffness(const SoftBody& body, float depth);

}  // namespace tetrachord::physics::soft
