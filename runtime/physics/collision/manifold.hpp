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

/// Probes on which a rough mesh was found to stand, though its normals put no minimum there.
struct Feet {
    std::array<Index, 7> probes{};
    Index count = 0;

    [[nodiscard]] std::span<const Index> all() const noexcept { return {probes.data(), count}; }
    /// One too many is found again in each test.
    void add(Index probe) noexcept {
        if (count < probes.size()) probes[count++] = probe;
    }
};

/// What one test of a pair hands on to the next.
struct WarmStart {
    Vec3A axis{0};  // of two convex primitives: the unit direction in which they are apart
    Feet feet;      // of a mesh on a plane
};

struct Manifold {
    std::array<ManifoldPoint, std::size_t{max_patches} * max_patch_points> points;  // patch by patch
    std::array<int, max_patches + 1> starts{};  // of each patch, and the end
    int patch_count = 0;
    float clearance = 0;  // m; the shapes are at least this far apart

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
