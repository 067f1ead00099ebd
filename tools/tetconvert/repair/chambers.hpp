// Finds the spaces that components enclose between them, whichever way they are wound. Around each edge, the
// faces are sorted by angle, and the sides that look at each other bound the same space (Zhou et al., "Mesh
// Arrangements for Solid Geometry", 2016).
#pragma once

#include "tools/tetconvert/repair/soup.hpp"

namespace tetrachord::convert {

/// A closed surface that is thinner than this on average encloses nothing.
inline constexpr double least_enclosed_thickness = 1e-6;

[[nodiscard]] inline bool encloses_something(const ComponentMeasures& measures) {
    return 2 * std::abs(measures.volume) > least_enclosed_thickness * measures.area;
}

/// Returns a closed component for each solid space, and leaves in `components` those that bound none.
[[nodiscard]] std::vector<Component> take_chambers(std::span<const DVec3> points,
                                                   std::vector<Component>& components);

}  // namespace tetrachord::convert
