#include "runtime/physics/water/air.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float surface_slope = 0.3F;  // of Fluid::outward, from which a particle is on the surface
constexpr float calm_wetness = 0.15F;  // one spacing above a flat surface
constexpr float lost_wetness = 0.01F;
constexpr float trapped_wetness = 0.85F;
constexpr float pinned_wetness = 0.3F;  // against a wall, which takes up half the room
constexpr float escape_speed = 0.25F;   // m/s, that of a rising bubble

// The film that a parcel stands for, which grows with the speed at which the gap closed. At its thickest, a
// tap's stream carries down about a quarter of its own volume, as plunging jets of 2 m/s do.
constexpr float thickest_film = 5e-4F;  // m
constexpr float least_stir = 0.1F;      // m/s; gentler meetings trap nothing
constexpr float full_stir = 0.6F;

// A stream on a dry solid spreads as a sheet a few millimetres deep, and folds air into that.
constexpr float largest_in_sheet = 0.002F;  // m, of a bubble's radius
constexpr float sheet_wetness = 0.4F;       // more, a spacing above the solid, is a pool

// The starting speed of a 1 mm bubble's wall. Surface tension drives it, so it goes as r^(-1/2).
constexpr float least_wall_speed = 0.03F;  // m/s
constexpr float wall_speed_range = 20;     // from the least to the most, evenly in decibels

constexpr float most_bubbles = 160;  // in a tick; past it, fewer and louder ones stand for the rest

bool is_clear_of_walls(const Fluid& fluid, Index particle, Vec3 point) {
    const Vec3 offset = point - Vec3(fluid.points()[particle]);
    return std::ranges::all_of(fluid.walls_of(particle), [&](const Wall& wall) {
        return wall.distance + dot(offset, wall.normal) > 0;
    });
}

}  // namespace

Air::Air(const Scale& scale, std::uint64_t seed)
    : spacing_(scale.spacing),
      sizes_(std::clamp(0.8F * scale.spacing, 0.006F, 0.03F)),
      shallow_sizes_(largest_in_sheet),
      random_(seed) {}

void Air::sense(const Fluid& fluid, Parcel& parcel) const noexcept {
    Nearby found;
    float wetness = 1e-9F;
    float least_distance = list_reach;
    float square_speed = 0;
    Vec3 flow(0);
    Vec3 drier(0);
    for (const Index j : fluid.neighbours().near(parcel.point, support, found)) {
        const Vec3 offset = parcel.point - Vec3(fluid.points()[j]);
        const Vec3 velocity(fluid.velocities()[j]);
        const float r = std::sqrt(dot(offset, offset) + tiny_square);
        const float weight = spline(r);
        wetness += weight;
        flow += weight * velocity;
        square_speed += weight * dot(velocity, velocity);
        drier += offset * (spline_fall(r) / r);
        if (r >= least_distance) continue;
        least_distance = r;
        parcel.nearest = j;
    }
    flow /= wetness;
    parcel.wetness = wetness;
    parcel.stir = std::sqrt(std::max(square_speed / wetness - dot(flow, flow), 0.0F));
    const float urge = std::clamp(wetness / calm_wetness - 1, -0.2F, 1.0F);
    parcel.velocity = flow + drier * (urge * escape_speed / (spacing_ * (length(drier) + 0.1F)));
}

/// A solid that comes down on the water sweeps the air before it, rather than through it.
void Air::move(const Fluid& fluid, Parcel& parcel, float seconds) const noexcept {
    const Vec3 velocity = parcel.velocity;
    const float struck = std::exchange(parcel.struck, 0.0F);
    parcel.point += velocity * seconds;
    sense(fluid, parcel);
    if (parcel.wetness < lost_wetness) return;
    for (const Wall& wall : fluid.walls_of(parcel.nearest)) {
        const float gap =
            wall.distance + dot(parcel.point - Vec3(fluid.points()[parcel.nearest]), wall.normal);
        const float closing =
            std::max(struck, std::min(wall.recoil, wall.recoil - dot(velocity, wall.normal)));
        if (gap > 0 || closing * spacing_ < 2 * least_stir) continue;
        parcel.point -= gap * wall.normal;
        parcel.struck = closing;
        sense(fluid, parcel);
        return;
    }
}

