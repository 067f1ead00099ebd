// The nearest point of a triangle, by its Voronoi regions (Ericson, "Real-Time Collision Detection", 5.1.5).
#pragma once

#include "formats/math.hpp"

namespace tetrachord {

/// The barycentric weights of the point of triangle abc that is nearest to `p`. Safe on degenerate triangles.
template <class Vec>
[[nodiscard]] Vec nearest_weights(const Vec& p, const Vec& a, const Vec& b, const Vec& c) noexcept {
    const Vec ab = b - a;
    const Vec ac = c - a;
    const auto d1 = dot(ab, p - a);
    const auto d2 = dot(ac, p - a);
    if (d1 <= 0 && d2 <= 0) return {1, 0, 0};
    const auto d3 = dot(ab, p - b);
    const auto d4 = dot(ac, p - b);
    if (d3 >= 0 && d4 <= d3) return {0, 1, 0};
    const auto d5 = dot(ab, p - c);
    const auto d6 = dot(ac, p - c);
    if (d6 >= 0 && d5 <= d6) return {0, 0, 1};

    Vec weights(d3 * d6 - d5 * d4, d5 * d2 - d1 * d6, d1 * d4 - d3 * d2);
    if (weights.z <= 0 && d1 >= 0 && d3 <= 0 && d1 > d3) {
        weights = {-d3, d1, 0};
    } else if (weights.y <= 0 && d2 >= 0 && d6 <= 0 && d2 > d6) {
        weights = {-d6, 0, d2};
    } else if (weights.x <= 0 && d4 >= d3 && d5 >= d6) {
        weights = {0, d5 - d6, d4 - d3};
    }
    weights = max(weights, Vec(0));
    const auto sum = weights.x + weights.y + weights.z;
    return sum > 0 ? weights / sum : Vec(1, 0, 0);
}

}  // namespace tetrachord
