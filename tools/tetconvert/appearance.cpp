#include "tools/tetconvert/appearance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/geometry/facets.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t max_smoothing_groups = 16;

class VertexMaker {
public:
    VertexMaker(const Source& source, const DVec3& centre, double scale, Appearance& drawn)
        : source_(source), centre_(centre), scale_(scale), drawn_(drawn) {
        textured_ = std::ranges::any_of(source.corners, [](const Source::Corner& c) { return c.uv != none; });
    }

    /// Makes the vertices for all the corners that lie at one point.
    void add(std::span<const Index> corners) {
        smooth(corners);
        wanted_.clear();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Source::Corner& corner = source_.corners[corners[i]];
            const Vec3 normal = corner.normal != none ? source_.normals[corner.normal] : sums_[groups_[i]];
            const Vec2 uv = corner.uv != none ? source_.uvs[corner.uv] : Vec2(0);
            const Vec3 unit = std::isnormal(length(normal)) ? normalize(normal) : Vec3(0, 1, 0);
            const Vec4 colour =
                source_.colours.empty() ? Vec4(0) : round(source_.colours[corner.position] * 255.0F);
            wanted_.push_back(
                {{unit.x, unit.y, unit.z, uv.x, uv.y, colour.r, colour.g, colour.b, colour.a}, corners[i]});
        }
        std::ranges::sort(wanted_);
        for (std::size_t i = 0; i < wanted_.size(); ++i) {
            const auto& [values, corner] = wanted_[i];
            if (i == 0 || values != wanted_[i - 1].first) add_vertex(corner, values);
            drawn_.triangles[corner / 3][corner % 3] = static_cast<Index>(drawn_.positions.size() - 1);
        }
    }

private:
    using Values = std::array<float, 9>;  // normal, uv, colour

    [[nodiscard]] const DVec3& point(Index corner) const {
        return source_.positions[source_.corners[corner].position];
    }

    /// Sorts the corners into groups that face much the same way, and sums each group's normals by angle.
    void smooth(std::span<const Index> corners) {
        sums_.clear();
        groups_.clear();
        for (const Index corner : corners) {
            const Index first = corner - corner % 3;
            const DVec3 u = point(first + (corner + 1) % 3) - point(corner);
            const DVec3 v = point(first + (corner + 2) % 3) - point(corner);
            const double sine = length(cross(u, v));
            const Vec3 unit(sine > 0 ? cross(u, v) / sine : DVec3(0));
            const auto near = [&](const Vec3& sum) {
                return dot(sum, unit) >= std::cos(geometry::crease_radians) * length(sum);
            };
            std::size_t group = std::ranges::find_if(sums_, near) - sums_.begin();
            if (group == max_smoothing_groups || sine == 0) group = 0;
            if (group == sums_.size()) sums_.emplace_back(0);
            sums_[group] += unit * static_cast<float>(std::atan2(sine, dot(u, v)));
            groups_.push_back(group);
        }
    }

    void add_vertex(Index corner, const Values& values) {
        drawn_.positions.emplace_back((point(corner) - centre_) * scale_);
        drawn_.normals.emplace_back(values[0], values[1], values[2]);
        if (textured_) drawn_.uvs.emplace_back(values[3], values[4]);
        const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(values[i]); };
        if (!source_.colours.empty()) drawn_.colours.push_back({byte(5), byte(6), byte(7), byte(8)});
    }

    const Source& source_;
    DVec3 centre_;
    double scale_;
    Appearance& drawn_;
    bool textured_;
    std::vector<Vec3> sums_;
    std::vector<std::size_t> groups_;
    std::vector<std::pair<Values, Index>> wanted_;
};

/// Puts the triangles of each look together.
void make_patches(const Source& source, Appearance& drawn) {
    std::vector<std::vector<Triangle>> by_look(source.looks.size());
    for (std::size_t face = 0; face < source.faces.size(); ++face)
        by_look[source.faces[face].look].push_back(drawn.triangles[face]);
    drawn.triangles.clear();
    for (std::size_t look = 0; look < by_look.size(); ++look) {
        if (by_look[look].empty()) continue;
        drawn.triangles.insert(drawn.triangles.end(), by_look[look].begin(), by_look[look].end());
        drawn.patches.push_back({static_cast<Index>(by_look[look].size()), source.looks[look].colour,
                                 drawn.uvs.empty() ? -1 : source.looks[look].texture});
    }
}

}  // namespace

Appearance make_appearance(Source source, const DVec3& centre, double scale) {
    // The corners are sorted by the first position that lies where theirs does.
    const std::vector<Index> same = first_at_same_point(source.positions);
    std::vector<Index> starts(same.size() + 2, 0);
    for (const Source::Corner& corner : source.corners) ++starts[same[corner.position] + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Index> order(source.corners.size());
    for (Index i = 0; i < order.size(); ++i) order[starts[same[source.corners[i].position] + 1]++] = i;

    Appearance drawn;
    drawn.triangles.resize(source.faces.size());
    VertexMaker maker(source, centre, scale, drawn);
    for (std::size_t i = 0; i < same.size(); ++i)
        maker.add(std::span(order).subspan(starts[i], starts[i + 1] - starts[i]));
    make_patches(source, drawn);
    if (!drawn.uvs.empty()) drawn.textures = std::move(source.textures);
    return drawn;
}

}  // namespace tetrachord::convert
