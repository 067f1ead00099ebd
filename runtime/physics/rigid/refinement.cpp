#include "runtime/physics/rigid/refinement.hpp"

#include <algorithm>

namespace tetrachord::physics {
namespace {

constexpr int extra_steps_allowed = 96;  // of single bodies, in one sub-step: thirty bowls at four steps each
constexpr float need_kept = 0.98F;       // in each sub-step, so that a group does not flit between rates

}  // namespace

std::span<const Refinement::Share> Refinement::plan(ContactGraph& graph) {
    shares_.clear();
    if (std::ranges::none_of(graph.moving, [&](Index slot) { return graph.bodies[slot].refinement > 1; }))
        return {};

    sets_.reset(graph.bodies.size());
    for (const Index index : graph.active_pairs) {
        const ContactPair& pair = graph.pairs[index];
        if (graph.bodies[pair.a].motion != Motion::fixed && graph.bodies[pair.b].motion != Motion::fixed)
            sets_.attach(pair.a, pair.b);
    }
    groups_.assign(graph.bodies.size(), {});
    for (const Index slot : graph.moving) {
        Group& group = groups_[sets_.find(slot)];
        float& needed = graph.bodies[slot].refinement;
        group.needed = std::max(group.needed, needed);
        ++group.bodies;
        needed = std::max(need_kept * needed, 1.0F);
    }
    int allowed = extra_steps_allowed;
    for (const Index slot : graph.moving) {
        Group& group = groups_[sets_.find(slot)];
        if (group.steps == 0) {
            group.steps = 1;
            while (group.steps < group.needed && (2 * group.steps - 1) * group.bodies <= allowed &&
                   2 * group.steps * graph.settings.sub_steps <= max_sub_steps)
                group.steps *= 2;
            allowed -= (group.steps - 1) * group.bodies;
        }
        shares_.push_back({slot, group.steps});
    }
    if (allowed == extra_steps_allowed) shares_.clear();
    return shares_;
}

}  // namespace tetrachord::physics
