// Bounding volume hierarchies by median splits, stored depth first: a branch's first child follows it.
#pragma once

#include <vector>

#include "formats/support/aabb.hpp"

namespace tetrachord {

/// A leaf is {first item, count}; a branch is {second child, 0}.
using TreeLink = std::array<Index, 2>;
inline constexpr std::size_t max_tree_depth = 40;

struct TreeShape {
    std::vector<Index> order;  // the items as the leaves count them
    std::vector<TreeLink> links;
};

/// A tree over items at the given places, which are Vec3 or DVec3; empty if there are none.
template <class Vec>
[[nodiscard]] TreeShape split_at_medians(const std::vector<Vec>& centres, Index leaf_size);

/// The box of each node, from `box_of(place in the order)`.
[[nodiscard]] auto fit_boxes(const std::vector<TreeLink>& links, auto&& box_of) {
    std::vector<std::decay_t<decltype(box_of(0))>> boxes(links.size());
    for (std::size_t at = links.size(); at-- > 0;) {
        const auto [first, count] = links[at];
        boxes[at] = count == 0 ? boxes[at + 1] : box_of(first);
        if (count == 0) boxes[at].include(boxes[first]);
        for (Index i = 1; i < count; ++i) boxes[at].include(box_of(first + i));
    }
    return boxes;
}

/// Goes depth first into the nodes that `enter(node)` accepts, and calls `visit(place in the order)` in the
/// leaves.
void walk_tree(const std::vector<TreeLink>& links, auto&& enter, auto&& visit) {
    std::array<Index, max_tree_depth + 1> waiting;
    waiting[0] = 0;
    for (std::size_t depth = links.empty() ? 0 : 1; depth > 0;) {
        const Index at = waiting[--depth];
        if (!enter(at)) continue;
        const auto [first, count] = links[at];
        for (Index i = 0; i < count; ++i) visit(first + i);
        if (count == 0) {
            waiting[depth++] = first;
            waiting[depth++] = at + 1;
        }
    }
}

}  // namespace tetrachord
