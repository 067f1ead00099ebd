#include "runtime/physics/rigid/contact_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace tetrachord::physics {
namespace {

// A small island is solved to convergence, so that a tall stack stands. A large one spreads the same work
// thinly and converges over several sub-steps instead.
constexpr int island_work = 600;  // pairs times passes
constexpr int fewest_passes = 2;
constexpr int small_island_passes = 10;
constexpr int most_island_passes = 40;

struct Targets {
    bool matters = false;  // in this sub-step
    bool presses = false;
    bool overlaps = false;
};

/// Whether a point that comes down at `rate` is only rolling by: its circular path levels out in time.
bool rolls_by(const ContactPatch& patch, Vec3A point, const Body& a, const Body& b, float rate,
              float room) noexcept {
    const auto inward = [](Vec3A spin, Vec3A arm) { return cross(spin, cross(spin, arm)); };
    const float rising = dot(
        patch.normal, inward(a.velocity.angular, point) - inward(b.velocity.angular, point - patch.offset));
    return room > 0 && square(rate) < 2 * rising * room;
}

/// Sets the slowest separation that each point of a patch is allowed.
Targets set_targets(ContactPatch& patch, const ContactPair& pair, const Body& a, const Body& b, float seconds,
                    float margin) noexcept {
    Targets result;
    if (pair.age > 0) patch.curving = Vec3A(0);
    // Shapes that fit each other touch all round. Closing the mesh's own errors would only rock them.
    const bool fits = pair.patches.size() > 2;
    // A body in flight has fallen half a step less than its final velocity suggests.
    const Twist shift_a{a.shift.linear - a.fall * (square(seconds) / 2), a.shift.angular};
    const Twist shift_b{b.shift.linear - b.fall * (square(seconds) / 2), b.shift.angular};
    for (ContactPoint& point : patch.points()) {
        const float rate = patch.separation(point, a.velocity, b.velocity);
        const float gap = point.gap + patch.separation(point, shift_a, shift_b);
        const bool sustained = point.idle <= sustained_idle;
        point.push_out = 0;
        // A fast approach is for the impact solver to judge. It has found that it misses, or lands in a later
        // sub-step.
        if (rate < -pair.impact_threshold && !pair.over_budget &&
            (!sustained || (point.impulse == 0 && patch.load() > 0 &&
                            rolls_by(patch, point.point, a, b, rate, gap + pair.slop)))) {
            point.target = ContactPoint::unconstrained;
            point.impulse = 0;
            continue;
        }
        point.target =
            point.curving - std::max(gap - (fits || point.impulse > 0 ? pair.slop : 0), 0.0F) / seconds;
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
    for (std::size_t judged = 0; judged < graph.half_asleep_pairs.size(); ++judged) {
        ContactPair& pair = graph.pairs[graph.half_asleep_pairs[judged]];
        const Body& a = graph.bodies[pair.a];
        if (graph.awake(pair) || !disturbs(pair, a, graph.bodies[pair.b], graph.sub_step)) continue;
        graph.wake(a.asleep() ? pair.a : pair.b);
        graph.activate_new_pairs();
    }
}

/// Rolling is resisted over the distance that the contact travels (the contour friction of Le Saux, Leine and
/// Glocker, 2005). That is spin times arm for a ball, and this many times more for a plate on its rim.
float contour_factor(const ContactPair& pair, const ContactPatch& patch, const Body& a,
                     const Body& b) noexcept {
    constexpr float most = 20;  // the measured travel leaps when the support changes
    if (a.sweep_radius == 0 || pair.history.travel == Vec3A(0)) return 1;
    const float turning = distance(a.velocity.angular, b.velocity.angular) * length(patch.slots[0].point);
    return std::clamp(length(pair.history.travel) / (turning + 1e-9F), 1.0F, most);
}

bool is_seated(const ContactPair& pair) noexcept {
    const auto touches = [&](const ContactPatch& patch) {
        return patch.load() > 0 || patch.slots[0].gap < 2 * pair.slop;
    };
    return pair.patches.size() > 2 && std::ranges::count_if(pair.patches, touches) > 2;
}

/// Notes which of a small island's contacts roll, and how fine a step each body needs. `residual` is the
/// speed that the solver left unresolved.
void plan_next_step(ContactGraph& graph, std::span<ContactPair* const> pairs, float residual) noexcept {
    constexpr float widest_turn = 0.15F;  // radians in a step; at 0.25, a whirring coin falls flat
    constexpr float most_error = 0.03F;   // of the slop, in a step
    const float refinement = graph.world_sub_step() / graph.sub_step;
    for (ContactPair* pair : pairs) {
        pair->rolls =
            pair->loaded && !pair->seated && std::ranges::none_of(pair->patches, &ContactPatch::stands);
        // A point also hops from probe to probe, so only a turning that lasts may count.
        float needed =
            pair->rolls ? std::ranges::min(pair->turn_rates) * graph.world_sub_step() / widest_turn : 0;
        // The error of a step falls as its square.
        if (pair->seated)
            needed = refinement * std::sqrt(residual * graph.sub_step / (most_error * pair->slop));
        Body& body = graph.bodies[graph.bodies[pair->a].dynamic() ? pair->a : pair->b];
        body.refinement = std::max(body.refinement, std::min(needed, float{max_refinement}));
    }
}

void integrate_forces(Body& body, Vec3A gravity, float seconds) noexcept {
    body.velocity.linear += (gravity + body.applied.force * body.inverse_mass) * seconds;
    body.spun = body.velocity.angular;  // until the solve is done
    body.velocity.angular += body.inverse_inertia * body.applied.torque * seconds;
    body.shift.linear -= std::exchange(body.fall, Vec3A(0)) * (square(seconds) / 2);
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
        pair.linked = pair.rolls = false;
        pair.change_step(seconds);
        bool overlaps = false;
        for (ContactPatch& patch : pair.patches) {
            const Targets found = set_targets(patch, pair, a, b, seconds, sag + 2 * pair.slop);
            overlaps = overlaps || found.overlaps;
            if (found.matters) {
                gathered_.push_back({&pair, &patch, a.dynamic() ? pair.a : pair.b, found.overlaps, anchored});
                pair.linked = true;
            } else {
                patch.forget_impulses();
            }
        }
        pair.set_down_too_deep = pair.set_down_too_deep && overlaps;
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

/// A rolling body sinks a little wherever its support changes. Lifting it out for nothing would drive it on
/// for ever, so the island's motion pays for the height, as it would have on the true surface.
void ContactSolver::pay_for_lift(ContactGraph& graph) {
    if (std::ranges::none_of(pairs_, &ContactPair::rolls)) return;
    members_.clear();
    for (const ContactPair* pair : pairs_) {
        for (const Index slot : {pair->a, pair->b}) {
            const Body& body = graph.bodies[slot];
            if (pair->set_down_too_deep || body.driven()) return;  // then the work is the host's
            if (body.dynamic() && std::ranges::count(members_, slot) == 0) members_.push_back(slot);
        }
    }
    float lift = 0;  // J
    float kinetic = 0;
    for (const Index slot : members_) {
        const Body& body = graph.bodies[slot];
        lift -= dot(body.mass * graph.settings.gravity + body.applied.force, body.correction.linear);
        kinetic += body.kinetic_energy(body.velocity);
    }
    if (lift <= 0) return;
    const float kept = lift < kinetic ? std::sqrt(1 - lift / kinetic) : 0;
    for (const Index slot : members_) {
        Twist& velocity = graph.bodies[slot].velocity;
        velocity = {kept * velocity.linear, kept * velocity.angular};
    }
}

void ContactSolver::solve_island(ContactGraph& graph, std::span<const Entry> entries) {
    const float tolerance = std::min(1e-5F, 1e-4F * entries[0].pair->size);  // m/s
    constraints_.clear();
    pairs_.clear();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (i + 6 < entries.size()) {
            prefetch<ContactPair, 192>(entries[i + 6].pair);
            prefetch<ContactPatch, usual_patch_bytes>(entries[i + 6].patch);
        }
        const Entry& entry = entries[i];
        const ContactPair& pair = *entry.pair;
        if (pairs_.empty() || pairs_.back() != &pair) pairs_.push_back(entry.pair);
        Body& a = graph.bodies[pair.a];
        Body& b = graph.bodies[pair.b];
        constraints_.emplace_back(*entry.patch, a, b, pair.finish, contour_factor(pair, *entry.patch, a, b))
            .warm_start();
    }
    const int passes =
        std::clamp(island_work / static_cast<int>(pairs_.size()), fewest_passes, most_island_passes);
    const bool small = passes >= small_island_passes;
    float residual = solver_.solve(constraints_, small ? fewest_passes : passes, tolerance);
    if (small && residual >= tolerance) {
        support_sweep_.improve(graph, pairs_, tolerance);
        residual = solver_.solve(constraints_, passes, tolerance);
    }
    for (ContactPair* pair : pairs_) pair->seated = is_seated(*pair);
    if (small) plan_next_step(graph, pairs_, residual);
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
    if (small) pay_for_lift(graph);
}

}  // namespace tetrachord::physics
