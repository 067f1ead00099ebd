#include "formats/support/tree.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <span>

namespace tetrachord {
namespace {

template <class Vec>
void split(TreeShape& tree, const std::vector<Vec>& centres, Index first, Index count, Index leaf_size) {
    const std::size_t self = tree.links.size();
    tree.links.push_back({first, count});
    if (count <= leaf_size) return;

    const std::span<Index> items = std::span(tree.order).subspan(first, count);
    BasicAabb<Vec> box;
    for (const Index item : items) box.add(centres[item]);
    const Vec size = box.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const Index half = count / 2;
    std::ranges::nth_element(items, items.begin() + half, {},
                             [&](Index item) { return centres[item][axis]; });
    split(tree, centres, first, half, leaf_size);
    tree.links[self] = {static_cast<Index>(tree.links.size()), 0};
    split(tree, centres, first + half, count - half, leaf_size);
}

}  // namespace

template <class Vec>
TreeShape split_at_medians(const std::vector<Vec>& centres, Index leaf_size) {
    assert(leaf_size > 0);
    TreeShape tree{std::vector<Index>(centres.size())};
    std::iota(tree.order.begin(), tree.order.end(), 0);
    if (!centres.empty()) split(tree, centres, 0, static_cast<Index>(centres.size()), leaf_size);
    return tree;
}

template TreeShape split_at_medians(const std::vector<Vec3>&, Index);
template TreeShape split_at_medians(const std::vector<DVec3>&, Index);

}  // namespace tetrachord
