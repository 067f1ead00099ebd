// The scene's soft bodies: their world, the models that they share, and their impacts on the way to the
// engine.
#pragma once

#include <utility>

#include "runtime/physics/soft/world.hpp"
#include "runtime/scene/components/soft_workshop.hpp"
#include "runtime/scene/part.hpp"

namespace tetrachord {

class SoftSystem : public System {
public:
    explicit SoftSystem(Scene& scene);

    [[nodiscard]] physics::soft::World& world() { return world_; }

    /// The entity that a body belongs to, or null.
    [[nodiscard]] Entity* entity(physics::soft::SoftId id) const;
    void adopt(physics::soft::SoftId id, EntityId entity);

    /// Sounds an impact that something else has dealt, and whose push it has seen to: N s, at a point of the
    /// world.
    void splash(physics::soft::SoftId id, Vec3 impulse, Vec3 point, float speed);

    /// Tells the engine of an impact, `time` seconds into the present tick.
    void sound(physics::soft::SoftId id, NodeForce force, float time = 0);

    [[nodiscard]] SoftWorkshop& workshop() { return workshop_; }

    /// Whether the scene waited for its assets before this tick, as it does when it is not played live.
    [[nodiscard]] bool may_wait() const;

    /// Records one spring's length at every sub-step. There is one such spring in a scene.
    void trace(physics::soft::SoftId id, Index spring);

    /// How often `trace` has begun a record afresh.
    [[nodiscard]] int traces_begun() const { return traces_begun_; }

    /// The latest tick's part of that record, each sample with the time of the tick. It is given once.
    [[nodiscard]] auto take_samples() { return std::exchange(samples_, {}); }

    [[nodiscard]] Phase phase() const override { return Phase::soft_bodies; }
    [[nodiscard]] bool ready() const override { return workshop_.idle(); }
    void await(Scene& scene) override;
    void before_step(Scene& scene) override;
    void after_step(Scene& scene) override;

private:
    void post_impact(const physics::soft::SoftImpact& impact);
    [[nodiscard]] VoiceTouch voiced(const physics::soft::SoftImpact::Side& side) const;
    [[nodiscard]] Frame frame_at(float time) const;

    Scene& scene_;
    physics::soft::World world_;
    Frame tick_start_ = 0;          // on the physics' clock
    std::vector<EntityId> owners_;  // by slot

    SoftWorkshop workshop_;
    double awaited_at_ = -1;  // s

    physics::soft::SoftId traced_;
    int traces_begun_ = 0;
    std::vector<std::pair<double, physics::soft::Sample>> samples_;
};

}  // namespace tetrachord
