// The C API's engines and bodies. No exception passes it.
#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/sound/c/heap.hpp"
#include "runtime/sound/c/host_engine.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/profile.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

namespace {

constexpr Range gain_range{-200, 120, " dB"};

bool are_usable(const TcSettings& settings) {
    return zero_or_in_range("settings->sample_rate", settings.sample_rate, {8000, 192000, " Hz"}) &&
           zero_or_in_range("settings->max_models", settings.max_models, {1, most_slots}) &&
           zero_or_in_range("settings->max_bodies", settings.max_bodies, {1, most_slots}) &&
           zero_or_in_range("settings->max_events", settings.max_events, {16, 1 << 22}) &&
           in_range("settings->gain_db", settings.gain_db, gain_range);
}

bool are_usable(const TcBodySettings& settings) {
    const bool mute = settings.model == 0;  // any other body has its model's material
    return is_position("settings->position", settings.position) &&
           is_rotation("settings->rotation", settings.rotation) &&
           zero_or_in_range("settings->young", settings.young, mute ? Range{1, 1e15, " Pa"} : Range{}) &&
           in_range("settings->roughness", settings.roughness, mute ? Range{0, 1, " m"} : Range{}) &&
           in_range("settings->mass", settings.mass);
}

}  // namespace

uint32_t tc_version() {
    static_assert(TC_VERSION == TETRACHORD_VERSION, "the header's version is not the project's");
    return TC_VERSION;
}

const char* tc_last_error() {
    return last_error().data();
}

TcResult tc_create(const TcSettings* settings, TcEngine** engine) {
    return guarded({{"engine", engine}}, [&] {
        *engine = nullptr;
        const TcSettings given = settings != nullptr ? *settings : TcSettings{};
        if (!are_usable(given)) return TC_BAD_ARGUMENT;
        const sound::Settings chosen{
            .sample_rate = or_default(static_cast<int>(given.sample_rate), default_sample_rate),
            .seed = given.seed,
            .gain_db = given.gain_db,
            .limiter = given.no_limiter == 0,
            .max_voices = or_default(given.max_bodies, 1024U),
            .max_events = or_default(given.max_events, 16384U),
            .mode_budget = or_default(given.mode_budget, sound::Settings{}.mode_budget)};
        sound::Profile::fractal(Material{}.roughness_slope);  // so that no mute body has to make it
        *engine = new TcEngine(chosen, or_default(given.max_models, 256U), given.offline != 0);
        return TC_OK;
    });
}

void tc_destroy(TcEngine* engine) {
    delete engine;
}

TcResult tc_begin_tick(TcEngine* engine, double seconds) {
    return guarded({{"engine", engine}}, [&] {
        if (!in_range("seconds", seconds, {1e-4, 1})) return TC_BAD_ARGUMENT;
        engine->tick_start += std::exchange(engine->tick_seconds, seconds) / engine->tick_scale;
        engine->tick_scale = engine->time_scale;
        engine->filter.begin_tick(seconds);
        if (!engine->offline) engine->sound.follow(engine->frame_at(0));
        return TC_OK;
    });
}

TcResult tc_set_listener(TcEngine* engine, TcVec3 position, TcQuat rotation) {
    return guarded({{"engine", engine}}, [&] {
        if (!is_position("position", position) || !is_rotation("rotation", rotation)) return TC_BAD_ARGUMENT;
        return queued(engine->sound.set_listener(to_pose(position, rotation), engine->frame_at(0)));
    });
}

TcResult tc_set_gain(TcEngine* engine, float decibels) {
    return guarded({{"engine", engine}}, [&] {
        if (!in_range("decibels", decibels, gain_range)) return TC_BAD_ARGUMENT;
        return queued(engine->sound.set_gain_db(decibels, engine->frame_at(0)));
    });
}

TcResult tc_create_body(TcEngine* engine, const TcBodySettings* settings, TcBody* body) {
    return guarded({{"engine", engine}, {"settings", settings}, {"body", body}}, [&] {
        *body = 0;
        const ModelId model =
            settings->model != 0 ? engine->live_model("settings->model", settings->model) : ModelId{};
        if (settings->model != 0 && !model) return TC_BAD_HANDLE;
        if (!are_usable(*settings)) return TC_BAD_ARGUMENT;
        const sound::BodyDef def{.voice = {.pose = to_pose(settings->position, settings->rotation),
                                           .tap = settings->mono != 0 ? sound::Tap::mono : sound::Tap::none},
                                 .model = model ? engine->models[model.slot] : nullptr,
                                 .material = {.young = or_default(settings->young, 5e10F),
                                              .poisson = 0.3,
                                              .roughness = or_default(settings->roughness, 1e-5F)},
                                 .fixed = settings->fixed != 0};
        const Result<VoiceId> id = engine->sound.add(def);
        if (!id) return fail(TC_FULL, "all the bodies are in use. Destroy one, or raise max_bodies.");

        HostBody& kept = engine->bodies[id->slot] = {.pose = def.voice.pose};
        if (!def.fixed && def.model) {
            const Asset& asset = def.model->asset();
            kept.inverse_mass = static_cast<float>(1 / asset.mass());
            kept.inverse_inertia = inverse(asset.facts.inertia * asset.material.density);
        } else if (!def.fixed && settings->mass > 0) {
            kept.inverse_mass = 1 / settings->mass;
        }
        kept.id = *id;
        *body = kept.handle = engine->body_handles.issue(*id);
        return TC_OK;
    });
}

