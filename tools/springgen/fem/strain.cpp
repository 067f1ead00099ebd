#include "tools/springgen/fem/strain.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/springgen/fem/strain.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::springgen::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, lane_count> d;
using V = hn::Vec<decltype(d)>;

HWY_INLINE V times(float scale, V value) {
    return hn::Set(d, scale) * value;
}

}  // namespace

void sample_strains(const StrainRule& rule, std::span<const Index> tet, const Basis::Function* functions,
                    const glm::mat4x3& gradients, const Lanes* u, Strains* strains) {
    static constexpr std::array<Lanes, 3> still{};
    for (const std::vector<Vec4>& point : rule.points) {
        for (std::size_t at = 0; at < lane_count; at += hn::Lanes(d)) {
            std::array<V, 6> e;
            e.fill(hn::Zero(d));
            for (std::size_t node = 1; node < tet.size(); ++node) {
                const Vec4& slopes = point[functions[node]];
                if (slopes == Vec4(0)) continue;
                // The gradients of Lagrange's functions sum to nothing, so their movement is taken from the
                // first corner's, which spares rounding.
                const Lanes* moved = u + 3 * std::size_t{tet[node]};
                const Lanes* origin =
                    node < Basis::first_edge_bubble ? u + 3 * std::size_t{tet[0]} : still.data();
                const V x = hn::Load(d, &moved[0][at]) - hn::Load(d, &origin[0][at]);
                const V y = hn::Load(d, &moved[1][at]) - hn::Load(d, &origin[1][at]);
                const V z = hn::Load(d, &moved[2][at]) - hn::Load(d, &origin[2][at]);
                const Vec3 g = gradients * slopes;
                e[0] += times(g.x, x);
                e[1] += times(g.y, y);
                e[2] += times(g.z, z);
                e[3] += times(g.z, y) + times(g.y, z);
                e[4] += times(g.x, z) + times(g.z, x);
                e[5] += times(g.y, x) + times(g.x, y);
            }
            for (int part = 0; part < 6; ++part)
                hn::Store(times(part < 3 ? 1 : 0.5F, e[part]), d, &(*strains)[part][at]);
        }
        ++strains;
    }
}

void strain_energy(const StrainRule& rule, const Elasticity& law, const Strains* strains, Lanes* energy) {
    const Vec3 a(law.grain);
    const Vec4 moduli(glm::dvec4(law.lambda, 2 * law.mixed, 4 * law.sliding, law.fibre) / law.mu);
    for (std::size_t at = 0; at < lane_count; at += hn::Lanes(d)) {
        V sum = hn::Zero(d);
        for (const std::vector<float>& root : rule.roots) {
            std::array<V, 6> e;
            e.fill(hn::Zero(d));
            for (std::size_t point = 0; point < root.size(); ++point) {
                for (int part = 0; part < 6; ++part)
                    e[part] += times(root[point], hn::Load(d, &strains[point][part][at]));
            }
            const V trace = e[0] + e[1] + e[2];
            const V squares =
                e[0] * e[0] + e[1] * e[1] + e[2] * e[2] + times(2, e[3] * e[3] + e[4] * e[4] + e[5] * e[5]);
            const V x = times(a.x, e[0]) + times(a.y, e[5]) + times(a.z, e[4]);
            const V y = times(a.x, e[5]) + times(a.y, e[1]) + times(a.z, e[3]);
            const V z = times(a.x, e[4]) + times(a.y, e[3]) + times(a.z, e[2]);
            const V along = times(a.x, x) + times(a.y, y) + times(a.z, z);
            sum += times(2, squares) + trace * (times(moduli.x, trace) + times(moduli.y, along)) +
                   times(moduli.z, x * x + y * y + z * z) + times(moduli.w, along * along);
        }
        hn::Store(hn::Max(sum, hn::Zero(d)), d, &(*energy)[at]);
    }
}

}  // namespace tetrachord::springgen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::springgen {

HWY_EXPORT(sample_strains);  // NOLINT(readability-identifier-naming): Highway names its own table
HWY_EXPORT(strain_energy);   // NOLINT(readability-identifier-naming)

StrainRule::StrainRule(Order order) {
    const Basis& displacement = Basis::of(order);
    const Basis& strain = Basis::of(order == Order::cubic ? Order::quadratic : Order::linear);
    for (const glm::dvec4& point : strain.points) {
        std::vector<Vec4>& slopes = points.emplace_back();
        for (std::size_t function = 0; function < displacement.size(); ++function)
            slopes.emplace_back(displacement.shape(function, point).slopes);
    }
    // The mass matrix, factorised from its last row up.
    std::vector<double> rest;
    rest.reserve(strain.pairs.size());
    for (const Basis::Pair& pair : strain.pairs) rest.push_back(pair.mass);
    const std::size_t size = points.size();
    for (std::size_t last = size; last-- > 0;) {
        const double* row = &rest[last * size];
        std::vector<float>& root = roots.emplace_back();
        for (std::size_t i = 0; i <= last; ++i)
            root.push_back(static_cast<float>(row[i] / std::sqrt(row[last])));
        for (std::size_t at = 0; at < last * size; ++at)
            rest[at] -= row[at / size] * row[at % size] / row[last];
    }
}

void StrainRule::sample(std::span<const Index> tet, std::span<const Basis::Function> functions,
                        const std::array<DVec3, 4>& weight_gradients, const Lanes* u,
                        Strains* strains) const {
    const glm::mat4x3 gradients(weight_gradients[0], weight_gradients[1], weight_gradients[2],
                                weight_gradients[3]);
    HWY_DYNAMIC_DISPATCH(sample_strains)(*this, tet, functions.data(), gradients, u, strains);
}

Lanes StrainRule::energy(const Elasticity& law, const Strains* strains) const {
    Lanes energy;
    HWY_DYNAMIC_DISPATCH(strain_energy)(*this, law, strains, &energy);
    return energy;
}

}  // namespace tetrachord::springgen
#endif
