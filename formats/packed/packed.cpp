#include "formats/packed/packed.hpp"

namespace tetrachord {
namespace {

Fault unpack_coarse_surface(const Packed& packed, Surface& surface) {
    if (packed.triangles.empty()) return nullptr;
    if (const Fault fault = packed.positions.unpack(surface.positions)) return fault;
    surface.triangles.resize(packed.triangles.size());
    std::ranges::transform(packed.triangles, surface.triangles.begin(), [](const PackedWords& corners) {
        return Triangle{corners[0], corners[1], corners[2]};
    });
    surface.curvatures = packed.curvatures;
    return unpack_directions(packed.normals, surface.normals);
}

}  // namespace

Fault Packed::unpack_into(Asset& asset) const {
    Air& air = asset.air;
    if (air.count() > Air::max_modes) return "there are too many modes of air";
    for (const Fault fault :
         {unpack_coarse_surface(*this, asset.surface), shapes.unpack(asset.modes.shapes),
          patterns.unpack(asset.acoustics.patterns), unpack_directions(tail_axes, asset.tail.axes),
          tail_levels.unpack(asset.tail.levels), tail_patterns.unpack(asset.tail.patterns),
          air_patterns.unpack(air.patterns), air_wall_shares.unpack(air.wall_shares)}) {
        if (fault != nullptr) return fault;
    }
    asset.modes.shape_scales = shapes.scales;
    asset.acoustics.pattern_scales = patterns.scales;
    air.mouth_patterns.resize(air.patterns.size());
    return nullptr;
}

}  // namespace tetrachord
