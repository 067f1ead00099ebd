// The inner loops of the visible motion: the forces of springs, volume terms and a sheet's terms, and their
// stiffness times a vector. Terms come in packs of eight, padded with terms of no stiffness. A node is a Vec4
// whose w is 0.
#pragma once

#include <span>

#include "formats/math.hpp"

namespace tetrachord::physics::soft {

inline constexpr std::size_t pack_size = 8;
inline constexpr Index node_floats = 4;

template <class T>
using Pack = std::array<T, pack_size>;

/// Below this share of its rest volume a cell meets its barrier. Springs alone would buckle, where a real
/// solid stiffens; and the barrier is what turns a cell right side out. One that came sooner would
/// turn more of a hard bounce into wobble.
inline constexpr float crushed_share = 0.4F;

inline constexpr float shortest_length = 1e-9F;  // m; a spring shorter than this has no direction

struct alignas(32) SpringPack {
    std::array<Pack<Index>, 2> nodes{};  // each node's number times node_floats, here and in a CellPack
    Pack<float> rest{};                  // m
    Pack<float> stiffness{};             // N/m
    Pack<float> damper{};                // N s/m
};

struct alignas(32) CellPack {
    std::array<Pack<Index>, 4> nodes{};
    Pack<float> rest{};       // m^3
    Pack<float> stiffness{};  // Pa/m^3, as is the barrier
    Pack<float> barrier{};
};

/// A term's length or volume, through time.
struct alignas(32) Sizes {
    Pack<float> now{};    // where the forces were last found
    Pack<float> start{};  // at the start of the sub-step
    Pack<float> trend{};  // the change over the sub-step before
    Pack<float> base{};   // what the integrator measures its rate of change from
};

struct alignas(32) SpringState {
    Sizes length;
    std::array<Pack<float>, 3> direction{};
    Pack<float> along{};  // N/m
    Pack<float> across{};
};

struct alignas(32) CellState {
    Sizes volume;
    std::array<std::array<Pack<float>, 3>, 3> gradients{};  // of the volume, at corners 1 to 3
    Pack<float> stiffness{};

    [[nodiscard]] Vec4 gradient(int side, std::size_t lane) const {
        return {gradients[side][0][lane], gradients[side][1][lane], gradients[side][2][lane], 0};
    }
};

struct Terms {
    std::span<const SpringPack> springs;
    std::span<const CellPack> cells;
    SpringState* spring_states;
    CellState* cell_states;
};

/// Factors on the packs' own values.
struct Gains {
    float spring;       // on the springs' stiffness
    float damper;       // on their dampers, over the integrator's step
    float cell;         // on the cells' stiffness and barrier
    float cell_damper;  // on the cells' stiffness, giving their dampers over the step
};

inline constexpr float flattest_facet =
    0.02F;  // of its edge squared; a lower one gives its hinge no more leverage

/// A hinge's moment follows from its own bend, and from those of its two facets' other hinges.
struct alignas(32) HingePack {
    std::array<Pack<Index>, 4> nodes{};  // the edge, then the far corners on its left and its right
    Pack<float> rest{};                  // rad
    Pack<float> stiffness{};             // N m, as are the couplings
    std::array<Pack<std::int32_t>, 4> neighbours{};
    std::array<Pack<float>, 4> couplings{};
};

struct alignas(32) FacetPack {
    std::array<Pack<Index>, 3> nodes{};
    Pack<float> rest{};       // m^2
    Pack<float> stiffness{};  // N/m^3

    // The hinge opposite each corner, as this facet shares in it. At a rim, an edge is its own twin and
    // has no share or weight.
    std::array<Pack<std::int32_t>, 3> twins{};  // the same edge of the other facet, as `edge_place` counts
    std::array<Pack<float>, 3> hinge_shares{};  // N m: half of the hinge's own stiffness
    std::array<Pack<float>, 3> weights{};       // 1/m, of its angle in the facet's curvature
    Pack<float> curvature_stiffness{};          // N m^3
};

/// Of the edge opposite a corner, among those of all the facet packs.
[[nodiscard]] inline std::size_t edge_place(std::size_t facet, std::size_t corner) {
    return (facet / pack_size * 3 + corner) * pack_size + facet % pack_size;
}

/// Of a hinge's angle or a facet's area.
template <std::size_t Corners>
struct alignas(32) TermState {
    Sizes size;
    std::array<std::array<Pack<float>, 3>, Corners - 1> gradients{};  // at all corners but the first

