// The C API's calls for how a scene is heard: time, space and buses.
#include <algorithm>
#include <cmath>

#include "runtime/sound/c/host_engine.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

namespace {

static_assert(TC_BUS_COUNT == sound::bus_count);

constexpr Range trim_range{-200, 60, " dB"};
constexpr Range bus_range{0, TC_BUS_COUNT - 1};

float amplitude_of(float decibels) {
    return std::min(1000.0F, std::pow(10.0F, decibels / 20));
}

bool is_usable_room(const TcRoom& room) {
    constexpr Range side{1, 200, " m"};
    return has_known_size("room", room) && in_range("room->sides.x", room.sides.x, side) &&
           in_range("room->sides.y", room.sides.y, side) && in_range("room->sides.z", room.sides.z, side) &&
           in_range("room->t60", room.t60, {0.05, 20, " s"}) &&
           zero_or_in_range("room->treble", room.treble, {0.5, 1}) &&
           in_range("room->gain_db", room.gain_db, trim_range) &&
           is_position("room->position", room.position) && is_rotation("room->rotation", room.rotation);
}

}  // namespace

TcResult tc_set_paused(TcEngine* engine, int paused) {
    return guarded({{"engine", engine}},
                   [&] { return queued(engine->sound.set_paused(paused != 0, engine->frame_at(0))); });
}

TcResult tc_set_time_scale(TcEngine* engine, float scale) {
    return guarded({{"engine", engine}}, [&] {
        if (!in_range("scale", scale, {1.0 / 16, 4})) return TC_BAD_ARGUMENT;
        const bool accepted = engine->sound.set_time_scale(scale, engine->frame_at(engine->tick_seconds));
        if (accepted) engine->time_scale = scale;
        return queued(accepted);
    });
}

TcResult tc_set_gentlest_impact(TcEngine* engine, float speed) {
    return guarded({{"engine", engine}}, [&] {
        if (!zero_or_in_range("speed", speed, {1e-6, 10, " m/s"})) return TC_BAD_ARGUMENT;
        engine->filter.set_gentlest(speed);
        return TC_OK;
    });
}

TcResult tc_set_propagation(TcEngine* engine, int delay) {
    return guarded({{"engine", engine}},
                   [&] { return queued(engine->sound.set_propagation(delay != 0, engine->frame_at(0))); });
}

TcResult tc_set_room(TcEngine* engine, const TcRoom* room) {
    return guarded({{"engine", engine}}, [&] {
        VoiceId next;
        if (room != nullptr) {
            if (!is_usable_room(*room)) return TC_BAD_ARGUMENT;
            const sound::RoomDef def{{to_pose(room->position, room->rotation), {amplitude_of(room->gain_db)}},
                                     to_vec(room->sides),
                                     room->t60,
                                     or_default(room->treble, 1.0F)};
            if (const Status usable = check(def); !usable)
                return fail_on(TC_BAD_ARGUMENT, "room->t60", usable.error());
            const Result<VoiceId> added = engine->sound.add(def);
            if (!added)
                return fail(TC_FULL, "a room takes a body's place. Destroy one, or raise max_bodies.");
            next = *added;
        }
        engine->sound.remove(std::exchange(engine->room, next), engine->frame_at(0));
        return TC_OK;
    });
}

TcResult tc_set_bus(TcEngine* engine, uint32_t bus, const TcBus* settings) {
    return guarded({{"engine", engine}, {"settings", settings}}, [&] {
        if (!in_range("bus", bus, bus_range) || !has_known_size("settings", *settings) ||
            !in_range("settings->gain_db", settings->gain_db, trim_range)) {
            return TC_BAD_ARGUMENT;
        }
        const sound::BusControls controls{amplitude_of(settings->gain_db), settings->paused != 0,
                                          settings->apart != 0};
        return queued(engine->sound.set_bus_controls(bus, controls, engine->frame_at(0)));
    });
}

TcResult tc_set_body_bus(TcEngine* engine, TcBody body, uint32_t bus) {
    return guarded({{"engine", engine}}, [&] {
        const VoiceId id = engine->live_body("body", body);
        if (!id) return TC_BAD_HANDLE;
        if (!in_range("bus", bus, bus_range)) return TC_BAD_ARGUMENT;
        return queued(engine->sound.set_bus(id, bus, engine->frame_at(0)));
    });
}

TcResult tc_set_occlusion(TcEngine* engine, TcBody body, float occlusion) {
    return guarded({{"engine", engine}}, [&] {
        const VoiceId id = engine->live_body("body", body);
        if (!id) return TC_BAD_HANDLE;
        if (!in_range("occlusion", occlusion, {0, 1})) return TC_BAD_ARGUMENT;
        return queued(engine->sound.set_occlusion(id, occlusion, engine->frame_at(0)));
    });
}

void tc_read_bus(TcEngine* engine, uint32_t bus, float* stereo, size_t frames) {
    if (stereo == nullptr) return;
    if (engine != nullptr) return engine->sound.read_bus(bus, {stereo, 2 * frames});
    std::fill_n(stereo, 2 * frames, 0.0F);
}
