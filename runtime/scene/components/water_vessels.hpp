// The open vessels that a scene's water is in. Each one's level retunes its air, and the bubbles and the
// stream inside it are heard through that air.
#pragma once

#include <functional>
#include <map>

#include "runtime/base/air_column.hpp"
#include "runtime/physics/water/water.hpp"
#include "runtime/scene/entity.hpp"

namespace tetrachord {

class Scene;

class WaterVessels {
public:
    /// Notes a rigid body that is within the water's reach in this tick.
    void note(const Entity& entity, const physics::BodyView& body);

    /// Measures the water in the vessels that were noted, and tells their voices. The others are empty.
    void measure(Scene& scene, const physics::water::Water& water,
                 const std::function<Entity*(physics::water::Source)>& owner);

    /// The voice for a source's bubble at a point of the world. Null if that is in no vessel.
    [[nodiscard]] VoiceId voice_at(Scene& scene, Entity& source, Vec3 point);

    void end_tick();

private:
    /// One source's water in one vessel.
    struct Pour {
        VoiceId voice;
        sound::Controls controls;
        int idle_ticks = 0;
    };

    /// The particles in a vessel.
    struct Contents {
        std::size_t lying = 0;
        bool landed = false;  // some have stopped falling; until then a stream is silent

        // Those that fall freely.
        physics::water::Source source = 0;
        float speeds = 0;  // m/s downwards, summed
        float fastest = 0;
        float highest = -INFINITY;  // m
        float lowest = INFINITY;
        Vec3 landing{0};  // where the lowest is
    };

    struct Vessel {
        std::shared_ptr<const Asset> asset;
        const Hollow* hollow = nullptr;
        std::optional<physics::BodyView> body;  // if it was noted in this tick
        Contents contents;

        // As they are heard.
        float liquid = 0;  // m^3
        float told = 0;    // of that, to the body's voice
        AirColumn column;
        EntityId pourer;  // whose stream it is
        std::map<EntityId, Pour> pours;

        [[nodiscard]] bool holds(Vec3 point) const {
            return body && body->bounds.contains({point, point}) &&
                   hollow->contains(body->pose.to_local(point));
        }
    };

    void count(const physics::water::Water& water, Vec3 gravity);
    static void ease(Vessel& vessel, float spacing);
    static VoiceId voice_of(Scene& scene, Vessel& vessel, Entity& source);
    static void tell_pours(Scene& scene, Vessel& vessel);

    std::map<std::pair<EntityId, Index>, Vessel> vessels_;  // by body and hollow
};

}  // namespace tetrachord
