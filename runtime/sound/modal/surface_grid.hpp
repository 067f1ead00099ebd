#pragma once

#include <vector>

#include "formats/modes.hpp"

namespace tetrachord::sound {

struct SurfacePoint {
    Triangle corners{};
    Vec3 weights{1, 0, 0};

    [[nodiscard]] Index nearest_corner() const noexcept {
        return corners[weights.x >= std::max(weights.y, weights.z) ? 0 : weights.y >= weights.z ? 1 : 2];
    }
};

/// Finds where on a surface a contact lies, in bounded time, so that the audio thread can ask.
/// Exact for points near the surface; for a point far from it, the answer is only nearby.
class SurfaceGrid {
public:
    /// The surface must have a triangle, and outlive the grid.
    explicit SurfaceGrid(const Surface& surface);

    /// Where parts touch, it is on the one that faces the `push`.
    [[nodiscard]] SurfacePoint nearest(Vec3 point, Vec3 push = Vec3(0)) const noexcept;

    /// The same, but exact for any point, and slow.
    [[nodiscard]] SurfacePoint nearest_of_all(Vec3 point, Vec3 push) const noexcept;

private:
    static constexpr int slabs = 32;  // along each axis

    [[nodiscard]] glm::ivec3 cell_of(Vec3 point) const noexcept;
    [[nodiscard]] std::size_t start_of(int axis, int slab) const noexcept;

    /// Visits the triangles whose boxes meet these cells or any between them.
    void for_each_triangle(glm::ivec3 lowest, glm::ivec3 highest, auto&& visit) const noexcept;

    const Surface* surface_;
    Vec3 lower_{0};
    float longest_ = 1;    // m, the grid's longest side
    Vec3 slab_widths_{1};  // m

    // For each axis and slab, sets of `words_` words, with a bit for each triangle.
    std::size_t words_;
    std::vector<std::uint64_t> begun_;       // in this slab or a lower one
    std::vector<std::uint64_t> unfinished_;  // that end in this slab or a higher one

    std::vector<Vec4> balls_;  // the centre and radius of each triangle
};

}  // namespace tetrachord::sound
