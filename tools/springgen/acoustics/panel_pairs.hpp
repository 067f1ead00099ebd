// The sum over all pairs of panels that makes the boundary elements' matrix at one frequency.
#pragma once

#include <array>
#include <complex>
#include <span>

#include "formats/math.hpp"

namespace tetrachord::springgen {

/// This many test panels go through side by side.
inline constexpr std::size_t tests_at_once = 16;
using TestLanes = std::array<float, tests_at_once>;

struct PanelPoint {
    Triangle vertices{};
    Vec3 centre{0};
    Vec3 normal{0};
    float area = 0;
    float exposed = 0;           // 1 where the double layer applies, else 0
    std::array<Vec4, 3> hats{};  // for each corner, its hat's surface curl, then its mean
};

struct PanelPairs {
    std::span<const PanelPoint> panels;
    /// Laplace's kernel, as [test / tests_at_once * panels.size() + trial][test % tests_at_once].
    std::span<const TestLanes> single_layer;
    std::size_t vertices;
    float wavenumber;
};

/// Adds W, and what the wavenumber adds to the double layer, to a matrix with a column for each test
/// function.
void add_panel_pairs(const PanelPairs& pairs, std::complex<float>* matrix);

}  // namespace tetrachord::springgen
