#include "runtime/scene/components/water_vessels.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

// A particle is part of a stream if it is this sparse, and falls this fast.
constexpr float stream_density = 0.9F;  // of the liquid's own; one that has plunged in has more
constexpr float stream_speed = 0.3F;    // m/s
constexpr float least_flow = 1e-7F;     // m^3/s

constexpr float level_rate = 0.3F;                   // in a tick; it hides the graininess of the particles
constexpr float least_air_change = 0.002F;           // in the air's volume, for the body's voice to be told
constexpr int longest_pause = 5 * ticks_per_second;  // after which a pour gives up its voice

}  // namespace

void WaterVessels::note(const Entity& entity, const physics::BodyView& body) {
    if (!entity.asset) return;
    const std::vector<Hollow>& hollows = entity.asset->air.hollows;
    for (Index i = 0; i < hollows.size(); ++i) {
        if (hollows[i].sealed()) continue;
        Vessel& vessel = vessels_[{entity.id, i}];
        vessel.asset = entity.asset;
        vessel.hollow = &hollows[i];
        vessel.body = body;
    }
}

void WaterVessels::count(const physics::water::Water& water, Vec3 gravity) {
    const Vec3 up = length(gravity) > 0 ? -normalize(gravity) : Vec3(0);
    for (auto& [key, vessel] : vessels_) vessel.contents = {};
    for (std::size_t i = 0; i < water.count(); ++i) {
        const physics::water::Drop drop = water.drop(i);
        for (auto& [key, vessel] : vessels_) {
            if (!vessel.holds(drop.position)) continue;
            Contents& contents = vessel.contents;
            const float speed = dot(vessel.body->velocity_at(drop.position) - drop.velocity, up);
            if (speed < stream_speed || drop.density > stream_density * water.settings().density) {
                ++contents.lying;
                contents.landed |= speed < stream_speed;
                continue;
            }
            const float height = dot(drop.position, up);
            contents.speeds += speed;
            if (speed > contents.fastest) contents.source = drop.source;
            if (height < contents.lowest) contents.landing = drop.position;
            contents.fastest = std::max(contents.fastest, speed);
            contents.highest = std::max(contents.highest, height);
            contents.lowest = std::min(contents.lowest, height);
        }
    }
}

void WaterVessels::ease(Vessel& vessel, float spacing) {
    const Contents& contents = vessel.contents;
    const float particle = std::pow(spacing, 3.0F);
    const float liquid = particle * static_cast<float>(contents.lying);
    vessel.liquid = std::abs(liquid - vessel.liquid) < particle / 2
                        ? liquid
                        : std::lerp(vessel.liquid, liquid, level_rate);

    AirColumn& column = vessel.column;
    for (std::size_t i = 0; const ColumnMode& mode : vessel.hollow->column(vessel.liquid)) {
        const float rate = mode.boundary_rate + mode.mouth_rate;
        const float quality = static_cast<float>(pi) * mode.frequency_hz / rate;
        column.resonances[i++] = {mode.frequency_hz, rate, std::abs(mode.transfer) * quality};
    }
    if (contents.speeds == 0 || !contents.landed) {
        column.flow = column.flow > least_flow ? column.flow * (1 - level_rate) : 0;
        return;
    }
    const float flow = particle * contents.speeds / (contents.highest - contents.lowest + 2 * spacing);
    column.flow = std::lerp(column.flow, flow, level_rate);
    column.speed = contents.fastest;
    column.position = contents.landing;
}

VoiceId WaterVessels::voice_of(Scene& scene, Vessel& vessel, Entity& source) {
    Pour& pour = vessel.pours[source.id];
    pour.idle_ticks = 0;
    if (pour.voice || !source.voice) return pour.voice;
    const Result<VoiceId> voice = scene.engine().add(sound::WaterDef{scene.voice_def(source)});
    if (!scene.adopt_voice(source, voice)) return {};
    pour = {*voice, source.controls};
    AirColumn column = vessel.column;
    column.flow = 0;
    scene.engine().post(pour.voice, column);
    return pour.voice;
}

void WaterVessels::tell_pours(Scene& scene, Vessel& vessel) {
    for (auto& [id, pour] : vessel.pours) {
        const Entity* source = scene.find(id);
        pour.idle_ticks = source != nullptr ? pour.idle_ticks + 1 : longest_pause;
        if (pour.idle_ticks == longest_pause) {
            scene.engine().remove(pour.voice, scene.clock());
            continue;
        }
        if (std::exchange(pour.controls, source->controls) != source->controls)
            scene.engine().set_controls(pour.voice, pour.controls, scene.clock());
        AirColumn column = vessel.column;
        if (id != vessel.pourer) column.flow = 0;
        scene.engine().post(pour.voice, column);
    }
    std::erase_if(vessel.pours, [](const auto& entry) { return entry.second.idle_ticks == longest_pause; });
}

void WaterVessels::measure(Scene& scene, const physics::water::Water& water,
                           const std::function<Entity*(physics::water::Source)>& owner) {
    if (vessels_.empty()) return;
    if (water.steps() > 0 || water.count() == 0) count(water, scene.world().settings().gravity);
    for (auto& [key, vessel] : vessels_) {
        if (!vessel.body) vessel.contents = {};
        ease(vessel, water.settings().spacing);
        vessel.column.start = scene.clock();
        if (const Entity* source = vessel.contents.speeds > 0 ? owner(vessel.contents.source) : nullptr)
            vessel.pourer = source->id;
        if (Entity* source = scene.find(vessel.pourer); source != nullptr && vessel.column.flow > 0)
            voice_of(scene, vessel, *source);
        tell_pours(scene, vessel);

        const float change = std::abs(vessel.liquid - vessel.told);
        const Entity* entity = scene.find(key.first);
        if (change > 0 &&
            (vessel.liquid == 0 || change > least_air_change * (vessel.hollow->volume - vessel.told))) {
            vessel.told = vessel.liquid;
            if (entity != nullptr)
                scene.engine().post(entity->voice_id(), VesselFill{scene.clock(), key.second, vessel.liquid});
        }
    }
}

void WaterVessels::end_tick() {
    std::erase_if(vessels_, [](const auto& entry) {
        const Vessel& vessel = entry.second;
        return !vessel.body && vessel.liquid == 0 && vessel.pours.empty();
    });
    for (auto& [key, vessel] : vessels_) vessel.body.reset();
}

VoiceId WaterVessels::voice_at(Scene& scene, Entity& source, Vec3 point) {
    for (auto& [key, vessel] : vessels_) {
        if (vessel.holds(point)) return voice_of(scene, vessel, source);
    }
    return {};
}

}  // namespace tetrachord
