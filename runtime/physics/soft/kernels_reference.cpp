#include <algorithm>

#include "runtime/physics/soft/kernels.hpp"

namespace tetrachord::physics::soft {
namespace {

Vec3 lane_of(const std::array<Pack<float>, 3>& packs, std::size_t i) {
    return {packs[0][i], packs[1][i], packs[2][i]};
}

void set_lane(std::array<Pack<float>, 3>& packs, std::size_t i, Vec3 value) {
    for (int axis = 0; axis < 3; ++axis) packs[axis][i] = value[axis];
}

using Corners = std::span<const Pack<std::uint32_t>>;

/// A term's corner, measured from its first.
Vec3 side(Corners nodes, std::size_t i, int corner, const Vec4* x) {
    return x[nodes[corner][i] / node_floats] - x[nodes[0][i] / node_floats];
}

/// Adds `force` to a corner and takes it from the first.
void push_corner(Corners nodes, std::size_t i, int corner, Vec3 force, Vec4* out) {
    out[nodes[corner][i] / node_floats] += Vec4(force, 0);
    out[nodes[0][i] / node_floats] -= Vec4(force, 0);
}

float spring_force(const SpringPack& pack, SpringState& state, std::size_t i, const Gains& gains,
                   const Vec4* x, Vec4* out) {
    const Vec3 span = side(pack.nodes, i, 1, x);
    const float now = state.length.now[i] = length(span);
    const float inverse = 1 / std::max(now, shortest_length);
    const float stiffness = pack.stiffness[i] * gains.spring;
    const float damper = pack.damper[i] * gains.damper;
    const float stretch = now - pack.rest[i];
    const float change = now - state.length.base[i];
    const float tension = stiffness * stretch + damper * change;
    set_lane(state.direction, i, span * inverse);
    state.along[i] = stiffness + damper;
    state.across[i] = std::max(tension, 0.0F) * inverse;
    push_corner(pack.nodes, i, 1, -tension * inverse * span, out);
    return (stiffness * stretch * stretch + damper * change * change) / 2;
}

float cell_force(const CellPack& pack, CellState& state, std::size_t i, const Gains& gains, const Vec4* x,
                 Vec4* out) {
    const Mat3 sides(side(pack.nodes, i, 1, x), side(pack.nodes, i, 2, x), side(pack.nodes, i, 3, x));
    const float now = state.volume.now[i] = determinant(sides) / 6;
    const float growth = now - pack.rest[i];
    const float change = now - state.volume.base[i];
    const float crush = std::min(now - crushed_share * pack.rest[i], 0.0F);
    const float stiffness = pack.stiffness[i] * gains.cell;
    const float damper = pack.stiffness[i] * gains.cell_damper;
    const float barrier = crush < 0 ? pack.barrier[i] * gains.cell : 0;
    state.stiffness[i] = stiffness + damper + barrier;
    for (int k = 0; k < 3; ++k) {
        const Vec3 gradient = cross(sides[(k + 1) % 3], sides[(k + 2) % 3]) / 6.0F;
        set_lane(state.gradients[k], i, gradient);
        push_corner(pack.nodes, i, k + 1,
                    -(stiffness * growth + damper * change + barrier * crush) * gradient, out);
    }
    return (stiffness * growth * growth + damper * change * change + barrier * crush * crush) / 2;
}

float plain_forces(const Terms& terms, const Gains& gains, const Vec4* x, Vec4* out) noexcept {
    float energy = 0;
    for (std::size_t pack = 0; pack < terms.springs.size(); ++pack) {
        for (std::size_t i = 0; i < pack_size; ++i)
            energy += spring_force(terms.springs[pack], terms.spring_states[pack], i, gains, x, out);
    }
    for (std::size_t pack = 0; pack < terms.cells.size(); ++pack) {
        for (std::size_t i = 0; i < pack_size; ++i)
            energy += cell_force(terms.cells[pack], terms.cell_states[pack], i, gains, x, out);
    }
    return energy;
}

void plain_multiply(const Terms& terms, const Vec4* p, Vec4* out) noexcept {
    for (std::size_t pack = 0; pack < terms.springs.size(); ++pack) {
        const SpringState& state = terms.spring_states[pack];
        for (std::size_t i = 0; i < pack_size; ++i) {
            const Vec3 span = side(terms.springs[pack].nodes, i, 1, p);
            const Vec3 direction = lane_of(state.direction, i);
            const Vec3 along = direction * dot(direction, span);
            push_corner(terms.springs[pack].nodes, i, 1,
                        state.along[i] * along + state.across[i] * (span - along), out);
        }
    }
    for (std::size_t pack = 0; pack < terms.cells.size(); ++pack) {
        const CellState& state = terms.cell_states[pack];
        for (std::size_t i = 0; i < pack_size; ++i) {
            float growth = 0;
            for (int k = 0; k < 3; ++k)
                growth += dot(lane_of(state.gradients[k], i), side(terms.cells[pack].nodes, i, k + 1, p));
            for (int k = 0; k < 3; ++k) {
                const Vec3 force = state.stiffness[i] * growth * lane_of(state.gradients[k], i);
                push_corner(terms.cells[pack].nodes, i, k + 1, force, out);
            }
        }
    }
}

float plain_inner(std::span<const Vec4> a, const Vec4* b) noexcept {
    float sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
    return sum;
}

Vec2 plain_update_solution(const CgVectors& cg, float alpha) noexcept {
    Vec2 sums(0);
    for (std::size_t i = 0; i < cg.count; ++i) {
        cg.change[i] += alpha * cg.direction[i];
        const Vec4 residual = cg.residual[i] -= alpha * cg.product[i];
        sums += Vec2(dot(residual * residual, cg.preconditioner[i]),
                     dot(residual * residual, cg.inverse_inertias[i]));
    }
    return sums;
}

void plain_update_direction(const CgVectors& cg, float beta) noexcept {
    for (std::size_t i = 0; i < cg.count; ++i) {
        cg.direction[i] = cg.residual[i] * cg.preconditioner[i] + cg.correction[i] + beta * cg.direction[i];
        cg.product[i] = cg.direction[i] * cg.inertias[i];
    }
}

void plain_subtract_product(std::span<const Tile> tiles, const Mat3& factor, Tile* out) noexcept {
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        for (std::size_t i = 0; i < pack_size; ++i)
            set_lane(out[tile].columns, i,
                     lane_of(out[tile].columns, i) - lane_of(tiles[tile].columns, i) * factor);
    }
}

void plain_subtract_columns(std::span<const Tile> tiles, const Vec3& amounts, float* x) noexcept {
    for (std::size_t i = 0; i < tiles.size() * pack_size; ++i)
        x[i] -= dot(lane_of(tiles[i / pack_size].columns, i % pack_size), amounts);
}

Vec3 plain_dot_columns(std::span<const Tile> tiles, const float* x) noexcept {
    Vec3 sums(0);
    for (std::size_t i = 0; i < tiles.size() * pack_size; ++i)
        sums += lane_of(tiles[i / pack_size].columns, i % pack_size) * x[i];
    return sums;
}

}  // namespace

Kernels reference_kernels() {
    return {plain_forces,           plain_multiply,         plain_inner,
            plain_update_solution,  plain_update_direction, plain_subtract_product,
            plain_subtract_columns, plain_dot_columns};
}

}  // namespace tetrachord::physics::soft
