#include "runtime/physics/rigid/stepper.hpp"

#include <algorithm>
#include <utility>

#include "runtime/physics/rigid/contact_events.hpp"

namespace tetrachord::physics {
namespace {

/// Whether the host's push on a sleeping body has changed by more than a twentieth of its weight.
bool is_disturbed(const Body& body, Vec3 gravity) noexcept {
    const float change =
        distance(body.applied.force, body.applied_at_sleep.force) +
        distance(body.applied.torque, body.applied_at_sleep.torque) / body.collider->radius();
    return change > 0.05F * body.mass * length(gravity);
}

void begin_tick(ContactGraph& graph) {
    graph.counts.pairs_dropped = graph.counts.blows_absorbed = graph.counts.resets = 0;
    for (Index slot = 0; slot < graph.bodies.size(); ++slot) {
        Body& body = graph.bodies[slot];
        if (body.asleep() && is_disturbed(body, graph.settings.gravity)) graph.wake(slot);
        if (std::exchange(body.arrived, false) && !body.target) body.velocity = {};
    }
    graph.tidy();
}

void end_tick(ContactGraph& graph) noexcept {
    for (Body& body : graph.bodies) {
        body.applied = {};
        if (!body.target) continue;
        body.position = body.target->position;
        body.set_rotation(body.target->rotation);
        body.target.reset();
        body.arrived = true;
    }
}

void look_ahead(ContactGraph& graph) {
    for (const Index slot : graph.moving) {
        Body& body = graph.bodies[slot];
        const bool flies = body.dynamic() && !body.supported;
        body.fall = flies ? graph.settings.gravity + body.applied.force * body.inverse_mass : Vec3(0);
        graph.update_proxy(slot);
    }
    graph.activate_pairs();
}

/// Carries a pair's gaps and history over into the next sub-step.
void carry_over(ContactPair& pair, Body& a, Body& b, float seconds) noexcept {
    float load = 0;
    for (ContactPatch& patch : pair.patches) {
        for (ContactPoint& point : patch.points()) {
            point.gap += patch.separation(point, a.correction, b.correction);
            point.curving = 0;
            point.idle = point.impulse > 0 ? 0 : std::min(point.idle + 1, ContactPoint::long_idle);
            load += point.impulse;
        }
    }
    record_load(pair, a, load, seconds);
    pair.loaded = load > 0;
    if (pair.loaded) a.supported = b.supported = true;
    pair.moved += relative_bound(a, b, a.correction, b.correction);
    ++pair.age;
}

void move_bodies(ContactGraph& graph) noexcept {
    const float seconds = graph.sub_step;
    for (const Index slot : graph.moving) {  // from here on, the correction holds the whole movement
        Body& body = graph.bodies[slot];
        body.limit_velocity();
        const Displacement by = body.displacement(seconds);
        body.correction = {body.correction.linear + by.linear, body.correction.angular + by.angular};
        body.supported = false;
    }
    for (std::size_t i = 0; i < graph.active_pairs.size(); ++i) {
        graph.fetch_ahead(graph.active_pairs, i, true);
        ContactPair& pair = graph.pairs[graph.active_pairs[i]];
        pair.active = false;
        Body& a = graph.bodies[pair.a];
        Body& b = graph.bodies[pair.b];
        if (graph.awake(pair)) {
            carry_over(pair, a, b, seconds);
        } else if (const float moved = relative_bound(a, b, a.correction, b.correction); moved > 0) {
            pair.moved += moved;
            pair.stale = pair.stale || !pair.patches.empty();
        }
    }
    for (const Index slot : graph.moving) {
        Body& body = graph.bodies[slot];
        body.move(std::exchange(body.correction, {}));

        body.drift = body.velocity;
        if (body.dynamic()) body.precess(seconds);
    }
}

}  // namespace

void Stepper::step(ContactGraph& graph) {
    const WorldSettings& settings = graph.settings;
    impacts_.clear();
    contacts_.clear();
    begin_tick(graph);
    for (int sub_step = 0; sub_step < settings.sub_steps; ++sub_step) {
        const double ticks = static_cast<double>(ticks_) + static_cast<double>(sub_step) / settings.sub_steps;
        look_ahead(graph);
        impact_solver_.resolve(graph, ticks * settings.sample_rate / ticks_per_second, impacts_);
        contact_solver_.solve(graph, islands_);
        move_bodies(graph);
    }
    const Frame start = now(settings.sample_rate);
    ++ticks_;
    for (Impact& impact : impacts_)
        impact.start = std::clamp(impact.start, start, now(settings.sample_rate) - 1);

    graph.counts.awake = static_cast<std::uint32_t>(
        std::ranges::count_if(graph.moving, [&](Index slot) { return graph.bodies[slot].dynamic(); }));
    if (settings.sleeping) islands_.put_to_sleep(graph);
    report_contacts(graph, start, contacts_);
    end_tick(graph);
    for (const Index slot : graph.moving)
        graph.update_proxy(slot);  // so that queries find each body where it is
}

}  // namespace tetrachord::physics