    [[nodiscard]] std::array<Vec4, Corners> gradients_of(std::size_t lane) const {
        std::array<Vec4, Corners> all{Vec4(0)};
        for (std::size_t k = 0; k + 1 < Corners; ++k)
            all[0] -= all[k + 1] = {gradients[k][0][lane], gradients[k][1][lane], gradients[k][2][lane], 0};
        return all;
    }
};
using HingeState = TermState<4>;

struct FacetState : TermState<3> {
    std::array<Pack<float>, 3> normal{};  // twice the area long
    /// Radians that the facet tilts about each edge, for each unit of the normal times corner 1's or 2's
    /// shift.
    std::array<std::array<Pack<float>, 3>, 2> tilts{};
    Pack<float> growth{};  // room to work in
};

/// `stiffness` is a factor on the sheet's own, as are the dampers, which are over the integrator's step.
struct SheetGains {
    float stiffness = 1;
    float stretch_damper = 0;
    float bending_damper = 0;
};

struct SheetTerms {
    std::span<const HingePack> hinges;
    std::span<const FacetPack> facets;
    HingeState* hinge_states;
    FacetState* facet_states;
    SheetGains gains;
    // Room to work in: a number for each edge of each facet pack, which outnumber the hinges.
    float* bends;
    float* changes;
};

/// An even count of the unknowns, in the vectors of conjugate gradients.
struct CgVectors {
    std::size_t count;
    const Vec4* inertias;
    const Vec4* inverse_inertias;
    const Vec4* preconditioner;  // its diagonal part
    const Vec4* correction;      // the rest of it, times the residual
    Vec4* residual;
    Vec4* change;
    Vec4* direction;
    Vec4* product;
};

/// Eight rows of one node's three columns, in a BandMatrix.
struct alignas(32) Tile {
    std::array<Pack<float>, 3> columns{};
};

struct Kernels {
    /// Adds the forces at positions `x`, keeps what `multiply` needs, and returns the energy of the springs
    /// and dampers. A spring under compression is given no stiffness across, so the matrix stays positive.
    float (*forces)(const Terms& terms, const Gains& gains, const Vec4* x, Vec4* out) noexcept;

    /// Adds the stiffness matrix times `p`.
    void (*multiply)(const Terms& terms, const Vec4* p, Vec4* out) noexcept;

    /// The same two for a sheet's bending and its change of area.
    float (*sheet_forces)(const SheetTerms& terms, const Vec4* x, Vec4* out) noexcept;
    void (*sheet_multiply)(const SheetTerms& terms, const Vec4* p, Vec4* out) noexcept;

    float (*inner)(std::span<const Vec4> a, const Vec4* b) noexcept;

    /// The sum of the outer products of `a` and `b`. Here and in the next, the count is even.
    Mat4 (*outer)(std::span<const Vec4> a, const Vec4* b) noexcept;

    /// out += matrix x
    void (*add_transformed)(const Mat4& matrix, std::span<const Vec4> x, Vec4* out) noexcept;

    /// Takes a step of alpha along the direction. Returns the squared residual, weighted by the
    /// preconditioner and by the inverse_inertias.
    Vec2 (*update_solution)(const CgVectors& cg, float alpha) noexcept;

    /// Sets the next direction, and starts its product with the inertia.
    void (*update_direction)(const CgVectors& cg, float beta) noexcept;

    /// out -= tiles factor
    void (*subtract_product)(std::span<const Tile> tiles, const Mat3& factor, Tile* out) noexcept;

    /// x -= tiles amounts
    void (*subtract_columns)(std::span<const Tile> tiles, const Vec3& amounts, float* x) noexcept;

    /// The transpose of the tiles times x.
    Vec3 (*dot_columns)(std::span<const Tile> tiles, const float* x) noexcept;
};

/// The plain loops that define what the vector kernels must do.
[[nodiscard]] Kernels reference_kernels();

/// The best that this processor can run.
[[nodiscard]] Kernels vector_kernels();

}  // namespace tetrachord::physics::soft
