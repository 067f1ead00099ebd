#include "runtime/physics/rigid/impact_solver.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/physics/rigid/contact_events.hpp"
#include "runtime/physics/rigid/time_of_impact.hpp"

namespace tetrachord::physics {
namespace {

constexpr int most_blows_for_pair = 16;   // in one sub-step; chatter can otherwise go on without end
constexpr std::size_t most_supports = 8;  // patches; what lies beyond them feels the blow as a load
constexpr float busy_blows_per_second = 5000;
constexpr float hardest_unheard_blow = 0.4F;   // m/s
constexpr float simultaneous_seconds = 2e-5F;  // one frame of audio

/// How long the bodies would fly apart at this speed before gravity brought them together again.
std::optional<float> flight_seconds(const Space& space, const Pair& pair, Vec3 normal, float speed) {
    const float pull = dot(space.settings.gravity, normal);
    const Body& upper = space.bodies[pull < 0 ? pair.a : pair.b];
    const Body& lower = space.bodies[pull < 0 ? pair.b : pair.a];
    if (pull == 0 || !upper.dynamic() || (lower.dynamic() && !lower.supported)) return {};
    return 2 * speed / std::abs(pull);
}

/// Leaves a pair to the loads, which stop it dead. If it is so fast that it could still slip through, its
/// bodies also lose the rest of the sub-step.
void give_up(Space& space, Pair& pair, float time) {
    space.refresh(pair, time);
    pair.swamped = true;
    ++space.counts.blows_absorbed;
    if (pair.speed * (space.sub_step - time) < 2 * pair.depth) return;
    for (const Index slot : {pair.a, pair.b}) {
        Body& body = space.bodies[slot];
        if (!body.dynamic() || !body.moving || (slot == pair.b && body.collider->radius() > 4 * pair.size))
            continue;
        const Displacement now = body.displacement(time);
        body.fall = Vec3(0);
        body.shift = {now.linear - body.velocity.linear * space.sub_step,
                      now.angular - body.velocity.angular * space.sub_step};
        for (const Index index : body.pairs) {
            space.engage(index);
            space.pairs[index].swamped = true;
            ++space.pairs[index].forecast;
        }
    }
}

/// Lifts a contact that has plunged back to the surface.
void resurface(Pair& pair, Body& a, Body& b, float time) noexcept {
    for (const Patch& patch : pair.patches) {
        for (const ContactPoint& point : patch.points()) {
            const float gap = point.gap + patch.separation(point, a.displacement(time), b.displacement(time));
            if (gap > -pair.plunge() / 2 || point.idle > sustained_idle) continue;
            const Vec3 lift =
                patch.normal * (std::min(-gap, pair.plunge()) / (a.inverse_mass + b.inverse_mass));
            a.shift.linear += lift * a.inverse_mass;
            b.shift.linear -= lift * b.inverse_mass;
            return;
        }
    }
}

}  // namespace

void Blows::resolve(Space& space, double start, std::vector<Impact>& impacts) {
    for (std::size_t i = 0; i < space.engaged.size(); ++i) {
        space.fetch_ahead(space.engaged, i, false);
        schedule(space, space.engaged[i], 0);
    }
    int struck = 0;
    std::size_t budget = 256 + 4 * space.bodies.size();
    while (!due_.empty()) {
        const Due due = due_.top();
        due_.pop();
        Pair& pair = space.pairs[due.pair];
        if (due.forecast != pair.forecast) continue;
        if (budget == 0 || ++pair.blows > most_blows_for_pair) {
            give_up(space, pair, due.time);
            continue;
        }
        --budget;
        ++struck;
        if (std::optional<Impact> impact = strike(space, due.pair, due.time)) {
            impact->start = static_cast<Frame>(start + double{due.time} * space.settings.sample_rate);
            report_impact(space.pairs[due.pair], *impact, space.settings.sample_rate, impacts);
        }
        follow_through(space, due.pair, due.time);
    }
    // In an avalanche the gentlest blows, which the others mask, are left to the loads.
    const bool busy = struck > busy_blows_per_second * space.sub_step;
    space.softest = std::clamp(space.softest * (busy ? 1.5F : 0.95F), softest_blow, hardest_unheard_blow);
}

void Blows::schedule(Space& space, Index index, float start) {
    Pair& pair = space.pairs[index];
    ++pair.forecast;
    if (pair.swamped || pair.speed <= pair.softest) return;

    if (const std::optional<float> time = forecast_blow(space, pair, start))
        due_.push({*time, index, pair.forecast});
}

std::optional<Impact> Blows::strike(Space& space, Index index, float time) {
    Pair& pair = space.pairs[index];
    if (pair.moved_by(space.bodies[pair.a], space.bodies[pair.b], time) > pair.stale_at)
        space.refresh(pair, time);
    members_.clear();
    const Strike strike = take_striking_patches(space, pair, time);
    const std::size_t striking = patches_.size();
    if (striking == 0) return {};
    owners_.assign(striking, index);
    for (const Index slot : {pair.a, pair.b}) {
        space.wake(slot);
        enlist(space, slot);
    }
    take_supports(space, index);

    // A bounce too brief for the sub-steps to follow is left to the sound, and the body lies still.
    const float restitution = pair.finish.restitution;
    const std::optional<float> flight =
        flight_seconds(space, pair, strike.normal, restitution * strike.speed);
    const bool lies = flight && *flight < std::max(4 * space.sub_step, tick_seconds / 2);
    const bool bounces = strike.audible && !lies;
    solve(space, striking, bounces ? restitution : 0, time);
    resurface(pair, space.bodies[pair.a], space.bodies[pair.b], time);
    if (bounces && restitution > 0) {
        for (Patch& patch : pair.patches) {
            for (ContactPoint& point : patch.points())
                point.idle = point.impulse > 0 ? point.idle : ContactPoint::long_idle;
        }
    }

    const std::span<const Patch> struck(patches_.data(), striking);
    float impulse = 0;
    for (const Patch& patch : struck) impulse += patch.load();
    if (!strike.audible || !(impulse > 0)) return {};
    const auto [a, b] = touches(space.bodies[pair.a], space.bodies[pair.b], heaviest(struck), time);
    return Impact{.a = a,
                  .b = b,
                  .impulse = lies ? impulse * (1 + restitution) : impulse,
                  .speed = strike.speed,
                  .restitution = restitution,
                  .rebound_seconds = lies ? *flight : 0};
}

Blows::Strike Blows::take_striking_patches(const Space& space, const Pair& pair, float time) {
    const Body& a = space.bodies[pair.a];
    const Body& b = space.bodies[pair.b];
    const Displacement by_a = a.displacement(time);
    const Displacement by_b = b.displacement(time);
    Strike strike;
    bool any = false;
    patches_.assign(pair.patches.begin(), pair.patches.end());
    for (Patch& patch : patches_) {
        patch.forget_impulses();
        for (ContactPoint& point : patch.points()) {
            const float gap = point.gap + patch.separation(point, by_a, by_b);
            const float approach =
                -patch.separation(point, a.velocity_at_time(time), b.velocity_at_time(time));
            const bool sustained = point.idle <= sustained_idle;
            const bool touches =
                gap < (sustained ? 2 : 0.5F) * pair.slop + simultaneous_seconds * std::max(approach, 0.0F);
            point.target = touches ? 0 : ContactPoint::unconstrained;
            if (!touches || approach <= pair.softest) {
                point.idle = 0;  // it holds, but does not rebound
                continue;
            }
            any = true;
            if (!sustained && approach > strike.speed) strike = {approach, patch.normal, true};
        }
    }
    if (!any) patches_.clear();
    return strike;
}

void Blows::enlist(const Space& space, Index slot) {
    if (!space.bodies[slot].dynamic() || std::ranges::count(members_, slot, &Member::slot) > 0) return;
    members_.push_back({slot, space.bodies[slot].velocity});
}

void Blows::take_supports(const Space& space, Index struck) {
    const std::size_t limit = patches_.size() + most_supports;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < members_.size(); ++next) {
        for (const Index index : space.bodies[members_[next].slot].pairs) {
            const Pair& pair = space.pairs[index];
            if (patches_.size() >= limit) return;
            if (!pair.loaded || index == struck || std::ranges::count(owners_, index) > 0) continue;
            for (const Patch& patch : pair.patches) {
                if (patch.load() == 0) continue;
                Patch& copy = patches_.emplace_back(patch);
                owners_.push_back(index);
                for (ContactPoint& point : copy.points()) {
                    const float now =
                        copy.separation(point, space.bodies[pair.a].velocity, space.bodies[pair.b].velocity);
                    const bool holds = point.impulse > 0 || point.gap < pair.slop;
                    point.target = holds ? std::min(now, 0.0F) : ContactPoint::unconstrained;
                }
                copy.forget_impulses();
            }
            enlist(space, pair.a);
            enlist(space, pair.b);
        }
    }
}

