// A scene's water: one liquid, shared by all its blocks and taps, and joined to the bodies and to the sound.
#pragma once

#include "runtime/physics/water/rigid_coupling.hpp"
#include "runtime/scene/components/water_soft.hpp"
#include "runtime/scene/components/water_vessels.hpp"
#include "runtime/scene/part.hpp"

namespace tetrachord {

class WaterSystem : public System {
public:
    explicit WaterSystem(Scene& scene);

    /// The liquid cannot change once it has been chosen.
    Status choose(const physics::water::Settings& settings);
    [[nodiscard]] const physics::water::Settings& settings() const { return settings_; }

    /// Only once the liquid has been chosen.
    [[nodiscard]] physics::water::Water& water() { return *water_; }

    /// Makes the entity a source of water, whose figure shows that water and whose voice sounds its bubbles.
    physics::water::Source enrol(Entity& entity);
    void withdraw(const Entity& entity);

    /// The mean of one source's water.
    struct Summary {
        Vec3 position{0};
        Vec3 velocity{0};
        Extent extent;
    };
    [[nodiscard]] const Summary& summary(const Entity& entity) const {
        return sources_[entity.id.slot].summary;
    }

    [[nodiscard]] Phase phase() const override { return Phase::water; }
    void before_step(Scene& scene) override;
    void after_step(Scene& scene) override;

private:
    struct Enrolled {
        EntityId entity;
        Summary summary;
    };

    void post_bubbles(Scene& scene);
    [[nodiscard]] Entity* sounding_source(Scene& scene, physics::water::Source source);
    void fill_figures(Scene& scene);

    physics::water::Settings settings_;
    std::optional<physics::water::Water> water_;
    physics::water::RigidCoupling rigid_;
    SoftCoupling soft_;
    WaterSound sound_;
    WaterVessels vessels_;
    std::vector<Enrolled> sources_;  // by the entity's slot
};

}  // namespace tetrachord
