#include "runtime/scene/components/water_soft.hpp"

#include <algorithm>
#include <tuple>

namespace tetrachord {

void SoftCoupling::add_obstacles(const physics::World& rigid, const physics::water::Water& water,
                                 std::vector<physics::water::Obstacle>& obstacles) {
    const physics::soft::World& world = soft_.world();
    const std::optional<physics::Bounds> reach = water.reach();
    std::map<physics::soft::SoftId, physics::water::Shell> near;
    for (const physics::soft::SoftId id : world.bodies()) {
        if (reach && world.shell(id).bounds.overlaps(*reach)) near[id] = std::move(shells_[id]);
    }
    shells_ = std::move(near);
    for (auto& [id, shell] : shells_) {
        const physics::soft::ShellView view = world.shell(id);
        const physics::soft::Measures measures = world.measures(id);
        physics::water::Obstacle& obstacle = obstacles.emplace_back(shell.follow(
            {view.points, view.faces, view.radius, measures.pose, measures.velocity, view.mass}));
        obstacle.held = measures.asleep;
        for (const physics::soft::SoftContact& load : world.contacts()) {
            if (load.soft == id)
                obstacle.supports.push_back(rigid.pose(load.rigid.body).rotation * -load.rigid.push_local);
        }
    }
}

void SoftCoupling::finish(Scene& scene, const physics::water::Water& water,
                          std::span<const physics::water::Reaction> reactions, WaterSound& sound) {
    physics::soft::World& world = soft_.world();
    const physics::water::Reaction* reaction = reactions.data();
    for (auto& [id, shell] : shells_) {
        // The soft world refuses only what is beyond its limits, and the body then goes on without the push.
        if (water.steps() > 0) {
            shell.react(*reaction);
            if (reaction->gain.linear != Vec3(0))
                std::ignore = world.nudge(id, reaction->pose, reaction->gain);
        }
        std::ignore = world.apply_forces(id, shell.forces());
        for (const physics::water::Splash& splash : WaterSound::hardest(*reaction)) {
            const Vec3 impulse = reaction->pose.rotation * splash.normal_local *
                                 -WaterSound::sharp_impulse(splash, water.settings());
            soft_.sound(
                id, world.node_force(id, impulse, reaction->pose.to_world(splash.point_local), splash.speed),
                splash.time);
        }
        if (const Entity* entity = soft_.entity(id)) sound.wet(scene, *entity, *reaction);
        ++reaction;
    }
}

}  // namespace tetrachord
