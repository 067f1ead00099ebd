// The geometry that models are built from: a lattice of tets, the points that ride in it, and its shell.
#pragma once

#include <algorithm>

#include "formats/tet_mesh.hpp"
#include "runtime/physics/soft/model.hpp"

namespace tetrachord::physics::soft {

struct SurfaceView {
    std::span<const Vec3> positions;
    std::span<const Triangle> triangles;
};

/// Cubes of one size over all that a surface encloses or passes through, each cut into five tets.
struct Grid {
    struct Cube {
        std::array<Index, 8> nodes;  // bit 0 of the place is x, bit 1 is y, bit 2 is z
        float volume;                // m^3 of the solid within it
    };
    static constexpr std::size_t tets_per_cube = 5;

    /// `wanted` is about how many cubes. The surface must have some extent.
    Grid(const SurfaceView& surface, int wanted);

    /// For a point of the surface.
    [[nodiscard]] Embedded embed(Vec3 point) const;

    TetMesh mesh;
    std::vector<Cube> cubes;
    std::vector<float> solid_volumes;  // of each tet

private:
    void lay_out(const SurfaceView& surface, double side);
    [[nodiscard]] std::vector<float> fills(const SurfaceView& surface) const;
    void add_cube(glm::ivec3 place, float fill, std::vector<Index>& numbers);
    [[nodiscard]] glm::ivec3 place_of(DVec3 point) const;
    [[nodiscard]] std::size_t slot(glm::ivec3 place) const {
        return (std::size_t{1} * place.z * counts_.y + place.y) * counts_.x + place.x;
    }

    DVec3 lower_{0};
    DVec3 side_{1};
    glm::ivec3 counts_{1};
    std::vector<Index> cube_at_;
};

inline constexpr Index no_index = ~Index{0};

/// The point's weights in a tet; some are negative if it lies outside.
[[nodiscard]] Embedded embed_in(const TetMesh& mesh, const Tet& tet, DVec3 point);

/// How well a point lies within its tet: negative outside.
[[nodiscard]] inline float depth(const Embedded& point) {
    return std::min({point.weights.x, point.weights.y, point.weights.z, point.weights.w});
}

/// Fills in the model's shell, walls and radiating patches. The shell is the lattice's outer boundary,
/// divided once if it is coarse, and drawn onto the true surface.
void make_shell(const TetMesh& lattice, const SurfaceView& surface, Model& model);

/// Fills in a shell's fans and spacing, and the patches, once its points and faces are set.
void finish_shell(Model& model);

/// Each point's share of the faces' area, along the normal.
void vector_areas(std::span<const Vec3> points, std::span<const Triangle> faces, std::vector<Vec3>& areas);

}  // namespace tetrachord::physics::soft
