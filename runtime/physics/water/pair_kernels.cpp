// The sums over neighbours on Highway, compiled once for each instruction set. pair_reference.cpp defines the
// result.
//
// Each lane holds one particle, so nothing is summed across lanes. A neighbour's four numbers lie together
// and are transposed in registers, which is several times quicker than a gather. Each turn of a loop finishes
// the pair that the last turn began, since the processor cannot look far enough ahead to overlap whole ones.
#include <hwy/cache_control.h>

#include "runtime/physics/water/pair_sums.hpp"
#include "runtime/physics/water/smoothing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/physics/water/pair_kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::physics::water::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Vectors are kept in structs, which those of unknown length do not allow; such targets take the plain loops.
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128 || HWY_TARGET == HWY_SCALAR

PairSums target_sums() {
    return reference_sums();
}

#else

using D = hn::CappedTag<float, group_size>;
constexpr D d;
using V = hn::Vec<D>;
constexpr Index lanes = hn::MaxLanes(d);

struct Rows {
    V x, y, z, w;
};

HWY_INLINE V all(float x) {
    return hn::Set(d, x);
}

/// The row of lane 0, and beside it that of lane 4 if there is one. Each particle has `Stride` rows.
template <std::size_t Stride, class Tag>
HWY_INLINE V load_row(Tag tag, const Vec4* rows, const Index* at) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, &rows->x + Stride * at[0]);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, hn::LoadU(half, &rows->x + Stride * at[4]),
                           hn::LoadU(half, &rows->x + Stride * at[0]));
    }
}

template <std::size_t Stride = 1>
HWY_INLINE Rows load_rows(const Vec4* rows, const Index* at) {
    const V a = load_row<Stride>(d, rows, at);
    const V b = load_row<Stride>(d, rows, at + 1);
    const V c = load_row<Stride>(d, rows, at + 2);
    const V e = load_row<Stride>(d, rows, at + 3);
    const V low_ac = hn::InterleaveLower(d, a, c);
    const V low_be = hn::InterleaveLower(d, b, e);
    const V high_ac = hn::InterleaveUpper(d, a, c);
    const V high_be = hn::InterleaveUpper(d, b, e);
    return {hn::InterleaveLower(d, low_ac, low_be), hn::InterleaveUpper(d, low_ac, low_be),
            hn::InterleaveLower(d, high_ac, high_be), hn::InterleaveUpper(d, high_ac, high_be)};
}

template <std::size_t Stride = 1>
HWY_INLINE Rows own_rows(const Vec4* rows) {
    static constexpr std::array<Index, group_size> in_order{0, 4, 8, 12, 16, 20, 24, 28};
    return load_rows<Stride>(rows, in_order.data());
}

/// a - b, with the square of its length in w.
HWY_INLINE Rows offset_between(const Rows& a, const Rows& b) {
    const V x = a.x - b.x;
    const V y = a.y - b.y;
    const V z = a.z - b.z;
    return {x, y, z, hn::MulAdd(x, x, hn::MulAdd(y, y, hn::MulAdd(z, z, all(tiny_square))))};
}

HWY_INLINE void accumulate(Rows& sum, const Rows& offset, V factor) {
    sum.x = hn::MulAdd(offset.x, factor, sum.x);
    sum.y = hn::MulAdd(offset.y, factor, sum.y);
    sum.z = hn::MulAdd(offset.z, factor, sum.z);
}

HWY_INLINE void add_products(Rows& sum, const Rows& a, V x, V y, V z) {
    sum.x = hn::MulAdd(a.x, x, sum.x);
    sum.y = hn::MulAdd(a.y, y, sum.y);
    sum.z = hn::MulAdd(a.z, z, sum.z);
}

/// Adds a Stress times a vector.
HWY_INLINE void add_traction(Rows& sum, const Rows& normal, const Rows& shear, const Rows& vector) {
    add_products(sum, vector, normal.x, normal.y, normal.z);
    add_products(sum, {vector.y, vector.z, vector.x, vector.w}, shear.z, shear.x, shear.y);
    add_products(sum, {vector.z, vector.x, vector.y, vector.w}, shear.y, shear.z, shear.x);
}

HWY_INLINE void store_rows(const Rows& sum, float scale, Columns& out, Index place) {
    hn::StoreU(sum.x * all(scale), d, &out.x[place]);
    hn::StoreU(sum.y * all(scale), d, &out.y[place]);
    hn::StoreU(sum.z * all(scale), d, &out.z[place]);
}

HWY_INLINE V positive(V x) {
    return hn::Max(x, all(0));
}

/// spline_fall(r) / (3 spline_scale), given the distance left to the edge of the support.
HWY_INLINE V unscaled_fall(V outer) {
    const V inner = positive(hn::MulSub(all(2), outer, all(2)));
    return hn::NegMulAdd(inner, inner, outer * outer);
}

