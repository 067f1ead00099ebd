// Union-find, with path halving.
#pragma once

#include <algorithm>
#include <cassert>
#include <numeric>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t size = 0) { reset(size); }

    /// Makes each item a set of its own.
    void reset(std::size_t size) {
        parents_.resize(size);
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    /// The root of the item's set.
    Index find(Index item) noexcept {
        assert(item < parents_.size());
        while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
        return item;
    }

    /// Keeps the lower root, so that a set made by joins alone has its lowest member as its root.
    void join(Index a, Index b) noexcept {
        const auto [low, high] = std::minmax({find(a), find(b)});
        parents_[high] = low;
    }

    /// Keeps the root of `to`.
    void attach(Index item, Index to) noexcept { parents_[find(item)] = find(to); }

    /// The members of each set, in ascending order throughout.
    std::vector<std::vector<Index>> sets() {
        std::vector<std::vector<Index>> all;
        std::vector<Index> places(parents_.size(), ~Index{0});
        for (Index item = 0; item < parents_.size(); ++item) {
            Index& place = places[find(item)];
            place = std::min(place, static_cast<Index>(all.size()));
            if (place == all.size()) all.emplace_back();
            all[place].push_back(item);
        }
        return all;
    }

private:
    std::vector<Index> parents_;
};

}  // namespace tetrachord
