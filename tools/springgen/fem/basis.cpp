// The bubbles follow Szabo and Babuska ("Finite Element Analysis", 1991). Products are integrated by the rule
// of Grundmann and Moller (1978).
#include "tools/springgen/fem/basis.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "formats/tet_mesh.hpp"

namespace tetrachord::springgen {
namespace {

/// Calls `visit` with barycentric weights and a share of the tet. Exact up to the seventh degree.
void for_each_quadrature_point(auto visit) {
    constexpr int rings = 3;
    constexpr int degree = 2 * rings + 1;
    for (int ring = 0; ring <= rings; ++ring) {
        const double divisor = degree + 3 - 2 * ring;
        const double share = (ring % 2 == 0 ? 6 : -6) * std::pow(divisor, degree) / std::pow(4, rings) /
                             (std::tgamma(ring + 1) * std::tgamma(degree + 4 - ring));
        const int sum = rings - ring;
        for (int a = 0; a <= sum; ++a) {
            for (int b = 0; a + b <= sum; ++b) {
                for (int c = 0; a + b + c <= sum; ++c)
                    visit((2.0 * glm::dvec4(a, b, c, sum - a - b - c) + 1.0) / divisor, share);
            }
        }
    }
}

}  // namespace

const Basis& Basis::of(Order order) {
    static const std::array all{Basis(Order::linear), Basis(Order::quadratic), Basis(Order::cubic)};
    return all[static_cast<int>(order) - 1];
}

void Basis::add_functions(Order order) {
    const auto unit = [](Index corner) { return glm::dmat4(1)[static_cast<int>(corner)]; };
    for (Index corner = 0; corner < 4; ++corner) {
        points.push_back(unit(corner));
        factors_.push_back({unit(corner)});
        if (order != Order::linear) factors_.back().push_back(2.0 * unit(corner) - 1.0);
    }
    if (order == Order::linear) return;
    for (const auto& [a, b] : tet_edges) {
        points.push_back((unit(a) + unit(b)) / 2.0);
        factors_.push_back({4.0 * unit(a), unit(b)});
    }
    if (order == Order::quadratic) return;
    for (const auto& [a, b] : tet_edges) {
        for (const double sign : {1, -1})
            factors_.push_back({unit(a), unit(b), sign * 6 * std::numbers::sqrt3 * (unit(a) - unit(b))});
    }
    for (const auto& [a, b, c] : tet_faces) factors_.push_back({27.0 * unit(a), unit(b), unit(c)});
}

Basis::Basis(Order order) {
    add_functions(order);
    for (std::size_t at = 0; at < size() * size(); ++at) {
        Pair& pair = pairs.emplace_back();
        glm::dmat4 means(0);
        for_each_quadrature_point([&](const glm::dvec4& weights, double share) {
            const Shape row = shape(at / size(), weights);
            const Shape column = shape(at % size(), weights);
            pair.mass += share * row.value * column.value;
            means += share * outerProduct(column.slopes, row.slopes);
        });
        for (int pq = 0; pq < 16; ++pq) {
            if (std::abs(means[pq / 4][pq % 4]) > 1e-12)
                pair.stiffness.emplace_back(pq, means[pq / 4][pq % 4]);
        }
    }
}

Basis::Shape Basis::shape(std::size_t function, const glm::dvec4& weights) const {
    Shape shape;
    for (const glm::dvec4& form : factors_[function]) {
        shape.slopes = shape.slopes * dot(form, weights) + shape.value * form;
        shape.value *= dot(form, weights);
    }
    return shape;
}

}  // namespace tetrachord::springgen
