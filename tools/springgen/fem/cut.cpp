// Preparing the solid for its first solve: parting what only touches, and cutting away what is clamped.
#include <algorithm>
#include <functional>
#include <map>

#include "formats/support/aabb.hpp"
#include "tools/springgen/fem/adaptive_mesh.hpp"
#include "tools/springgen/fem/refine.hpp"

namespace tetrachord::springgen {
namespace {

DAabb box_around(const AdaptiveMesh& mesh, Index index) {
    return DAabb::around(mesh.corners(mesh[index]));
}

/// Splits the edges of the tets in `reach` where `level`, a signed distance, changes sign.
void cut_along(AdaptiveMesh& mesh, const DAabb& reach, double slack,
               const std::function<double(const DVec3&)>& level) {
    std::vector<Edge> crossing;
    for (const Index index : mesh.live_tets()) {
        if (!box_around(mesh, index).overlaps(reach)) continue;
        for (const Index a : mesh[index]) {
            for (const Index b : mesh[index]) {
                if (level(mesh.nodes[a]) < -slack && level(mesh.nodes[b]) > slack) {
                    crossing.push_back({a, b});
                }
            }
        }
    }
    for (const Edge& edge : crossing) {
        double inside = 0;
        for (int halving = 1; halving <= 48; ++halving) {
            const double share = inside + std::ldexp(1.0, -halving);
            if (level(mix(mesh.nodes[edge[0]], mesh.nodes[edge[1]], share)) < 0) inside = share;
        }
        mesh.split_edge(edge, inside);
    }
}

/// A ball can hide between nodes, so the tets that its surface may cross are first made smaller than it.
void resolve_ball(AdaptiveMesh& mesh, const Clamp& ball, double slack) {
    const double fine = std::max(ball.radius / 2, 4 * slack);
    for (bool split = true; split;) {
        std::vector<Edge> coarse;
        for (const Index index : mesh.live_tets()) {
            const Edge edge = mesh.longest_edge(index);
            if (mesh.length(edge) < fine) continue;
            if (box_around(mesh, index).distance_squared(ball.lower) < square(ball.radius))
                coarse.push_back(edge);
        }
        std::ranges::stable_sort(coarse, std::greater<>(),
                                 [&](const Edge& edge) { return mesh.length(edge); });
        for (const Edge& edge : coarse) mesh.split_edge(edge);
        split = !coarse.empty();
    }
}

void cut_out(AdaptiveMesh& mesh, const Clamp& clamp, double slack) {
    const DAabb reach{clamp.lower - clamp.radius - slack, clamp.upper + clamp.radius + slack};
    if (clamp.radius > 0) {
        resolve_ball(mesh, clamp, slack);
        cut_along(mesh, reach, slack, [&](const DVec3& point) { return clamp.distance(point); });
    } else {
        for (int axis = 0; axis < 3; ++axis) {
            cut_along(mesh, reach, slack,
                      [&](const DVec3& point) { return clamp.lower[axis] - point[axis]; });
            cut_along(mesh, reach, slack,
                      [&](const DVec3& point) { return point[axis] - clamp.upper[axis]; });
        }
    }
    std::vector<Index> inside = mesh.live_tets();
    std::erase_if(inside, [&](Index index) {
        return std::ranges::any_of(mesh.corners(mesh[index]),
                                   [&](const DVec3& corner) { return clamp.distance(corner) > slack; });
    });
    mesh.refill(std::move(inside), {});
}

}  // namespace

TetMesh cut_free(const TetMesh& mesh, const Clamping& clamping) {
    AdaptiveMesh editable(mesh);
    for (const Clamp& clamp : clamping.clamps) cut_out(editable, clamp, clamping.slack);
    return editable.extract();
}

TetMesh separated(const TetMesh& mesh) {
    std::vector<Index> owners(mesh.tets.size());
    for (const std::vector<Index>& part : tet_parts(mesh)) {
        for (const Index tet : part) owners[tet] = part.front();
    }
    TetMesh out{.tets = mesh.tets};
    std::map<Edge, Index> copies;  // by node and part
    for (Index index = 0; index < out.tets.size(); ++index) {
        for (Index& node : out.tets[index]) {
            const auto [copy, added] = copies.try_emplace({node, owners[index]}, out.nodes.size());
            if (added) out.nodes.push_back(mesh.nodes[node]);
            node = copy->second;
        }
    }
    return out;
}

}  // namespace tetrachord::springgen
