// The ground. To the physics it is the endless plane y = 0. To the ear it is paved with damped slabs, so that
// an impact is heard from where it lands: a few voices share one cooked slab, and each follows the latest
// impacts.
#pragma once

#include "runtime/cache/recipe.hpp"
#include "runtime/scene/components/rigid_part.hpp"

namespace tetrachord {

/// A paving slab. In stone, the modes that a cook keeps by default then reach past 12 kHz.
inline constexpr Vec3 default_slab{0.8F, 0.04F, 0.6F};

/// What its bedding adds to a slab's loss factor: a knock at 300 Hz dies in an eighth of a second.
inline constexpr double default_bedding_loss = 0.06;

[[nodiscard]] Recipe slab_recipe(Material material, Vec3 sides, double bedding_loss);

class GroundPart : public Part {
public:
    GroundPart(SurfaceDef surface, Vec3 slab, bool suspended = false)
        : surface_(std::move(surface)), slab_(slab), suspended_(suspended) {}

    Status start(Scene& scene, Entity& entity) override;
    void stop(Scene& scene, Entity& entity) override;
    [[nodiscard]] Extent extent(const Scene& scene, const Entity& entity) const override;
    [[nodiscard]] Touch voiced(Scene& scene, Entity& entity, Touch touch) override;
    void retune(Scene& scene, Entity& entity) override;
    Status place(Scene& scene, Entity& entity) override;
    [[nodiscard]] double volume(const Entity& /*entity*/) const override { return 0; }

private:
    struct Slab {
        VoiceId voice;
        Vec3 centre{0};
        Frame used = -1;
    };

    SurfaceDef surface_;
    Vec3 slab_;
    bool suspended_;  // on joists, rather than bedded on the earth
    std::array<Slab, 12> slabs_;
};

}  // namespace tetrachord
