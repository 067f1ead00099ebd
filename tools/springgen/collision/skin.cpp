// Gives flat triangles their normals and bulges. Normals take the weights of Max, "Weights for Computing
// Vertex Normals from Facet Normals" (1999), which are exact on a sphere, except that a true flat keeps its
// own.
#include <algorithm>

#include "formats/support/tree.hpp"
#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen::collision {
namespace {

/// The corners around one vertex that can be reached from `start` without crossing a sharp edge.
std::vector<Index> smooth_fan(const FeatureMesh& features, Index start) {
    std::vector<Index> fan{start};
    for (const bool forward : {true, false}) {
        for (Index corner = start;;) {
            const HalfEdge& side = features.sides[forward ? next(corner) : next(next(corner))];
            if (side.seam == Seam::sharp) break;
            corner = forward ? next(side.twin) : next(next(side.twin));
            if (corner == start) return fan;
            fan.push_back(corner);
        }
    }
    return fan;
}

/// A long strip beside short pieces, as along a rounded corner's side, is straight. So the normal is made
/// square to an edge that would otherwise bulge far more than any edge that leaves the other way.
DVec3 keep_strips_straight(const FeatureMesh& features, const std::vector<Index>& fan, DVec3 normal) {
    constexpr double longer = 3.5;
    std::vector<DVec3> edges;
    for (const Index corner : fan) {
        for (const Index end : {next(corner), next(next(corner))})
            edges.push_back(features.position(end) - features.position(corner));
    }
    const auto fall = [&](const DVec3& edge) { return std::abs(dot(normal, edge)); };
    for (int round = 0; round < 2; ++round) {
        const DVec3 worst = std::ranges::max(edges, {}, fall);
        const bool stands_alone = std::ranges::all_of(edges, [&](const DVec3& edge) {
            return dot(edge, worst) >= 0 ||
                   (longer * length(edge) < length(worst) && square(longer) * fall(edge) < fall(worst));
        });
        const bool continues = std::ranges::any_of(
            edges, [&](const DVec3& edge) { return dot(normalize(edge), normalize(worst)) < -0.2; });
        if (!stands_alone || !continues || fall(worst) > 0.7 * length(worst)) break;
        normal = normalize(normal - worst * (dot(normal, worst) / dot(worst, worst)));
    }
    return normal;
}

DVec3 fan_normal(const FeatureMesh& features, const std::vector<Index>& fan) {
    const Index widest =
        std::ranges::max(fan, {}, [&](Index corner) { return features.facet_area(corner / 3); }) / 3;
    const bool dominant = std::ranges::all_of(fan, [&](Index corner) {
        return features.facets.of_triangle[corner / 3] == features.facets.of_triangle[widest] ||
               dominance * features.facet_area(corner / 3) < features.facet_area(widest);
    });
    if (dominant) return features.normals[widest];

    double shortest = 0;  // a sliver's tiny edge would otherwise outweigh all the rest
    for (const Index corner : fan)
        shortest += 0.2 * distance(features.position(corner), features.position(next(corner))) / fan.size();
    DVec3 sum(0);
    for (const Index corner : fan) {
        const DVec3 u = features.position(next(corner)) - features.position(corner);
        const DVec3 v = features.position(next(next(corner))) - features.position(corner);
        sum += cross(u, v) /
               (length(u) * length(v) * std::max(length(u), shortest) * std::max(length(v), shortest));
    }
    return length(sum) > 0 ? keep_strips_straight(features, fan, normalize(sum)) : features.normals[widest];
}

/// Fills in the normals, and returns for each vertex whether it is a tip, with no one normal.
std::vector<bool> set_normals(const FeatureMesh& features, Skin& skin) {
    constexpr double tip_cosine = 0.8;
    std::vector<bool> tips(skin.vertices.size());
    std::vector<bool> done(features.sides.size());
    for (Index start = 0; start < done.size(); ++start) {
        if (done[start]) continue;
        const std::vector<Index> fan = smooth_fan(features, start);
        const DVec3 normal = fan_normal(features, fan);
        const bool tip = std::ranges::any_of(
            fan, [&](Index corner) { return dot(normal, features.normals[corner / 3]) < tip_cosine; });
        if (tip) tips[features.vertex(start)] = true;
        for (const Index corner : fan) {
            skin.curves[corner / 3].normals[corner % 3] = tip ? features.normals[corner / 3] : normal;
            done[corner] = true;
        }
    }
    return tips;
}

/// The bulge that both ends of an edge agree on. The harmonic mean keeps an edge straight if either end does.
DVec3 agreed_bulge(const DVec3& a, const DVec3& b) {
    if (dot(a, b) <= 0) return DVec3(0);
    return normalize(normalize(a) + normalize(b)) * (2 * length(a) * length(b) / (length(a) + length(b)));
}

/// The lines that sharp edges and rims form.
class FeatureLines {
public:
    explicit FeatureLines(const FeatureMesh& features)
        : features_(features), neighbours_(features.mesh.vertices.size()) {
        for (Index side = 0; side < features.sides.size(); ++side) {
            if (features.sides[side].seam == Seam::smooth || features.sides[side].twin < side) continue;
            const Index from = features.vertex(next(side));
            const Index to = features.vertex(next(next(side)));
            neighbours_[from].push_back(to);
            neighbours_[to].push_back(from);
        }
    }

