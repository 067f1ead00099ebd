// A small asset's Surface, and what its tail has for each vertex. It has every vertex and triangle of the
// whole asset's, so that a blow finds the same part, and the same normal there.
#pragma once

#include "formats/asset.hpp"

namespace tetrachord {

using PackedWords = std::array<std::uint16_t, 3>;
using PackedDirection = std::array<std::int8_t, 3>;  // of any length but zero

/// Each is lower + step * its words.
struct PackedPositions {
    Vec3 lower{0};  // m, local
    Vec3 step{0};   // m
    std::vector<PackedWords> words;

    [[nodiscard]] Fault unpack(std::vector<Vec3>& positions) const;

    static void fields(auto& self, auto& visit) { visit(self.lower, self.step, self.words); }
};

/// Up to 256 entries of `width` values, and which of them each vertex has.
template <class Value>
struct Palette {
    std::uint8_t width = 1;
    std::vector<Value> entries;
    std::vector<std::uint8_t> picks;

    static void fields(auto& self, auto& visit) { visit(self.width, self.entries, self.picks); }
};

struct PackedSurface {
    static constexpr const char* tag = "PSRF";

    PackedPositions positions;
    std::vector<std::uint8_t> triangles;  // as pack_triangles gives them

    // The vertices whose normals are not those of `area_normals`.
    std::vector<std::uint16_t> odd_vertices;
    std::vector<PackedDirection> odd_normals;

    Palette<float> curvatures;
    Palette<PackedDirection> tail_axes;
    Palette<std::uint8_t> tail_levels;

    /// Fills in the asset, which must then be validated.
    [[nodiscard]] Fault unpack_into(Asset& asset) const;

    static void fields(auto& self, auto& visit) {
        visit(self.positions, self.triangles, self.odd_vertices, self.odd_normals, self.curvatures,
              self.tail_axes, self.tail_levels);
    }
};

[[nodiscard]] Fault unpack_directions(const std::vector<PackedDirection>& packed,
                                      std::vector<Vec3>& directions);

/// For each vertex, the direction of its triangles' summed vector areas; +y where they have none.
[[nodiscard]] std::vector<Vec3> area_normals(const Surface& surface);

}  // namespace tetrachord
