#include "runtime/physics/rigid/contact_graph.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tetrachord::physics {
namespace {

// Two dynamic bodies that each have this many pairs get none between them. No real heap comes near it; it
// keeps the work linear when a crowd is spawned in one place.
constexpr std::size_t crowded = 96;

bool is_plane(const Body& body) noexcept {
    return body.collider->kind() == ShapeKind::plane;
}

BoundsA loose_box(const Body& body) noexcept {
    if (body.motion == Motion::fixed) return body.bounds();
    return body.swept_bounds(1.25F * tick_seconds).widened(0.08F * body.collider->radius());
}

}  // namespace

bool dips_below(const BoundsA& box, const Body& plane) noexcept {
    const Vec3A normal = plane.axes[1];
    const Vec3A middle = (box.lower + box.upper) / 2.0F - Vec3(plane.position);
    return dot(middle, normal) <= dot(abs(normal), box.upper - box.lower) / 2;
}

void ContactGraph::insert(Body body) {
    const Index slot = body.id.slot;
    if (slot >= bodies.size()) bodies.resize(slot + 1);
    assert(body.collider && !bodies[slot].collider);
    body.sweep_radius = body.collider->sweep_radius();
    body.moving = body.motion != Motion::fixed;
    if (body.moving) moving.push_back(slot);
    if (is_plane(body)) planes_.push_back(slot);
    bodies[slot] = std::move(body);
    ++counts.bodies;
    destroy_contacts(slot);
}

void ContactGraph::erase(Index slot) {
    destroy_contacts(slot);
    broad_.remove(slot);
    std::erase(planes_, slot);
    std::erase(moving, slot);
    bodies[slot] = {};
    --counts.bodies;
}

void ContactGraph::destroy_contacts(Index slot) {
    Body& body = bodies[slot];
    wake(slot);
    while (!body.pairs.empty()) {
        const ContactPair& pair = pairs[body.pairs.back()];
        if (pair.linked) wake(pair.other(slot));
        end_pair(body.pairs.back());
    }
    body.supported = false;
    if (!is_plane(body)) broad_.place(slot, loose_box(body));
    unpaired_.push_back(slot);
}

void ContactGraph::wake(Index slot) {
    bodies[slot].rest.ticks = 0;
    for (waking_.assign(1, slot); !waking_.empty();) {
        const Index at = waking_.back();
        waking_.pop_back();
        Body& body = bodies[at];
        if (!body.asleep()) continue;
        body.moving = true;
        body.rest.ticks = 0;
        moving.push_back(at);
        for (const Index index : body.pairs) {
            list_as_awake(index);
            if (pairs[index].linked) waking_.push_back(pairs[index].other(at));
        }
    }
}

void ContactGraph::suspend_all() noexcept {
    for (const Index slot : moving) bodies[slot].moving = false;
    for (const Index index : awake_pairs) pairs[index].listed = pairs[index].active = false;
    moving.clear();
    awake_pairs.clear();
    active_pairs.clear();
}

void ContactGraph::resume(Index slot) {
    assert(bodies[slot].motion != Motion::fixed);
    if (std::exchange(bodies[slot].moving, true)) return;
    moving.push_back(slot);
    for (const Index index : bodies[slot].pairs) list_as_awake(index);
}

void ContactGraph::update_proxy(Index slot) {
    Body& body = bodies[slot];
    body.measure_motion_bound(sub_step);
    if (is_plane(body)) return find_pairs(slot);
    const float radius = body.collider->radius();
    const BoundsA needed = body.swept_bounds(sub_step).widened(0.02F * radius);
    const BoundsA& box = broad_.box(slot);
    const Vec3A roomiest = needed.size() + Vec3A(0.3F * radius) +
                           4 * tick_seconds * abs(body.velocity.linear) +
                           4 * square(tick_seconds) * abs(body.fall);
    if (box.contains(needed) && all_at_most(box.size(), roomiest)) return;
    broad_.place(slot, loose_box(body));
    find_pairs(slot);
}

