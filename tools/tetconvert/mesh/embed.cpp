#include "tools/tetconvert/mesh/embed.hpp"

#include <algorithm>
#include <numeric>

#include "tools/geometry/topology.hpp"
#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {
namespace {

constexpr double least_fill = 0.15;  // of its part's mean density; a lighter tet would set the time step

using Weights = glm::dvec4;

/// Barycentric weights in one tet.
class Frame {
public:
    explicit Frame(const std::array<DVec3, 4>& p)
        : origin_(p[0]), inverse_(inverse(DMat3(p[1] - p[0], p[2] - p[0], p[3] - p[0]))) {}

    [[nodiscard]] Weights weights(const DVec3& point) const {
        const DVec3 rest = inverse_ * (point - origin_);
        return {1 - rest.x - rest.y - rest.z, rest};
    }

private:
    DVec3 origin_;
    DMat3 inverse_;
};

/// The share of a tet that lies within another, from its corners' weights in the other. It is clipped by each
/// face in turn.
double share_within(std::array<Weights, 4> p, int face = 0) {
    if (face == 4) return 1;
    const auto inside =
        std::partition(p.begin(), p.end(), [&](const Weights& w) { return w[face] > 0; }) - p.begin();
    if (inside == 0) return 0;
    if (p[3][face] >= 0)
        std::swap(p[3], *std::ranges::min_element(p, {}, [&](const Weights& w) { return w[face]; }));
    if (p[3][face] >= 0) return share_within(p, face + 1);
    // Splitting an edge that crosses the face leaves two tets, each with one crossing fewer.
    const double along = p[0][face] / (p[0][face] - p[3][face]);
    Weights crossing = mix(p[0], p[3], along);
    crossing[face] = 0;
    return along * share_within({p[0], p[1], p[2], crossing}, face) +
           (1 - along) * share_within({crossing, p[1], p[2], p[3]}, face);
}

/// Finds tets of one part of the lattice.
class Locator {
public:
    Locator(const TetMesh& mesh, std::span<const Index> tets) : tree_(faces_of(mesh, tets)) {
        for (const Index tet : tets) frames_.emplace_back(mesh.corners(mesh.tets[tet]));
    }

    /// The tet that holds the point, or else the nearest, by its place in the part.
    [[nodiscard]] Index locate(const DVec3& point, Index guess) const {
        if (guess < frames_.size() && depth(guess, point) >= 0) return guess;
        const geometry::Hit hit = tree_.nearest(point);
        Index best = hit.triangle / 4;
        if (depth(best, point) >= 0) return best;
        tree_.for_each_near({hit.point - 1e-9 * abs(hit.point), hit.point + 1e-9 * abs(hit.point)},
                            [&](Index face) {
                                if (depth(face / 4, point) > depth(best, point)) best = face / 4;
                            });
        return best;
    }

    [[nodiscard]] Weights weights(Index tet, const DVec3& point) const { return frames_[tet].weights(point); }

    /// Adds a tet's volume to those that it overlaps, in proportion.
    void spread(const std::array<DVec3, 4>& corners, std::vector<double>& volumes) const {
        const DAabb box = DAabb::around(corners);
        std::vector<Index> near{locate(centroid(corners), none)};
        const Index nearest = near[0];
        tree_.for_each_near(box, [&](Index face) { near.push_back(face / 4); });
        std::ranges::sort(near);
        near.erase(std::unique(near.begin(), near.end()), near.end());
        std::vector<double> shares;
        for (const Index tet : near) {
            std::array<Weights, 4> p{};
            std::ranges::transform(corners, p.begin(),
                                   [&](const DVec3& corner) { return weights(tet, corner); });
            const bool apart = any(lessThanEqual(max(max(p[0], p[1]), max(p[2], p[3])), Weights(0)));
            shares.push_back((apart ? 0 : share_within(p)) + (tet == nearest ? 1e-6 : 0));
        }
        const double each = signed_volume(corners) / std::accumulate(shares.begin(), shares.end(), 0.0);
        for (std::size_t i = 0; i < near.size(); ++i) volumes[near[i]] += shares[i] * each;
    }

private:
    static TriangleMesh faces_of(const TetMesh& mesh, std::span<const Index> tets) {
        TriangleMesh faces;
        for (const Index tet : tets) {
            const auto first = static_cast<Index>(faces.vertices.size());
            for (const DVec3& corner : mesh.corners(mesh.tets[tet])) faces.vertices.push_back(corner);
            for (const auto& [a, b, c] : tet_faces)
                faces.triangles.push_back({first + a, first + b, first + c});
        }
        return faces;
    }

