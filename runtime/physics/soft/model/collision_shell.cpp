// A lattice is too coarse to collide with, and may stand well clear of a thin shape. So the shell takes the
// lattice's own boundary, which is closed and even, and moves each point onto the true surface.
#include <map>

#include "formats/support/nearest_point.hpp"
#include "formats/support/sorted_boundary.hpp"
#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr std::size_t fewest_undivided_faces = 400;
constexpr float negligible_weight = 1e-3F;

class Snapper {
public:
    Snapper(const TetMesh& lattice, const SurfaceView& surface)
        : lattice_(lattice), surface_(surface), tets_at_(lattice.nodes.size()) {
        for (Index tet = 0; tet < lattice.tets.size(); ++tet) {
            for (const Index node : lattice.tets[tet]) tets_at_[node].push_back(tet);
        }
        balls_.reserve(surface.triangles.size());
        for (const auto& [a, b, c] : surface.triangles) {
            const std::span p = surface.positions;
            const Vec3 centre = (p[a] + p[b] + p[c]) / 3.0F;
            balls_.emplace_back(
                centre, std::max({distance(centre, p[a]), distance(centre, p[b]), distance(centre, p[c])}));
        }
    }

    /// The point of the surface that is nearest to the middle of an edge.
    [[nodiscard]] Embedded snap(const Edge& edge) const {
        const Vec3 point = nearest((lattice_.nodes[edge[0]] + lattice_.nodes[edge[1]]) / 2.0);
        Embedded best{{edge[0], edge[1], edge[0], edge[0]}, Vec4(-1e30F)};
        for (Tet last{}; last != best.nodes && depth(best) < 0;) {
            last = best.nodes;
            for (const Index node : last) {
                for (const Index tet : tets_at_[node]) {
                    const Embedded trial = embed_in(lattice_, lattice_.tets[tet], point);
                    if (depth(trial) > depth(best)) best = trial;
                }
            }
        }
        best.weights *= Vec4(greaterThan(abs(best.weights), Vec4(negligible_weight)));
        best.weights /= dot(best.weights, Vec4(1));
        return best;
    }

private:
    [[nodiscard]] Vec3 nearest(Vec3 from) const {
        Vec3 best = from;
        float reach = 1e18F;
        for (std::size_t i = 0; i < balls_.size(); ++i) {
            const Vec3 offset = Vec3(balls_[i]) - from;
            if (dot(offset, offset) >= square(reach + balls_[i].w)) continue;
            const auto [a, b, c] = surface_.triangles[i];
            const Mat3 corners(surface_.positions[a], surface_.positions[b], surface_.positions[c]);
            const Vec3 point = corners * nearest_weights(from, corners[0], corners[1], corners[2]);
            if (distance(point, from) >= reach) continue;
            reach = distance(point, from);
            best = point;
        }
        return best;
    }

    const TetMesh& lattice_;
    SurfaceView surface_;
    std::vector<std::vector<Index>> tets_at_;
    std::vector<Vec4> balls_;  // around each triangle
};

}  // namespace

void vector_areas(std::span<const Vec3> points, std::span<const Triangle> faces, std::vector<Vec3>& areas) {
    areas.assign(points.size(), Vec3(0));
    for (const Triangle& face : faces) {
        const Vec3 third = cross(points[face[1]] - points[face[0]], points[face[2]] - points[face[0]]) / 6.0F;
        for (const Index point : face) areas[point] += third;
    }
}

void make_shell(const TetMesh& lattice, const SurfaceView& surface, Model& model) {
    const auto [outer, cavities] = sorted_boundary(lattice);
    model.hollow = !cavities.empty();
    model.walls = model.hollow ? cavities : outer;

    const Snapper snapper(lattice, surface);
    Shell& shell = model.shell;
    std::map<Edge, Index> numbers;
    const auto point = [&](Index a, Index b) {
        const auto [entry, fresh] =
            numbers.try_emplace({std::min(a, b), std::max(a, b)}, shell.points.size());
        if (fresh) shell.points.push_back(snapper.snap(entry->first));
        return entry->second;
    };
    for (const auto& [a, b, c] : outer) {
        const Triangle corners{point(a, a), point(b, b), point(c, c)};
        if (outer.size() >= fewest_undivided_faces) {
            shell.faces.push_back(corners);
            continue;
        }
        const Triangle middles{point(a, b), point(b, c), point(c, a)};
        shell.faces.push_back(middles);
        for (int i = 0; i < 3; ++i) shell.faces.push_back({corners[i], middles[i], middles[(i + 2) % 3]});
    }
    finish_shell(model);
}

void finish_shell(Model& model) {
    Shell& shell = model.shell;
    std::vector<Vec3>& rest = shell.rest_points;
    rest.reserve(shell.points.size());
    for (const Embedded& point : shell.points) rest.push_back(point.of(model.network.positions));

    std::vector<std::vector<Index>> fans(rest.size());
    float perimeters = 0;
    for (Index face = 0; face < shell.faces.size(); ++face) {
        for (int i = 0; i < 3; ++i) {
            fans[shell.faces[face][i]].push_back(face);
            perimeters += distance(rest[shell.faces[face][i]], rest[shell.faces[face][(i + 1) % 3]]);
        }
    }
    shell.spacing = std::max(perimeters / (3.0F * shell.faces.size()), 2 * shell.radius);
    shell.fan_starts = {0};
    for (const std::vector<Index>& fan : fans) {
        shell.fans.insert(shell.fans.end(), fan.begin(), fan.end());
        shell.fan_starts.push_back(shell.fans.size());
    }

    std::vector<Vec3> areas;
    vector_areas(rest, shell.faces, areas);
    for (std::size_t i = 0; i < rest.size(); ++i) {
        shell.rest_normals.push_back(areas[i] / (length(areas[i]) + 1e-30F));
        if (areas[i] != Vec3(0)) model.network.patches.push_back({shell.points[i], rest[i], areas[i]});
    }
}

}  // namespace tetrachord::physics::soft
