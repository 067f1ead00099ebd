// Palettes are chosen by farthest-point clustering (Gonzalez, "Clustering to Minimize the Maximum
// Intercluster Distance", 1985), which gives the smallest part an entry as readily as the largest.
#include "tools/springgen/compact/surface_coder.hpp"

#include <cmath>

#include "formats/packed/triangles.hpp"
#include "formats/similarity.hpp"
#include "formats/support/aabb.hpp"
#include "formats/support/liveliest.hpp"

namespace tetrachord::springgen {
namespace {

// Errors that need no further entry.
constexpr double close_angle = 0.012;     // radians, of a normal or an axis; twice a PackedDirection's own
constexpr double close_curvature = 0.05;  // relative; it changes a contact's time by 1%
constexpr double close_level = 1;         // Tail::level_steps, as a root mean square over the bands

/// `values` has `width` for each vertex. `apart(a, b)` is the squared difference between two vertices', as a
/// multiple of one that does not matter.
template <class Value>
Palette<Value> palette_of(const std::vector<Value>& values, std::size_t width, std::span<const Index> order,
                          auto apart) {
    Palette<Value> palette{.width = static_cast<std::uint8_t>(width),
                           .picks = std::vector<std::uint8_t>(order.size())};
    std::vector<double> errors(order.size(), HUGE_VAL);
    for (unsigned entry = 0; entry <= UINT8_MAX; ++entry) {
        const auto worst = std::ranges::max_element(errors);
        if (*worst <= 1) break;
        const Index chosen = order[worst - errors.begin()];
        std::copy_n(&values[chosen * width], width, std::back_inserter(palette.entries));
        for (std::size_t vertex = 0; vertex < order.size(); ++vertex) {
            if (const double error = apart(order[vertex], chosen); error < errors[vertex]) {
                errors[vertex] = error;
                palette.picks[vertex] = static_cast<std::uint8_t>(entry);
            }
        }
    }
    return palette;
}

Palette<float> curvature_palette(const Asset& asset, std::span<const Index> order) {
    std::vector<double> logarithms;  // but linear where it is flatter than the body is long
    logarithms.reserve(order.size());
    for (const float curvature : asset.surface.curvatures)
        logarithms.push_back(std::asinh(curvature * longest_side(asset.facts)));
    return palette_of(asset.surface.curvatures, 1, order, [&](Index a, Index b) {
        return square((logarithms[a] - logarithms[b]) / close_curvature);
    });
}

/// An axis and its opposite give the same strengths.
Palette<PackedDirection> axis_palette(const Tail& tail, std::span<const Index> order) {
    return palette_of(packed_directions(tail.axes), 1, order, [&](Index a, Index b) {
        return square(length(cross(tail.axes[a], tail.axes[b])) / close_angle);
    });
}

Palette<std::uint8_t> level_palette(const Tail& tail, std::span<const Index> order) {
    const std::size_t width = 2 * tail.band_count();
    return palette_of(tail.levels, width, order, [&](Index a, Index b) {
        int sum = 0;
        for (std::size_t i = 0; i < width; ++i)
            sum += square(tail.levels[a * width + i] - tail.levels[b * width + i]);
        return sum / (square(close_level) * static_cast<double>(width));
    });
}

PackedPositions packed_positions(const std::vector<Vec3>& positions) {
    const Aabb box = Aabb::around(positions);
    PackedPositions packed{.lower = box.lower,
                           .step = max(box.size() / float{UINT16_MAX}, std::numeric_limits<float>::min())};
    for (const Vec3& position : positions) {
        const glm::u16vec3 counts(min(round((position - packed.lower) / packed.step), float{UINT16_MAX}));
        packed.words.push_back({counts.x, counts.y, counts.z});
    }
    return packed;
}

/// Rounding the positions turns the normals of slivers, and of a knife's edge, whose two faces nearly cancel.
void add_odd_normals(const std::vector<Vec3>& normals, PackedSurface& packed) {
    Asset unpacked;
    if (packed.unpack_into(unpacked) != nullptr)
        return;  // encode_asset reads it again, and reports the fault
    std::vector<Vec3> odd;
    for (std::size_t vertex = 0; vertex < normals.size(); ++vertex) {
        if (distance(normals[vertex], unpacked.surface.normals[vertex]) <= close_angle) continue;
        packed.odd_vertices.push_back(static_cast<std::uint16_t>(vertex));
        odd.push_back(normals[vertex]);
    }
    packed.odd_normals = packed_directions(odd);
}

}  // namespace

CodedSurface code_surface(const Asset& asset) {
    const Surface& surface = asset.surface;
    auto [triangles, order] =
        pack_triangles(surface.triangles, surface.positions.size(), liveliest_vertex(asset));
    CodedSurface coded{.order = std::move(order)};
    PackedSurface& packed = coded.packed;
    packed.triangles = std::move(triangles);
    packed.positions = packed_positions(coded.reordered(surface.positions));
    add_odd_normals(coded.reordered(surface.normals), packed);
    packed.curvatures = curvature_palette(asset, coded.order);
    if (asset.tail.empty()) return coded;
    packed.tail_axes = axis_palette(asset.tail, coded.order);
    packed.tail_levels = level_palette(asset.tail, coded.order);
    return coded;
}

std::vector<PackedDirection> packed_directions(const std::vector<Vec3>& directions) {
    std::vector<PackedDirection> packed;
    for (const Vec3& direction : directions) {
        const float longest = std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)});
        const glm::i8vec3 counts(longest > 0 ? round(direction / longest * float{INT8_MAX}) : Vec3(0, 1, 0));
        packed.push_back({counts.x, counts.y, counts.z});
    }
    return packed;
}

}  // namespace tetrachord::springgen
