// Once a tick: which bodies may touch what, and the islands that this joins them into.
#include <algorithm>
#include <bit>

#include "runtime/physics/soft/stepper.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float fastest_rigid = 150;  // m/s; a quicker rigid body may be seen a tick late

std::uint64_t mixed(std::uint64_t hash, Vec3 value) {
    for (int axis = 0; axis < 3; ++axis)
        hash = (hash ^ std::bit_cast<std::uint32_t>(value[axis])) * 0x100000001B3;
    return hash;
}

/// One that is inside out anywhere must be let pass through itself, to come right.
bool may_touch_itself(const SoftBody& body) {
    if (body.distortion < body.model->self_clearance) return false;
    for (std::size_t i = 0; i < body.model->network.cells.size(); ++i) {
        if (body.cell_states[i / pack_size].volume.start[i % pack_size] <= 0) return false;
    }
    return true;
}

/// Whether two bodies whose balls are near could touch within the tick. A hoop's or a sheet's ball is mostly
/// empty, and whatever shares an island with a body must take its sub-steps.
bool shells_may_meet(const SoftBody& a, const SoftBody& b) {
    if ((a.asleep && b.asleep) || a.model->is_explicit() || b.model->is_explicit()) return true;
    const Shell& of_a = a.model->shell;
    const Shell& of_b = b.model->shell;
    // Points lie up to a spacing to the side of where their faces meet.
    const float spacing = std::max(of_a.spacing, of_b.spacing);
    const float reach =
        std::hypot(a.travel_m + b.travel_m + of_a.radius + of_b.radius + spacing / 4, spacing);
    return std::ranges::any_of(a.points, [&](Vec3 own) {
        const auto is_near = [&](Vec3 other) { return dot(other - own, other - own) < square(reach); };
        return b.bounds.distance_squared(own) < square(reach) && std::ranges::any_of(b.points, is_near);
    });
}

}  // namespace

void Stepper::add_pair(SoftBody& a, SoftBody* b, BodyId rigid) {
    Pair& pair = pairs_[{a.id, b != nullptr ? b->id : SoftId{}, rigid}];
    if (pair.a == nullptr) {
        pair = {.a = &a, .b = b, .rigid = rigid};
        pair.candidates.resize(a.points.size() + (b == &a ? 0 : (b != nullptr ? b->points.size() : 1)));
    }
    pair.wanted = true;
}

void Stepper::find_rigid_pairs(SoftBody& body, const physics::World& rigid) {
    rigid.overlapping(body.bounds.widened(body.reach_m + fastest_rigid * tick_seconds), near_);
    std::uint64_t surroundings = 0;
    std::erase_if(body.anchors, [&](const Anchor& anchor) { return !rigid.contains(anchor.rigid); });
    for (const BodyId id : near_) {
        const std::optional<BodyView> view = rigid.view(id);
        const float travel = top_speed(*view) * tick_seconds;
        if (!view->bounds.overlaps(body.bounds.widened(body.reach_m + travel))) continue;
        const float reach = body.ball.w + body.reach_m + travel;
        if (view->distance(body.ball, reach).distance > reach) continue;
        surroundings += mixed(mixed(2 * id.slot + (view->asleep ? 1 : 2), view->pose.position),
                              view->pose.rotation * Vec3(1, 2, 3));
        // A carried body must wake it before moving, or it would be let go with a jolt.
        if (view->motion == Motion::kinematic && !view->arrived && travel > 0) ++surroundings;
        // Hand-placed particles that are anchored to a body lie on or within it.
        if (!body.model->is_explicit() || std::ranges::count(body.anchors, id, &Anchor::rigid) == 0)
            add_pair(body, nullptr, id);
    }
    for (const Anchor& anchor : body.anchors)
        surroundings +=
            mixed(rigid.asleep(anchor.rigid) ? 1 : 2, rigid.pose(anchor.rigid).to_world(anchor.point_local));
    if (std::exchange(body.surroundings, surroundings) != surroundings && body.asleep) body.wake();
}

