// The C API's events, turned from world space into each body's own. Nothing is remembered of a report until
// its event is in the queue.
#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/random.hpp"
#include "runtime/sound/c/host_engine.hpp"
#include "runtime/sound/mix/validation.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

namespace {

// A game's solver never quite comes to rest, and the longer its tick, the faster it creeps.
constexpr float least_creep_speed = 0.01F;  // m/s
constexpr float creep_acceleration = 2;     // m/s^2
constexpr float nominal_mass = 1;           // kg, for a pair of which neither side has one

constexpr Range speed_range{0, 1e6, " m/s"};

/// The frame of an event's `time`. With none given, events of one tick that share a `key` share their moment.
Frame moment(const TcEngine& engine, float time, std::uint64_t key) {
    Random random(key ^ Random(engine.sound.settings().seed + engine.frame_at(0)).next());
    return engine.frame_at(time > 0 ? std::min<double>(time, engine.tick_seconds)
                                    : random.uniform() * engine.tick_seconds);
}

/// From the ids, which unlike the handles do not depend on what other engines have done.
std::uint64_t pair_key(VoiceId a, VoiceId b) {
    const auto number = [](VoiceId id) { return std::uint64_t{id.generation} << 32 | id.slot; };
    return Random(std::min(number(a), number(b))).next() ^ std::max(number(a), number(b));
}

/// What the host calls the fields that impacts and contacts have in common.
struct TouchNames {
    const char* a;
    const char* b;
    const char* point;
    const char* normal;
};

/// Fills in both sides of an Impact or a Contact.
TcResult read_touches(const TcEngine& engine, const auto& report, const TouchNames& names, auto& event) {
    if (report.a != 0 && !engine.live_body(names.a, report.a)) return TC_BAD_HANDLE;
    if (report.b != 0 && !engine.live_body(names.b, report.b)) return TC_BAD_HANDLE;
    if (!is_direction(names.normal, report.normal)) return TC_BAD_ARGUMENT;
    const auto touch = [&](TcBody body, Vec3 push) -> VoiceTouch {
        const VoiceId id = engine.body_handles.find(body);
        const Pose pose = id ? engine.bodies[id.slot].pose : Pose{};
        return {.body = id,
                .point_local = pose.to_local(to_vec(report.point)),
                .push_local = conjugate(pose.rotation) * push};
    };
    event.a = touch(report.a, to_direction(report.normal));
    event.b = touch(report.b, -to_direction(report.normal));
    if (sound::is_usable(Pose{event.a.point_local}) && sound::is_usable(Pose{event.b.point_local}))
        return TC_OK;
    return fail(TC_BAD_ARGUMENT, "%s cannot be (%g, %g, %g). Keep within 1e9 m of both bodies.", names.point,
                report.point.x, report.point.y, report.point.z);
}

/// The change of speed at the point that a unit impulse there gives.
float mobility(const TcEngine& engine, const VoiceTouch& touch) {
    if (!touch.body) return 0;
    const HostBody& body = engine.bodies[touch.body.slot];
    const Vec3 arm = cross(touch.point_local, touch.push_local);
    return body.inverse_mass + dot(arm, body.inverse_inertia * arm);
}

TcResult report_impact(TcEngine& engine, const TcImpact& impact) {
    VoiceImpact event{.restitution = impact.restitution};
    const TouchNames names{"impact->a", "impact->b", "impact->point", "impact->normal"};
    if (const TcResult read = read_touches(engine, impact, names, event); read != TC_OK) return read;
    if (!zero_or_in_range("impact->impulse", impact.impulse, {1e-20, 1e12, " N s"}) ||
        !in_range("impact->speed", impact.speed, speed_range) || !in_range("impact->mass", impact.mass) ||
        !in_range("impact->restitution", impact.restitution, {0, 1}) ||
        !in_range("impact->time", impact.time)) {
        return TC_BAD_ARGUMENT;
    }

    const float both = mobility(engine, event.a) + mobility(engine, event.b);
    const float mass = or_default(impact.mass, both > 0 ? 1 / both : nominal_mass);
    const std::uint64_t pair = pair_key(event.a.body, event.b.body);
    const auto verdict = engine.filter.judge(pair, {impact.impulse, impact.speed, mass, impact.restitution});
    if (const auto& heard = verdict.impact) {
        event.start = moment(engine, impact.time, pair);
        event.impulse = heard->impulse;
        event.speed = heard->speed;
        if (!sound::is_usable(event)) {
            return fail(TC_BAD_ARGUMENT,
                        "impact->impulse, impact->speed and impact->mass make an impact of %g N s at %g m/s. "
                        "Keep it from 1e-20 to 1e12 N s, and from 1e-9 to 1e6 m/s.",
                        event.impulse, event.speed);
        }
        if (!engine.sound.post(event)) return queued(false);
        engine.impacts += heard->repeat ? 0 : 1;
    }
    engine.filter.remember(verdict);
    return TC_OK;
}

TcResult report_contact(TcEngine& engine, const TcContact& contact) {
    const float creep =
        std::max(least_creep_speed, creep_acceleration * static_cast<float>(engine.tick_seconds));
    const auto moving = [&](float speed) { return std::max(0.0F, speed - creep); };
    VoiceContact event{.load = contact.load,
                       .slip_speed = moving(contact.slip_speed),
                       .travel_speed_a = moving(contact.roll_speed),
                       .travel_speed_b = moving(contact.roll_speed)};
    const TouchNames names{"contact->a", "contact->b", "contact->point", "contact->normal"};
    if (const TcResult read = read_touches(engine, contact, names, event); read != TC_OK) return read;
    if (!in_range("contact->load", contact.load, {0, 1e12, " N"}) ||
        !in_range("contact->slip_speed", contact.slip_speed, speed_range) ||
        !in_range("contact->roll_speed", contact.roll_speed, speed_range)) {
        return TC_BAD_ARGUMENT;
    }
    return queued(engine.post_throughout(event, 0, engine.tick_seconds));
}

TcResult report_bubble(TcEngine& engine, const TcBubble& bubble) {
    if (!is_position("bubble->position", bubble.position) ||
        !in_range("bubble->radius", bubble.radius, {min_bubble_radius, max_bubble_radius, " m"}) ||
        !in_range("bubble->depth", bubble.depth, {0, 1e9, " m"}) ||
        !in_range("bubble->speed", bubble.speed, {0, 100, " m/s"}) ||
        !in_range("bubble->time", bubble.time)) {
        return TC_BAD_ARGUMENT;
    }
    const bool accepted =
        engine.sound.post({}, Bubble{.start = moment(engine, bubble.time, engine.bubbles),
                                     .position = to_vec(bubble.position),
                                     .radius = bubble.radius,
                                     .depth = or_default(bubble.depth, Bubble{}.depth),
                                     .wall_speed = or_default(bubble.speed, Bubble{}.wall_speed)});
    engine.bubbles += accepted ? 1 : 0;
    return queued(accepted);
}

}  // namespace

TcResult tc_report_impact(TcEngine* engine, const TcImpact* impact) {
    return guarded({{"engine", engine}, {"impact", impact}}, [&] { return report_impact(*engine, *impact); });
}

TcResult tc_report_contact(TcEngine* engine, const TcContact* contact) {
    return guarded({{"engine", engine}, {"contact", contact}},
                   [&] { return report_contact(*engine, *contact); });
}

TcResult tc_report_bubble(TcEngine* engine, const TcBubble* bubble) {
    return guarded({{"engine", engine}, {"bubble", bubble}}, [&] { return report_bubble(*engine, *bubble); });
}
