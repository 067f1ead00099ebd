// The large arrays of an asset that was cooked --for one use. Its other chunks leave them empty, and reading
// the file fills them in, so nothing else knows of the difference.
#pragma once

#include "formats/asset.hpp"
#include "formats/packed/surface.hpp"
#include "formats/packed/table.hpp"

namespace tetrachord {

struct Packed {
    static constexpr const char* tag = "PACK";

    // A coarse Surface, in assets of cook version 3. Later ones have a chunk for their Surface.
    PackedPositions positions;
    std::vector<PackedDirection> normals;
    std::vector<float> curvatures;
    std::vector<PackedWords> triangles;

    PackedTable shapes;    // Modes'; a row for each vertex, or the rows that they blend
    PackedTable patterns;  // Acoustics'; a row for each direction

    // The first two are left out where a PackedSurface has them.
    std::vector<PackedDirection> tail_axes;
    PackedTable tail_levels;
    PackedTable tail_patterns;

    // The air's mouth patterns become zeros.
    PackedTable air_patterns;
    PackedTable air_wall_shares;

    /// Fills in the asset, which must then be validated.
    [[nodiscard]] Fault unpack_into(Asset& asset) const;

    static void fields(auto& self, auto& visit) {
        visit(self.positions, self.normals, self.curvatures, self.triangles, self.shapes, self.patterns,
              self.tail_axes, self.tail_levels, self.tail_patterns, self.air_patterns, self.air_wall_shares);
    }
};

/// As `encode_asset`, for an asset without the arrays that `packed` holds, and `surface` if it has any
/// triangles.
Result<std::vector<std::byte>> encode_asset(const Asset& rest, const Packed& packed,
                                            const PackedSurface& surface);

}  // namespace tetrachord
