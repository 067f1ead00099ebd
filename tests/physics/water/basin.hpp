// Water in a rigid world, and the arrangements that the tests and the benchmark share.
#pragma once

#include <algorithm>
#include <cmath>

#include "runtime/physics/water/rigid_coupling.hpp"

namespace tetrachord::test {

namespace water = physics::water;

inline constexpr float gravity = 9.81F;

struct Basin {
    explicit Basin(const water::Settings& settings = {.threads = 1})
        : liquid(*water::Water::create(settings)) {}

    BodyId add(const physics::BodyDef& def) { return *world.add(def); }
    BodyId add_fixed(const physics::Shape& shape, Vec3 position = Vec3(0)) {
        return add({.shape = shape, .motion = physics::Motion::fixed, .pose = {position}});
    }

    /// A floor at y = 0, and four thin walls round the box from the origin to `size`.
    void add_tank(Vec3 size) {
        constexpr float wall = 0.004F;
        add_fixed(physics::Plane{});
        for (const int axis : {0, 2}) {
            for (const float side : {-1.0F, 1.0F}) {
                Vec3 sides = size + 2 * wall;
                Vec3 middle = size / 2.0F;
                sides[axis] = wall;
                middle[axis] += side * (size[axis] + wall) / 2;
                add_fixed(physics::Box{sides}, middle);
            }
        }
    }

    std::size_t fill(Vec3 size) { return *liquid.add(0, {{Vec3(0), size}}); }

    void tick() {
        reactions = coupling.step(world, liquid);
        for (const water::Trapped& trapped : liquid.bubbles()) bubbles.push_back(trapped.bubble);
    }
    void run(double seconds) {
        for (long i = 0; i < std::lround(seconds * ticks_per_second); ++i) tick();
    }

    [[nodiscard]] std::vector<water::Drop> drops() const {
        std::vector<water::Drop> all;
        all.reserve(liquid.count());
        for (std::size_t i = 0; i < liquid.count(); ++i) all.push_back(liquid.drop(i));
        return all;
    }

    [[nodiscard]] double mean(auto&& measure) const {
        double sum = 0;
        for (const water::Drop& drop : drops()) sum += measure(drop);
        return sum / static_cast<double>(liquid.count());
    }
    [[nodiscard]] double most(auto&& measure) const {
        double top = -1e30;
        for (const water::Drop& drop : drops()) top = std::max<double>(top, measure(drop));
        return top;
    }
    [[nodiscard]] double rms_speed() const {
        return std::sqrt(mean([](const water::Drop& drop) { return dot(drop.velocity, drop.velocity); }));
    }

    physics::World world = *physics::World::create();
    water::Water liquid;
    water::RigidCoupling coupling;
    std::span<const water::Reaction> reactions;
    std::vector<Bubble> bubbles;
};

}  // namespace tetrachord::test
