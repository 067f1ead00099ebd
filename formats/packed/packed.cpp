#include "formats/packed/packed.hpp"

#include <cmath>

namespace tetrachord {
namespace {

template <class Triple>
Vec3 to_vector(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

Fault unpack_directions(const std::vector<Packed::Direction>& packed, std::vector<Vec3>& directions) {
    if (std::ranges::count(packed, Packed::Direction{}) > 0) return "a direction is zero";
    directions.resize(packed.size());
    std::ranges::transform(packed, directions.begin(),
                           [](const Packed::Direction& each) { return normalize(to_vector(each)); });
    return nullptr;
}

Fault unpack_surface(const Packed& packed, Surface& surface) {
    if (packed.triangles.empty()) return nullptr;
    if (!std::isfinite(length(abs(packed.lower) + abs(packed.step) * float{UINT16_MAX})))
        return "a number is not finite";
    surface.positions.resize(packed.positions.size());
    std::ranges::transform(packed.positions, surface.positions.begin(), [&](const Packed::Words& at) {
        return packed.lower + packed.step * to_vector(at);
    });
    surface.triangles.resize(packed.triangles.size());
    std::ranges::transform(packed.triangles, surface.triangles.begin(), [](const Packed::Words& corners) {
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
         {unpack_surface(*this, asset.surface), shapes.unpack(asset.modes.shapes),
          patterns.unpack(asset.acoustics.patterns), unpack_directions(tail_axes, asset.tail.axes),
          tail_levels.unpack(asset.tail.levels), tail_patterns.unpack(asset.tail.patterns),
          air_patterns.unpack(air.patterns), air_wall_shares.unpack(air.wall_shares)}) {
        if (fault != nullptr) return fault;
    }
    asset.modes.shape_scales = shapes.scales;
    asset.acoustics.pattern_scales = patterns.scales;
    air.mouth_patterns.resize(air.patterns.size());
    if (air.pressures.empty()) air.pressures.resize(asset.surface.positions.size() * air.count());
    return nullptr;
}

}  // namespace tetrachord
