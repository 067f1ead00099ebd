#include "runtime/physics/water/seepage.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float level_cosine = 0.7F;  // a steeper surface is no floor
constexpr float gauge_reach = 1.4F;   // from a particle on a solid, to those of the next layer
constexpr int most_samples = 24;      // along each side of a footprint

/// Sums over the particles that touch a solid.
struct Surroundings {
    // Those that touch a floor too.
    float on_floor = 0;
    Vec3 floor_point{0};
    Vec3 up{0};

    // The neighbours of those at its outer sides. Each one's pressure implies a height for the surface.
    float beside = 0;
    float level = 0;
};

void note_wall(const Fluid& fluid, const Wall& wall, const Solid& solid, Vec3 gravity, Surroundings& sums) {
    const Vec3 point(fluid.points()[wall.particle]);
    const Vec3 up = -normalize(gravity);
    const float slope = dot(wall.normal, up);
    if (slope > level_cosine) return;
    if (slope > -level_cosine && dot(wall.normal, point - solid.position) > 0) {
        Nearby found;
        for (const Index i : fluid.neighbours().near(point, gauge_reach, found)) {
            // Spray says little, and particles against a wall read low.
            const float pressure = fluid.pressure(i);
            const bool clear =
                std::ranges::all_of(fluid.walls_of(i), [](const Wall& own) { return own.fall == 0; });
            const float weight = pressure == 0 ? 1e-4F : (clear ? 1 : 0.05F);
            sums.beside += weight;
            sums.level += weight * ((pressure + fluid.cohesive_pressure()) / length(gravity) +
                                    dot(Vec3(fluid.points()[i]), up));
        }
    }
    for (const Wall& floor : fluid.walls_of(wall.particle)) {
        if (floor.solid == wall.solid || dot(floor.normal, up) < level_cosine) continue;
        sums.on_floor += 1;
        sums.floor_point += point - floor.normal * floor.distance;
        sums.up += floor.normal;
    }
}

/// The point of the solid's underside that is above a point of the floor, if there is one near enough.
std::optional<Vec3> underside(const Solid& solid, Vec3 floor_point, Vec3 up) {
    constexpr float touching = 0.02F;
    constexpr int most_strides = 12;
    float height = 0;
    for (int stride = 0; stride < most_strides && height < Seepage::deepest; ++stride) {
        const Nearest near = solid.nearest(floor_point + up * height, Seepage::deepest);
        if (near.distance < touching) return floor_point + up * height;
        const float slope = -dot(near.normal, up);
        if (slope < 0.01F && solid.obstacle().convex) break;
        height += solid.obstacle().convex ? near.distance / slope : near.distance;
    }
    return std::nullopt;
}

bool is_covered(const Solid& solid, const Surroundings& sums, Vec3 gravity) {
    const Vec3 up = -normalize(gravity);
    const Bounds box = solid.bounds();
    const float top = (dot(box.upper + box.lower, up) + dot(box.upper - box.lower, abs(up))) / 2;
    return sums.level / sums.beside > top;
}

Seepage press_underside(const Solid& solid, const Surroundings& sums, Vec3 gravity) {
    const Vec3 up = normalize(sums.up);
    Seepage seepage{up, dot(sums.floor_point, up) / sums.on_floor};
    const auto [across, along] = square_to(up);
    const Bounds box = solid.bounds();
    Vec3 middle = (box.lower + box.upper) / 2.0F;
    middle -= up * (dot(middle, up) - seepage.floor);
    const Vec2 size(dot(abs(across), box.upper - box.lower), dot(abs(along), box.upper - box.lower));
    const glm::ivec2 samples = clamp(glm::ivec2(3.0F * size), 2, most_samples);
    const Vec2 cell = size / Vec2(samples);
    for (int sample = 0; sample < samples.x * samples.y; ++sample) {
        const Vec2 at =
            (Vec2(glm::ivec2(sample % samples.x, sample / samples.x)) + 0.5F) * cell - size / 2.0F;
        const std::optional<Vec3> point = underside(solid, middle + across * at.x + along * at.y, up);
        if (!point) continue;
        const Vec3 arm = *point - solid.position;
        const float pressure =
            std::max(sums.level / sums.beside * length(gravity) + dot(gravity, *point), 0.0F);
        seepage.lift.add(up * (pressure * seepage.share_at(*point) * cell.x * cell.y), arm);
    }
    if (is_covered(solid, sums, gravity)) seepage.buoyancy = -solid.volume() * dot(gravity, up);
    return seepage;
}

}  // namespace

void find_seepage(Fluid& fluid, std::span<Solid> solids, Vec3 gravity) {
    if (gravity == Vec3(0)) return;
    std::vector<Surroundings> sums(solids.size());
    fluid.for_each_chunk_of_walls([&](const Walls& walls) {
        for (const Wall& wall : walls.all()) {
            const Solid& solid = solids[wall.solid];
            if (solid.obstacle().mass > 0) note_wall(fluid, wall, solid, gravity, sums[wall.solid]);
        }
    });
    for (std::size_t i = 0; i < solids.size(); ++i) {
        if (sums[i].on_floor > 0 && sums[i].beside >= 1)
            solids[i].seepage = press_underside(solids[i], sums[i], gravity);
    }
}

}  // namespace tetrachord::physics::water
