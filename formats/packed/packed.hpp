// The large arrays of an asset that was cooked --for one use. Its other chunks leave them empty, and reading
// the file fills them in, so nothing else knows of the difference.
#pragma once

#include "formats/asset.hpp"
#include "formats/packed/table.hpp"

namespace tetrachord {

struct Packed {
    static constexpr const char* tag = "PACK";

    using Words = std::array<std::uint16_t, 3>;
    using Direction = std::array<std::int8_t, 3>;  // of any length but zero

    // The Surface, unless it has its own chunk. A position is lower + step * its words.
    Vec3 lower{0};  // m, local
    Vec3 step{0};   // m
    std::vector<Words> positions;
    std::vector<Direction> normals;
    std::vector<float> curvatures;
    std::vector<Words> triangles;

    PackedTable shapes;    // Modes'; a row for each vertex
    PackedTable patterns;  // Acoustics'; a row for each direction

    std::vector<Direction> tail_axes;
    PackedTable tail_levels;
    PackedTable tail_patterns;

    // The air's mouth patterns, and its pressures if they were left out, become zeros.
    PackedTable air_patterns;
    PackedTable air_wall_shares;

    /// Fills in the asset, which must then be validated.
    [[nodiscard]] Fault unpack_into(Asset& asset) const;

    static void fields(auto& self, auto& visit) {
        visit(self.lower, self.step, self.positions, self.normals, self.curvatures, self.triangles,
              self.shapes, self.patterns, self.tail_axes, self.tail_levels, self.tail_patterns,
              self.air_patterns, self.air_wall_shares);
    }
};

/// As `encode_asset`, for an asset without the arrays that `packed` holds.
Result<std::vector<std::byte>> encode_asset(const Asset& rest, const Packed& packed);

}  // namespace tetrachord
