// A rigid body that rings through its modes.
#pragma once

#include "runtime/cache/primitive.hpp"
#include "runtime/scene/part.hpp"

namespace tetrachord {

/// How a body meets others and sounds when it does, where that is not as its material has it.
struct SurfaceDef {
    std::optional<float> friction;
    std::optional<float> restitution;
    std::optional<float> rolling_resistance;
    std::shared_ptr<const sound::Profile> roughness;
    bool silent = false;

    [[nodiscard]] physics::Finish finish(const Material& material) const;

    /// None if a restitution is stated, here or by the material.
    [[nodiscard]] std::optional<physics::Resilience> resilience(const Entity& entity) const;

    /// The entity as the engine should have it.
    Result<sound::BodyDef> voice(Scene& scene, const Entity& entity) const;
};

struct RigidDef {
    std::optional<Primitive> primitive;  // a regular one collides as itself, and anything else as its mesh
    bool particle = false;               // a sphere that never turns
    bool guided = false;                 // a fixed body whose local pose, or whose parent, may change
    physics::Velocity velocity;          // which a fixed body keeps
    SurfaceDef surface;
    bool at_rest = false;  // as physics::BodyDef has it
};

class RigidPart : public Part {
public:
    RigidPart(RigidDef def, bool fixed);

    Status start(Scene& scene, Entity& entity) override;
    [[nodiscard]] bool carried() const override;
    void before_step(Scene& scene, Entity& entity) override;
    bool after_step(Scene& scene, Entity& entity) override;
    [[nodiscard]] Extent extent(const Scene& scene, const Entity& entity) const override;
    Status place(Scene& scene, Entity& entity) override;
    [[nodiscard]] physics::Velocity velocity(const Scene& scene, const Entity& entity) const override;
    Status set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) override;
    Status push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 point) override;
    void pull(Scene& scene, Entity& entity, Vec3 point_local, Vec3 target) override;
    [[nodiscard]] double volume(const Entity& entity) const override;

    Vec3 force{0};  // N, through the centre of mass, until it is changed

private:
    [[nodiscard]] physics::Shape shape(const Entity& entity) const;
    void wind_back(Scene& scene, Entity& entity) const;

    RigidDef def_;
    physics::Motion motion_;
    std::vector<std::pair<Vec3, Vec3>> early_pushes_;  // impulses and points, from before the start
};

}  // namespace tetrachord
