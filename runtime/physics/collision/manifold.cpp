#include "runtime/physics/collision/manifold.hpp"

#include <algorithm>

namespace tetrachord::physics {
namespace {

constexpr float same_patch_cosine = 0.997F;  // 4.4 degrees

/// Chooses up to four spots, the first of which is given, and moves them to the front.
std::size_t spread_out(std::span<Spot> spots, float slop) noexcept {
    const Spot deepest = spots[0];
    // Swaps the best of the rest into place. A spot that is further from touching counts for less.
    const auto choose = [&](std::size_t place, float least, auto&& worth) {
        float best = 0;
        std::size_t chosen = 0;
        for (std::size_t i = place; i < spots.size(); ++i) {
            const float plain = worth(spots[i].point);
            const float score = plain * slop / (slop + 0.25F * std::max(spots[i].gap - deepest.gap, 0.0F));
            if (plain > least && score > best) {
                best = score;
                chosen = i;
            }
        }
        if (chosen > 0) std::swap(spots[place], spots[chosen]);
        return chosen > 0;
    };
    const float apart = 4 * slop;
    if (!choose(1, apart, [&](Vec3 p) { return length(cross(p - deepest.point, deepest.normal)); })) return 1;

    // How far a point lies to the left of a line.
    const auto left_of = [&](std::size_t from, std::size_t to) {
        const Vec3 left = normalize(cross(deepest.normal, spots[to].point - spots[from].point));
        return [left, origin = spots[from].point](Vec3 p) { return dot(p - origin, left); };
    };
    const auto first = left_of(0, 1);
    if (!choose(2, apart, [&](Vec3 p) { return std::abs(first(p)); })) return 2;
    if (spots.size() == 3) return 3;
    if (first(spots[2].point) < 0) std::swap(spots[1], spots[2]);
    const std::array sides{left_of(1, 0), left_of(2, 1), left_of(0, 2)};
    return choose(3, apart,
                  [&](Vec3 p) {
                      return std::max({sides[0](p), sides[1](p), sides[2](p)});
                  })
               ? 4
               : 3;
}

}  // namespace

void reduce(std::span<Spot> spots, const Tolerances& tolerances, Manifold& manifold) noexcept {
    manifold.patch_count = 0;
    while (!spots.empty() && manifold.patch_count < max_patches) {
        // The deepest leads each patch, with a preference for new directions in case the patches run out.
        const auto cost = [&](const Spot& spot) {
            float likeness = -1;
            for (int i = 0; i < manifold.patch_count; ++i) {
                likeness = std::max(likeness, dot(spot.normal, manifold.patch(i)[0].normal));
            }
            return spot.gap + 4 * tolerances.slop * likeness;
        };
        std::iter_swap(spots.begin(), std::ranges::min_element(spots, {}, cost));
        const Vec3 normal = spots[0].normal;
        const auto rest = std::partition(spots.begin() + 1, spots.end(), [&](const Spot& spot) {
            return dot(spot.normal, normal) > same_patch_cosine;
        });
        const std::span<Spot> group(spots.begin(), rest);
        int end = manifold.starts[manifold.patch_count];
        for (const Spot& spot : group.first(spread_out(group, tolerances.slop))) {
            manifold.spots[end++] = {spot.point, normal, spot.gap};
        }
        manifold.starts[++manifold.patch_count] = end;
        spots = spots.subspan(group.size());
    }
}

}  // namespace tetrachord::physics
