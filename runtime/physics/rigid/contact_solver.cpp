#include "runtime/physics/rigid/contact_solver.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tetrachord::physics {
namespace {

// A small island is solved to convergence, so that a tall stack stands. A large one spreads the same work
// thinly and converges over several sub-steps instead.
constexpr int island_work = 600;  // patches times passes
constexpr int fewest_passes = 2;
constexpr int most_island_passes = 40;

struct Targets {
    bool matters = false;  // in this sub-step
    bool presses = false;
    bool overlaps = false;
};

/// Sets the slowest separation that each point of a patch is allowed.
Targets set_targets(ContactPatch& patch, const ContactPair& pair, const Body& a, const Body& b, float seconds,
                    float margin) noexcept {
    Targets result;
    if (pair.age > 0) patch.curving = Vec3(0);
    // A body in flight has fallen half a step less than its final velocity suggests.
    const Displacement shift_a{a.shift.linear - a.fall * (square(seconds) / 2), a.shift.angular};
    const Displacement shift_b{b.shift.linear - b.fall * (square(seconds) / 2), b.shift.angular};
    for (ContactPoint& point : patch.points()) {
        const float rate = patch.separation(point, a.velocity, b.velocity);
        const float gap = point.gap + patch.separation(point, shift_a, shift_b);
        const bool sustained = point.idle <= sustained_idle;
        point.push_out = 0;
        // A fast approach is for the impact solver to judge. It has found that it misses, or lands in a later
        // sub-step.
        if (rate < -pair.impact_threshold && !pair.over_budget && !sustained) {
            point.target = ContactPoint::unconstrained;
            point.impulse = 0;
            continue;
        }
        point.target = point.curving - std::max(gap - (point.impulse > 0 ? pair.slop : 0), 0.0F) / seconds;
        const float gap_after = gap + rate * seconds;
        result.matters = result.matters || point.impulse > 0 || gap_after < margin;
        result.presses = result.presses || gap_after < pair.slop;
        result.overlaps = result.overlaps || std::max(gap, gap_after) < -1.5F * pair.slop;
    }
    return result;
}

/// Whether the body that is awake leans on the one that sleeps, or drags at it.
bool disturbs(ContactPair& pair, const Body& a, const Body& b, float seconds) noexcept {
    const Body& other = a.asleep() ? b : a;
    if (pair.linked) return other.dynamic() || other.motion_bound > 0;
    return std::ranges::any_of(pair.patches, [&](ContactPatch& patch) {
        return set_targets(patch, pair, a, b, seconds, 0).presses;
    });
}

/// Afterward, every pair of every body that is awake is active if it needs to be.
void wake_the_pressed(ContactGraph& graph) {
    graph.activate_new_pairs();
    if (!graph.settings.sleeping) return;
    for (std::size_t judged = 0; judged < graph.active_pairs.size(); ++judged) {
        ContactPair& pair = graph.pairs[graph.active_pairs[judged]];
        const Body& a = graph.bodies[pair.a];
        if (graph.awake(pair) || !disturbs(pair, a, graph.bodies[pair.b], graph.sub_step)) continue;
        graph.wake(a.asleep() ? pair.a : pair.b);
        graph.activate_new_pairs();
    }
}

/// Rolling is resisted over the distance that the contact travels (the contour friction of Le Saux, Leine and
/// Glocker, 2005). That is spin times arm for a ball, but far more for a plate that wobbles on its rim.
Finish rolling_finish(const ContactPair& pair, const ContactPatch& patch, const Body& a,
                      const Body& b) noexcept {
    constexpr float most = 20;  // the measured travel leaps when the support changes
    Finish finish = pair.finish;
    if (a.collider->kind() == ShapeKind::sphere || pair.history.travel == Vec3(0)) return finish;
    const float turning = distance(a.velocity.angular, b.velocity.angular) * length(patch.slots[0].point);
    finish.rolling_resistance *= std::clamp(length(pair.history.travel) / (turning + 1e-9F), 1.0F, most);
    return finish;
}

void integrate_forces(Body& body, Vec3 gravity, float seconds) noexcept {
    body.velocity.linear += (gravity + body.applied.force * body.inverse_mass) * seconds;
    body.spun = body.velocity.angular;  // until the solve is done
    body.velocity.angular += body.inverse_inertia * body.applied.torque * seconds;
    body.shift.linear -= std::exchange(body.fall, Vec3(0)) * (square(seconds) / 2);
}

}  // namespace

