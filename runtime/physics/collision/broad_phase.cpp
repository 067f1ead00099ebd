#include "runtime/physics/collision/broad_phase.hpp"

namespace tetrachord::physics {

void BroadPhase::place(Index slot, const BoundsA& box) {
    if (slot >= entries_.size()) entries_.resize(slot + 1);
    Entry& entry = entries_[slot];
    entry.box = box;
    entry.present = true;
    ++changes_;
    if (entry.leaf == nowhere) {
        entry.leaf = newcomer;
        newcomers_.push_back(slot);
    }
    for (Index node = entry.leaf; node < newcomer; node = parents_[node]) {
        if (boxes_[node].contains(box)) break;
        boxes_[node].include(box);
    }
}

void BroadPhase::remove(Index slot) noexcept {
    if (slot < entries_.size()) entries_[slot].present = false;
    ++changes_;
}

void BroadPhase::tidy() {
    constexpr std::size_t most_newcomers = 32;
    if (newcomers_.size() > most_newcomers || 2 * changes_ > tree_.order.size()) rebuild();
}

void BroadPhase::rebuild() {
    constexpr Index leaf_size = 4;
    std::vector<Index> slots;
    std::vector<Vec3> centres;
    for (Index slot = 0; slot < entries_.size(); ++slot) {
        entries_[slot].leaf = nowhere;
        if (!entries_[slot].present) continue;
        slots.push_back(slot);
        centres.push_back(entries_[slot].box.lower + entries_[slot].box.upper);
    }
    tree_ = split_at_medians(centres, leaf_size);
    for (Index& item : tree_.order) item = slots[item];
    boxes_ = fit_boxes(tree_.links, [&](Index item) { return box(tree_.order[item]); });
    parents_.assign(boxes_.size(), nowhere);
    for (Index node = 0; node < boxes_.size(); ++node) {
        const auto [first, count] = tree_.links[node];
        if (count == 0) parents_[node + 1] = parents_[first] = node;
        for (Index i = 0; i < count; ++i) entries_[tree_.order[first + i]].leaf = node;
    }
    newcomers_.clear();
    changes_ = 0;
}

}  // namespace tetrachord::physics
