// When a pair will next strike, by conservative advancement (Mirtich, 1996): the bodies are moved on by no
// more than is known to be safe, and tested again. It is why nothing tunnels, and why a near miss makes no
// sound.
#pragma once

#include <optional>

#include "runtime/physics/rigid/contact_graph.hpp"

namespace tetrachord::physics {

/// The time within this sub-step, from `start` on, of the pair's next impact.
[[nodiscard]] std::optional<float> time_of_impact(ContactGraph& graph, ContactPair& pair, float start);

}  // namespace tetrachord::physics
