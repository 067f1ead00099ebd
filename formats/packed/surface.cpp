#include "formats/packed/surface.hpp"

#include <cmath>

#include "formats/packed/triangles.hpp"

namespace tetrachord {
namespace {

/// `entries` are the palette's, unpacked.
template <class Stored, class Value>
Fault unpack_palette(const Palette<Stored>& palette, const std::vector<Value>& entries,
                     std::vector<Value>& values) {
    if (palette.picks.empty()) return nullptr;
    const std::size_t width = palette.width;
    if (width > (sizeof(Value) == 1 ? 2 * Tail::max_bands : 1)) return "a palette is too wide";
    if ((std::ranges::max(palette.picks) + 1U) * width > entries.size()) return "a palette lacks an entry";
    values.resize(palette.picks.size() * width);
    for (Value* to = values.data(); const std::uint8_t pick : palette.picks)
        to = std::copy_n(entries.data() + pick * width, width, to);
    return nullptr;
}

}  // namespace

Fault PackedPositions::unpack(std::vector<Vec3>& positions) const {
    if (!std::isfinite(length(abs(lower) + abs(step) * float{UINT16_MAX}))) return "a number is not finite";
    positions.resize(words.size());
    std::ranges::transform(words, positions.begin(),
                           [&](const PackedWords& at) { return lower + step * Vec3(at[0], at[1], at[2]); });
    return nullptr;
}

Fault PackedSurface::unpack_into(Asset& asset) const {
    Surface& surface = asset.surface;
    std::vector<Vec3> odd;
    std::vector<Vec3> axes;
    for (const Fault fault :
         {positions.unpack(surface.positions),
          unpack_triangles(triangles, surface.positions.size(), surface.triangles),
          unpack_directions(odd_normals, odd),
          unpack_palette(curvatures, curvatures.entries, surface.curvatures),
          unpack_directions(tail_axes.entries, axes), unpack_palette(tail_axes, axes, asset.tail.axes),
          unpack_palette(tail_levels, tail_levels.entries, asset.tail.levels)}) {
        if (fault != nullptr) return fault;
    }
    surface.normals = area_normals(surface);
    if (odd.size() != odd_vertices.size() ||
        (!odd.empty() && std::ranges::max(odd_vertices) >= surface.normals.size()))
        return "the normals do not match their vertices";
    for (std::size_t i = 0; i < odd.size(); ++i) surface.normals[odd_vertices[i]] = odd[i];
    return nullptr;
}

Fault unpack_directions(const std::vector<PackedDirection>& packed, std::vector<Vec3>& directions) {
    if (std::ranges::count(packed, PackedDirection{}) > 0) return "a direction is zero";
    directions.resize(packed.size());
    std::ranges::transform(packed, directions.begin(), [](const PackedDirection& each) {
        return normalize(Vec3(each[0], each[1], each[2]));
    });
    return nullptr;
}

std::vector<Vec3> area_normals(const Surface& surface) {
    const std::vector<Vec3>& p = surface.positions;
    std::vector<Vec3> normals(p.size(), Vec3(0));
    for (const Triangle& t : surface.triangles) {
        const Vec3 face = cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]);
        for (const Index vertex : t) normals[vertex] += face;
    }
    for (Vec3& sum : normals) sum = std::isnormal(dot(sum, sum)) ? normalize(sum) : Vec3(0, 1, 0);
    return normals;
}

}  // namespace tetrachord
