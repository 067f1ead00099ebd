#include "runtime/physics/collision/manifold.hpp"

#include <algorithm>

namespace tetrachord::physics {
namespace {

constexpr float same_patch_cosine = 0.997F;  // 4.4 degrees

/// Chooses up to four points, the first of which is given, and moves them to the front.
std::size_t spread_out(std::span<ManifoldPoint> points, float slop) noexcept {
    const ManifoldPoint deepest = points[0];
    // Swaps the best of the rest into place. A point that is further from touching counts for less.
    const auto choose = [&](std::size_t place, float least, auto&& worth) {
        float best = 0;
        std::size_t chosen = 0;
        for (std::size_t i = place; i < points.size(); ++i) {
            const float plain = worth(points[i].position);
            const float score = plain * slop / (slop + 0.25F * std::max(points[i].gap - deepest.gap, 0.0F));
            if (plain > least && score > best) {
                best = score;
                chosen = i;
            }
        }
        if (chosen > 0) std::swap(points[place], points[chosen]);
        return chosen > 0;
    };
    const float apart = 4 * slop;
    if (!choose(1, apart, [&](Vec3A p) { return length(cross(p - deepest.position, deepest.normal)); }))
        return 1;

    // How far a point lies to the left of a line.
    const auto left_of = [&](std::size_t from, std::size_t to) {
        const Vec3A left = normalize(cross(deepest.normal, points[to].position - points[from].position));
        return [left, origin = points[from].position](Vec3A p) { return dot(p - origin, left); };
    };
    const auto first = left_of(0, 1);
    if (!choose(2, apart, [&](Vec3A p) { return std::abs(first(p)); })) return 2;
    if (points.size() == 3) return 3;
    if (first(points[2].position) < 0) std::swap(points[1], points[2]);
    const std::array sides{left_of(1, 0), left_of(2, 1), left_of(0, 2)};
    return choose(3, apart,
                  [&](Vec3A p) {
                      return std::max({sides[0](p), sides[1](p), sides[2](p)});
                  })
               ? 4
               : 3;
}

}  // namespace

void reduce(std::span<ManifoldPoint> points, const Tolerances& tolerances, Manifold& manifold) noexcept {
    manifold.patch_count = 0;
    while (!points.empty() && manifold.patch_count < max_patches) {
        // The deepest leads each patch, with a preference for new directions in case the patches run out.
        const auto cost = [&](const ManifoldPoint& point) {
            float likeness = -1;
            for (int i = 0; i < manifold.patch_count; ++i) {
                likeness = std::max(likeness, dot(point.normal, manifold.patch(i)[0].normal));
            }
            return point.gap + 4 * tolerances.slop * likeness;
        };
        std::iter_swap(points.begin(), std::ranges::min_element(points, {}, cost));
        const Vec3A normal = points[0].normal;
        const auto rest = std::partition(points.begin() + 1, points.end(), [&](const ManifoldPoint& point) {
            return dot(point.normal, normal) > same_patch_cosine;
        });
        const std::span<ManifoldPoint> group(points.begin(), rest);
        int end = manifold.starts[manifold.patch_count];
        for (const ManifoldPoint& point : group.first(spread_out(group, tolerances.slop))) {
            manifold.points[end++] = {point.position, normal, point.gap};
        }
        manifold.starts[++manifold.patch_count] = end;
        points = points.subspan(group.size());
    }
}

}  // namespace tetrachord::physics
