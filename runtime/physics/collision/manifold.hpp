// Where two shapes touch or nearly touch: a few flat patches, each with one normal and up to four points.
#pragma once

#include <span>

#include "runtime/physics/collision/aligned.hpp"

namespace tetrachord::physics {

/// A place where shape A may touch shape B.
struct ManifoldPoint {
    Vec3A position{0};  // on A
    Vec3A normal{0};    // the way A is pushed
    float gap = 0;      // m; negative where they overlap

    /// The same place, with the shapes' roles exchanged.
    [[nodiscard]] ManifoldPoint mirrored() const noexcept { return {position - gap * normal, -normal, gap}; }
};

inline constexpr int max_patch_points = 4;
inline constexpr int max_patches = 8;

struct Manifold {
    std::array<ManifoldPoint, std::size_t{max_patches} * max_patch_points> points;  // patch by patch
    std::array<int, max_patches + 1> starts{};  // of each patch, and the end
    int patch_count = 0;
    float clearance = 0;  // m; the shapes are at least this far apart
    Vec3A axis{0};  // if both are convex primitives, the unit direction in which they are; the next test
                    // starts there

    [[nodiscard]] std::span<const ManifoldPoint> all() const noexcept {
        return {points.data(), points.data() + starts[patch_count]};
    }
    [[nodiscard]] std::span<const ManifoldPoint> patch(int i) const noexcept {
        return {points.data() + starts[i], points.data() + starts[i + 1]};
    }
};

/// The lengths by which a pair of shapes is judged.
struct Tolerances {
    float window = 0;  // points with a wider gap are left out
    float slop = 0;    // gaps that differ by less are as good as equal
};

/// Groups the points by normal, and keeps the deepest and the most widely spread of each group. Reorders
/// them.
void reduce(std::span<ManifoldPoint> points, const Tolerances& tolerances, Manifold& manifold) noexcept;

}  // namespace tetrachord::physics
