// The unsolved modes of each part, band by band: how many they are, and how they lose their energy.
#pragma once

#include "tools/springgen/tail/waves.hpp"

namespace tetrachord::springgen {

/// Sums over the modes of one band that radiate alike.
struct Family {
    double modes = 0;
    double normal_square = 0;   // m^2/kg: their squared normal motion, integrated over the surface
    double wavenumber = 0;      // rad/m, times that
    double material_rate = 0;   // 1/s
    double radiation_rate = 0;  // 1/s
    double tilt = 0;            // rad from the normal at which their sound leaves, times the radiation rate

    void add(const Family& other);
};

/// Those that are too short to radiate but at edges, and then those that radiate from the whole surface. A
/// shell has both at once, and the few of the second kind give up all of their energy.
using Families = std::array<Family, 2>;

/// What the tail is made from.
struct TailBody {
    TailBody(const Asset& cooked, Walls measured);

    /// The part of a band that is unsolved at a vertex of the Surface; it has no width if there is none.
    [[nodiscard]] Band unsolved(std::size_t vertex, Band band) const;
    [[nodiscard]] WaveMedium medium(std::size_t vertex) const;
    [[nodiscard]] Families families(const WallPart& part, const Band& band) const;

    const Asset& asset;
    Walls walls;
    std::vector<bool> in_open_air;  // for each vertex of the Surface
    std::vector<bool> clamped;      // likewise
};

}  // namespace tetrachord::springgen