void Stepper::find_soft_pairs(std::span<SoftBody* const> bodies) {
    std::vector<SoftBody*> sorted(bodies.begin(), bodies.end());
    const auto lowest = [](const SoftBody* body) { return body->bounds.lower.x - body->reach_m; };
    std::ranges::stable_sort(sorted, {}, lowest);
    for (auto first = sorted.begin(); first != sorted.end(); ++first) {
        if (may_touch_itself(**first)) add_pair(**first, *first, {});
        for (auto second = first + 1; second != sorted.end(); ++second) {
            if (lowest(*second) > (*first)->bounds.upper.x + (*first)->reach_m) break;
            const auto [a, b] =
                std::minmax({*first, *second}, [](auto* p, auto* q) { return p->id < q->id; });
            const float reach = a->reach_m + b->reach_m;
            if (a->bounds.overlaps(b->bounds.widened(reach)) &&
                distance(Vec3(a->ball), Vec3(b->ball)) < a->ball.w + b->ball.w + reach &&
                shells_may_meet(*a, *b))
                add_pair(*a, b, {});
        }
    }
}

std::vector<Stepper::Island> Stepper::make_islands(std::span<SoftBody* const> bodies,
                                                   const physics::World& rigid) {
    std::map<SoftId, Index> places;
    for (const SoftBody* body : bodies) places.emplace(body->id, places.size());
    DisjointSets sets(bodies.size());
    const auto leader = [&](SoftId id) { return bodies[sets.find(places.at(id))]->id; };
    std::map<BodyId, SoftId> sharers;  // a loose rigid body joins all that it may touch
    const auto share = [&](BodyId id, SoftId soft) {
        if (rigid.view(id)->inverse_mass > 0)
            sets.attach(places.at(soft), places.at(sharers.try_emplace(id, soft).first->second));
    };
    for (const auto& [key, pair] : pairs_) {
        if (pair.b != nullptr) sets.attach(places.at(key.b), places.at(key.a));
        if (pair.b == nullptr) share(key.rigid, key.a);
    }
    for (const SoftBody* body : bodies) {
        for (const Anchor& anchor : body->anchors) share(anchor.rigid, body->id);
    }
    std::map<SoftId, Island> by_leader;
    for (SoftBody* body : bodies) by_leader[leader(body->id)].bodies.push_back(body);
    for (auto& [key, pair] : pairs_) by_leader[leader(key.a)].pairs.push_back(&pair);
    std::vector<Island> islands;
    for (auto& entry : by_leader) {
        if (!std::ranges::all_of(entry.second.bodies, &SoftBody::asleep))
            islands.push_back(std::move(entry.second));
    }
    return islands;
}

void Stepper::open_pairs(const Island& island, const physics::World& rigid) {
    std::vector<BodyId> touched;
    for (const Pair* pair : island.pairs) {
        if (pair->b == nullptr) touched.push_back(pair->rigid);
    }
    coupling_.gather(std::move(touched), island.bodies, rigid);
    for (Pair* pair : island.pairs) {
        pair->proxy = pair->b == nullptr ? &coupling_.proxy(pair->rigid) : nullptr;
        pair->pushed = pair->dragged = pair->pushed_at = Vec3(0);
        pair->weight = pair->slip = 0;
        ++pair->clock;
        // The other body may have been put anywhere since the last tick, so every point is looked at afresh.
        const float travelled = std::exchange(pair->travel, 0.0F);
        pair->due = 0;
        for (Candidate& candidate : pair->candidates)
            candidate.due = pair->b == pair->a ? candidate.due - travelled : 0;
    }
}

void Stepper::forget(const SoftBody& body) {
    std::erase_if(pairs_, [&](const auto& entry) {
        const Pair& pair = entry.second;
        if (pair.a != &body && pair.b != &body) return false;
        pair.a->wake();
        if (pair.b != nullptr) pair.b->wake();
        return true;
    });
}

}  // namespace tetrachord::physics::soft
