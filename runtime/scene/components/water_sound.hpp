// What water does to the sound of solids: drops ring them, and water that lies on them loads them.
#pragma once

#include <map>

#include "runtime/scene/components/water_loading.hpp"
#include "runtime/scene/entity.hpp"

namespace tetrachord {

class Scene;
namespace sound {
class Engine;
}

class WaterSound {
public:
    explicit WaterSound(sound::Engine& engine);
    WaterSound(const WaterSound&) = delete;
    WaterSound& operator=(const WaterSound&) = delete;
    ~WaterSound();

    /// The hardest of a tick's splashes: as many as are worth sounding.
    [[nodiscard]] static std::vector<physics::water::Splash> hardest(
        const physics::water::Reaction& reaction);

    /// N s: the part of a splash that is quick enough to be heard.
    [[nodiscard]] static float sharp_impulse(const physics::water::Splash& splash,
                                             const physics::water::Settings& liquid);

    /// Posts those splashes as impacts on a rigid body. `start` is the tick's, on the physics' clock.
    void splash(Scene& scene, const physics::BodyView& body, const physics::water::Reaction& reaction,
                const physics::water::Settings& liquid, Frame start) const;

    /// Notes that water lies on an entity in this tick. One that is left out dries.
    void wet(Scene& scene, const Entity& entity, const physics::water::Reaction& reaction);

    /// Measures as many wet entities as a tick can afford, in turn, and tells their voices.
    void end_tick(Scene& scene, const physics::water::Water& liquid);

private:
    struct Soaked {
        WaterLoading loading;
        Pose pose;
        bool noted = false;
        std::uint64_t turn = 0;  // at which it was last measured
    };

    void measure_some(const physics::water::Water& liquid, Vec3 gravity);

    sound::Engine& engine_;
    VoiceId drop_;  // a mute voice that is as soft as a drop
    std::map<EntityId, Soaked> soaked_;
    std::uint64_t turns_ = 0;
    std::int64_t work_left_ = 0;
};

}  // namespace tetrachord
