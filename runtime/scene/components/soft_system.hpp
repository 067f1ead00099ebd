// The scene's soft bodies: their world, the models that they share, and their impacts on the way to the
// engine.
#pragma once

#include <map>
#include <utility>

#include "runtime/physics/soft/world.hpp"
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

    /// The asset as a soft body draws it.
    std::shared_ptr<const Asset> bendable(const std::shared_ptr<const Asset>& asset);

    /// One model for all bodies of an asset and kind, and one sound for all of those that have no pins.
    Result<std::shared_ptr<const physics::soft::Model>> model(const std::shared_ptr<const Asset>& asset,
                                                              physics::soft::Kind kind, Vec3 orthotropy);
    Result<std::shared_ptr<const sound::SoftModel>> sound_model(
        const std::shared_ptr<const physics::soft::Model>& model, const Asset* cooked);

    /// Records one spring's length at every sub-step. There is one such spring in a scene.
    void trace(physics::soft::SoftId id, Index spring);

    /// How often `trace` has begun a record afresh.
    [[nodiscard]] int traces_begun() const { return traces_begun_; }

    /// The latest tick's part of that record, each sample with the time of the tick. It is given once.
    [[nodiscard]] auto take_samples() { return std::exchange(samples_, {}); }

    [[nodiscard]] Phase phase() const override { return Phase::soft_bodies; }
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

    std::map<std::shared_ptr<const Asset>, std::shared_ptr<const Asset>> divided_;
    using ModelKey = std::tuple<std::shared_ptr<const Asset>, physics::soft::Kind, float, float, float>;
    std::map<ModelKey, std::shared_ptr<const physics::soft::Model>> models_;
    std::map<std::shared_ptr<const physics::soft::Model>, std::shared_ptr<const sound::SoftModel>>
        sound_models_;

    physics::soft::SoftId traced_;
    int traces_begun_ = 0;
    std::vector<std::pair<double, physics::soft::Sample>> samples_;
};

}  // namespace tetrachord
