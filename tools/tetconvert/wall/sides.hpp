// Which faces of a solid are the outside of the real object. A lump is outside all over. A fat wall has two
// sides and a rim, and only one side is kept, so that it becomes one thin wall and not two skins.
#pragma once

#include "formats/tet_mesh.hpp"
#include "tools/tetconvert/options.hpp"

namespace tetrachord::convert {

/// What becomes of a face.
enum class Fate : std::uint8_t {
    kept,
    dropped,
    footing,  // dropped, with a leg or a knob standing on it that must reach down to the wall
};

/// A kept face stands on a footing along the edges that fold inward by more than this.
inline constexpr double footing_fold = -0.5;  // rad

struct Sides {
    std::vector<Fate> fates;  // of each triangle
    int vessel_walls = 0;     // fat walls that curve round a hollow
    int flat_walls = 0;       // those that do not, and so might as well have been hollow
    double vessel_area = 0;   // of the inside of the first kind
    double vessel_thickness = 0;
};

/// `boundary` is closed and wound outward. The surface of a cavity is always dropped.
[[nodiscard]] Sides find_sides(const TriangleMesh& boundary, Interior interior);

}  // namespace tetrachord::convert
