// The functions are Silvester's products (1969), integrated by the rule of Grundmann and Moller (1978).
#include "tools/springgen/fem/lagrange.hpp"

#include <array>
#include <cmath>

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

const Lagrange& Lagrange::of(Order order) {
    static const std::array all{Lagrange(1), Lagrange(2), Lagrange(3)};
    return all[static_cast<int>(order) - 1];
}

Lagrange::Lagrange(int order) : order_(order) {
    const auto unit = [](Index corner) { return glm::ivec4(glm::dmat4(1)[static_cast<int>(corner)]); };
    for (Index corner = 0; corner < 4; ++corner) nodes.push_back(order * unit(corner));
    for (const auto& [a, b] : tet_edges) {
        for (int step = 1; step < order; ++step) nodes.push_back((order - step) * unit(a) + step * unit(b));
    }
    for (const auto& [a, b, c] : tet_faces) {
        if (order == 3) nodes.push_back(unit(a) + unit(b) + unit(c));
    }
    for (std::size_t at = 0; at < nodes.size() * nodes.size(); ++at) {
        Pair& pair = pairs.emplace_back();
        glm::dmat4 means(0);
        for_each_quadrature_point([&](const glm::dvec4& weights, double share) {
            const Shape row = shape(at / nodes.size(), weights);
            const Shape column = shape(at % nodes.size(), weights);
            pair.mass += share * row.value * column.value;
            means += share * outerProduct(column.slopes, row.slopes);
        });
        for (int pq = 0; pq < 16; ++pq) {
            if (std::abs(means[pq / 4][pq % 4]) > 1e-12)
                pair.stiffness.emplace_back(pq, means[pq / 4][pq % 4]);
        }
    }
}

Lagrange::Shape Lagrange::shape(std::size_t node, const glm::dvec4& weights) const {
    Shape shape;
    for (int corner = 0; corner < 4; ++corner) {
        double value = 1;
        double slope = 0;
        for (int k = 0; k < nodes[node][corner]; ++k) {
            const double factor = (order_ * weights[corner] - k) / (k + 1);
            slope = slope * factor + value * order_ / (k + 1);
            value *= factor;
        }
        shape.value *= value;
        for (int by = 0; by < 4; ++by) shape.slopes[by] *= by == corner ? slope : value;
    }
    return shape;
}

}  // namespace tetrachord::springgen
