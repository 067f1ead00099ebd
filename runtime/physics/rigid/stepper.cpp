#include "runtime/physics/rigid/stepper.hpp"

#include <algorithm>
#include <utility>

#include "runtime/physics/rigid/contact_events.hpp"

namespace tetrachord::physics {
namespace {

/// Whether the host's push on a sleeping body has changed by more than a twentieth of its weight.
bool is_disturbed(const Body& body, Vec3A gravity) noexcept {
    const float change =
        distance(body.applied.force, body.applied_at_sleep.force) +
        distance(body.applied.torque, body.applied_at_sleep.torque) / body.collider->radius();
    return change > 0.05F * body.mass * length(gravity);
}

void begin_tick(ContactGraph& graph) {
    graph.counts.pairs_dropped = graph.counts.blows_absorbed = graph.counts.resets = 0;
    graph.counts.most_sub_steps = graph.settings.sub_steps;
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
    pair.seated = pair.seated && pair.loaded;
    if (pair.loaded) a.supported = b.supported = true;
    pair.moved += relative_bound(a, b, a.correction, b.correction);
    ++pair.age;
}

void move_bodies(ContactGraph& graph) noexcept {
    const float seconds = graph.sub_step;
    for (const Index slot : graph.moving) {  // from here on, the correction holds the whole movement
        Body& body = graph.bodies[slot];
        body.limit_velocity();
        const Twist by = body.displacement(seconds);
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

void Stepper::advance(ContactGraph& graph, double start) {
    impact_solver_.resolve(graph, start * graph.settings.sample_rate / ticks_per_second, impacts_);
    contact_solver_.solve(graph, islands_);
    move_bodies(graph);
}

void Stepper::step_groups(ContactGraph& graph, std::span<const Refinement::Share> shares, double start) {
    stepped_.clear();
    for (int steps = max_refinement; steps > 0; steps /= 2) {
        graph.suspend_all();
        for (const Refinement::Share& share : shares) {
            // A finer group may have drawn it in.
            if (share.steps == steps && !std::ranges::binary_search(stepped_, share.slot))
                graph.resume(share.slot);
        }
        if (graph.moving.empty()) continue;
        const int in_tick = steps * graph.settings.sub_steps;
        graph.counts.most_sub_steps = std::max<std::uint32_t>(graph.counts.most_sub_steps, in_tick);
        graph.sub_step = graph.world_sub_step() / steps;
        for (int step = 0; step < steps; ++step) {
            look_ahead(graph);
            advance(graph, start + static_cast<double>(step) / in_tick);
        }
        stepped_.insert(stepped_.end(), graph.moving.begin(), graph.moving.end());
        std::ranges::sort(stepped_);
    }
    graph.sub_step = graph.world_sub_step();
    for (const Index slot : stepped_) graph.resume(slot);
}

void Stepper::take_sub_steps(ContactGraph& graph) {
    for (int sub_step = 0; sub_step < graph.settings.sub_steps; ++sub_step) {
        const double start =
            static_cast<double>(ticks_) + static_cast<double>(sub_step) / graph.settings.sub_steps;
        look_ahead(graph);
        if (const auto shares = refinement_.plan(graph); shares.empty()) {
            advance(graph, start);
        } else {
            step_groups(graph, shares, start);
        }
        impact_solver_.adapt_threshold(graph);
    }
}

/// The rest of the world waits, and the clock stands still.
void Stepper::settle(ContactGraph& graph) {
    constexpr int most_ticks = 5 * ticks_per_second;
    std::erase_if(unsettled_, [&](BodyId id) { return graph.bodies[id.slot].id != id; });
    std::vector<std::pair<Index, Twist>> waiting;
    for (const Index slot : graph.moving) {
        Body& body = graph.bodies[slot];
        waiting.emplace_back(slot, std::exchange(body.velocity, {}));
        body.fall = Vec3A(0);
    }
    graph.tidy();
    graph.suspend_all();
    for (const BodyId id : std::exchange(unsettled_, {})) graph.resume(id.slot);
    graph.settling = true;
    for (int tick = 0; tick < most_ticks && !graph.moving.empty(); ++tick) {
        take_sub_steps(graph);
        islands_.put_to_sleep(graph);
        graph.tidy();
    }
    graph.settling = false;
    for (ContactPair& pair : graph.pairs) pair.history = {};
    for (const auto& [slot, velocity] : waiting) {
        graph.resume(slot);
        graph.wake(slot);
        graph.bodies[slot].velocity = graph.bodies[slot].drift = velocity;
    }
}

void Stepper::step(ContactGraph& graph) {
    const WorldSettings& settings = graph.settings;
    if (!unsettled_.empty()) settle(graph);
    impacts_.clear();
    contacts_.clear();
    begin_tick(graph);
    take_sub_steps(graph);
    const Frame start = now(settings.sample_rate);
    ++ticks_;
    for (Impact& impact : impacts_)
        impact.start = std::clamp(impact.start, start, now(settings.sample_rate) - 1);

    if (!std::ranges::is_sorted(impacts_, {}, &Impact::start))
        std::ranges::stable_sort(impacts_, {}, &Impact::start);

    graph.counts.awake = static_cast<std::uint32_t>(
        std::ranges::count_if(graph.moving, [&](Index slot) { return graph.bodies[slot].dynamic(); }));
    if (settings.sleeping) islands_.put_to_sleep(graph);
    report_contacts(graph, start, contacts_);
    end_tick(graph);
    for (const Index slot : graph.moving)
        graph.update_proxy(slot);  // so that queries find each body where it is
}

}  // namespace tetrachord::physics
