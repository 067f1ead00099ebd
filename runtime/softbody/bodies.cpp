// The soft bodies.
#include "runtime/softbody/world.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;
namespace soft = physics::soft;

namespace {

constexpr Range stiffness_range{1 / soft::max_factor, soft::max_factor};
constexpr Range damping_range{0, soft::max_factor};
constexpr Range pressure_range{-soft::max_pressure, soft::max_pressure, " Pa"};

bool is_usable_body(const TcSoftBodySettings& settings) {
    if (!has_known_size("settings", settings)) return false;
    if (settings.model == nullptr) {
        fail(TC_BAD_ARGUMENT, "settings->model is null.");
        return false;
    }
    return is_motion("settings->motion.", settings.motion) &&
           zero_or_in_range("settings->stiffness", settings.stiffness, stiffness_range) &&
           in_range("settings->damping", settings.damping, damping_range) &&
           in_range("settings->pressure", settings.pressure, pressure_range) &&
           in_range("settings->friction", settings.friction, {0, 10});
}

soft::BodyDef body_def(const TcSoftBodySettings& settings) {
    const Material& material = settings.model->material;
    const auto [pose, velocity] = to_movement(settings.motion);
    return {settings.model->motion,
            pose,
            velocity,
            {or_default(settings.stiffness, 1.0F), or_default(settings.damping, 1.0F), settings.pressure},
            {or_default(settings.friction, static_cast<float>(material.friction)),
             static_cast<float>(material.restitution), static_cast<float>(material.rolling_resistance)}};
}

/// Takes a new body out of the world again, unless it is kept.
struct Newcomer {
    Newcomer(soft::World& into, soft::SoftId added) : world(into), id(added) {}
    Newcomer(const Newcomer&) = delete;
    Newcomer& operator=(const Newcomer&) = delete;
    ~Newcomer() { world.remove(id); }

    soft::SoftId keep() { return std::exchange(id, {}); }

    soft::World& world;
    soft::SoftId id;
};

TcResult create_body(TcSoftWorld& world, const TcSoftBodySettings& settings, TcSoftBody& handle) {
    if (world.soft.bodies().size() == world.soft.settings().capacity)
        return fail(TC_FULL, "all the soft bodies are in use. Destroy one, or raise the world's max_bodies.");
    const soft::BodyDef def = body_def(settings);
    const Result<soft::SoftId> added = world.soft.add(def);
    if (!added) return fail_on(TC_BAD_ARGUMENT, "settings", added.error());
    Newcomer newcomer(world.soft, *added);
    world.bodies.resize(std::max<std::size_t>(world.bodies.size(), added->slot + 1));
    std::unique_ptr<BodyVoice> voice;
    if (world.engine != nullptr && settings.silent == 0) {
        voice = std::make_unique<BodyVoice>(*world.engine, *settings.model);
        const sound::Tap tap = settings.mono != 0 ? sound::Tap::mono : sound::Tap::none;
        const TcResult started = voice->start(world.soft.measures(*added), def.tone.stiffness, tap);
        if (started == TC_FULL)
            return fail(
                TC_FULL,
                "a soft body takes two of the engine's bodies. Destroy some, or raise its max_bodies.");
        if (started != TC_OK) return started;
    }
    const soft::SoftId id = newcomer.keep();
    handle = world.body_handles.issue(id);
    world.bodies[id.slot] = {handle, def.model->vertices.size(), def.tone, std::move(voice)};
    return TC_OK;
}

/// Runs `call` on a live body.
TcResult on_body(TcSoftWorld* world, TcSoftBody body, auto&& call) noexcept {
    return guarded({{"world", world}}, [&] {
        const soft::SoftId id = world->live_body(body);
        return id ? call(id, world->bodies[id.slot]) : TC_BAD_HANDLE;
    });
}

}  // namespace

TcResult tc_soft_create_body(TcSoftWorld* world, const TcSoftBodySettings* settings, TcSoftBody* body) {
    return guarded({{"world", world}, {"settings", settings}, {"body", body}}, [&] {
        *body = 0;
        return is_usable_body(*settings) ? create_body(*world, *settings, *body) : TC_BAD_ARGUMENT;
    });
}

