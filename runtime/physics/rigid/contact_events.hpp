// Turns patches into the events that the sound library hears.
#pragma once

#include <vector>

#include "runtime/physics/rigid/contact_graph.hpp"

namespace tetrachord::physics {

/// The patch with the greatest load, of at least one.
[[nodiscard]] const ContactPatch& heaviest(std::span<const ContactPatch> patches) noexcept;

/// One body's side of a contact. `arm` runs from its centre, and all three are in the world's axes.
[[nodiscard]] Touch make_touch(BodyId id, const Collider& collider, const Mat3A& axes, Vec3A arm, Vec3A push,
                               Vec3A drag) noexcept;

/// Both sides of a loaded patch, `time` into the sub-step.
[[nodiscard]] std::array<Touch, 2> touches(const Body& a, const Body& b, const ContactPatch& patch,
                                           float time) noexcept;

/// Adds an impact to the tick's. One that follows the pair's last within a millisecond, as the corners of a
/// die do when it lands flat, is part of the same impact.
void report_impact(ContactPair& pair, const Impact& impact, int sample_rate, std::vector<Impact>& impacts);

/// After each sub-step's solve: adds up the load, and follows the contact over A's surface.
void record_load(ContactPair& pair, const Body& a, float load, float seconds) noexcept;

/// After the tick: one Contact for each pair that bears a load.
void report_contacts(ContactGraph& graph, Frame start, std::vector<Contact>& contacts);

}  // namespace tetrachord::physics
