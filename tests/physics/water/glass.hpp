// The supplied wine glass, for water to be held in.
#pragma once

#include "formats/asset.hpp"
#include "tests/physics/water/basin.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/collision/collision.hpp"

namespace tetrachord::test {

/// With its collision data, and no modes.
inline std::shared_ptr<const Asset> wine_glass() {
    static const std::shared_ptr<const Asset> cooked = [] {
        const Workspace work;
        work.run_ok({"tetconvert", (source_folder() / "assets/source/meshes/wine_glass.obj").string(),
                     "--mesh-only", "--tets", "100", "-o", "glass.tetc"});
        Asset asset = must(load_asset(work / "glass.tetc"));
        asset.collision = springgen::cook_collision(boundary_mesh(asset.solid.mesh));
        return std::make_shared<const Asset>(std::move(asset));
    }();
    return cooked;
}

/// The glass stands at y = 0, and is filled half way up its bowl.
struct FilledGlass : Basin {
    explicit FilledGlass(physics::Motion motion, float spacing = 0.006F, bool sleeping = false)
        : Basin({.spacing = spacing, .threads = 1, .sleeping = sleeping}) {
        glass =
            add({.shape = physics::Mesh{wine_glass()}, .motion = motion, .pose = {home}, .density = 2500});
        const physics::BodyView view = *world.view(glass);
        poured = must(
            liquid.add(0, {.bounds = {view.bounds.lower, {view.bounds.upper.x, 0.135F, view.bounds.upper.z}},
                           .admits = [&](Vec3 point) {
                               return water::is_within(view, point, {0, -1, 0});
                           }}));
        tick();
        poured = liquid.count();
    }

    /// Carries a kinematic glass round a loop, rocking it, at up to 0.4 m/s.
    void shake(double seconds) {
        for (long i = 0; i < std::lround(seconds * ticks_per_second); ++i) {
            const float time = static_cast<float>(world.now()) / default_sample_rate;
            const float ease = glm::smoothstep(0.0F, 1.0F, time);
            const Vec3 swing(0.07F * std::sin(4 * time), 0.04F * std::sin(7 * time),
                             0.03F * std::sin(5 * time));
            must(world.move_to(
                glass, {home + ease * swing, angleAxis(0.25F * ease * std::sin(3 * time), Vec3(0, 0, 1))}));
            tick();
        }
    }

    [[nodiscard]] std::size_t held() const {
        const physics::BodyView view = *world.view(glass);
        return std::ranges::count_if(drops(), [&](const water::Drop& drop) {
            return water::is_within(view, drop.position, view.pose.rotation * Vec3(0, -1, 0));
        });
    }

    Vec3 home = wine_glass()->facts.origin;
    BodyId glass;
    std::size_t poured = 0;
};

}  // namespace tetrachord::test
