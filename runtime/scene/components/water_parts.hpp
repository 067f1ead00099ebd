// The entities that bring water into a scene. Removing one removes its water.
#pragma once

#include "runtime/physics/water/water.hpp"
#include "runtime/scene/part.hpp"

namespace tetrachord {

/// What a block and a tap share.
class WaterPart : public Part {
public:
    void stop(Scene& scene, Entity& entity) override;
    [[nodiscard]] Extent extent(const Scene&, const Entity&) const override { return extent_; }
    [[nodiscard]] double volume(const Entity& entity) const override;
    [[nodiscard]] Remarks remarks(const Scene& scene, const Entity& entity) const override;

protected:
    Extent extent_;
};

/// Water that is there at once. The entity's position follows its centre of mass, and it goes when all its
/// water has fallen out of the world.
class BlockPart : public WaterPart {
public:
    struct Def {
        std::optional<physics::Bounds> bounds;  // from the entity's position; the vessel's own if absent
        EntityId vessel;                        // if given, only its hollow is filled
        std::optional<float> level;             // m: the height to which it is filled
        Vec3 velocity{0};
    };

    explicit BlockPart(const Def& def) : def_(def) {}

    Status start(Scene& scene, Entity& entity) override;
    [[nodiscard]] bool carried() const override { return false; }
    bool after_step(Scene& scene, Entity& entity) override;
    Status place(Scene& scene, Entity& entity) override;
    [[nodiscard]] physics::Velocity velocity(const Scene&, const Entity&) const override {
        return {def_.velocity};
    }

private:
    Def def_;
};

class TapPart : public WaterPart {
public:
    /// The tap's position is taken from the entity, and its velocity is along the entity's own axes.
    TapPart(const physics::water::Tap& tap, std::optional<double> seconds)
        : tap_(tap), seconds_left_(seconds) {}

    Status start(Scene& scene, Entity& entity) override;
    void before_step(Scene& scene, Entity& entity) override;
    bool after_step(Scene& scene, Entity& entity) override;
    [[nodiscard]] physics::Velocity velocity(const Scene&, const Entity&) const override {
        return {tap_.velocity};
    }
    Status set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) override;

    /// m^3/s; 0 shuts it.
    [[nodiscard]] float flow() const { return tap_.flow; }
    Status set_flow(Scene& scene, const Entity& entity, float flow);

private:
    Status change(Scene& scene, const Entity& entity, const physics::water::Tap& tap);

    physics::water::Tap tap_;
    std::optional<double> seconds_left_;
    bool started_ = false;
};

}  // namespace tetrachord
