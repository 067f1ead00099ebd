#include "runtime/physics/rigid/impact_solver.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "runtime/physics/rigid/contact_events.hpp"
#include "runtime/physics/rigid/time_of_impact.hpp"

namespace tetrachord::physics {
namespace {

constexpr int most_impacts_for_pair = 16;  // in one sub-step; chatter can otherwise go on without end
constexpr std::size_t most_supports = 8;   // patches; what lies beyond them feels the impact as a load
constexpr float busy_impacts_per_second = 5000;
constexpr float max_impact_threshold = 0.4F;   // m/s
constexpr float simultaneous_seconds = 2e-5F;  // one frame of audio

/// How long the bodies would fly apart at this speed before gravity brought them together again.
std::optional<float> flight_seconds(const ContactGraph& graph, const ContactPair& pair, Vec3A normal,
                                    float speed) {
    const float pull = dot(graph.settings.gravity, normal);
    const Body& upper = graph.bodies[pull < 0 ? pair.a : pair.b];
    const Body& lower = graph.bodies[pull < 0 ? pair.b : pair.a];
    if (pull == 0 || !upper.dynamic() || (lower.dynamic() && !lower.supported)) return {};
    return 2 * speed / std::abs(pull);
}

/// Leaves a pair to the contact solver, which stops it dead. If it is so fast that it could still slip
/// through, its bodies also lose the rest of the sub-step.
void give_up(ContactGraph& graph, ContactPair& pair, float time) {
    graph.refresh(pair, time);
    pair.over_budget = true;
    ++graph.counts.blows_absorbed;
    if (pair.speed * (graph.sub_step - time) < 2 * pair.depth) return;
    for (const Index slot : {pair.a, pair.b}) {
        Body& body = graph.bodies[slot];
        if (!body.dynamic() || !body.moving || (slot == pair.b && body.collider->radius() > 4 * pair.size))
            continue;
        const Twist now = body.displacement(time);
        body.fall = Vec3A(0);
        body.shift = {now.linear - body.velocity.linear * graph.sub_step,
                      now.angular - body.velocity.angular * graph.sub_step};
        for (const Index index : body.pairs) {
            graph.activate_pair(index);
            graph.pairs[index].over_budget = true;
            ++graph.pairs[index].schedule_stamp;
        }
    }
}

/// Lifts a contact that has plunged back to the surface.
void resurface(ContactPair& pair, Body& a, Body& b, float time) noexcept {
    for (const ContactPatch& patch : pair.patches) {
        for (const ContactPoint& point : patch.points()) {
            const float gap = point.gap + patch.separation(point, a.displacement(time), b.displacement(time));
            if (gap > -pair.plunge() / 2 || point.idle > sustained_idle) continue;
            const Vec3A lift =
                patch.normal * (std::min(-gap, pair.plunge()) / (a.inverse_mass + b.inverse_mass));
            a.shift.linear += lift * a.inverse_mass;
            b.shift.linear -= lift * b.inverse_mass;
            return;
        }
    }
}

}  // namespace

void ImpactSolver::resolve(ContactGraph& graph, double start, std::vector<Impact>& impacts) {
    for (std::size_t i = 0; i < graph.fast_pairs.size(); ++i) {
        graph.fetch_ahead(graph.fast_pairs, i, true);
        schedule(graph, graph.fast_pairs[i], 0);
    }
    std::size_t budget = 256 + 4 * graph.bodies.size();
    while (!queue_.empty()) {
        const Scheduled due = queue_.top();
        queue_.pop();
        ContactPair& pair = graph.pairs[due.pair];
        if (due.schedule_stamp != pair.schedule_stamp) continue;
        assert(due.time >= 0 && due.time <= graph.sub_step);
        if (budget == 0 || ++pair.impacts > most_impacts_for_pair) {
            give_up(graph, pair, due.time);
            continue;
        }
        --budget;
        ++struck_;
        if (std::optional<Impact> impact = strike(graph, due.pair, due.time)) {
            impact->start = static_cast<Frame>(start + double{due.time} * graph.settings.sample_rate);
            report_impact(graph.pairs[due.pair], *impact, graph.settings.sample_rate, impacts);
        }
        follow_through(graph, due.pair, due.time);
    }
}

void ImpactSolver::adapt_threshold(ContactGraph& graph) noexcept {
    const bool busy = std::exchange(struck_, 0) > busy_impacts_per_second * graph.world_sub_step();
    graph.impact_threshold =
        std::clamp(graph.impact_threshold * (busy ? 1.5F : 0.95F), min_impact_speed, max_impact_threshold);
}

void ImpactSolver::schedule(ContactGraph& graph, Index index, float start) {
    ContactPair& pair = graph.pairs[index];
    ++pair.schedule_stamp;
    if (pair.over_budget || pair.speed <= pair.impact_threshold) return;

    if (const std::optional<float> time = time_of_impact(graph, pair, start))
        queue_.push({*time, index, pair.schedule_stamp});
}

std::optional<Impact> ImpactSolver::strike(ContactGraph& graph, Index index, float time) {
    ContactPair& pair = graph.pairs[index];
    if (pair.moved_by(graph.bodies[pair.a], graph.bodies[pair.b], time) > pair.stale_at)
        graph.refresh(pair, time);
    members_.clear();
    const Approach fastest = take_striking_patches(graph, pair, time);
    const std::size_t striking = patches_.size();
    if (striking == 0) return {};
    owners_.assign(striking, index);
    for (const Index slot : {pair.a, pair.b}) {
        graph.wake(slot);
        enlist(graph, slot);
    }
    take_supports(graph, index);

    const Body& body_a = graph.bodies[pair.a];
    const Body& body_b = graph.bodies[pair.b];
    const std::span<const ContactPatch> struck(patches_.data(), striking);
    const auto total_impulse = [&] {
        float sum = 0;
        for (const ContactPatch& patch : struck) sum += patch.load();
        return sum;
    };
    compress(graph, time);
    const bool audible = fastest.audible && total_impulse() > 0 && !graph.settling;
    const bool modelled = audible && body_a.elastic && body_b.elastic;
    float restitution = pair.finish.restitution;
    if (modelled) {
        const auto [a, b] = touches(body_a, body_b, heaviest(struck), time);
        restitution = modelled_restitution(body_a.elastic->at(a), body_b.elastic->at(b),
                                           total_impulse() / fastest.speed, fastest.speed);
    }

    // A bounce too brief for the sub-steps to follow is left to the sound, and the body lies still.
    const std::optional<float> flight =
        flight_seconds(graph, pair, fastest.normal, restitution * fastest.speed);
    const bool lies = flight && *flight < std::max(4 * graph.world_sub_step(), tick_seconds / 2);
    const bool bounces = audible && !lies;
    rebound(graph, striking, bounces ? restitution : 0, time);
    resurface(pair, graph.bodies[pair.a], graph.bodies[pair.b], time);
    if (bounces && restitution > 0) {
        for (ContactPatch& patch : pair.patches) {
            for (ContactPoint& point : patch.points())
                point.idle = point.impulse > 0 ? point.idle : ContactPoint::long_idle;
        }
    }

    const float impulse = total_impulse();
    if (!audible || !(impulse > 0)) return {};
    const auto [a, b] = touches(body_a, body_b, heaviest(struck), time);
    return Impact{.a = a,
                  .b = b,
                  .impulse = lies ? impulse * (1 + restitution) : impulse,
                  .speed = fastest.speed,
                  .restitution = restitution,
                  .rebound_seconds = lies ? *flight : 0,
                  .modelled = modelled};
}

ImpactSolver::Approach ImpactSolver::take_striking_patches(const ContactGraph& graph, const ContactPair& pair,
                                                           float time) {
    const Body& a = graph.bodies[pair.a];
    const Body& b = graph.bodies[pair.b];
    const Twist by_a = a.displacement(time);
    const Twist by_b = b.displacement(time);
    Approach fastest;
    bool any = false;
    patches_.assign(pair.patches.begin(), pair.patches.end());
    for (ContactPatch& patch : patches_) {
        patch.forget_impulses();
        for (ContactPoint& point : patch.points()) {
            const float gap = point.gap + patch.separation(point, by_a, by_b);
            const float approach =
                -patch.separation(point, a.velocity_at_time(time), b.velocity_at_time(time));
            const bool sustained = point.idle <= sustained_idle;
            const bool touches =
                gap < (sustained ? 2 : 0.5F) * pair.slop + simultaneous_seconds * std::max(approach, 0.0F);
            point.target = touches ? 0 : ContactPoint::unconstrained;
            if (!touches || approach <= pair.impact_threshold) {
                point.idle = 0;  // it holds, but does not rebound
                continue;
            }
            any = true;
            if (!sustained && approach > fastest.speed) fastest = {approach, patch.normal, true};
        }
    }
    if (!any) patches_.clear();
    return fastest;
}

void ImpactSolver::enlist(const ContactGraph& graph, Index slot) {
    if (!graph.bodies[slot].dynamic() || std::ranges::count(members_, slot, &Member::slot) > 0) return;
    members_.push_back({slot, graph.bodies[slot].velocity});
}

void ImpactSolver::take_supports(const ContactGraph& graph, Index struck) {
    const std::size_t limit = patches_.size() + most_supports;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < members_.size(); ++next) {
        for (const Index index : graph.bodies[members_[next].slot].pairs) {
            const ContactPair& pair = graph.pairs[index];
            if (patches_.size() >= limit) return;
            if (!pair.loaded || index == struck || std::ranges::count(owners_, index) > 0) continue;
            for (const ContactPatch& patch : pair.patches) {
                if (patch.load() == 0) continue;
                ContactPatch& copy = patches_.emplace_back(patch);
                owners_.push_back(index);
                for (ContactPoint& point : copy.points()) {
                    const float now =
                        copy.separation(point, graph.bodies[pair.a].velocity, graph.bodies[pair.b].velocity);
                    const bool holds = point.impulse > 0 || point.gap < pair.slop;
                    point.target = holds ? std::min(now, 0.0F) : ContactPoint::unconstrained;
                }
                copy.forget_impulses();
            }
            enlist(graph, pair.a);
            enlist(graph, pair.b);
        }
    }
}

