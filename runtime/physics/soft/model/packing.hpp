// What every way of making a model shares: its checks, and its last steps.
#pragma once

#include <algorithm>
#include <numeric>

#include "runtime/physics/shapes.hpp"
#include "runtime/physics/soft/model.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics::soft {

/// A sub-step is this share of the time that sound takes to cross the body. A bounce then lasts a dozen.
inline constexpr float step_share = 0.4F;

[[nodiscard]] inline bool in_range(double value, double low, double high) {
    return value >= low && value <= high;
}

[[nodiscard]] inline bool are_places(std::span<const Vec3> positions) {
    return std::ranges::all_of(positions,
                               [](Vec3 p) { return all(lessThanEqual(abs(p), Vec3(max_distance))); });
}

/// Parts neighbouring terms, whose sums into a shared node would wait on each other. The new order depends on
/// their count alone.
template <class T>
void scatter(std::vector<T>& terms) {
    const std::vector<T> before = terms;
    std::size_t stride = 1 + terms.size() * 38 / 100;
    while (std::gcd(stride, terms.size()) > 1) ++stride;
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = before[i * stride % terms.size()];
}

/// Moves the origin to the centre of mass, and weighs and measures the nodes.
void centre_network(Model& model);

/// Lays the network out for the kernels.
void pack(Model& model);

}  // namespace tetrachord::physics::soft