bool ContactGraph::activate_pair(Index index) {
    ContactPair& pair = pairs[index];
    if (pair.active) return true;
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const double odometers = a.odometer + b.odometer;
    const double reach = odometers + a.motion_bound + b.motion_bound;
    if (pair.parked && !pair.stale && reach < pair.parked_until) return false;
    if (std::exchange(pair.parked, false)) pair.moved += static_cast<float>(odometers - pair.parked_at);

    pair.measure_speed(a, b, sub_step);
    const auto room = [&] {
        return pair.patches.empty() && !pair.stale ? pair.clearance - pair.moved - pair.stale_at : 0;
    };
    if (pair.moved > pair.stale_at && room() < pair.stale_at) pair.stale = true;
    if (pair.lags()) pair.stale = true;
    // After an impact, a body's path no longer leads back to where it stood, so the test waits for the time
    // of impact.
    if (pair.stale && !a.was_struck() && !b.was_struck()) refresh(pair, 0);
    if (odometers + room() > reach) {
        pair.parked = true;
        pair.parked_at = odometers;
        pair.parked_until = odometers + room();
        pair.linked = pair.loaded = pair.seated = pair.rolls = false;
        pair.history = {};
        return false;
    }
    pair.active = true;
    pair.impact_threshold = a.dynamic() && b.dynamic() ? impact_threshold : min_impact_speed;
    pair.impacts = 0;
    pair.over_budget = false;
    active_pairs.push_back(index);
    if (pair.speed > pair.impact_threshold) fast_pairs.push_back(index);
    if (!awake(pair)) half_asleep_pairs.push_back(index);
    return true;
}

void ContactGraph::activate_pairs() {
    active_pairs.clear();
    fast_pairs.clear();
    half_asleep_pairs.clear();
    offered_ = 0;
    activate_new_pairs();
}

void ContactGraph::activate_new_pairs() {
    while (offered_ < awake_pairs.size()) {
        fetch_ahead(awake_pairs, offered_, false);
        activate_pair(awake_pairs[offered_++]);
    }
}

void ContactGraph::tidy() {
    broad_.tidy();
    for (const Index slot : unpaired_) {
        if (bodies[slot].collider) find_pairs(slot);
    }
    unpaired_.clear();
    std::erase_if(awake_pairs, [&](Index index) {
        ContactPair& pair = pairs[index];
        if (pair.alive && !may_meet(pair)) end_pair(index);
        pair.listed = pair.alive && (bodies[pair.a].moving || bodies[pair.b].moving);
        return !pair.listed;
    });
    // In the order of memory, which the processor can then fetch ahead.
    const auto unsorted = std::ranges::is_sorted_until(awake_pairs);
    std::sort(unsorted, awake_pairs.end());
    std::ranges::inplace_merge(awake_pairs, unsorted);
    counts.pairs = static_cast<std::uint32_t>(pairs.size() - free_pairs_.size());
}

bool ContactGraph::may_meet(const ContactPair& pair) const noexcept {
    const Body& b = bodies[pair.b];
    if (!is_plane(b)) return broad_.box(pair.a).overlaps(broad_.box(pair.b));
    return b.moving || dips_below(broad_.box(pair.a), b);
}

void ContactGraph::find_pairs(Index slot) {
    const BoundsA own = is_plane(bodies[slot]) ? bodies[slot].bounds() : broad_.box(slot);
    const auto mark_partners = [&](bool value) {
        for (const Index index : bodies[slot].pairs) paired_[pairs[index].other(slot)] = value;
    };
    paired_.resize(bodies.size());
    mark_partners(true);
    for_each_near([&](const BoundsA& box) { return box.overlaps(own); },
                  [&](Index other) {
                      if (!paired_[other]) offer_pair(slot, other);
                  });
    mark_partners(false);
}