void ContactSolver::solve(ContactGraph& graph, Islands& islands) {
    gather(graph, islands);
    for (const Index slot : graph.moving) {
        if (graph.bodies[slot].dynamic())
            integrate_forces(graph.bodies[slot], graph.settings.gravity, graph.sub_step);
    }
    islands.number(graph);
    sort_by_island(islands);
    for (Index island = 0; island < islands.count(); ++island) {
        const std::span<const Entry> entries(sorted_.data() + starts_[island],
                                             sorted_.data() + starts_[island + 1]);
        if (!entries.empty()) solve_island(graph, entries);
    }
    for (const Index slot : graph.moving)
        graph.bodies[slot].spun = graph.bodies[slot].velocity.angular - graph.bodies[slot].spun;
}

void ContactSolver::gather(ContactGraph& graph, Islands& islands) {
    const float seconds = graph.sub_step;
    const float sag = 2 * length(graph.settings.gravity) * square(seconds);
    wake_the_pressed(graph);
    gathered_.clear();
    islands.reset(graph);
    for (std::size_t i = 0; i < graph.active_pairs.size(); ++i) {
        graph.fetch_ahead(graph.active_pairs, i, true);
        ContactPair& pair = graph.pairs[graph.active_pairs[i]];
        const Body& a = graph.bodies[pair.a];
        const Body& b = graph.bodies[pair.b];
        if (a.asleep() || b.asleep()) continue;
        const bool anchored = !a.dynamic() || !b.dynamic();
        pair.linked = false;
        for (ContactPatch& patch : pair.patches) {
            const Targets found = set_targets(patch, pair, a, b, seconds, sag + 2 * pair.slop);
            if (found.matters) {
                gathered_.push_back({&pair, &patch, a.dynamic() ? pair.a : pair.b, found.overlaps, anchored});
                pair.linked = true;
            } else {
                patch.forget_impulses();
            }
        }
        if (pair.linked && !anchored) islands.join(pair.a, pair.b);
    }
}

void ContactSolver::sort_by_island(const Islands& islands) {
    starts_.assign(islands.count() + 2, 0);
    for (const Entry& entry : gathered_) ++starts_[islands.of_body(entry.body) + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(gathered_.size());
    // What cannot move has the last word, so that a crush presses bodies into each other and not into the
    // ground.
    for (const bool last : {false, true}) {
        for (const Entry& entry : gathered_) {
            if (entry.anchored == last) sorted_[starts_[islands.of_body(entry.body) + 1]++] = entry;
        }
    }
}

void ContactSolver::solve_island(ContactGraph& graph, std::span<const Entry> entries) {
    const float tolerance = std::min(1e-5F, 1e-4F * entries[0].pair->size);  // m/s
    constraints_.clear();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (i + 6 < entries.size()) {
            prefetch(entries[i + 6].pair);
            prefetch<ContactPatch, usual_patch_bytes>(entries[i + 6].patch);
        }
        const Entry& entry = entries[i];
        const ContactPair& pair = *entry.pair;
        Body& a = graph.bodies[pair.a];
        Body& b = graph.bodies[pair.b];
        constraints_.emplace_back(*entry.patch, a, b, rolling_finish(pair, *entry.patch, a, b)).warm_start();
    }
    const int passes =
        std::clamp(island_work / static_cast<int>(entries.size()), fewest_passes, most_island_passes);
    solver_.solve(constraints_, passes, tolerance);

    if (std::ranges::none_of(entries, &Entry::overlaps)) return;
    for (int pass = 0; pass < std::min(passes / 2, 4); ++pass) {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (i + 6 < entries.size()) {
                prefetch(&entries[i + 6].pair->slop);
                constraints_[i + 6].fetch();
            }
            const ContactPair& pair = *entries[i].pair;
            constraints_[i].push_apart(graph.sub_step, pair.slop, 0.1F * pair.size);
        }
    }
}

}  // namespace tetrachord::physics
