// A soft body, which sounds through its springs.
#pragma once

#include "runtime/physics/soft/world.hpp"
#include "runtime/scene/components/rigid_part.hpp"

namespace tetrachord {

class SoftSystem;
struct SoftParts;
namespace sound {
class Engine;
}

/// Holds the nodes within a box of the world, or the one nearest to a point.
struct Pin {
    Extent region;
    EntityId to;  // a rigid body; null for the world
};

struct SoftDef {
    physics::soft::Kind kind = physics::soft::Kind::springs;
    Vec3 orthotropy{1};
    physics::Velocity velocity;
    SurfaceDef surface;
    sound::SoftSound sound = sound::SoftSound::automatic;
    bool travel_delay = false;
};

class SoftPart : public Part {
public:
    explicit SoftPart(SoftDef def) : def_(std::move(def)) {}

    void prepare(Scene& scene, const std::shared_ptr<const Order>& order) override;
    [[nodiscard]] bool ready() const override;
    Status start(Scene& scene, Entity& entity) override;
    void stop(Scene& scene, Entity& entity) override;
    [[nodiscard]] bool carried() const override { return false; }
    void before_step(Scene& scene, Entity& entity) override;
    bool after_step(Scene& scene, Entity& entity) override;
    [[nodiscard]] Extent extent(const Scene& scene, const Entity& entity) const override;
    [[nodiscard]] Touch voiced(Scene& scene, Entity& entity, Touch touch) override;
    Status place(Scene& scene, Entity& entity) override;
    [[nodiscard]] physics::Velocity velocity(const Scene& scene, const Entity& entity) const override;
    Status set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) override;
    Status push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 point) override;
    void pull(Scene& scene, Entity& entity, Vec3 point_local, Vec3 target) override;
    [[nodiscard]] std::optional<float> hit(const Entity& entity, Vec3 origin, Vec3 direction) const override;
    [[nodiscard]] double volume(const Entity& entity) const override;
    [[nodiscard]] Remarks remarks(const Scene& scene, const Entity& entity) const override;

    /// Replaces the pins.
    Status set_pins(Scene& scene, Entity& entity, std::vector<Pin> pins);

    /// Null until the body has started.
    [[nodiscard]] physics::soft::SoftId body() const { return body_; }
    [[nodiscard]] float mass() const { return model_->mass; }

    /// Its parameters under the scene's tuning.
    [[nodiscard]] physics::soft::Parameters tuned(const Scene& scene) const;

    physics::soft::Parameters parameters;  // its own; the scene's tuning comes on top

protected:
    /// Makes the model, and may move the entity to its centre of mass.
    virtual Result<std::shared_ptr<const physics::soft::Model>> make_model(Scene& scene, Entity& entity);
    virtual void draw(Entity& entity) const;

    [[nodiscard]] physics::soft::World& world() const;

    std::vector<Pin> pins_;

private:
    Status make_skin(Scene& scene, const Entity& entity);
    void remove_skin(const Scene& scene);
    Status apply_pins(Scene& scene);
    Status make_voice(Scene& scene, Entity& entity);
    Status take_voice(Scene& scene, Entity& entity);
    void post_tuning(Scene& scene, const Entity& entity, float contact_loss);

    SoftDef def_;
    SoftSystem* system_ = nullptr;
    sound::Engine* engine_ = nullptr;
    std::shared_ptr<const SoftParts> parts_;
    physics::soft::Parameters prepared_;           // for which those were inflated
    std::shared_ptr<const SoftParts> next_voice_;  // until it is made
    std::shared_ptr<const physics::soft::Model> model_;
    physics::soft::SoftId body_;
    VoiceId skin_;          // a mute voice, which lends the body's softness to the impacts that it deals
    float skin_young_ = 0;  // Pa
    std::vector<Index> held_;
    std::vector<std::pair<Vec3, Vec3>> early_pushes_;  // impulses and points, from before the start
    bool was_asleep_ = false;

    // As the engine was last told.
    physics::soft::Parameters posted_;
    float posted_loss_ = 0;
    std::vector<float> posted_tensions_;
};

/// A soft body of particles and springs that are placed one by one, until it starts.
class NetworkPart : public SoftPart {
public:
    struct Particle {
        EntityId entity;
        float mass = 0;  // kg
        Vec3 velocity{0};
        bool pinned = false;
        EntityId anchor;
    };

    NetworkPart(SoftDef def, float radius) : SoftPart(std::move(def)) { network_def.radius = radius; }

    Status start(Scene& scene, Entity& entity) override;

    std::vector<Particle> particles;
    physics::soft::ExplicitDef network_def;  // its springs and faces
    std::optional<Index> traced;             // a spring

private:
    Result<std::shared_ptr<const physics::soft::Model>> make_model(Scene& scene, Entity& entity) override;
    void draw(Entity& entity) const override;
};

/// One particle of a network, so that a script can name it, read it and move it.
class ParticlePart : public Part {
public:
    ParticlePart(EntityId of, Index place) : network(of), node(place) {}

    Status start(Scene& scene, Entity& entity) override;
    [[nodiscard]] bool carried() const override { return false; }
    bool after_step(Scene& scene, Entity& entity) override;
    Status place(Scene& scene, Entity& entity) override;
    [[nodiscard]] physics::Velocity velocity(const Scene& scene, const Entity& entity) const override;
    Status set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) override;
    Status push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 point) override;
    [[nodiscard]] Remarks remarks(const Scene& scene, const Entity& entity) const override;

    EntityId network;
    Index node;

private:
    [[nodiscard]] NetworkPart* owner(const Scene& scene) const;

    SoftSystem* system_ = nullptr;  // once the network has started
};

}  // namespace tetrachord