void ContactGraph::offer_pair(Index first, Index second) {
    if (first == second || (!bodies[first].dynamic() && !bodies[second].dynamic())) return;
    const auto rank = [&](Index slot) { return std::pair(bodies[slot].collider->radius(), slot); };
    if (rank(second) < rank(first)) std::swap(first, second);
    Body& a = bodies[first];
    Body& b = bodies[second];
    if (std::min(a.pairs.size(), b.pairs.size()) >= crowded && a.dynamic() && b.dynamic()) {
        ++counts.pairs_dropped;
        return;
    }
    ContactPair pair{.a = first,
                     .b = second,
                     .alive = true,
                     .finish = combine_finishes(a.finish, b.finish),
                     .places = {static_cast<Index>(a.pairs.size()), static_cast<Index>(b.pairs.size())}};
    if (!may_meet(pair)) return;
    pair.set_scales(*a.collider, *b.collider);
    if (a.collider->kind() == ShapeKind::mesh) b.collider->make_probes();
    if (b.collider->kind() == ShapeKind::mesh) a.collider->make_probes();

    if (free_pairs_.empty()) {
        free_pairs_.push_back(static_cast<Index>(pairs.size()));
        pairs.emplace_back();
    }
    const Index index = free_pairs_.back();
    free_pairs_.pop_back();
    pair.listed = pairs[index].listed;
    pairs[index] = std::move(pair);
    a.pairs.push_back(index);
    b.pairs.push_back(index);
    list_as_awake(index);
}

void ContactGraph::end_pair(Index index) {
    ContactPair& pair = pairs[index];
    assert(pair.alive);
    for (const Index slot : {pair.a, pair.b}) {
        std::vector<Index>& list = bodies[slot].pairs;
        const Index place = pair.places[slot == pair.a ? 0 : 1];
        assert(list[place] == index);
        ContactPair& last = pairs[list.back()];
        last.places[slot == last.a ? 0 : 1] = place;
        list[place] = list.back();
        list.pop_back();
    }
    pair.alive = false;
    free_pairs_.push_back(index);
}

void ContactGraph::list_as_awake(Index pair) {
    if (!std::exchange(pairs[pair].listed, true)) awake_pairs.push_back(pair);
}

const Manifold& ContactGraph::test(ContactPair& pair, float time, const Tolerances& tolerances) {
    const Body& a = bodies[pair.a];
    Placed placed_a = a.placed(time, a.position);
    Placed placed_b = bodies[pair.b].placed(time, a.position);
    placed_b.origin -= std::exchange(placed_a.origin, Vec3A(0));
    if (pair.cache && !pair.rolls &&
        pair.cache->recall(placed_a, placed_b, tolerances.window, pair.stale_at / 2, recalled_))
        return recalled_;
    const Manifold& manifold = narrow_.collide(placed_a, placed_b, tolerances, pair.warm_start);
    if (pair.probed && pair.loaded && !pair.cache) pair.cache = std::make_unique<ManifoldCache>();
    if (pair.cache) pair.cache->store(placed_a, placed_b, tolerances.window, manifold);
    return manifold;
}

void ContactGraph::refresh(ContactPair& pair, float time) {
    const Tolerances tolerances = pair.tolerances(pair.speed * sub_step);
    pair.window = tolerances.window;
    const bool first = pair.untested;
    pair.adopt(test(pair, time, tolerances), bodies[pair.a], bodies[pair.b], time, spare_patches_);
    // What a body that is set down spinning needs is not yet known, and a coin would fall flat before it was.
    Body& a = bodies[pair.a];
    if (first && pair.clearance < 4 * pair.slop && a.dynamic() && a.sweep_radius > 0 &&
        a.velocity.angular != Vec3A(0) && a.odometer == 0)
        a.refinement = max_refinement;
}

}  // namespace tetrachord::physics
