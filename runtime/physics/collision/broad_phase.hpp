// Finds the bodies whose loose boxes meet a box. The tree only grows between rebuilds, so it is right at
// every moment, and a body that is knocked in a new direction finds its new neighbours within the same
// sub-step.
#pragma once

#include <vector>

#include "formats/support/tree.hpp"
#include "runtime/physics/collision/aligned.hpp"

namespace tetrachord::physics {

class BroadPhase {
public:
    /// Adds a slot, or gives it a new box.
    void place(Index slot, const BoundsA& box);
    void remove(Index slot) noexcept;
    [[nodiscard]] const BoundsA& box(Index slot) const noexcept { return entries_[slot].box; }

    /// Rebuilds the tree if enough has changed to make that pay.
    void tidy();

    /// Visits the slots whose boxes `meets(box)` accepts; it must accept any box around one that it accepts.
    void for_each(auto&& meets, auto&& visit) const {
        const auto offer = [&](Index slot) {
            if (entries_[slot].present && meets(entries_[slot].box)) visit(slot);
        };
        walk_tree(
            tree_.links, [&](Index node) { return meets(boxes_[node]); },
            [&](Index item) { offer(tree_.order[item]); });
        for (const Index slot : newcomers_) offer(slot);
    }

private:
    static constexpr Index nowhere = ~Index{0};
    static constexpr Index newcomer = nowhere - 1;

    struct Entry {
        BoundsA box;
        Index leaf = nowhere;
        bool present = false;
    };

    void rebuild();

    std::vector<Entry> entries_;
    TreeShape tree_;  // its order holds slots
    std::vector<BoundsA> boxes_;
    std::vector<Index> parents_;
    std::vector<Index> newcomers_;  // not yet in the tree
    std::size_t changes_ = 0;
};

}  // namespace tetrachord::physics
