// A thin wall as one layer of triangles. Springs along the edges and a term on each area carry its stretch.
// It bends at hinges (Grinspun, Hirani, Desbrun and Schroeder, "Discrete Shells", 2003), which alone would
// give a plate with a Poisson's ratio of -1/3; a term on each triangle's mean curvature corrects that.
#pragma once

#include <vector>

#include "runtime/base/soft_events.hpp"
#include "runtime/physics/soft/kernels.hpp"

namespace tetrachord::physics::soft {

struct Sheet {
    struct Hinge {
        Tet nodes{};           // the edge, then the far corners on its left and its right
        float rest_angle = 0;  // rad
        float stiffness = 0;   // N m
        float diagonal = 0;    // the same, with the hinge's share of the curvature terms
    };
    struct Facet {
        Triangle nodes{};
        float rest_area = 0;       // m^2
        float area_stiffness = 0;  // N/m^3
        std::array<Index, 3> hinges{};
        Vec3 weights{0};                // 1/m: the curvature that each hinge's angle gives; 0 at the rim
        float curvature_stiffness = 0;  // N m^3
    };

    [[nodiscard]] bool empty() const { return facets.empty(); }

    std::vector<Hinge> hinges;
    std::vector<Facet> facets;
    float thickness = 0;     // m
    float volume = 0;        // m^3
    float bending_time = 0;  // s; as Model::damping_time, for the hinges
    bool open = false;       // whether it has a rim

    std::vector<float> offsets;  // m by which each drawn vertex stands off it, along the normal
};

/// Where the forces were last found.
struct SheetState {
    explicit SheetState(const Sheet& sheet);

    /// `stiffness` is a factor on the sheet's own, as are the dampers, which are over the integrator's step.
    struct Gains {
        float stiffness = 1;
        float stretch_damper = 0;
        float bending_damper = 0;
    };

    /// As the kernels of the same names do.
    float forces(const Sheet& sheet, const Gains& given, const Vec4* x, Vec4* out);
    void multiply(const Sheet& sheet, const Vec4* p, Vec4* out);

    /// J at the start of the sub-step, for a stiffness factor of 1.
    [[nodiscard]] double energy(const Sheet& sheet) const;

    Gains gains;
    std::vector<Sizes> angles;  // in packs, as are the areas
    std::vector<Sizes> areas;
    std::vector<std::array<Vec4, 4>> angle_gradients;
    std::vector<std::array<Vec4, 3>> area_gradients;

private:
    void measure_hinges(const Sheet& sheet, const Vec4* x);
    float bend(const Sheet& sheet, float factor, Vec4* out);

    std::vector<float> bends_;  // rad, of each hinge
    std::vector<float> moments_;
};

/// Sets the hinges' rest angles, and returns the sheet's terms for small displacements about `positions`.
[[nodiscard]] std::vector<SoftNetwork::LinearTerm> settle_sheet(Sheet& sheet,
                                                                std::span<const Vec3> positions);

}  // namespace tetrachord::physics::soft
