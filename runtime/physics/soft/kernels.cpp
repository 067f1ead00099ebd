// The springs, volume terms and sheets on Highway, a term in each lane. kernels_reference.cpp defines the
// result.
#include "runtime/physics/soft/kernels.hpp"

#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/physics/soft/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>
// After highway.h.
#include <hwy/contrib/math/math-inl.h>

#include "runtime/base/node_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tetrachord::physics::soft::HWY_NAMESPACE {
namespace {

#if TETRACHORD_HAS_NODE_LANES

using namespace node_lanes::HWY_NAMESPACE;
using Add = Accumulate<false>;
using Subtract = Accumulate<true>;

HWY_INLINE V load(const Pack<float>& pack, std::size_t i) {
    return hn::Load(d, &pack[i]);
}
HWY_INLINE V3 load(const std::array<Pack<float>, 3>& packs, std::size_t i) {
    return {load(packs[0], i), load(packs[1], i), load(packs[2], i)};
}
HWY_INLINE void store(V value, Pack<float>& pack, std::size_t i) {
    hn::Store(value, d, &pack[i]);
}
HWY_INLINE void store(const V3& value, std::array<Pack<float>, 3>& packs, std::size_t i) {
    store(value.x, packs[0], i);
    store(value.y, packs[1], i);
    store(value.z, packs[2], i);
}

HWY_INLINE V3 span_of(const SpringPack& pack, std::size_t i, const Vec4* x) {
    return to_lanes(minus(load_rows(x, &pack.nodes[1][i]), load_rows(x, &pack.nodes[0][i])));
}

/// Adds `pull` to the second end and takes it from the first.
HWY_INLINE void spread(const SpringPack& pack, std::size_t i, const V3& pull, Vec4* out) {
    const Rows rows = to_rows(pull);
    for_each_node(rows, Add{out, &pack.nodes[1][i]});
    for_each_node(rows, Subtract{out, &pack.nodes[0][i]});
}

struct Sides {
    V3 a, b, c;
};

/// Of a cell or a hinge.
template <class FourCorners>
HWY_INLINE Sides sides_of(const FourCorners& pack, std::size_t i, const Vec4* x) {
    const Rows first = load_rows(x, &pack.nodes[0][i]);
    return {to_lanes(minus(load_rows(x, &pack.nodes[1][i]), first)),
            to_lanes(minus(load_rows(x, &pack.nodes[2][i]), first)),
            to_lanes(minus(load_rows(x, &pack.nodes[3][i]), first))};
}

template <class FourCorners>
HWY_INLINE void spread(const FourCorners& pack, std::size_t i, const Sides& gradients, V amount, Vec4* out) {
    const Sides push{scaled(gradients.a, amount), scaled(gradients.b, amount), scaled(gradients.c, amount)};
    for_each_node(to_rows(push.a), Add{out, &pack.nodes[1][i]});
    for_each_node(to_rows(push.b), Add{out, &pack.nodes[2][i]});
    for_each_node(to_rows(push.c), Add{out, &pack.nodes[3][i]});
    for_each_node(to_rows(add(push.a, add(push.b, push.c))), Subtract{out, &pack.nodes[0][i]});
}

/// These two return twice the energy.
HWY_INLINE V spring_forces(const SpringPack& pack, SpringState& state, std::size_t i, const Gains& gains,
                           const Vec4* x, Vec4* out) {
    const V3 span = span_of(pack, i, x);
    const V length = hn::Sqrt(dot3(span, span));
    const V inverse = all(1) / hn::Max(length, all(shortest_length));
    const V3 direction = scaled(span, inverse);
    const V stiffness = load(pack.stiffness, i) * all(gains.spring);
    const V damper = load(pack.damper, i) * all(gains.damper);
    const V stretch = length - load(pack.rest, i);
    const V change = length - load(state.length.base, i);
    const V tension = hn::MulAdd(stiffness, stretch, damper * change);
    store(length, state.length.now, i);
    store(direction, state.direction, i);
    store(stiffness + damper, state.along, i);
    store(hn::Max(tension, hn::Zero(d)) * inverse, state.across, i);
    spread(pack, i, scaled(direction, hn::Neg(tension)), out);
    return hn::MulAdd(stiffness * stretch, stretch, damper * change * change);
}

HWY_INLINE V cell_forces(const CellPack& pack, CellState& state, std::size_t i, const Gains& gains,
                         const Vec4* x, Vec4* out) {
    const Sides sides = sides_of(pack, i, x);
    const V sixth = all(1.0F / 6);
    const Sides gradients{scaled(cross3(sides.b, sides.c), sixth), scaled(cross3(sides.c, sides.a), sixth),
                          scaled(cross3(sides.a, sides.b), sixth)};
    const V volume = dot3(sides.a, gradients.a);
    const V growth = volume - load(pack.rest, i);
    const V change = volume - load(state.volume.base, i);
    const V crush = hn::Min(hn::NegMulAdd(all(crushed_share), load(pack.rest, i), volume), hn::Zero(d));
    const V stiffness = load(pack.stiffness, i) * all(gains.cell);
    const V damper = load(pack.stiffness, i) * all(gains.cell_damper);
    const V barrier = hn::IfThenElseZero(crush < hn::Zero(d), load(pack.barrier, i) * all(gains.cell));
    store(volume, state.volume.now, i);
    store(gradients.a, state.gradients[0], i);
    store(gradients.b, state.gradients[1], i);
    store(gradients.c, state.gradients[2], i);
    store(stiffness + damper + barrier, state.stiffness, i);
    spread(pack, i, gradients, hn::Neg(stiffness * growth + damper * change + barrier * crush), out);
    return stiffness * growth * growth + damper * change * change + barrier * crush * crush;
}

float forces(const Terms& terms, const Gains& gains, const Vec4* x, Vec4* out) noexcept {
    V energy = hn::Zero(d);
    for (std::size_t pack = 0; pack < terms.springs.size(); ++pack) {
        for (std::size_t i = 0; i < pack_size; i += lanes)
            energy = energy + spring_forces(terms.springs[pack], terms.spring_states[pack], i, gains, x, out);
    }
    for (std::size_t pack = 0; pack < terms.cells.size(); ++pack) {
        for (std::size_t i = 0; i < pack_size; i += lanes)
            energy = energy + cell_forces(terms.cells[pack], terms.cell_states[pack], i, gains, x, out);
    }
    return hn::GetLane(hn::SumOfLanes(d, energy)) / 2;
}

void multiply(const Terms& terms, const Vec4* p, Vec4* out) noexcept {
    const SpringState* spring = terms.spring_states;
    for (const SpringPack& pack : terms.springs) {
        for (std::size_t i = 0; i < pack_size; i += lanes) {
            const V3 span = span_of(pack, i, p);
            const V3 direction = load(spring->direction, i);
            const V across = load(spring->across, i);
            const V along = (load(spring->along, i) - across) * dot3(direction, span);
            spread(pack, i, add(scaled(direction, along), scaled(span, across)), out);
        }
        ++spring;
    }
    const CellState* cell = terms.cell_states;
    for (const CellPack& pack : terms.cells) {
        for (std::size_t i = 0; i < pack_size; i += lanes) {
            const Sides sides = sides_of(pack, i, p);
            const Sides g{load(cell->gradients[0], i), load(cell->gradients[1], i),
                          load(cell->gradients[2], i)};
            const V growth = dot3(g.a, sides.a) + dot3(g.b, sides.b) + dot3(g.c, sides.c);
            spread(pack, i, g, growth * load(cell->stiffness, i), out);
        }
        ++cell;
    }
}

HWY_INLINE Sides gradients_of(const HingeState& state, std::size_t i) {
    return {load(state.gradients[0], i), load(state.gradients[1], i), load(state.gradients[2], i)};
}

HWY_INLINE V angle_of(V y, V x) {
    const V acute = hn::Atan(d, hn::Abs(y) / hn::Max(hn::Abs(x), all(1e-37F)));
    return hn::CopySign(hn::IfThenElse(x < hn::Zero(d), all(pi) - acute, acute), y);
}

HWY_INLINE V measure_hinges(const HingePack& pack, HingeState& state, std::size_t i, const Vec4* x) {
    const auto [edge, to_left, to_right] = sides_of(pack, i, x);
    const V3 left = cross3(edge, to_left);
    const V3 right = cross3(to_right, edge);
    const V squared = dot3(edge, edge) + all(square(shortest_length));
    const V span = hn::Sqrt(squared);
    const V least = hn::MulAdd(squared * all(square(flattest_facet)), squared, all(1e-30F));
    const V3 lift_left = scaled(left, span / hn::Max(dot3(left, left), least));
    const V3 lift_right = scaled(right, span / hn::Max(dot3(right, right), least));
    const V3 levered = add(scaled(lift_left, dot3(to_left, edge)), scaled(lift_right, dot3(to_right, edge)));
    store(scaled(levered, all(-1) / squared), state.gradients[0], i);
    store(lift_left, state.gradients[1], i);
    store(lift_right, state.gradients[2], i);
    const V folded = angle_of(span * dot3(left, to_right), dot3(left, right));
    const V jump = folded - hn::Min(hn::Max(load(state.size.start, i), all(-pi)), all(pi));
    const V angle = folded - hn::IfThenElseZero(hn::Abs(jump) > all(pi), hn::CopySign(all(2 * pi), jump));
    store(angle, state.size.now, i);
    return angle;
}

/// `own` are these hinges' bends, which are among `bends`.
HWY_INLINE V moments_of(const HingePack& pack, std::size_t i, V own, const float* bends) {
    V moments = load(pack.stiffness, i) * own;
    for (int k = 0; k < 4; ++k) {
        const auto neighbours = hn::Load(hn::RebindToSigned<decltype(d)>(), &pack.neighbours[k][i]);
        moments = hn::MulAdd(load(pack.couplings[k], i), hn::GatherIndex(d, bends, neighbours), moments);
    }
    return moments;
}

struct FacetSides {
    V3 a, b;
};

HWY_INLINE FacetSides sides_of(const FacetPack& pack, std::size_t i, const Vec4* x) {
    const Rows first = load_rows(x, &pack.nodes[0][i]);
    return {to_lanes(minus(load_rows(x, &pack.nodes[1][i]), first)),
            to_lanes(minus(load_rows(x, &pack.nodes[2][i]), first))};
}

HWY_INLINE void spread(const FacetPack& pack, std::size_t i, const FacetSides& push, Vec4* out) {
    for_each_node(to_rows(push.a), Add{out, &pack.nodes[1][i]});
    for_each_node(to_rows(push.b), Add{out, &pack.nodes[2][i]});
    for_each_node(to_rows(add(push.a, push.b)), Subtract{out, &pack.nodes[0][i]});
}

/// Corners 1 and 2 count by `first` and `second` over the edge's square, with the leverage that
/// `measure_hinges` gives.
HWY_INLINE void store_tilt(int edge, V squared, V first, V second, FacetState& state, std::size_t i) {
    squared = squared + all(square(shortest_length));
    const V3 normal = load(state.normal, i);
    const V least = hn::MulAdd(squared * all(square(flattest_facet)), squared, all(1e-30F));
    const V lever = hn::Sqrt(squared) / hn::Max(dot3(normal, normal), least);
    store(first * lever / squared, state.tilts[0][edge], i);
    store(second * lever / squared, state.tilts[1][edge], i);
}

HWY_INLINE void store_tilts(const FacetSides& sides, const V3& normal, FacetState& state, std::size_t i) {
    const V3 third = add(sides.b, scaled(sides.a, all(-1)));
    const V aa = dot3(sides.a, sides.a);
    const V bb = dot3(sides.b, sides.b);
    const V across = hn::Neg(dot3(sides.a, sides.b));
    store(normal, state.normal, i);
    store_tilt(0, dot3(third, third), hn::Neg(dot3(sides.b, third)), dot3(sides.a, third), state, i);
    store_tilt(1, bb, bb, across, state, i);
    store_tilt(2, aa, across, aa, state, i);
}

/// Returns twice the energy.
HWY_INLINE V facet_forces(const FacetPack& pack, FacetState& state, std::size_t i, const SheetGains& gains,
                          const Vec4* x, Vec4* out) {
    const FacetSides sides = sides_of(pack, i, x);
    const V3 normal = cross3(sides.a, sides.b);
    const V area = hn::Sqrt(dot3(normal, normal)) * all(0.5F);
    const V least = hn::MulAdd(all(flattest_facet), load(pack.rest, i), all(1e-30F));
    const V3 half = scaled(normal, all(0.25F) / hn::Max(area, least));
    const FacetSides gradients{cross3(sides.b, half), cross3(half, sides.a)};
    const V growth = area - load(pack.rest, i);
    const V change = area - load(state.size.base, i);
    const V elastic = load(pack.stiffness, i) * all(gains.stiffness) * growth;
    const V viscous = load(pack.stiffness, i) * all(gains.stretch_damper) * change;
    store(area, state.size.now, i);
    store(gradients.a, state.gradients[0], i);
    store(gradients.b, state.gradients[1], i);
    store_tilts(sides, normal, state, i);
    const V pull = hn::Neg(elastic + viscous);
    spread(pack, i, {scaled(gradients.a, pull), scaled(gradients.b, pull)}, out);
    return hn::MulAdd(elastic, growth, viscous * change);
}

float sheet_forces(const SheetTerms& given, const Vec4* x, Vec4* out) noexcept {
    const SheetTerms terms = given;
    for (std::size_t at = 0; at < terms.hinges.size() * pack_size; at += lanes) {
        const HingePack& pack = terms.hinges[at / pack_size];
        HingeState& state = terms.hinge_states[at / pack_size];
        const std::size_t i = at % pack_size;
        const V angle = measure_hinges(pack, state, i, x);
        hn::StoreU(angle - load(pack.rest, i), d, terms.bends + at);
        hn::StoreU(angle - load(state.size.base, i), d, terms.changes + at);
    }
    V energy = hn::Zero(d);
    for (std::size_t at = 0; at < terms.hinges.size() * pack_size; at += lanes) {
        const HingePack& pack = terms.hinges[at / pack_size];
        const std::size_t i = at % pack_size;
        const V bend = hn::LoadU(d, terms.bends + at);
        const V change = hn::LoadU(d, terms.changes + at);
        const V elastic = all(terms.gains.stiffness) * moments_of(pack, i, bend, terms.bends);
        const V viscous = all(terms.gains.bending_damper) * moments_of(pack, i, change, terms.changes);
        spread(pack, i, gradients_of(terms.hinge_states[at / pack_size], i), hn::Neg(elastic + viscous), out);
        energy = energy + hn::MulAdd(elastic, bend, viscous * change);
    }
    for (std::size_t pack = 0; pack < terms.facets.size(); ++pack) {
        for (std::size_t i = 0; i < pack_size; i += lanes)
            energy =
                energy + facet_forces(terms.facets[pack], terms.facet_states[pack], i, terms.gains, x, out);
    }
    return hn::GetLane(hn::SumOfLanes(d, energy)) / 2;
}

/// Of the facets from `at` on: a number for each of their three edges.
HWY_INLINE void store_edges(const V3& values, float* edges, std::size_t at) {
    hn::StoreU(values.x, d, edges + edge_place(at, 0));
    hn::StoreU(values.y, d, edges + edge_place(at, 1));
    hn::StoreU(values.z, d, edges + edge_place(at, 2));
}

/// Adds each edge's number to that of its twin.
HWY_INLINE V3 both_sides(const FacetPack& pack, const float* edges, std::size_t at) {
    const auto twins = [&](std::size_t edge) { return &pack.twins[edge][at % pack_size]; };
    const hn::RebindToSigned<decltype(d)> whole;
    return {hn::LoadU(d, edges + edge_place(at, 0)) + hn::GatherIndex(d, edges, hn::Load(whole, twins(0))),
            hn::LoadU(d, edges + edge_place(at, 1)) + hn::GatherIndex(d, edges, hn::Load(whole, twins(1))),
            hn::LoadU(d, edges + edge_place(at, 2)) + hn::GatherIndex(d, edges, hn::Load(whole, twins(2)))};
}

/// A hinge bends by the sum of its two facets' tilts. So this goes by facets alone, and visits each node a
/// third as often as it would by hinges too.
void sheet_multiply(const SheetTerms& given, const Vec4* p, Vec4* out) noexcept {
    const SheetTerms terms = given;
    const V bending = all(terms.gains.stiffness + terms.gains.bending_damper);
    const V stretching = all(terms.gains.stiffness + terms.gains.stretch_damper);
    const std::size_t count = terms.facets.size() * pack_size;
    float* const tilts = terms.bends;
    float* const moments = terms.changes;
    for (std::size_t at = 0; at < count; at += lanes) {
        FacetState& state = terms.facet_states[at / pack_size];
        const std::size_t i = at % pack_size;
        const FacetSides sides = sides_of(terms.facets[at / pack_size], i, p);
        const V3 normal = load(state.normal, i);
        store_edges(add(scaled(load(state.tilts[0], i), dot3(normal, sides.a)),
                        scaled(load(state.tilts[1], i), dot3(normal, sides.b))),
                    tilts, at);
        store(dot3(load(state.gradients[0], i), sides.a) + dot3(load(state.gradients[1], i), sides.b),
              state.growth, i);
    }
    for (std::size_t at = 0; at < count; at += lanes) {
        const FacetPack& pack = terms.facets[at / pack_size];
        const std::size_t i = at % pack_size;
        const V3 bends = both_sides(pack, tilts, at);
        const V3 shares = load(pack.hinge_shares, i);
        const V3 weights = load(pack.weights, i);
        store_edges(add({shares.x * bends.x, shares.y * bends.y, shares.z * bends.z},
                        scaled(weights, load(pack.curvature_stiffness, i) * dot3(weights, bends))),
                    moments, at);
    }
    for (std::size_t at = 0; at < count; at += lanes) {
        const FacetPack& pack = terms.facets[at / pack_size];
        const FacetState& state = terms.facet_states[at / pack_size];
        const std::size_t i = at % pack_size;
        const V3 moment = both_sides(pack, moments, at);
        const V3 normal = scaled(load(state.normal, i), bending);
        const V tension = stretching * load(pack.stiffness, i) * load(state.growth, i);
        spread(pack, i,
               {add(scaled(normal, dot3(load(state.tilts[0], i), moment)),
                    scaled(load(state.gradients[0], i), tension)),
                add(scaled(normal, dot3(load(state.tilts[1], i), moment)),
                    scaled(load(state.gradients[1], i), tension))},
               out);
    }
}

#include "runtime/physics/soft/linear-inl.hpp"

Kernels target_kernels() {
    return {forces,
            multiply,
            sheet_forces,
            sheet_multiply,
            inner,
            outer,
            add_transformed,
            update_solution,
            update_direction,
            subtract_product,
            subtract_columns,
            dot_columns};
}

#else

Kernels target_kernels() {
    return reference_kernels();
}

#endif

}  // namespace

void find_kernels(Kernels* kernels) {
    *kernels = target_kernels();
}

}  // namespace tetrachord::physics::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::physics::soft {

HWY_EXPORT(find_kernels);  // NOLINT(readability-identifier-naming): Highway names its own table

Kernels vector_kernels() {
    Kernels kernels{};
    HWY_DYNAMIC_DISPATCH(find_kernels)(&kernels);
    return kernels;
}

}  // namespace tetrachord::physics::soft
#endif
