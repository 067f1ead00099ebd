// Carries the physics' events to the sound engine: from bodies to voices, and from one clock to the other.
#pragma once

#include <map>
#include <span>

#include "runtime/scene/part.hpp"

namespace tetrachord {

namespace sound {
class Engine;
}

/// An impact between two entities.
struct EntityImpact {
    double time = 0;  // s
    EntityId a;
    EntityId b;
    Vec3 point{0};       // m, in the world
    float impulse = 0;   // N s
    float speed = 0;     // m/s of approach
    std::string name_a;  // filled in by the scene, since an entity may go before the impact is read
    std::string name_b;
};
using Blow = EntityImpact;  // as released

/// A voice that can be read alone. An entity may have several, and a voice outlasts its entity while it
/// fades.
struct Stem {
    std::string name;
    BodyId voice;

    [[nodiscard]] VoiceId voice_id() const noexcept { return VoiceId::unpack(voice); }
};

class EventRouter {
public:
    [[nodiscard]] sound::Engine& engine() { return engine_; }

    /// Where the next tick lies on the engine's clock. In slow motion it lasts `slowness` times as long.
    void set_clock(Frame start, int slowness = 1);

    /// The impacts of the last tick, in order of time.
    [[nodiscard]] std::span<const EntityImpact> impacts() const { return impacts_; }
    [[nodiscard]] std::span<const EntityImpact> blows() const { return impacts_; }  // as released

    void set_loading(Entity& entity, const sound::Controls& factors);

    /// Gives the entity its body, so that the body's events are heard and recorded as the entity's.
    Status add_body(Entity& entity, const physics::BodyDef& def);

    /// The entity's pose and controls, and the scene's tap.
    [[nodiscard]] sound::VoiceDef voice_def(const Entity& entity) const;

    /// Records a new voice as the entity's own, or as one more for its stem if it has one already.
    Status adopt_voice(Entity& entity, const Result<VoiceId>& voice);
    TETRACHORD_MIXES_IDS Status adopt_voice(Entity& entity, const Result<BodyId>& voice) {
        TETRACHORD_TRY(voice);
        return adopt_voice(entity, Result(VoiceId::unpack(*voice)));
    }
    [[nodiscard]] std::span<const Stem> stems() const { return stems_; }

    /// One model for all bodies that share the asset.
    Result<std::shared_ptr<const sound::Model>> model(const std::shared_ptr<const Asset>& asset);

    /// The entity that a rigid body belongs to, or null.
    [[nodiscard]] Entity* owner(BodyId body);

    /// A rigid body's side of an event, as the engine should have it.
    [[nodiscard]] VoiceTouch voice_touch(const Touch& touch) {
        return std::bit_cast<VoiceTouch>(voiced(touch));
    }
    [[nodiscard]] Touch voiced(const Touch& touch);  // the same, with its voice packed

    /// The engine's frame for a frame of the physics within the present tick, and for the tick's start.
    [[nodiscard]] Frame heard_at(Frame physics_frame) const;
    [[nodiscard]] Frame clock() const { return clock_; }

    /// Adds to `impacts`, for an impact that the rigid world does not report.
    void record(EntityImpact impact);

protected:
    EventRouter(Scene& scene, sound::Engine& engine, sound::Tap tap)
        : scene_(scene), engine_(engine), tap_(tap) {}

    [[nodiscard]] EntityId owner_id(BodyId body) const {
        return body.slot < owners_.size() ? owners_[body.slot] : EntityId{};
    }
    void begin_tick();
    void post_impacts();
    void post_contacts();

private:
    Scene& scene_;
    sound::Engine& engine_;
    sound::Tap tap_;
    std::vector<EntityId> owners_;  // by the slot of a rigid body
    std::map<const Asset*, std::shared_ptr<const sound::Model>> models_;
    std::vector<Stem> stems_;
    Frame clock_ = 0;
    Frame physics_clock_ = 0;  // at the start of the present tick
    int slowness_ = 1;
    std::vector<EntityImpact> impacts_;
};

}  // namespace tetrachord
