// What a TcEngine is: the sound engine, and what it remembers of the host's clock, models and bodies.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "runtime/sound/c/arguments.hpp"
#include "runtime/sound/c/handle_table.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/modal/impact_filter.hpp"

namespace tetrachord::c_api {

using ModelId = Handle<struct ModelTag>;

struct HostBody {
    Pose pose;
    float inverse_mass = 0;
    Mat3 inverse_inertia{0};
    VoiceId id;
    TcBody handle = 0;
};

struct HostEngine {
    static constexpr std::size_t pairs_per_body = 4;

    HostEngine(const sound::Settings& settings, std::uint32_t max_models, bool is_offline)
        : sound(settings),
          model_ids(max_models),
          model_handles(max_models),
          models(max_models),
          body_handles(settings.max_voices),
          bodies(settings.max_voices),
          filter(pairs_per_body * settings.max_voices),
          offline(is_offline) {}

    [[nodiscard]] Frame frame_at(double seconds_into_tick) const {
        return std::llround((tick_start + seconds_into_tick / tick_scale) * sound.settings().sample_rate);
    }

    /// The engine expects a contact in each of its own ticks, so a longer time is filled with copies.
    bool post_throughout(VoiceContact contact, double seconds_into_tick, double seconds) {
        const int copies =
            std::max(1, static_cast<int>(std::ceil(seconds / tick_scale * ticks_per_second - 0.1)));
        if (!sound.expect(copies)) return false;
        for (int copy = 0; copy < copies; ++copy) {
            contact.start = frame_at(seconds_into_tick + seconds * copy / copies);
            sound.post(contact);
        }
        return true;
    }

    // These two give a null id for a bad handle, and then leave a reason that names the argument.

    [[nodiscard]] VoiceId live_body(const char* name, TcBody handle) const {
        if (const VoiceId id = body_handles.find(handle); sound.contains(id)) return id;
        fail(TC_BAD_HANDLE,
             "%s %s. Use a handle from this engine's tc_create_body that has not been destroyed.", name,
             model_handles.find(handle) ? "is a model, not a body" : "names a body that does not exist");
        return {};
    }

    [[nodiscard]] ModelId live_model(const char* name, TcModel handle) const {
        if (const ModelId id = model_handles.find(handle); model_ids.contains(id)) return id;
        fail(TC_BAD_HANDLE,
             "%s %s. Use a handle from this engine's tc_load_model that has not been released.", name,
             body_handles.find(handle) ? "is a body, not a model" : "names a model that does not exist");
        return {};
    }

    sound::Engine sound;
    HandlePool<ModelId> model_ids;
    HandleTable<ModelId> model_handles;
    std::vector<std::shared_ptr<const sound::Model>> models;  // by slot, as are the bodies
    HandleTable<VoiceId> body_handles;
    std::vector<HostBody> bodies;
    sound::ImpactFilter filter;
    bool offline;
    VoiceId room;
    double tick_start = 0;    // s of sound
    double tick_seconds = 0;  // of the game
    double tick_scale = 1;    // the time scale when this tick began
    double time_scale = 1;
    std::atomic<std::int64_t> render_ns = 0;
    std::atomic<std::int64_t> slowest_ns = 0;
    std::uint64_t impacts = 0;
    std::uint64_t bubbles = 0;
};

inline TcResult queued(bool accepted) {
    return accepted ? TC_OK : fail(TC_FULL, "the event queue is full. Call tc_render, or raise max_events.");
}

}  // namespace tetrachord::c_api

struct TcEngine : tetrachord::c_api::HostEngine {
    using HostEngine::HostEngine;
};