TcResult tc_destroy_body(TcEngine* engine, TcBody body) {
    return guarded({{"engine", engine}}, [&] {
        const VoiceId id = engine->live_body("body", body);
        if (!id) return TC_BAD_HANDLE;
        engine->sound.remove(id, engine->frame_at(engine->tick_seconds));
        return TC_OK;
    });
}

TcResult tc_set_pose(TcEngine* engine, TcBody body, TcVec3 position, TcQuat rotation) {
    return guarded({{"engine", engine}}, [&] {
        const VoiceId id = engine->live_body("body", body);
        if (!id) return TC_BAD_HANDLE;
        if (!is_position("position", position) || !is_rotation("rotation", rotation)) return TC_BAD_ARGUMENT;
        const Pose pose = to_pose(position, rotation);
        Pose& kept = engine->bodies[id.slot].pose;
        const bool accepted = pose == kept || engine->sound.set_pose(id, pose, engine->frame_at(0));
        if (accepted) kept = pose;
        return queued(accepted);
    });
}

TcResult tc_set_controls(TcEngine* engine, TcBody body, float gain, float pitch, float decay,
                         float brightness) {
    return guarded({{"engine", engine}}, [&] {
        const VoiceId id = engine->live_body("body", body);
        if (!id) return TC_BAD_HANDLE;
        if (!in_range("gain", gain, {0, 1000}) || !in_range("pitch", pitch, {1.0 / 64, 64}) ||
            !in_range("decay", decay, {0.000999, 1000}) ||
            !in_range("brightness", brightness, {-24, 24, " dB per octave"})) {
            return TC_BAD_ARGUMENT;
        }
        const sound::Controls controls{gain, pitch, decay, brightness};
        return queued(engine->sound.set_controls(id, controls, engine->frame_at(0)));
    });
}

void tc_render(TcEngine* engine, float* stereo, size_t frames) {
    if (stereo == nullptr) return;
    if (engine == nullptr) return static_cast<void>(std::fill_n(stereo, 2 * frames, 0.0F));
    const auto start = std::chrono::steady_clock::now();
    engine->sound.render({stereo, 2 * frames});
    const std::int64_t taken = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    engine->render_ns.fetch_add(taken, std::memory_order_relaxed);
    raise_to(engine->slowest_ns, taken);
}

void tc_read_body(TcEngine* engine, TcBody body, float* mono, size_t frames) {
    if (mono == nullptr) return;
    if (engine != nullptr) return engine->sound.read_tap(engine->body_handles.find(body), {mono, frames});
    std::fill_n(mono, frames, 0.0F);
}

TcResult tc_get_statistics(TcEngine* engine, TcStatistics* statistics) {
    return guarded({{"engine", engine}, {"statistics", statistics}}, [&] {
        const sound::Statistics now = engine->sound.statistics();
        *statistics = {.voices_running = now.voices_running,
                       .modes_rendered = now.modes_rendered,
                       .modes_resting = now.modes_resting,
                       .latency_frames = sound::latency_frames,
                       .blows = engine->impacts,
                       .events_dropped = now.events_dropped,
                       .peak = now.peak_before_limiter};
        return TC_OK;
    });
}

TcResult tc_get_costs(TcEngine* engine, TcCosts* costs) {
    return guarded({{"engine", engine}, {"costs", costs}}, [&] {
        if (!has_known_size("costs", *costs)) return TC_BAD_ARGUMENT;
        const HeapUse heap = heap_use();
        *costs = {.size = costs->size,
                  .render_seconds = 1e-9 * static_cast<double>(engine->render_ns),
                  .rendered_seconds = static_cast<double>(engine->sound.statistics().frames) /
                                      engine->sound.settings().sample_rate,
                  .slowest_seconds = 1e-9 * static_cast<double>(engine->slowest_ns.exchange(0)),
                  .bytes = heap.bytes,
                  .peak_bytes = heap.peak_bytes};
        return TC_OK;
    });
}

TcResult tc_get_sounding_bodies(TcEngine* engine, TcSoundingBody* bodies, size_t capacity, size_t* count) {
    return guarded({{"engine", engine}, {"count", count}}, [&] {
        if (bodies == nullptr && capacity > 0) return fail(TC_BAD_ARGUMENT, "bodies is null.");
        const auto louder = [](const TcSoundingBody& a, const TcSoundingBody& b) {
            return a.level > b.level;
        };
        std::size_t kept = 0;  // a heap, with the quietest on top
        *count = 0;
        for (const HostBody& body : engine->bodies) {
            const TcSoundingBody sounding{body.handle, engine->sound.level(body.id)};
            if (sounding.level == 0) continue;
            ++*count;
            if (kept == capacity && (kept == 0 || !louder(sounding, bodies[0]))) continue;
            if (kept == capacity) std::pop_heap(bodies, bodies + kept--, louder);
            bodies[kept++] = sounding;
            std::push_heap(bodies, bodies + kept, louder);
        }
        std::sort_heap(bodies, bodies + kept, louder);
        return TC_OK;
    });
}
