// Which edges of two sheets, or of one, lie near each other. A sheet is far thinner than its edges are long,
// so two of them can cross where no point is near a face.
#pragma once

#include "runtime/physics/soft/solver.hpp"

namespace tetrachord::physics::soft {

/// A sheet's edges are its springs, and its shell's points are its nodes.
[[nodiscard]] inline const Edge& edge_of(const SoftBody& sheet, Index edge) {
    return sheet.model->network.springs[edge].ends;
}

struct EdgePair {
    std::array<Index, 2> edges{};  // of the first shell, and of the second
    Vec3 side{0};                  // the normal towards the first, if they were near in the last sub-step
    ContactCache cache;
};

/// Some edges of a body's shell.
struct EdgeSet {
    const SoftBody& body;
    std::vector<Index> edges;
};

/// Sets `pairs` to those that could come within `reach` of each other in so many `seconds`, in the order of
/// their edges. Any that it held already keep their memory. The two sets may be one.
void find_edge_pairs(const EdgeSet& a, const EdgeSet& b, float reach, float seconds,
                     std::vector<EdgePair>& pairs);

/// Where two segments are nearest.
struct EdgeGap {
    Vec2 along{0};   // the share of the way along each
    Vec3 offset{0};  // from the second to the first
    Vec3 across{0};  // the unit normal to both; zero if they are parallel or an end is nearest
};
[[nodiscard]] EdgeGap edge_gap(const SoftBody& a, const Edge& first, const SoftBody& b, const Edge& second);

}  // namespace tetrachord::physics::soft
