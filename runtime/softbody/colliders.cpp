// The host's rigid bodies.
#include "runtime/softbody/world.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

namespace {

constexpr std::array collider_types{physics::Motion::fixed, physics::Motion::kinematic,
                                    physics::Motion::dynamic};

physics::Shape shape_of(const TcColliderSettings& settings) {
    if (settings.shape == TC_BOX) return physics::Box{to_vec(settings.sides)};
    if (settings.shape == TC_SPHERE) return physics::Sphere{settings.radius};
    if (settings.shape == TC_CAPSULE) return physics::Capsule{settings.radius, settings.length};
    if (settings.shape == TC_CYLINDER) return physics::Cylinder{settings.radius, settings.length};
    return physics::Plane{};
}

bool suits(physics::Motion type, const char* name, const TcMotion& motion) {
    if (!is_motion(name, motion)) return false;
    if (type != physics::Motion::fixed || to_movement(motion).still()) return true;
    fail(TC_BAD_ARGUMENT, "%svelocity and spin must be zero for a fixed collider. Make it TC_KINEMATIC.",
         name);
    return false;
}

bool is_usable_collider(const TcColliderSettings& settings) {
    return has_known_size("settings", settings) &&
           in_range("settings->shape", settings.shape, {TC_PLANE, TC_CYLINDER}) &&
           in_range("settings->type", settings.type, {TC_FIXED, TC_DYNAMIC}) &&
           in_range("settings->mass", settings.mass,
                    settings.type == TC_DYNAMIC ? Range{1e-9, 1e12, " kg"} : Range{}) &&
           in_range("settings->friction", settings.friction, {0, 10}) &&
           suits(collider_types[settings.type], "settings->motion.", settings.motion);
}

}  // namespace

TcResult tc_soft_create_collider(TcSoftWorld* world, const TcColliderSettings* settings,
                                 TcCollider* collider) {
    return guarded({{"world", world}, {"settings", settings}, {"collider", collider}}, [&] {
        *collider = 0;
        if (!is_usable_collider(*settings)) return TC_BAD_ARGUMENT;
        if (settings->sound != 0 && world->engine == nullptr)
            return fail(TC_BAD_HANDLE, "settings->sound names a body, but the world has no engine.");
        if (settings->sound != 0 && !world->engine->live_body("settings->sound", settings->sound))
            return TC_BAD_HANDLE;
        if (world->collider_count == world->mirror.settings().capacity)
            return fail(TC_FULL, "all the colliders are in use. Destroy one, or raise max_colliders.");

        world->colliders.resize(std::max(world->colliders.size(), world->collider_count + 1));
        const Movement given = to_movement(settings->motion);
        const physics::Motion type = collider_types[settings->type];
        const Result<BodyId> id = world->mirror.add(
            {.shape = shape_of(*settings),
             .motion = type,
             .pose = given.pose,
             .velocity = given.velocity,
             .mass = settings->mass,
             .finish = {.friction = or_default(settings->friction, 0.5F), .restitution = 0}});
        if (!id) return fail_on(TC_BAD_ARGUMENT, "settings", id.error());
        *collider = world->collider_handles.issue(*id);
        world->colliders[id->slot] = {
            .id = *id, .handle = *collider, .type = type, .given = given, .sound = settings->sound};
        ++world->collider_count;
        return TC_OK;
    });
}

TcResult tc_soft_destroy_collider(TcSoftWorld* world, TcCollider collider) {
    return guarded({{"world", world}}, [&] {
        const BodyId id = world->live_collider(collider);
        if (!id) return TC_BAD_HANDLE;
        world->mirror.remove(id);
        world->colliders[id.slot] = {};
        --world->collider_count;
        return TC_OK;
    });
}

TcResult tc_soft_move_collider(TcSoftWorld* world, TcCollider collider, const TcMotion* motion) {
    return guarded({{"world", world}, {"motion", motion}}, [&] {
        const BodyId id = world->live_collider(collider);
        if (!id) return TC_BAD_HANDLE;
        HostCollider& kept = world->colliders[id.slot];
        if (!suits(kept.type, "motion->", *motion)) return TC_BAD_ARGUMENT;
        const Movement given = to_movement(*motion);
        kept.moved = kept.moved || given.pose != kept.given.pose || !kept.given.still();
        kept.given = given;
        return TC_OK;
    });
}

TcResult tc_soft_get_force(TcSoftWorld* world, TcCollider collider, TcVec3* force, TcVec3* torque) {
    return guarded({{"world", world}}, [&] {
        const BodyId id = world->live_collider(collider);
        if (!id) return TC_BAD_HANDLE;
        if (force != nullptr) *force = from_vec(world->colliders[id.slot].mean.force);
        if (torque != nullptr) *torque = from_vec(world->colliders[id.slot].mean.torque);
        return TC_OK;
    });
}