/// One vector of particles, and their lists.
struct Lanes {
    Index place;  // in the chunk
    const Index* begin;
    const Index* end;
};

HWY_INLINE Lanes first_lanes(const PairLists& lists) {
    return {0, lists.entries.data(), lists.entries.data() + lists.lengths[0] * group_size};
}

/// False after the last.
HWY_INLINE bool next_lanes(const PairLists& lists, Lanes& at) {
    at.place += lanes;
    if (at.place % group_size != 0) {
        at.begin += lanes;
        return true;
    }
    if (at.place / group_size == lists.lengths.size()) return false;
    at.begin = at.end;
    at.end += lists.lengths[at.place / group_size] * group_size;
    return true;
}

void density(const PairLists& lists, const Vec4* points, Column& out) noexcept {
    Lanes at = first_lanes(lists);
    do {
        const Rows own = own_rows(points + lists.first + at.place);
        V outers = all(0);
        V inners = all(0);
        const auto add = [&](V r) HWY_ATTR {
            const V outer = positive(all(support) - r);
            const V inner = positive(all(1) - r);
            outers = hn::MulAdd(outer * outer, outer, outers);
            inners = hn::MulAdd(inner * inner, inner, inners);
        };
        V r = all(support);
        V square_r = offset_between(own, load_rows(points, at.begin)).w;
        for (std::ptrdiff_t k = group_size; k < at.end - at.begin; k += group_size) {
            hwy::Prefetch(at.begin + k + entries_ahead);
            add(r);
            r = hn::Sqrt(square_r);
            square_r = offset_between(own, load_rows(points, at.begin + k)).w;
        }
        add(r);
        add(hn::Sqrt(square_r));
        hn::StoreU(all(spline_scale) * hn::NegMulAdd(all(4), inners, outers), d, &out[at.place]);
    } while (next_lanes(lists, at));
}

// The forces take the processor's quick reciprocal root. Its error is the same for both particles of a pair,
// so momentum is kept.
HWY_INLINE V reciprocal_root(V value) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128 && HWY_TARGET != HWY_SCALAR
    return hn::ApproximateReciprocalSqrt(value);
#else  // where it has fewer than 12 good bits
    return hn::Set(hn::DFromV<V>(), 1) / hn::Sqrt(value);
#endif
}

void pressure(const PairLists& lists, const Vec4* points, const Bonds& bonds, Columns& out) noexcept {
    const V cohesion = all(bonds.cohesion / (3 * spline_scale));
    const V core = all(bonds.core / (3 * spline_scale));
    const V core_edge = all(support - core_radius);
    Lanes at = first_lanes(lists);
    do {
        const Rows own = own_rows(points + lists.first + at.place);
        Rows sum{all(0), all(0), all(0), all(0)};
        Rows offset = sum;
        offset.w = all(1);
        V pressures = all(0);
        const auto add = [&]() HWY_ATTR {
            const V per_r = reciprocal_root(offset.w);
            const V outer = positive(hn::NegMulAdd(offset.w, per_r, all(support)));
            const V parting = hn::MulAdd(pressures, unscaled_fall(outer), core * positive(outer - core_edge));
            accumulate(sum, offset, hn::MulSub(parting, per_r, cohesion * (outer * outer)));
        };
        for (std::ptrdiff_t k = 0; k < at.end - at.begin; k += group_size) {
            hwy::Prefetch(at.begin + k + entries_ahead);
            const Rows other = load_rows(points, at.begin + k);
            add();
            offset = offset_between(own, other);
            pressures = own.w + other.w;
        }
        add();
        store_rows(sum, 3 * spline_scale, out, at.place);
    } while (next_lanes(lists, at));
}