    [[nodiscard]] double depth(Index tet, const DVec3& point) const {
        const Weights w = weights(tet, point);
        return std::min({w.x, w.y, w.z, w.w});
    }

    geometry::TriangleTree tree_;
    std::vector<Frame> frames_;
};

void share_mass(const Cover::Part& part, const Locator& locator, const TetMesh& solid, Lattice& lattice) {
    std::vector<double> volumes(part.lattice_tets.size(), 0);
    for (const Index tet : part.solid_tets) locator.spread(solid.corners(solid.tets[tet]), volumes);
    const auto own_volume = [&](Index tet) {
        return signed_volume(lattice.mesh.corners(lattice.mesh.tets[tet]));
    };
    const double total = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    double room = 0;
    for (const Index tet : part.lattice_tets) room += own_volume(tet);
    for (std::size_t i = 0; i < volumes.size(); ++i) {
        volumes[i] = std::max(volumes[i], least_fill * total / room * own_volume(part.lattice_tets[i]));
    }
    const double excess = std::accumulate(volumes.begin(), volumes.end(), 0.0) / total;
    for (std::size_t i = 0; i < volumes.size(); ++i)
        lattice.solid_volumes[part.lattice_tets[i]] = static_cast<float>(volumes[i] / excess);
}

/// The part whose surface is nearest to each point.
std::vector<Index> nearest_parts(const Cover& cover, const TetMesh& solid, const std::vector<Vec3>& points) {
    std::vector<Index> parts(points.size(), 0);
    if (cover.parts.size() == 1) return parts;
    std::vector<Index> node_parts(solid.nodes.size());
    for (Index part = 0; part < cover.parts.size(); ++part) {
        for (const Index tet : cover.parts[part].solid_tets) {
            for (const Index node : solid.tets[tet]) node_parts[node] = part;
        }
    }
    const TriangleMesh surface{solid.nodes, boundary_faces(solid)};
    const geometry::TriangleTree tree(surface);
    std::ranges::transform(points, parts.begin(), [&](const Vec3& point) {
        return node_parts[surface.triangles[tree.nearest(point).triangle][0]];
    });
    return parts;
}

}  // namespace

Lattice embed(Cover cover, const TetMesh& solid, const std::vector<Vec3>& drawn) {
    Lattice lattice{.mesh = std::move(cover.mesh)};
    lattice.solid_volumes.resize(lattice.mesh.tets.size());
    std::vector<Locator> locators;
    for (const Cover::Part& part : cover.parts) {
        share_mass(part, locators.emplace_back(lattice.mesh, part.lattice_tets), solid, lattice);
    }
    const std::vector<Index> parts = nearest_parts(cover, solid, drawn);
    Index place = none;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const Locator& locator = locators[parts[i]];
        // The copies of a vertex along a seam must share a tet, or the seam would open.
        if (i == 0 || drawn[i] != drawn[i - 1]) place = locator.locate(drawn[i], place);
        lattice.vertex_tets.push_back(cover.parts[parts[i]].lattice_tets[place]);
        lattice.vertex_weights.emplace_back(locator.weights(place, drawn[i]));
    }
    return lattice;
}

}  // namespace tetrachord::convert
