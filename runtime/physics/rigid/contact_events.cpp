#include "runtime/physics/rigid/contact_events.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tetrachord::physics {
namespace {

/// Slower than this, in m/s, is what the solver leaves over, and is reported as rest.
constexpr float creep_speed = 1e-3F;

/// The contact's velocity over A's surface since it was last measured. Only movement in the direction in
/// which the normal turned counts: the centre of pressure also wanders along an edge or over a face, with no
/// rolling.
Vec3A rolled_velocity(const ContactHistory& before, Vec3A point_local, Vec3A push_local,
                      float size) noexcept {
    constexpr float flattest = 50;  // the largest radius of curvature, in the body's sizes
    const Vec3A turn = before.push_local - push_local;
    const float chord = length(turn);
    if (chord < 1e-6F || chord > 1.8F) return Vec3A(0);
    const float radius = std::clamp(dot(point_local - before.point_local, turn) / square(chord),
                                    -flattest * size, flattest * size);
    const Vec3A heading = unit_or(turn - push_local * dot(turn, push_local), Vec3A(0));
    return heading * (radius * 2 * std::asin(chord / 2) / before.seconds_ago);
}

/// The contact hops between a mesh's probes, which makes single measurements stray by a quarter.
Vec3A steadied(Vec3A measured, Vec3A before) noexcept {
    constexpr float share = 0.3F;
    if (before == Vec3A(0)) return measured;
    return unit_or(measured, Vec3A(0)) * std::lerp(length(before), length(measured), share);
}

void set_speeds(Contact& contact, const ContactPair& pair, const Body& a, const Body& b) noexcept {
    const float spin = distance(a.drift.angular, b.drift.angular) * pair.size;
    // A measurement is renewed only after some movement, so an old one must yield to what the bodies do now.
    const float freshest = 2 * (pair.speed + spin);
    const float measured = length(pair.history.travel);
    const Vec3A travel = pair.age > 1 && measured > freshest ? pair.history.travel * (freshest / measured)
                                                             : pair.history.travel;
    float total = 0;
    for (const ContactPatch& patch : pair.patches) {
        for (const ContactPoint& point : patch.points()) {
            const Vec3A slip = patch.slip(point.point, a.drift, b.drift) -
                               patch.tangents[0] * patch.curving[0] - patch.tangents[1] * patch.curving[1];
            contact.slip_speed += point.impulse * length(slip);
            contact.travel_speed_b += point.impulse * length(travel + slip);
            total += point.impulse;
        }
    }
    const auto audible = [](float speed) { return speed > creep_speed ? speed : 0; };
    contact.slip_speed = audible(contact.slip_speed / total);
    contact.travel_speed_a = audible(length(travel));
    contact.travel_speed_b = audible(contact.travel_speed_b / total);
}

}  // namespace

const ContactPatch& heaviest(std::span<const ContactPatch> patches) noexcept {
    return *std::ranges::max_element(patches, {}, &ContactPatch::load);
}

Touch make_touch(BodyId id, const Collider& collider, const Mat3A& axes, Vec3A arm, Vec3A push,
                 Vec3A drag) noexcept {
    return {id, arm * axes, push * axes, drag * axes, collider.curvature(-push * axes)};
}

std::array<Touch, 2> touches(const Body& a, const Body& b, const ContactPatch& patch, float time) noexcept {
    const Vec3A point = patch.centre_of_pressure();
    const Vec3A drag = patch.friction() / patch.load();
    return {make_touch(a.id, *a.collider, a.axes_at_time(time), point, patch.normal, drag),
            make_touch(b.id, *b.collider, b.axes_at_time(time), point - patch.offset, -patch.normal, -drag)};
}

void report_impact(ContactPair& pair, const Impact& impact, int sample_rate, std::vector<Impact>& impacts) {
    constexpr float same_way = 0.9F;  // a cosine
    if (pair.last_report < impacts.size()) {
        Impact& last = impacts[pair.last_report];
        if (last.a.body == impact.a.body && last.b.body == impact.b.body &&
            (impact.start - last.start) * 1000 < sample_rate &&
            dot(last.b.push_local, impact.b.push_local) > same_way) {
            last.impulse += impact.impulse;
            last.speed = std::max(last.speed, impact.speed);
            last.rebound_seconds = 0;  // what is left would not continue from an impact of this size
            return;
        }
    }
    pair.last_report = impacts.size();
    impacts.push_back(impact);
}

void record_load(ContactPair& pair, const Body& a, float load, float seconds) noexcept {
    constexpr float same_patch = 0.85F;  // a cosine
    ContactHistory& history = pair.history;
    history.impulse += load;
    history.seconds_ago += seconds;
    if (load == 0) {
        if (history.seconds_ago > tick_seconds) history = {.impulse = history.impulse};
        return;
    }
    if (pair.seated) history.travel = history.normal = Vec3A(0);
    if (pair.age > 0 || pair.seated) return;
    const ContactPatch& patch = heaviest(pair.patches);
    const Vec3A point_local = patch.centre_of_pressure() * a.axes;
    const Vec3A push_local = patch.normal * a.axes;
    if (dot(patch.normal, history.normal) > same_patch) {
        history.travel =
            steadied(a.axes * rolled_velocity(history, point_local, push_local, pair.size), history.travel);
    }
    history = {history.impulse, 0, history.travel, point_local, push_local, patch.normal};
}

void report_contacts(ContactGraph& graph, Frame start, std::vector<Contact>& contacts) {
    for (std::size_t i = 0; i < graph.awake_pairs.size(); ++i) {
        graph.fetch_ahead(graph.awake_pairs, i, true);
        ContactPair& pair = graph.pairs[graph.awake_pairs[i]];
        if (pair.parked) continue;
        const float impulse = std::exchange(pair.history.impulse, 0.0F);
        if (impulse == 0 || !pair.loaded) continue;
        const Body& a = graph.bodies[pair.a];
        const Body& b = graph.bodies[pair.b];
        const auto [on_a, on_b] = touches(a, b, heaviest(pair.patches), 0);
        Contact& contact = contacts.emplace_back(Contact{start, on_a, on_b, impulse / tick_seconds});
        if (graph.awake(pair)) set_speeds(contact, pair, a, b);
    }
}

}  // namespace tetrachord::physics
