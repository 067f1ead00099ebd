// The soft world's life, and its step.
#include "runtime/softbody/world.hpp"

#include <cmath>

#include "runtime/sound/c/services.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;
namespace soft = physics::soft;

HostSoftWorld::HostSoftWorld(soft::World soft_world, physics::World rigid_world, TcEngine* heard_through)
    : soft(std::move(soft_world)),
      mirror(std::move(rigid_world)),
      engine(heard_through),
      body_handles(soft.settings().capacity),
      collider_handles(mirror.settings().capacity) {}

soft::SoftId HostSoftWorld::live_body(TcSoftBody handle) const {
    if (const auto id = body_handles.find(handle); id && bodies[id.slot].handle == handle) return id;
    fail(TC_BAD_HANDLE,
         "body names a soft body that does not exist. Use a handle from this world's tc_soft_create_body "
         "that has not been destroyed.");
    return {};
}

BodyId HostSoftWorld::live_collider(TcCollider handle) const {
    if (const BodyId id = collider_handles.find(handle); mirror.contains(id)) return id;
    fail(TC_BAD_HANDLE,
         "collider names one that does not exist. Use a handle from this world's tc_soft_create_collider "
         "that has not been destroyed.");
    return {};
}

void HostSoftWorld::follow(physics::soft::SoftId id, double seconds) {
    const HostSoftBody& body = bodies[id.slot];
    if (!body.voice) return;
    const physics::soft::Measures measures = soft.measures(id);
    body.voice->follow(
        measures,
        {{}, 0, body.parameters.stiffness, body.parameters.damping, soft.tensions(id), measures.contact_loss},
        seconds);
}

namespace {

constexpr double step_seconds = 1.0 / ticks_per_second;
constexpr double clock_slack = 1e-6;  // s; a host's 1/60 may be rounded to single precision

/// Within this many metres, the mirror of a dynamic body keeps its contacts. Integrators differ by less in a
/// step.
constexpr float same_place = 0.005F;

/// Where the host's body will be, `seconds` into its tick.
Movement foreseen(const HostSoftWorld& world, const HostCollider& collider, float seconds) {
    if (seconds == 0 || collider.given.still()) return collider.given;
    auto [pose, velocity] = collider.given;
    if (collider.type == physics::Motion::dynamic) {
        const physics::BodyView view = *world.mirror.view(collider.id);
        velocity.linear +=
            (world.mirror.settings().gravity + view.inverse_mass * collider.held.force) * seconds;
        velocity.angular += view.inverse_inertia * collider.held.torque * seconds;
    }
    pose.position += (collider.given.velocity.linear + velocity.linear) * (seconds / 2);
    const Vec3 turn = (collider.given.velocity.angular + velocity.angular) * (seconds / 2);
    if (length(turn) > 0) pose.rotation = angleAxis(length(turn), turn / length(turn)) * pose.rotation;
    return {pose, velocity};
}

/// What is foreseen to leave the world's limits stays as it was.
void set_mirror(HostSoftWorld& world, HostCollider& collider, float seconds) {
    physics::World& mirror = world.mirror;
    const bool at_rest = !std::exchange(collider.moved, false) && collider.given.still();
    const bool dynamic = collider.type == physics::Motion::dynamic;
    if (at_rest && (!dynamic || mirror.asleep(collider.id))) return;
    const auto [pose, velocity] = foreseen(world, collider, seconds);
    if (dynamic && distance(pose.position, mirror.pose(collider.id).position) < same_place) {
        if (!at_rest) mirror.wake(collider.id);
        const physics::Velocity now = mirror.velocity(collider.id);
        if (mirror.nudge(collider.id, pose, {velocity.linear - now.linear, velocity.angular - now.angular}))
            return;
    }
    std::ignore = mirror.set_pose(collider.id, pose);
    if (collider.type != physics::Motion::fixed) std::ignore = mirror.set_velocity(collider.id, velocity);
}

void remember_shapes(HostSoftWorld& world, bool wanted) {
    for (const soft::SoftId id : world.soft.bodies()) {
        EarlierShape& earlier = world.bodies[id.slot].earlier;
        earlier.positions.clear();
        if (!wanted || world.soft.measures(id).asleep) continue;
        earlier.pose = world.soft.measures(id).pose;
        world.soft.read_vertices(id, earlier.positions, earlier.normals);
    }
}

/// A collider's side of an event, on the engine's body that it names. The body is null if there is none.
VoiceTouch collider_touch(const HostSoftWorld& world, const Touch& touch) {
    const HostCollider& collider = world.colliders[touch.body.slot];
    const VoiceId id = world.engine->body_handles.find(collider.sound);
    if (!world.engine->sound.contains(id)) return {};
    const Pose& from = collider.given.pose;
    const Pose& to = world.engine->bodies[id.slot].pose;
    const Quat turn = conjugate(to.rotation) * from.rotation;
    return {id, to.to_local(from.to_world(touch.point_local)), turn * touch.push_local,
            turn * touch.drag_local, touch.curvature};
}

void strike(HostSoftWorld& world, soft::SoftId id, const NodeForce& force, double seconds) {
    if (id && world.bodies[id.slot].voice) world.bodies[id.slot].voice->strike(force, seconds);
}

void report_impact(HostSoftWorld& world, const soft::SoftImpact& impact, double start) {
    const double time = start + impact.time;
    const HostSoftBody& body = world.bodies[impact.a.soft.slot];
    world.impacts.push_back({body.handle, impact.b.soft ? world.bodies[impact.b.soft.slot].handle : 0,
                             impact.b.soft ? 0 : world.colliders[impact.b.touch.body.slot].handle,
                             from_vec(impact.point), impact.impulse, impact.speed, static_cast<float>(time)});
    strike(world, impact.a.soft, impact.a.force, time);
    strike(world, impact.b.soft, impact.b.force, time);
    if (impact.b.soft || !body.voice) return;
    const Touch& own = impact.a.touch;
    if (const VoiceTouch other = collider_touch(world, impact.b.touch); other.body) {
        world.engine->sound.post(
            VoiceImpact{world.engine->frame_at(time),
                        {body.voice->skin(), own.point_local, own.push_local, own.drag_local, own.curvature},
                        other,
                        impact.impulse,
                        impact.speed,
                        impact.restitution});
    }
}

void report_contact(HostSoftWorld& world, const soft::SoftContact& contact, double start) {
    const HostSoftBody& body = world.bodies[contact.soft.slot];
    if (!body.voice) return;
    body.voice->strike(contact.scrape, start);
    const VoiceTouch other = collider_touch(world, contact.rigid);
    if (!other.body) return;
    const VoiceTouch own{.body = body.voice->skin(), .push_local = {0, 1, 0}, .curvature = 0};
    world.engine->post_throughout({0, own, other, contact.force, contact.slip_speed, 0, contact.slip_speed},
                                  start, step_seconds);
}

/// One of the world's own steps, which starts so many seconds into the host's tick.
void take_step(HostSoftWorld& world, double start) {
    world.soft.step(world.mirror);
    for (HostCollider& collider : world.colliders) collider.held = {};
    for (const auto& [id, wrench] : world.soft.reactions()) {
        physics::Wrench& held = world.colliders[id.slot].held;
        if (world.mirror.contains(id)) held = {held.force + wrench.force, held.torque + wrench.torque};
    }
    for (const soft::SoftImpact& impact : world.soft.impacts()) report_impact(world, impact, start);
    for (const soft::SoftContact& contact : world.soft.contacts()) report_contact(world, contact, start);
    for (const soft::Rub& rub : world.soft.rubs()) strike(world, rub.soft, rub.scrape, start);
    for (const soft::SoftId id : world.soft.bodies()) world.follow(id, start + step_seconds);
}

/// Each step's forces are held for as long as it lasts, so that the host gets their whole impulse at any
/// rate.
void advance(HostSoftWorld& world, double seconds) {
    const auto hold_forces = [&](double from, double to) {
        const auto share = static_cast<float>((std::min(to, seconds) - from) / seconds);
        for (HostCollider& each : world.colliders)
            each.mean = {each.mean.force + share * each.held.force,
                         each.mean.torque + share * each.held.torque};
    };
    world.impacts.clear();
    for (HostCollider& collider : world.colliders) collider.mean = {};
    hold_forces(0, world.ahead);
    for (bool first = true; world.ahead < seconds - clock_slack; first = false, world.ahead += step_seconds) {
        for (HostCollider& collider : world.colliders) {
            if (first && collider.id) set_mirror(world, collider, static_cast<float>(world.ahead));
        }
        remember_shapes(world, world.ahead + step_seconds > seconds + clock_slack);
        take_step(world, world.ahead);
        hold_forces(world.ahead, world.ahead + step_seconds);
    }
    world.ahead = world.ahead - seconds > clock_slack ? world.ahead - seconds : 0;
}

bool is_usable_world(const TcSoftSettings& settings) {
    return has_known_size("settings", settings) &&
           in_range("settings->gravity", length(to_vec(settings.gravity)),
                    {0, physics::max_gravity, " m/s^2"}) &&
           in_range("settings->max_bodies", settings.max_bodies, {0, physics::max_capacity}) &&
           in_range("settings->max_colliders", settings.max_colliders, {0, physics::max_capacity});
}

}  // namespace