void ImpactSolver::solve() {
    constexpr float tolerance = 2e-4F;  // m/s
    solver_.solve(constraints_, patches_.size() > 4 ? 6 : 24, tolerance);
}

void ImpactSolver::compress(ContactGraph& graph, float time) {
    for (const Member& member : members_) graph.bodies[member.slot].turn_to_time(time);
    constraints_.clear();
    for (std::size_t i = 0; i < patches_.size(); ++i) {
        const ContactPair& pair = graph.pairs[owners_[i]];
        constraints_.emplace_back(patches_[i], graph.bodies[pair.a], graph.bodies[pair.b],
                                  Finish{pair.finish.friction, 0, 0});
    }
    for (const Member& member : members_)
        graph.bodies[member.slot].velocity = graph.bodies[member.slot].velocity_at_time(time);
    solve();
}

void ImpactSolver::rebound(ContactGraph& graph, std::size_t striking, float restitution, float time) {
    if (restitution > 0) {
        for (ContactPatch& patch : std::span(patches_).first(striking)) {
            for (ContactPoint& point : patch.points()) {
                if (point.idle > sustained_idle) point.least = (1 + restitution) * point.impulse;
            }
        }
        solve();
    }
    for (const auto& [slot, before] : members_) {
        Body& body = graph.bodies[slot];
        body.velocity.linear -= body.fall * time;
        body.limit_velocity();
        body.shift.linear -= (body.velocity.linear - before.linear) * time;
        body.shift.angular -= (body.velocity.angular - before.angular) * time;
    }
}