    [[nodiscard]] bool is_corner(Index vertex) const {
        const std::vector<Index>& around = neighbours_[vertex];
        if (around.size() != 2) return !around.empty();
        const DVec3 in = at(vertex) - at(around[0]);
        const DVec3 out = at(around[1]) - at(vertex);
        return !features_.is_gentle(angle_between(in, out), std::min(length(in), length(out)));
    }

    /// The bulge that the line's direction at `from` asks of the edge to `to`.
    [[nodiscard]] DVec3 bulge_wanted(Index from, Index to) const {
        if (is_corner(from)) return DVec3(0);
        const DVec3 out = at(to) - at(from);
        const DVec3 in = at(from) - at(neighbours_[from][neighbours_[from][0] == to ? 1 : 0]);
        if (length(out) > dominance * length(in)) return DVec3(0);
        const DVec3 tangent =
            normalize(length(in) > dominance * length(out) ? in : in / dot(in, in) + out / dot(out, out));
        return (tangent * length(out) - out * (dot(tangent, out) / length(out))) / 4.0;
    }

private:
    [[nodiscard]] const DVec3& at(Index vertex) const { return features_.mesh.vertices[vertex]; }

    const FeatureMesh& features_;
    std::vector<std::vector<Index>> neighbours_;
};

DVec3 side_bulge(const FeatureMesh& features, const FeatureLines& lines, const Skin& skin, Index side) {
    const Index from = next(side);
    const Index to = next(from);
    if (features.sides[side].seam != Seam::smooth) {
        return agreed_bulge(lines.bulge_wanted(features.vertex(from), features.vertex(to)),
                            lines.bulge_wanted(features.vertex(to), features.vertex(from)));
    }
    const DVec3 edge = features.position(to) - features.position(from);
    const DVec3 normal_from = skin.curves[side / 3].normals[from % 3];
    const DVec3 normal_to = skin.curves[side / 3].normals[to % 3];
    return agreed_bulge(normal_from * (-dot(normal_from, edge) / 4), normal_to * (dot(normal_to, edge) / 4));
}

/// A quadratic triangle lies within the hull of its Bezier points.
Aabb box_around(const Skin& skin, Index t) {
    Aabb box;
    for (int i = 0; i < 3; ++i) {
        const Vec3& from = skin.vertices[skin.triangles[t][(i + 1) % 3]];
        const Vec3 control =
            (from + skin.vertices[skin.triangles[t][(i + 2) % 3]]) / 2.0F + 2.0F * skin.curves[t].bulges[i];
        box.add(from);
        box.add(control);
    }
    return box;
}

}  // namespace

CurvedMesh curve(const FeatureMesh& features, std::vector<TreeLink> links) {
    CurvedMesh curved;
    Skin& skin = curved.skin;
    skin.vertices.assign(features.mesh.vertices.begin(), features.mesh.vertices.end());
    skin.triangles = features.mesh.triangles;
    skin.curves.resize(skin.triangles.size());
    skin.sharp.resize(skin.triangles.size());
    skin.links = std::move(links);

    std::vector<bool> sharp_vertices = set_normals(features, skin);
    const FeatureLines lines(features);
    for (Index vertex = 0; vertex < skin.vertices.size(); ++vertex) {
        if (sharp_vertices[vertex] || lines.is_corner(vertex)) curved.corners.push_back(vertex);
    }
    for (Index side = 0; side < features.sides.size(); ++side) {
        const Index twin = features.sides[side].twin;
        skin.curves[side / 3].bulges[side % 3] = twin < side ? skin.curves[twin / 3].bulges[twin % 3]
                                                             : Vec3(side_bulge(features, lines, skin, side));
        if (features.sides[side].seam != Seam::sharp) continue;
        skin.sharp[side / 3] |= 1U << side % 3;
        sharp_vertices[features.vertex(next(side))] = true;
    }
    for (Index corner = 0; corner < features.sides.size(); ++corner) {
        if (sharp_vertices[features.vertex(corner)]) skin.sharp[corner / 3] |= 8U << corner % 3;
    }
    skin.boxes = fit_boxes(skin.links, [&](Index t) { return box_around(skin, t); });
    return curved;
}

}  // namespace tetrachord::springgen::collision
