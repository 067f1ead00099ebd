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

    std::vector<float> bending_stiffnesses;  // N/m, of each node along its normal

    // The terms again, as the solver reads them.
    std::vector<HingePack> hinge_packs;
    std::vector<FacetPack> facet_packs;
};

/// Where the forces were last found.
struct SheetState {
    explicit SheetState(const Sheet& sheet);

    /// As the kernels of the same names do.
    float forces(const Kernels& kernels, const Sheet& sheet, const SheetGains& given, const Vec4* x,
                 Vec4* out);
    void multiply(const Kernels& kernels, const Sheet& sheet, const Vec4* p, Vec4* out);

    /// J at the start of the sub-step, for a stiffness factor of 1.
    [[nodiscard]] double energy(const Sheet& sheet) const;

    [[nodiscard]] std::array<Vec4, 4> angle_gradients(std::size_t hinge) const {
        return hinges[hinge / pack_size].gradients_of(hinge % pack_size);
    }
    [[nodiscard]] std::array<Vec4, 3> area_gradients(std::size_t facet) const {
        return facets[facet / pack_size].gradients_of(facet % pack_size);
    }

    SheetGains gains;
    std::vector<HingeState> hinges;  // one for each pack, as are the facets
    std::vector<FacetState> facets;

private:
    [[nodiscard]] SheetTerms terms_of(const Sheet& sheet);

    std::vector<float> bends_;
    std::vector<float> changes_;
};

/// Sets the hinges' rest angles, packs the terms, and returns them for small displacements about `positions`.
[[nodiscard]] std::vector<SoftNetwork::LinearTerm> settle_sheet(Sheet& sheet,
                                                                std::span<const Vec3> positions);

}  // namespace tetrachord::physics::soft