void ImpactSolver::follow_through(ContactGraph& graph, Index struck, float time) {
    const auto look_again = [&](Index index, float start) {
        if (start >= graph.sub_step || !graph.activate_pair(index)) return;
        ContactPair& pair = graph.pairs[index];
        pair.measure_speed(graph.bodies[pair.a], graph.bodies[pair.b], graph.sub_step);
        schedule(graph, index, start);
    };
    // If nothing struck after all, the time of impact was early.
    look_again(struck,
               time + (members_.empty() ? graph.pairs[struck].stale_at / graph.pairs[struck].speed : 0));
    std::erase_if(members_, [&](const Member& member) {
        const Body& body = graph.bodies[member.slot];
        return distance(body.velocity.linear, member.before.linear) +
                   distance(body.velocity.angular, member.before.angular) * body.collider->radius() <
               graph.impact_threshold / 2;
    });
    for (const Member& member : members_) graph.update_proxy(member.slot);
    for (const Member& member : members_) {
        for (const Index index : graph.bodies[member.slot].pairs) {
            const Index other = graph.pairs[index].other(member.slot);
            const bool done = other < member.slot && std::ranges::count(members_, other, &Member::slot) > 0;
            if (index != struck && !done) look_again(index, time);
        }
    }
}

}  // namespace tetrachord::physics