void slow(const PairLists& lists, const Vec4* points, const Vec4* velocities, const SlowForces& forces,
          const VirialTerms& terms, SlowSums& out) noexcept {
    constexpr float scale = 3 * spline_scale;
    const V viscosity = all(viscous_factor * forces.numerical_viscosity / 2);
    const V core = all(forces.core / (2 * scale));
    const V core_edge = all(support - core_radius);
    Lanes at = first_lanes(lists);
    do {
        const Rows own = own_rows(points + lists.first + at.place);
        const Rows moving = own_rows(velocities + lists.first + at.place);
        const V pressure = hn::LoadU(d, &terms.pressure[at.place]);
        const V cohesion = hn::LoadU(d, &terms.cohesion[at.place]) * all(1 / (2 * scale));
        Rows sum{all(0), all(0), all(0), all(0)};
        Rows slope = sum;
        Rows normal = sum;
        Rows shear = sum;
        for (std::ptrdiff_t k = 0; k < at.end - at.begin; k += group_size) {
            const Rows offset = offset_between(own, load_rows(points, at.begin + k));
            const Rows closing = offset_between(load_rows(velocities, at.begin + k), moving);
            const V per_r = reciprocal_root(offset.w);
            const V outer = positive(hn::NegMulAdd(offset.w, per_r, all(support)));
            const V fall = per_r * unscaled_fall(outer);
            const V approach =
                hn::MulAdd(closing.x, offset.x, hn::MulAdd(closing.y, offset.y, closing.z * offset.z));
            const V drag = (fall * per_r) * (approach * per_r);
            accumulate(sum, offset, drag);
            accumulate(slope, offset, fall);
            slope.w = hn::MulAdd(offset.w, fall, slope.w);
            const V bond = hn::MulSub(core * per_r, positive(outer - core_edge), cohesion * (outer * outer));
            const V parting = hn::MulAdd(viscosity, drag, hn::MulAdd(pressure, fall, bond));
            const Rows force{offset.x * parting, offset.y * parting, offset.z * parting, parting};
            add_products(normal, force, offset.x, offset.y, offset.z);
            add_products(shear, force, offset.y, offset.z, offset.x);
        }
        store_rows(sum, scale * viscous_factor * forces.viscosity, out.acceleration, at.place);
        store_rows(slope, scale, out.outward, at.place);
        hn::StoreU(slope.w * all(spline_scale), d, &out.response[at.place]);
        store_rows(normal, scale, out.normal_virial, at.place);
        store_rows({shear.y, shear.z, shear.x, shear.w}, scale, out.shear_virial, at.place);
    } while (next_lanes(lists, at));
}

void divergence(const PairLists& lists, const Vec4* points, const Stress* stresses, Columns& out) noexcept {
    constexpr std::size_t stride = sizeof(Stress) / sizeof(Vec4);
    Lanes at = first_lanes(lists);
    do {
        const Rows own = own_rows(points + lists.first + at.place);
        Rows sum{all(0), all(0), all(0), all(0)};
        Rows slope = sum;
        for (std::ptrdiff_t k = 0; k < at.end - at.begin; k += group_size) {
            const Rows offset = offset_between(own, load_rows(points, at.begin + k));
            const V per_r = reciprocal_root(offset.w);
            const V fall = per_r * unscaled_fall(positive(hn::NegMulAdd(offset.w, per_r, all(support))));
            const Rows gradient{offset.x * fall, offset.y * fall, offset.z * fall, fall};
            slope = {slope.x + gradient.x, slope.y + gradient.y, slope.z + gradient.z, fall};
            add_traction(sum, load_rows<stride>(&stresses->normal, at.begin + k),
                         load_rows<stride>(&stresses->shear, at.begin + k), gradient);
        }
        const Stress& first = stresses[lists.first + at.place];
        add_traction(sum, own_rows<stride>(&first.normal), own_rows<stride>(&first.shear), slope);
        store_rows(sum, 3 * spline_scale, out, at.place);
    } while (next_lanes(lists, at));
}

/// For each mask, the lanes that are set.
constexpr auto set_lanes = [] {
    std::array<std::array<std::uint8_t, group_size>, 1 << group_size> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
        for (unsigned lane = 0, count = 0; lane < group_size; ++lane) {
            if ((mask >> lane & 1) != 0) table[mask][count++] = lane;
        }
    }
    return table;
}();

Index select(const Axes& axes, std::span<const Run> runs, Vec3 centre, float reach, Index room,
             Index* out) noexcept {
    constexpr hn::RebindToUnsigned<D> whole;
    constexpr hn::Rebind<std::uint8_t, D> bytes;
    const Rows own{all(centre.x), all(centre.y), all(centre.z), all(0)};
    const std::array<const float*, 3> along{axes.x.data(), axes.y.data(), axes.z.data()};
    Index count = 0;
    for (const Run run : runs) {
        for (Index j = run.begin; j < run.end && count < room; j += lanes) {
            const Rows other{hn::LoadU(d, along[0] + j), hn::LoadU(d, along[1] + j),
                             hn::LoadU(d, along[2] + j), all(0)};
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(d, offset_between(own, other).w < all(reach * reach), bits.data());
            const unsigned mask = bits[0] & ((1U << std::min(run.end - j, lanes)) - 1);
            hn::StoreU(hn::Set(whole, j) + hn::PromoteTo(whole, hn::LoadU(bytes, set_lanes[mask].data())),
                       whole, out + count);
            count += hwy::PopCount(mask);
        }
    }
    return std::min(count, room);
}

PairSums target_sums() {
    return {density, pressure, slow, divergence, select};
}

#endif

}  // namespace

void find_sums(PairSums* sums) {
    *sums = target_sums();
}

}  // namespace tetrachord::physics::water::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::physics::water {

HWY_EXPORT(find_sums);  // NOLINT(readability-identifier-naming): Highway names its own table

PairSums vector_sums() {
    PairSums sums{};
    HWY_DYNAMIC_DISPATCH(find_sums)(&sums);
    return sums;
}

}  // namespace tetrachord::physics::water
#endif
