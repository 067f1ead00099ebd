#include <algorithm>
#include <cmath>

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

/// How fast a term's size grows along `p`.
template <std::size_t N>
float rate_along(Corners nodes, const TermState<N>& state, std::size_t i, const Vec4* p) {
    float rate = 0;
    for (std::size_t k = 1; k < N; ++k) rate += dot(lane_of(state.gradients[k - 1], i), side(nodes, i, k, p));
    return rate;
}

template <std::size_t N>
void push_along(Corners nodes, const TermState<N>& state, std::size_t i, float amount, Vec4* out) {
    for (std::size_t k = 1; k < N; ++k)
        push_corner(nodes, i, k, amount * lane_of(state.gradients[k - 1], i), out);
}

// The gradient is that of Bridson, Marino and Fedkiw, "Simulation of Clothing with Folds and Wrinkles", 2003.
float measure_hinge(const HingePack& pack, HingeState& state, std::size_t i, const Vec4* x) {
    constexpr auto half_turn = static_cast<float>(pi);
    const Vec3 edge = side(pack.nodes, i, 1, x);
    const Vec3 to_left = side(pack.nodes, i, 2, x);
    const Vec3 to_right = side(pack.nodes, i, 3, x);
    const Vec3 left = cross(edge, to_left);
    const Vec3 right = cross(to_right, edge);
    const float squared = dot(edge, edge) + square(shortest_length);
    const float span = std::sqrt(squared);
    const float least = square(flattest_facet * squared) + 1e-30F;
    const Vec3 lift_left = left * (span / std::max(dot(left, left), least));
    const Vec3 lift_right = right * (span / std::max(dot(right, right), least));
    set_lane(state.gradients[0], i,
             (lift_left * dot(to_left, edge) + lift_right * dot(to_right, edge)) / -squared);
    set_lane(state.gradients[1], i, lift_left);
    set_lane(state.gradients[2], i, lift_right);
    const float angle = std::atan2(span * dot(left, to_right), dot(left, right));
    // A hinge that is folded past flat unfolds the way that it came.
    const float jump = angle - std::clamp(state.size.start[i], -half_turn, half_turn);
    return state.size.now[i] =
               std::abs(jump) > half_turn ? angle - std::copysign(2 * half_turn, jump) : angle;
}

float moment_of(const SheetTerms& terms, std::size_t hinge, const float* bends) {
    const HingePack& pack = terms.hinges[hinge / pack_size];
    const std::size_t i = hinge % pack_size;
    float moment = pack.stiffness[i] * bends[hinge];
    for (int k = 0; k < 4; ++k) moment += pack.couplings[k][i] * bends[pack.neighbours[k][i]];
    return moment;
}

float facet_force(const FacetPack& pack, FacetState& state, std::size_t i, const SheetGains& gains,
                  const Vec4* x, Vec4* out) {
    const Vec3 first = side(pack.nodes, i, 1, x);
    const Vec3 second = side(pack.nodes, i, 2, x);
    const Vec3 normal = cross(first, second);
    const float area = state.size.now[i] = length(normal) / 2;
    const Vec3 half = normal / (4 * std::max(area, flattest_facet * pack.rest[i]) + 1e-30F);
    set_lane(state.gradients[0], i, cross(second, half));
    set_lane(state.gradients[1], i, cross(half, first));
    const Vec2 growths(area - pack.rest[i], area - state.size.base[i]);
    const Vec2 tensions = pack.stiffness[i] * Vec2(gains.stiffness, gains.stretch_damper) * growths;
    push_along(pack.nodes, state, i, -tensions.x - tensions.y, out);
    return dot(tensions, growths) / 2;
}

/// Calls `use(pack, state, lane, number)` for each term.
void for_each_term(auto packs, auto* states, auto&& use) {
    for (std::size_t term = 0; term < packs.size() * pack_size; ++term)
        use(packs[term / pack_size], states[term / pack_size], term % pack_size, term);
}

float plain_sheet_forces(const SheetTerms& terms, const Vec4* x, Vec4* out) noexcept {
    float energy = 0;
    for_each_term(terms.hinges, terms.hinge_states, [&](auto& pack, auto& state, auto i, auto hinge) {
        const float angle = measure_hinge(pack, state, i, x);
        terms.bends[hinge] = angle - pack.rest[i];
        terms.changes[hinge] = angle - state.size.base[i];
    });
    for_each_term(terms.hinges, terms.hinge_states, [&](auto& pack, auto& state, auto i, auto hinge) {
        const float elastic = terms.gains.stiffness * moment_of(terms, hinge, terms.bends);
        const float viscous = terms.gains.bending_damper * moment_of(terms, hinge, terms.changes);
        push_along(pack.nodes, state, i, -elastic - viscous, out);
        energy += (elastic * terms.bends[hinge] + viscous * terms.changes[hinge]) / 2;
    });
    for_each_term(terms.facets, terms.facet_states, [&](auto& pack, auto& state, auto i, auto /*facet*/) {
        energy += facet_force(pack, state, i, terms.gains, x, out);
    });
    return energy;
}

void plain_sheet_multiply(const SheetTerms& terms, const Vec4* p, Vec4* out) noexcept {
    const float bending = terms.gains.stiffness + terms.gains.bending_damper;
    const float stretching = terms.gains.stiffness + terms.gains.stretch_damper;
    for_each_term(terms.hinges, terms.hinge_states, [&](auto& pack, auto& state, auto i, auto hinge) {
        terms.bends[hinge] = rate_along(pack.nodes, state, i, p);
    });
    for_each_term(terms.hinges, terms.hinge_states, [&](auto& pack, auto& state, auto i, auto hinge) {
        push_along(pack.nodes, state, i, bending * moment_of(terms, hinge, terms.bends), out);
    });
    for_each_term(terms.facets, terms.facet_states, [&](auto& pack, auto& state, auto i, auto /*facet*/) {
        push_along(pack.nodes, state, i, stretching * pack.stiffness[i] * rate_along(pack.nodes, state, i, p),
                   out);
    });
}

float plain_inner(std::span<const Vec4> a, const Vec4* b) noexcept {
    float sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
    return sum;
}

Mat4 plain_outer(std::span<const Vec4> a, const Vec4* b) noexcept {
    Mat4 sum(0);
    for (std::size_t i = 0; i < a.size(); ++i) sum += outerProduct(a[i], b[i]);
    return sum;
}

void plain_add_transformed(const Mat4& matrix, std::span<const Vec4> x, Vec4* out) noexcept {
    for (std::size_t i = 0; i < x.size(); ++i) out[i] += matrix * x[i];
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
    return {plain_forces,
            plain_multiply,
            plain_sheet_forces,
            plain_sheet_multiply,
            plain_inner,
            plain_outer,
            plain_add_transformed,
            plain_update_solution,
            plain_update_direction,
            plain_subtract_product,
            plain_subtract_columns,
            plain_dot_columns};
}

}  // namespace tetrachord::physics::soft