void Air::cover_surface(const Fluid& fluid) {
    for (Index i = 0; i < fluid.count(); ++i) {
        if (covered_[i]) continue;
        const Vec3 outward = fluid.outward(i);
        if (dot(outward, outward) < square(surface_slope)) continue;
        Parcel parcel{Vec3(fluid.points()[i]) + normalize(outward)};
        if (!is_clear_of_walls(fluid, i, parcel.point)) continue;
        sense(fluid, parcel);
        // A gap that is nearly shut holds no new air.
        if (parcel.wetness < 3 * calm_wetness && !covered_[parcel.nearest]) parcels_.push_back(parcel);
    }
}

void Air::trap(const Pocket& pocket) {
    if (pocket.stir > least_stir) pockets_.push_back(pocket);
}

void Air::land(const Fluid& fluid, Vec3 point, float speed) {
    Parcel above{point};
    sense(fluid, above);
    Nearby found;
    if (above.wetness < sheet_wetness && fluid.neighbours().near(point, support, found).size() > 1)
        trap({point, speed / 2, fluid.states()[above.nearest].source, 1, true});
}

void Air::follow(Fluid& fluid, float seconds) {
    fluid.workers().run((parcels_.size() + chunk_size - 1) / chunk_size, [&](std::size_t chunk) {
        for (std::size_t i = chunk * chunk_size; i < std::min(parcels_.size(), (chunk + 1) * chunk_size); ++i)
            move(fluid, parcels_[i], seconds);
    });
    covered_.assign(fluid.count(), false);
    std::erase_if(parcels_, [&](const Parcel& parcel) {
        const bool pinned = parcel.struck > 0;
        if (parcel.wetness < lost_wetness ||
            !(pinned || is_clear_of_walls(fluid, parcel.nearest, parcel.point)))
            return true;
        if (parcel.wetness > (pinned ? pinned_wetness : trapped_wetness)) {
            trap({parcel.point, std::max(parcel.stir, parcel.struck / 2) * spacing_,
                  fluid.states()[parcel.nearest].source});
            return true;
        }
        const bool spare = covered_[parcel.nearest] && parcel.wetness < 2 * calm_wetness;
        covered_[parcel.nearest] = true;
        return spare;
    });
    cover_surface(fluid);
}

void Air::release(const Scale& scale, Frame start, Frame end, std::vector<Trapped>& bubbles) {
    bubbles.clear();
    const auto sizes = [&](const Pocket& pocket) { return pocket.shallow ? shallow_sizes_ : sizes_; };
    const auto expected = [&](const Pocket& pocket) {
        const float film =
            thickest_film * std::min((pocket.stir - least_stir) / (full_stir - least_stir), 1.0F);
        return pocket.area * square(spacing_) * film / sizes(pocket).mean_volume();
    };
    float total = 0;
    for (const Pocket& pocket : pockets_) total += expected(pocket);
    const float thinning = std::max(1.0F, total / most_bubbles);
    for (const Pocket& pocket : pockets_) {
        for (auto count = static_cast<int>(expected(pocket) / thinning + random_.uniform()); count > 0;
             --count) {
            const float radius = sizes(pocket).draw(random_);
            const Vec3 scatter{random_.uniform(-0.5F, 0.5F), random_.uniform(-0.5F, 0.5F),
                               random_.uniform(-0.5F, 0.5F)};
            bubbles.push_back(
                {{.start =
                      start + static_cast<Frame>(random_.next() % static_cast<std::uint64_t>(end - start)),
                  .position = scale.to_world(pocket.point + scatter),
                  .radius = radius,
                  .depth = radius * random_.uniform(1.5F, 8),
                  .wall_speed = least_wall_speed * std::pow(wall_speed_range, random_.uniform()) *
                                std::sqrt(std::min(thinning, 1000.0F) * BubbleSizes::hinze_scale / radius)},
                 pocket.source});
        }
    }
    pockets_.clear();
}

}  // namespace tetrachord::physics::water
