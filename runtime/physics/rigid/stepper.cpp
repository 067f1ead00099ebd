#include "runtime/physics/rigid/stepper.hpp"

#include <algorithm>
#include <utility>

#include "runtime/physics/rigid/contact_events.hpp"

namespace tetrachord::physics {
namespace {

/// Whether the host's push on a sleeping body has changed by more than a twentieth of its weight.
bool is_disturbed(const Body& body, Vec3 gravity) noexcept {
    const float change = distance(body.pushed.linear, body.slept_under.linear) +
                         distance(body.pushed.angular, body.slept_under.angular) / body.collider->radius();
    return change > 0.05F * body.mass * length(gravity);
}

void begin_tick(Space& space) {
    space.counts.pairs_dropped = space.counts.blows_absorbed = 0;
    for (Index slot = 0; slot < space.bodies.size(); ++slot) {
        Body& body = space.bodies[slot];
        if (body.asleep() && is_disturbed(body, space.settings.gravity)) space.wake(slot);
        if (std::exchange(body.arrived, false) && !body.target) body.velocity = {};
    }
    space.tidy();
}

void end_tick(Space& space) noexcept {
    for (Body& body : space.bodies) {
        body.pushed = {};
        if (!body.target) continue;
        body.position = body.target->position;
        body.set_rotation(body.target->rotation);
        body.target.reset();
        body.arrived = true;
    }
}

void look_ahead(Space& space) {
    for (const Index slot : space.moving) {
        Body& body = space.bodies[slot];
        const bool flies = body.dynamic() && !body.supported;
        body.fall = flies ? space.settings.gravity + body.pushed.linear * body.inverse_mass : Vec3(0);
        space.cover(slot);
    }
    space.engage_all();
}

/// Carries a pair's gaps and history over into the next sub-step.
void carry_over(Pair& pair, Body& a, Body& b, float seconds) noexcept {
    float load = 0;
    for (Patch& patch : pair.patches) {
        for (ContactPoint& point : patch.points()) {
            point.gap += patch.separation(point, a.nudge, b.nudge);
            point.curving = 0;
            point.idle = point.impulse > 0 ? 0 : std::min(point.idle + 1, ContactPoint::long_idle);
            load += point.impulse;
        }
    }
    tally_load(pair, a, load, seconds);
    pair.loaded = load > 0;
    if (pair.loaded) a.supported = b.supported = true;
    pair.moved += relative_bound(a, b, a.nudge, b.nudge);
    ++pair.age;
}

void move_bodies(Space& space) noexcept {
    const float seconds = space.sub_step;
    for (const Index slot : space.moving) {  // from here on, the nudge holds the whole movement
        Body& body = space.bodies[slot];
        body.limit_velocity();
        const Displacement by = body.displacement(seconds);
        body.nudge = {body.nudge.linear + by.linear, body.nudge.angular + by.angular};
        body.supported = false;
    }
    for (std::size_t i = 0; i < space.engaged.size(); ++i) {
        space.fetch_ahead(space.engaged, i, true);
        Pair& pair = space.pairs[space.engaged[i]];
        pair.engaged = false;
        Body& a = space.bodies[pair.a];
        Body& b = space.bodies[pair.b];
        if (space.awake(pair)) {
            carry_over(pair, a, b, seconds);
        } else if (const float moved = relative_bound(a, b, a.nudge, b.nudge); moved > 0) {
            pair.moved += moved;
            pair.stale = pair.stale || !pair.patches.empty();
        }
    }
    for (const Index slot : space.moving) {
        Body& body = space.bodies[slot];
        body.move(std::exchange(body.nudge, {}));

        body.drift = body.velocity;
        if (body.dynamic()) body.precess(seconds);
    }
}

}  // namespace

void Stepper::step(Space& space) {
    const WorldSettings& settings = space.settings;
    impacts_.clear();
    contacts_.clear();
    begin_tick(space);
    for (int sub_step = 0; sub_step < settings.sub_steps; ++sub_step) {
        const double ticks = static_cast<double>(ticks_) + static_cast<double>(sub_step) / settings.sub_steps;
        look_ahead(space);
        blows_.resolve(space, ticks * settings.sample_rate / ticks_per_second, impacts_);
        loads_.solve(space, islands_);
        move_bodies(space);
    }
    const Frame start = now(settings.sample_rate);
    ++ticks_;
    for (Impact& impact : impacts_)
        impact.start = std::clamp(impact.start, start, now(settings.sample_rate) - 1);

    space.counts.awake = static_cast<std::uint32_t>(
        std::ranges::count_if(space.moving, [&](Index slot) { return space.bodies[slot].dynamic(); }));
    if (settings.sleeping) islands_.put_to_sleep(space);
    report_contacts(space, start, contacts_);
    end_tick(space);
    for (const Index slot : space.moving) space.cover(slot);  // so that queries find each body where it is
}

}  // namespace tetrachord::physics