TcResult tc_soft_create_world(const TcSoftSettings* settings, TcSoftWorld** world) {
    return guarded({{"world", world}}, [&] {
        *world = nullptr;
        if (tc_version() != TC_VERSION || tc_private_services()->engine_bytes != sizeof(TcEngine))
            return fail(TC_UNSUPPORTED,
                        "the two libraries are of different builds. Install both from one package.");
        if (settings != nullptr && !is_usable_world(*settings)) return TC_BAD_ARGUMENT;
        const TcSoftSettings given = settings != nullptr ? *settings : TcSoftSettings{};
        Vec3 gravity = to_vec(given.gravity) == Vec3(0) ? soft::Settings{}.gravity : to_vec(given.gravity);
        if (given.weightless != 0) gravity = Vec3(0);
        *world = new TcSoftWorld(
            *soft::World::create({.gravity = gravity, .capacity = or_default(given.max_bodies, 256U)}),
            *physics::World::create({.gravity = gravity, .capacity = or_default(given.max_colliders, 1024U)}),
            given.engine);
        return TC_OK;
    });
}

void tc_soft_destroy_world(TcSoftWorld* world) {
    delete world;
}

TcResult tc_soft_step(TcSoftWorld* world, double seconds) {
    return guarded({{"world", world}}, [&] {
        if (!in_range("seconds", seconds, {1e-4, 1})) return TC_BAD_ARGUMENT;
        advance(*world, seconds);
        return TC_OK;
    });
}

TcResult tc_soft_get_impacts(TcSoftWorld* world, TcSoftImpact* impacts, size_t capacity, size_t* count) {
    return guarded({{"world", world}, {"count", count}}, [&] {
        if (impacts == nullptr && capacity > 0) return fail(TC_BAD_ARGUMENT, "impacts is null.");
        *count = world->impacts.size();
        std::copy_n(world->impacts.begin(), std::min(capacity, *count), impacts);
        return TC_OK;
    });
}
