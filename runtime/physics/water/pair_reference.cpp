#include "runtime/physics/water/pair_sums.hpp"
#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

/// Calls `visit(place in the chunk, particle, neighbour, offset from the neighbour, distance)`.
void for_each_pair(const PairLists& lists, const Vec4* points, auto&& visit) {
    const Index* next = lists.entries.data();
    for (Index group = 0; group < lists.lengths.size(); ++group) {
        for (Index entry = 0; entry < lists.lengths[group] * group_size; ++entry, ++next) {
            const Index place = group * group_size + entry % group_size;
            const Index i = lists.first + place;
            const Index j = *next / entry_scale;
            const Vec3 offset(points[i] - points[j]);
            visit(place, i, j, offset, std::sqrt(dot(offset, offset) + tiny_square));
        }
    }
}

void add_to_row(Columns& columns, Index place, Vec3 value) {
    columns.x[place] += value.x;
    columns.y[place] += value.y;
    columns.z[place] += value.z;
}

/// The force that parts two particles, over their distance.
float bond(const Bonds& bonds, float r) {
    return bonds.core * std::max(core_radius - r, 0.0F) / r -
           bonds.cohesion * square(std::max(support - r, 0.0F));
}

void plain_density(const PairLists& lists, const Vec4* points, Column& out) noexcept {
    out = {};
    for_each_pair(lists, points, [&](Index place, Index, Index, Vec3, float r) { out[place] += spline(r); });
}

void plain_pressure(const PairLists& lists, const Vec4* points, const Bonds& bonds, Columns& out) noexcept {
    out = {};
    for_each_pair(lists, points, [&](Index place, Index i, Index j, Vec3 offset, float r) {
        add_to_row(out, place, offset * ((points[i].w + points[j].w) * spline_fall(r) / r + bond(bonds, r)));
    });
}

void plain_slow(const PairLists& lists, const Vec4* points, const Vec4* velocities, const SlowForces& forces,
                const VirialTerms& terms, SlowSums& out) noexcept {
    out = {};
    for_each_pair(lists, points, [&](Index place, Index i, Index j, Vec3 offset, float r) {
        const float fall = spline_fall(r) / r;
        const float drag = viscous_factor * fall * dot(Vec3(velocities[j] - velocities[i]), offset) / (r * r);
        add_to_row(out.acceleration, place, offset * (forces.viscosity * drag));
        add_to_row(out.outward, place, offset * fall);
        out.response[place] += fall * r * r / 3;
        Stress virial;
        virial.add_along(
            offset,
            terms.pressure[place] * fall +
                (bond({terms.cohesion[place], forces.core}, r) + forces.numerical_viscosity * drag) / 2);
        add_to_row(out.normal_virial, place, Vec3(virial.normal));
        add_to_row(out.shear_virial, place, Vec3(virial.shear));
    });
}

void plain_divergence(const PairLists& lists, const Vec4* points, const Stress* stresses,
                      Columns& out) noexcept {
    out = {};
    for_each_pair(lists, points, [&](Index place, Index i, Index j, Vec3 offset, float r) {
        add_to_row(out, place, (stresses[i] * offset + stresses[j] * offset) * (spline_fall(r) / r));
    });
}

Index plain_select(const Axes& axes, std::span<const Run> runs, Vec3 centre, float reach, Index room,
                   Index* out) noexcept {
    Index count = 0;
    for (const Run& run : runs) {
        for (Index j = run.begin; j < run.end && count < room; ++j) {
            const Vec3 offset = Vec3(axes.x[j], axes.y[j], axes.z[j]) - centre;
            if (dot(offset, offset) < square(reach)) out[count++] = j;
        }
    }
    return count;
}

}  // namespace

PairSums reference_sums() {
    return {plain_density, plain_pressure, plain_slow, plain_divergence, plain_select};
}

}  // namespace tetrachord::physics::water
