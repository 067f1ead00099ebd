// Finite volumes for the pressure in one hollow: the cells of an AirGrid, gathered into the leaves of an
// octree. A leaf that a wall divides gives a volume for each side, and faces are as large as the air that
// they hold (Ng, Min and Gibou, 2009). Where a leaf meets smaller ones, they share one gradient (Losasso,
// Fedkiw and Osher, 2006).
//
// The air outside a vessel is included, with inertia and no compliance. That gives any mouth its own end
// correction, whatever its shape or flange. Lengths are in cells.
#pragma once

#include "tools/springgen/air/grid.hpp"

namespace tetrachord::springgen {

class AirVolumes {
public:
    static constexpr Index no_volume = ~Index{0};

    struct Volume {
        glm::ivec3 corner{0};
        int level = 0;
        double size = 0;
        double wall_area = 0;
        double leak = 0;      // its conductance to infinity, through the grid's border
        bool inside = false;  // the hollow

        [[nodiscard]] int width() const { return 1 << level; }
        [[nodiscard]] DVec3 centre() const { return DVec3(corner) + (width() - 1) / 2.0; }
    };

    struct Face {
        Index lower;
        Index upper;
        int axis;
        double area;
    };

    /// A part of the kinetic energy: (the sum of weights[i] pressure[volumes[i]])^2.
    struct Term {
        std::vector<Index> volumes;
        std::vector<double> weights;
    };

    /// `grid` must outlive this. `hollow` marks the cells of one, among them `seed`. Its leaves start
    /// 2^hollow_level cells wide.
    AirVolumes(const AirGrid& grid, std::vector<std::uint8_t> hollow, Index seed, int hollow_level);

    [[nodiscard]] int widest_leaf() const { return 1 << hollow_level_; }
    [[nodiscard]] const AirGrid& grid() const { return grid_; }
    [[nodiscard]] std::span<const Volume> volumes() const { return volumes_; }
    [[nodiscard]] std::span<const Face> faces() const { return faces_; }
    [[nodiscard]] Index volume_at(Index cell) const { return owners_[cell]; }
    [[nodiscard]] bool in_hollow(Index cell) const { return hollow_[cell] != 0; }
    [[nodiscard]] bool sealed() const { return sealed_; }

    [[nodiscard]] bool is_mouth(const Face& face) const {
        return volumes_[face.lower].inside != volumes_[face.upper].inside;
    }
    [[nodiscard]] DVec3 centre(const Face& face) const;

    /// Between the centres of a face's two volumes, along its axis.
    [[nodiscard]] double span(const Face& face) const {
        return (volumes_[face.lower].width() + volumes_[face.upper].width()) / 2.0;
    }

    [[nodiscard]] std::vector<Term> terms() const;

    /// The pressure's slope across each face. Times the areas, these balance in each volume as the terms do.
    [[nodiscard]] std::vector<double> slopes(std::span<const double> pressures) const;

    /// Splits each leaf that holds more than `share` of a flow's kinetic energy.
    void refine(std::span<const double> pressures, double share);

private:
    void split(glm::ivec3 cell, int level);
    void gather();
    void measure();
    void group_faces();
    void open_border();

    const AirGrid& grid_;
    std::vector<std::uint8_t> hollow_;
    int hollow_level_;
    bool sealed_ = true;

    // For each cell.
    std::vector<std::uint8_t> reached_;  // by the hollow's air
    std::vector<std::uint8_t> levels_;
    std::vector<glm::u8vec3> extents_;  // of its air along each axis
    std::vector<Index> owners_;

    std::vector<Volume> volumes_;
    std::vector<Face> faces_;
    std::vector<std::vector<Index>> groups_;  // of faces that share a gradient
};

}  // namespace tetrachord::springgen
