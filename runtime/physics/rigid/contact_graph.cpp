#include "runtime/physics/rigid/contact_graph.hpp"

#include <algorithm>
#include <utility>

namespace tetrachord::physics {
namespace {

// Two dynamic bodies that each have this many pairs get none between them. No real heap comes near it; it
// keeps the work linear when a crowd is spawned in one place.
constexpr std::size_t crowded = 96;

bool is_plane(const Body& body) noexcept {
    return body.collider->kind() == Kind::plane;
}

Bounds loose_box(const Body& body) noexcept {
    if (body.motion == Motion::fixed) return body.bounds();
    return body.swept_bounds(1.25F * tick_seconds).widened(0.08F * body.collider->radius());
}

}  // namespace

bool dips_below(const Bounds& box, const Body& plane) noexcept {
    const Vec3 normal = plane.axes[1];
    const Vec3 middle = (box.lower + box.upper) / 2.0F - Vec3(plane.position);
    return dot(middle, normal) <= dot(abs(normal), box.upper - box.lower) / 2;
}

void Space::insert(Body body) {
    const Index slot = body.id.slot;
    if (slot >= bodies.size()) bodies.resize(slot + 1);
    body.lever = body.collider->lever();
    body.moving = body.motion != Motion::fixed;
    if (body.moving) moving.push_back(slot);
    if (is_plane(body)) planes_.push_back(slot);
    bodies[slot] = std::move(body);
    ++counts.bodies;
    uproot(slot);
}

void Space::erase(Index slot) {
    uproot(slot);
    broad_.remove(slot);
    std::erase(planes_, slot);
    std::erase(moving, slot);
    bodies[slot] = {};
    --counts.bodies;
}

void Space::uproot(Index slot) {
    Body& body = bodies[slot];
    wake(slot);
    while (!body.pairs.empty()) {
        const Pair& pair = pairs[body.pairs.back()];
        if (pair.linked) wake(pair.a == slot ? pair.b : pair.a);
        end_pair(body.pairs.back());
    }
    body.supported = false;
    if (!is_plane(body)) broad_.place(slot, loose_box(body));
    unpaired_.push_back(slot);
}

void Space::wake(Index slot) {
    bodies[slot].rest.ticks = 0;
    for (waking_.assign(1, slot); !waking_.empty();) {
        const Index at = waking_.back();
        waking_.pop_back();
        Body& body = bodies[at];
        if (!body.asleep()) continue;
        body.moving = true;
        body.rest.ticks = 0;
        for (Stay& stay : body.lingerings) stay.ticks = 0;
        moving.push_back(at);
        for (const Index index : body.pairs) {
            activate(index);
            if (pairs[index].linked)
                waking_.push_back(pairs[index].a == at ? pairs[index].b : pairs[index].a);
        }
    }
}

void Space::cover(Index slot) {
    Body& body = bodies[slot];
    body.measure_stride(sub_step);
    if (is_plane(body)) return find_pairs(slot);
    const float radius = body.collider->radius();
    const Bounds needed = body.swept_bounds(sub_step).widened(0.02F * radius);
    const Bounds& box = broad_.box(slot);
    const Vec3 size = needed.upper - needed.lower;
    const bool outgrown =
        any(greaterThan(box.upper - box.lower, size + radius + 4 * tick_seconds * abs(body.velocity.linear) +
                                                   4 * square(tick_seconds) * abs(body.fall)));
    if (box.contains(needed) && !outgrown) return;
    broad_.place(slot, loose_box(body));
    find_pairs(slot);
}

bool Space::engage(Index index) {
    Pair& pair = pairs[index];
    if (pair.engaged) return true;
    const Body& a = bodies[pair.a];
    const Body& b = bodies[pair.b];
    const double odometers = a.odometer + b.odometer;
    const double reach = odometers + a.stride + b.stride;
    if (pair.parked && !pair.stale && reach < pair.parked_until) return false;
    if (std::exchange(pair.parked, false)) pair.moved += static_cast<float>(odometers - pair.parked_at);

    pair.measure_speed(a, b, sub_step);
    const auto room = [&] {
        return pair.patches.empty() && !pair.stale ? pair.clearance - pair.moved - pair.stale_at : 0;
    };
    if (pair.moved > pair.stale_at && room() < pair.stale_at) pair.stale = true;
    // After a blow, a body's path no longer leads back to where it stood, so the test waits for the forecast.
    if (pair.stale && !a.was_struck() && !b.was_struck()) refresh(pair, 0);
    if (odometers + room() > reach) {
        pair.parked = true;
        pair.parked_at = odometers;
        pair.parked_until = odometers + room();
        pair.linked = pair.loaded = false;
        pair.tally = {};
        return false;
    }
    pair.engaged = true;
    pair.softest = a.dynamic() && b.dynamic() ? softest : softest_blow;
    pair.blows = 0;
    pair.swamped = false;
    engaged.push_back(index);
    return true;
}

void Space::engage_all() {
    engaged.clear();
    offered_ = 0;
    engage_newcomers();
}

void Space::engage_newcomers() {
    while (offered_ < active.size()) {
        fetch_ahead(active, offered_, false);
        engage(active[offered_++]);
    }
}

void Space::tidy() {
    broad_.tidy();
    for (const Index slot : unpaired_) {
        if (bodies[slot].collider) find_pairs(slot);
    }
    unpaired_.clear();
    std::erase_if(active, [&](Index index) {
        Pair& pair = pairs[index];
        if (pair.alive && !may_meet(pair)) end_pair(index);
        pair.listed = pair.alive && (bodies[pair.a].moving || bodies[pair.b].moving);
        return !pair.listed;
    });
    counts.pairs = static_cast<std::uint32_t>(pairs.size() - free_pairs_.size());
}

bool Space::may_meet(const Pair& pair) const noexcept {
    const Body& b = bodies[pair.b];
    if (!is_plane(b)) return broad_.box(pair.a).overlaps(broad_.box(pair.b));
    return b.moving || dips_below(broad_.box(pair.a), b);
}

void Space::find_pairs(Index slot) {
    const Bounds own = is_plane(bodies[slot]) ? bodies[slot].bounds() : broad_.box(slot);
    for_each_near([&](const Bounds& box) { return box.overlaps(own); },
                  [&](Index other) { offer_pair(slot, other); });
}

void Space::offer_pair(Index first, Index second) {
    if (first == second || (!bodies[first].dynamic() && !bodies[second].dynamic())) return;
    const auto rank = [&](Index slot) { return std::pair(bodies[slot].collider->radius(), slot); };
    if (rank(second) < rank(first)) std::swap(first, second);
    Body& a = bodies[first];
    Body& b = bodies[second];
    const std::vector<Index>& fewer = a.pairs.size() < b.pairs.size() ? a.pairs : b.pairs;
    if (fewer.size() >= crowded && a.dynamic() && b.dynamic()) {
        ++counts.pairs_dropped;
        return;
    }
    if (std::ranges::any_of(fewer,
                            [&](Index index) { return pairs[index].a == first && pairs[index].b == second; }))
        return;
    Pair pair{.a = first,
              .b = second,
              .places = {static_cast<Index>(a.pairs.size()), static_cast<Index>(b.pairs.size())},
              .alive = true,
              .finish = combine(a.finish, b.finish)};
    if (!may_meet(pair)) return;
    pair.set_scales(*a.collider, *b.collider);
    if (a.collider->kind() == Kind::mesh) b.collider->make_probes();
    if (b.collider->kind() == Kind::mesh) a.collider->make_probes();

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
    activate(index);
}

void Space::end_pair(Index index) {
    Pair& pair = pairs[index];
    for (const Index slot : {pair.a, pair.b}) {
        std::vector<Index>& list = bodies[slot].pairs;
        const Index place = pair.places[slot == pair.a ? 0 : 1];
        Pair& last = pairs[list.back()];
        last.places[slot == last.a ? 0 : 1] = place;
        list[place] = list.back();
        list.pop_back();
    }
    pair.alive = false;
    free_pairs_.push_back(index);
}

void Space::activate(Index pair) {
    if (!std::exchange(pairs[pair].listed, true)) active.push_back(pair);
}

const Manifold& Space::test(const Pair& pair, float time, const Tolerances& tolerances) {
    const Body& a = bodies[pair.a];
    Placed placed_a = a.placed(time, a.position);
    Placed placed_b = bodies[pair.b].placed(time, a.position);
    placed_b.origin -= std::exchange(placed_a.origin, Vec3(0));
    return narrow_.collide(placed_a, placed_b, tolerances);
}

void Space::refresh(Pair& pair, float time) {
    const Tolerances tolerances = pair.tolerances(pair.speed * sub_step);
    pair.window = tolerances.window;
    pair.adopt(test(pair, time, tolerances), bodies[pair.a], bodies[pair.b], time, spare_patches_);
}

}  // namespace tetrachord::physics