void Blows::solve(Space& space, std::size_t striking, float restitution, float time) {
    constexpr float tolerance = 2e-4F;  // m/s
    const int most_passes = patches_.size() > 4 ? 6 : 24;
    for (const Member& member : members_) space.bodies[member.slot].turn_to_time(time);
    constraints_.clear();
    for (std::size_t i = 0; i < patches_.size(); ++i) {
        const Pair& pair = space.pairs[owners_[i]];
        constraints_.emplace_back(patches_[i], space.bodies[pair.a], space.bodies[pair.b],
                                  Finish{pair.finish.friction, 0, 0});
    }
    for (const Member& member : members_)
        space.bodies[member.slot].velocity = space.bodies[member.slot].velocity_at_time(time);
    solver_.solve(constraints_, most_passes, tolerance);
    if (restitution > 0) {
        for (Patch& patch : std::span(patches_).first(striking)) {
            for (ContactPoint& point : patch.points()) {
                if (point.idle > sustained_idle) point.least = (1 + restitution) * point.impulse;
            }
        }
        solver_.solve(constraints_, most_passes, tolerance);
    }
    for (const auto& [slot, before] : members_) {
        Body& body = space.bodies[slot];
        body.velocity.linear -= body.fall * time;
        body.limit_velocity();
        body.shift.linear -= (body.velocity.linear - before.linear) * time;
        body.shift.angular -= (body.velocity.angular - before.angular) * time;
    }
}

void Blows::follow_through(Space& space, Index struck, float time) {
    const auto look_again = [&](Index index, float start) {
        if (start >= space.sub_step || !space.engage(index)) return;
        Pair& pair = space.pairs[index];
        pair.measure_speed(space.bodies[pair.a], space.bodies[pair.b], space.sub_step);
        schedule(space, index, start);
    };
    // If nothing struck after all, the forecast was early.
    look_again(struck,
               time + (members_.empty() ? space.pairs[struck].stale_at / space.pairs[struck].speed : 0));
    std::erase_if(members_, [&](const Member& member) {
        const Body& body = space.bodies[member.slot];
        return distance(body.velocity.linear, member.before.linear) +
                   distance(body.velocity.angular, member.before.angular) * body.collider->radius() <
               space.softest / 2;
    });
    for (const Member& member : members_) space.cover(member.slot);
    for (const Member& member : members_) {
        for (const Index index : space.bodies[member.slot].pairs) {
            const Pair& pair = space.pairs[index];
            const Index other = pair.a == member.slot ? pair.b : pair.a;
            const bool done = other < member.slot && std::ranges::count(members_, other, &Member::slot) > 0;
            if (index != struck && !done) look_again(index, time);
        }
    }
}

}  // namespace tetrachord::physics
