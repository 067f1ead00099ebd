// The air in and around a solid, as cubic cells. Walls are found where they cross the links between the
// cells' centres, so one holds however much thinner than a cell it is.
#pragma once

#include <span>
#include <vector>

#include "formats/support/aabb.hpp"
#include "formats/tet_mesh.hpp"

namespace tetrachord::springgen {

/// Where a grid lies. Its own coordinates count cells from the centre of the first.
struct GridLayout {
    DMat3 axes{1};    // columns are unit vectors in local space
    DVec3 origin{0};  // m along those axes
    double cell = 0;  // m
    glm::ivec3 size{0};

    /// Covers `box`, given along `axes`, with two cells to spare. They are `cell` wide, or wider if there
    /// would be more than `most`.
    [[nodiscard]] static GridLayout covering(const DMat3& axes, const DAabb& box, double cell, double most);

    [[nodiscard]] Index count() const { return size.x * size.y * size.z; }
    [[nodiscard]] glm::ivec3 strides() const { return {1, size.x, size.x * size.y}; }
    [[nodiscard]] Index index(glm::ivec3 at) const { return at.x + size.x * (at.y + size.y * at.z); }
    [[nodiscard]] glm::ivec3 coordinates(Index i) const {
        return glm::ivec3(i % size.x, i / size.x % size.y, i / size.x / size.y);
    }
    [[nodiscard]] bool has(glm::ivec3 at) const {
        return all(greaterThanEqual(at, glm::ivec3(0))) && all(lessThan(at, size));
    }
    [[nodiscard]] DVec3 to_grid(const DVec3& local) const { return (local * axes - origin) / cell; }
    [[nodiscard]] DVec3 to_local(const DVec3& at) const { return axes * (origin + at * cell); }
};

struct AirGrid : GridLayout {
    /// The nearest wall to one side of a cell of air.
    struct Wall {
        Index cell;
        int axis;
        float side;      // 1 or -1 along that axis
        float distance;  // in cells
        float cosine;    // of the wall's normal with the axis; it stands for this many cells' faces of area
    };

    /// `boundary` is closed and wound outward. Its parts may overlap.
    AirGrid(const TriangleMesh& boundary, const GridLayout& layout);

    std::vector<std::uint8_t> solid;
    std::vector<std::uint8_t> links;  // bit a: air passes to the next cell along axis a
    std::vector<Wall> walls;

    /// In how many of the 26 directions of its neighbours a cell of air has no way out of the grid: 13 beside
    /// a flat wall or in the plane of a mouth, and 26 in a sealed cavity.
    std::vector<std::uint8_t> enclosure;

    [[nodiscard]] bool is_linked(Index cell, int axis) const { return (links[cell] >> axis & 1) != 0; }

    void for_each_neighbour(Index cell, auto&& visit) const {
        for (int axis = 0; axis < 3; ++axis) {
            const Index stride = strides()[axis];
            if (is_linked(cell, axis)) visit(cell + stride);
            if (cell >= stride && is_linked(cell - stride, axis)) visit(cell - stride);
        }
    }

    /// The cells that air can reach from `seed` through those at least so enclosed. It sets their `marks`.
    std::vector<Index> flood(Index seed, int least_enclosure, std::vector<std::uint8_t>& marks) const;
};

/// The principal axes of some points, as a rotation.
[[nodiscard]] DMat3 principal_axes(std::span<const DVec3> points, std::span<const double> weights);

}  // namespace tetrachord::springgen
