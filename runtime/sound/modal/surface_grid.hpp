#pragma once

#include <span>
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

/// The nearest point of some of a surface's triangles.
[[nodiscard]] SurfacePoint nearest_on(const Surface& surface, std::span<const Index> triangles,
                                      Vec3 point) noexcept;

/// Finds where on a surface a contact lies, in bounded time, so that the audio thread can ask.
/// Exact for points on the surface; for a point far from it, the answer is only nearby.
class SurfaceGrid {
public:
    /// The surface must outlive the grid.
    explicit SurfaceGrid(const Surface& surface);

    [[nodiscard]] SurfacePoint nearest(Vec3 point) const noexcept;

private:
    [[nodiscard]] glm::ivec3 cell_of(Vec3 point) const noexcept;
    [[nodiscard]] Index number_of(glm::ivec3 cell) const noexcept;
    void redirect_empty_cells();

    const Surface* surface_;
    Vec3 lower_{0};
    float cell_size_ = 1;
    glm::ivec3 cells_{1};
    std::vector<Index> starts_;  // each cell's run of `triangles_`
    std::vector<Index> triangles_;
    std::vector<Vec4> balls_;       // the centre and radius of each of the surface's triangles
    std::vector<Index> stand_ins_;  // for each cell, the nearest that has triangles
};

}  // namespace tetrachord::sound