TcResult tc_soft_destroy_body(TcSoftWorld* world, TcSoftBody body) {
    return on_body(world, body, [&](soft::SoftId id, HostSoftBody& kept) {
        world->soft.remove(id);
        kept = {};
        return TC_OK;
    });
}

TcResult tc_soft_place_body(TcSoftWorld* world, TcSoftBody body, const TcMotion* motion) {
    return on_body(world, body, [&](soft::SoftId id, HostSoftBody& kept) {
        if (motion == nullptr) return fail(TC_BAD_ARGUMENT, "motion is null.");
        if (!is_motion("motion->", *motion)) return TC_BAD_ARGUMENT;
        const auto [pose, velocity] = to_movement(*motion);
        Status status = world->soft.set_pose(id, pose);
        if (status) status = world->soft.set_velocity(id, velocity);
        kept.earlier.positions.clear();
        return status ? TC_OK : fail_on(TC_BAD_ARGUMENT, "motion", status.error());
    });
}

TcResult tc_soft_set_parameters(TcSoftWorld* world, TcSoftBody body, float stiffness, float damping,
                                float pressure) {
    return on_body(world, body, [&](soft::SoftId id, HostSoftBody& kept) {
        if (!in_range("stiffness", stiffness, stiffness_range) ||
            !in_range("damping", damping, damping_range) || !in_range("pressure", pressure, pressure_range)) {
            return TC_BAD_ARGUMENT;
        }
        kept.parameters = {stiffness, damping, pressure};
        std::ignore = world->soft.set_parameters(id, kept.parameters);  // which has the same ranges
        return TC_OK;
    });
}

TcResult tc_soft_apply_impulse(TcSoftWorld* world, TcSoftBody body, TcVec3 impulse, TcVec3 point) {
    return on_body(world, body, [&](soft::SoftId id, HostSoftBody& kept) {
        if (!is_position("point", point)) return TC_BAD_ARGUMENT;
        const Result<NodeForce> force = world->soft.apply_impulse(id, to_vec(impulse), to_vec(point));
        if (!force) return fail_on(TC_BAD_ARGUMENT, "impulse", force.error());
        if (kept.voice) kept.voice->strike(*force, 0);
        return TC_OK;
    });
}

TcResult tc_soft_read_vertices(TcSoftWorld* world, TcSoftBody body, TcVec3* positions, TcVec3* normals,
                               size_t count) {
    return on_body(world, body, [&](soft::SoftId id, const HostSoftBody& kept) {
        if (count != kept.vertex_count)
            return fail(TC_BAD_ARGUMENT, "count cannot be %zu. The body has %zu vertices.", count,
                        kept.vertex_count);
        world->soft.read_vertices(id, world->positions, world->normals);
        const EarlierShape& earlier = kept.earlier;
        for (std::size_t i = 0; i < earlier.positions.size(); ++i) {
            world->positions[i] = mix(world->positions[i], earlier.positions[i], world->unreached());
            const Vec3 normal = mix(world->normals[i], earlier.normals[i], world->unreached());
            if (dot(normal, normal) > 1e-6F) world->normals[i] = normalize(normal);
        }
        if (positions != nullptr) std::ranges::transform(world->positions, positions, from_vec);
        if (normals != nullptr) std::ranges::transform(world->normals, normals, from_vec);
        return TC_OK;
    });
}

TcResult tc_soft_get_body_state(TcSoftWorld* world, TcSoftBody body, TcSoftBodyState* state) {
    return on_body(world, body, [&](soft::SoftId id, const HostSoftBody& kept) {
        if (state == nullptr) return fail(TC_BAD_ARGUMENT, "state is null.");
        if (!has_known_size("state", *state)) return TC_BAD_ARGUMENT;
        const soft::Measures measures = world->soft.measures(id);
        Pose pose = measures.pose;
        if (!kept.earlier.positions.empty()) {
            pose = {mix(pose.position, kept.earlier.pose.position, world->unreached()),
                    slerp(pose.rotation, kept.earlier.pose.rotation, world->unreached())};
        }
        *state = {state->size, from_movement({pose, measures.velocity}), static_cast<float>(measures.volume),
                  measures.asleep && kept.earlier.positions.empty() ? 1 : 0,
                  kept.voice ? kept.voice->handle() : 0};
        return TC_OK;
    });
}
