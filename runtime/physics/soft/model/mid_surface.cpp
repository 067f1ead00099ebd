// One side of the wall is moved to its middle and divided finely. Lloyd's iteration then spreads the nodes
// over it, and the mesh is the dual of their cells (Valette and Chassery, "Approximated Centroidal Voronoi
// Diagrams for Uniform Polygonal Mesh Coarsening", 2004). Nodes on the rim stay on it, and corners stay put.
#include "runtime/physics/soft/model/mid_surface.hpp"

#include <cmath>
#include <map>
#include <set>

#include "formats/connectivity.hpp"
#include "formats/support/disjoint_sets.hpp"
#include "formats/support/nearest_point.hpp"
#include "formats/support/tree.hpp"

namespace tetrachord::physics::soft {
namespace {

// The thickest wall, in spacings of the nodes. A closed wall mostly stretches, so a lattice serves it sooner.
constexpr float thickest_open = 0.7F;
constexpr float thickest_closed = 0.3F;

constexpr float area_doubt = 0.12F;        // how far one side may fall short of half the boundary
constexpr float uneven_share = 0.1F;       // of the side, which may be under half as thick as the mean
constexpr std::size_t fine_vertices = 40;  // for each node
constexpr std::size_t most_slivers = 12;   // together
constexpr int lloyd_rounds = 30;
constexpr float corner_cosine = 0.8F;

struct Mesh {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;

    [[nodiscard]] Mat3 corners(const Triangle& t) const {
        return {positions[t[0]], positions[t[1]], positions[t[2]]};
    }
    [[nodiscard]] Vec3 vector_area(const Triangle& t) const {
        return cross(positions[t[1]] - positions[t[0]], positions[t[2]] - positions[t[0]]) / 2.0F;
    }
    [[nodiscard]] float area() const {
        double sum = 0;
        for (const Triangle& triangle : triangles) sum += length(vector_area(triangle));
        return sum;
    }
    void drop_unused() {
        std::vector<Vec3> used;
        for (const Index vertex : renumber_used(positions.size(), triangles))
            used.push_back(positions[vertex]);
        positions = std::move(used);
    }
};

float even_spacing(float area, std::size_t nodes) {
    return std::sqrt(area / (0.866F * static_cast<float>(nodes)));
}

/// Each directed edge, in order, with its triangle.
using HalfEdges = std::vector<std::pair<Edge, Index>>;

HalfEdges half_edges(const std::vector<Triangle>& triangles) {
    HalfEdges edges;
    for (Index t = 0; t < triangles.size(); ++t) {
        for (int i = 0; i < 3; ++i) edges.push_back({{triangles[t][i], triangles[t][(i + 1) % 3]}, t});
    }
    std::ranges::sort(edges);
    return edges;
}

Index triangle_across(const HalfEdges& edges, const Edge& edge) {
    const Edge back{edge[1], edge[0]};
    const auto twin = std::ranges::lower_bound(edges, std::pair(back, Index{0}));
    return twin != edges.end() && twin->first == back ? twin->second : no_index;
}

/// From each triangle to the nearest that faces the other way, or `reach` if none is nearer.
std::vector<float> wall_depths(const Mesh& mesh, std::span<const Vec3> normals, float reach) {
    std::vector<Vec3> centres;
    centres.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles)
        centres.push_back(mesh.corners(triangle) * Vec3(1.0F / 3));
    const TreeShape tree = split_at_medians(centres, 4);
    const std::vector<Aabb> boxes = fit_boxes(tree.links, [&](Index place) {
        const Mat3 p = mesh.corners(mesh.triangles[tree.order[place]]);
        return Aabb::around(std::array{p[0], p[1], p[2]});
    });
    std::vector<float> depths(centres.size(), reach);
    for (Index t = 0; t < centres.size(); ++t) {
        walk_tree(
            tree.links,
            [&](Index box) { return boxes[box].distance_squared(centres[t]) < square(depths[t]); },
            [&](Index place) {
                if (dot(normals[t], normals[tree.order[place]]) > -0.8F) return;
                const Mat3 p = mesh.corners(mesh.triangles[tree.order[place]]);
                depths[t] = std::min(depths[t],
                                     distance(p * nearest_weights(centres[t], p[0], p[1], p[2]), centres[t]));
            });
    }
    return depths;
}

/// The larger side of the wall, without its rim. Empty if much of it is not about `thickness` thick.
Mesh one_side(const Mesh& mesh, float thickness) {
    std::vector<Vec3> normals;
    normals.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles)
        normals.push_back(mesh.vector_area(triangle) / (length(mesh.vector_area(triangle)) + 1e-30F));
    // The facets of a curved wall's two sides do not match.
    const float sag = 0.08F * even_spacing(mesh.area(), mesh.positions.size());
    const float reach = 2 * thickness + sag;
    const std::vector<float> depths = wall_depths(mesh, normals, reach);
    DisjointSets sides(normals.size());
    const HalfEdges edges = half_edges(mesh.triangles);
    for (const auto& [edge, t] : edges) {
        const Index other = triangle_across(edges, edge);
        if (other != no_index && std::max(depths[t], depths[other]) < reach &&
            dot(normals[t], normals[other]) > -0.3F)
            sides.join(t, other);
    }
    std::vector<float> areas(normals.size());
    for (Index t = 0; t < areas.size(); ++t)
        areas[sides.find(t)] += length(mesh.vector_area(mesh.triangles[t]));
    const auto largest = static_cast<Index>(std::ranges::max_element(areas) - areas.begin());
    // A sliver may have been taken for a rim. Of what is left, only the other side is large.
    DisjointSets rest(areas.size());
    for (const auto& [edge, t] : edges) {
        const Index other = triangle_across(edges, edge);
        if (other != no_index && sides.find(t) != largest && sides.find(other) != largest)
            rest.join(t, other);
    }
    std::vector<std::size_t> counts(areas.size());
    for (Index t = 0; t < areas.size(); ++t) ++counts[rest.find(t)];
    Mesh side{mesh.positions};
    float uneven = 0;
    for (Index t = 0; t < areas.size(); ++t) {
        if (counts[rest.find(t)] <= std::min(most_slivers, counts.size() / 20) || sides.find(t) == largest)
            side.triangles.push_back(mesh.triangles[t]);
        if (depths[t] < thickness / 2 - sag) uneven += length(mesh.vector_area(mesh.triangles[t])) / 2;
    }
    side.drop_unused();
    return uneven < uneven_share * areas[largest] ? side : Mesh{};
}

void divide(Mesh& mesh) {
    std::map<Edge, Index> middles;
    const auto middle = [&](Index a, Index b) {
        const auto [entry, fresh] =
            middles.try_emplace({std::min(a, b), std::max(a, b)}, mesh.positions.size());
        if (fresh) mesh.positions.push_back((mesh.positions[a] + mesh.positions[b]) / 2.0F);
        return entry->second;
    };
    for (const auto& [a, b, c] : std::exchange(mesh.triangles, {})) {
        const Triangle inner{middle(a, b), middle(b, c), middle(c, a)};
        mesh.triangles.insert(
            mesh.triangles.end(),
            {inner, {a, inner[0], inner[2]}, {b, inner[1], inner[0]}, {c, inner[2], inner[1]}});
    }
}

class Clusters {
public:
    Clusters(const Mesh& fine, std::size_t nodes)
        : fine_(fine),
          spacing_(even_spacing(fine.area(), nodes)),
          neighbours_(fine.positions.size()),
          on_rim_(fine.positions.size()),
          gaps_(fine.positions.size(), max_gap) {
        vector_areas(fine.positions, fine.triangles, areas_);
        const float perimeter = find_rim();
        while (static_cast<float>(seeds_.size()) * spacing_ < perimeter && seed_farthest(true)) {
        }
        for (nodes += seeds_.size() / 2; seeds_.size() < nodes && seed_farthest(false);) {
        }
        for (int round = 0; round < lloyd_rounds; ++round) {
            grow_cells();
            centre_seeds();
        }
        grow_cells();
    }

    [[nodiscard]] Mesh dual() const {
        Mesh mesh;
        for (const Seed& seed : seeds_) mesh.positions.push_back(seed.position);
        std::set<Triangle> found;
        for (const auto& [a, b, c] : fine_.triangles) {
            Triangle cells{cells_[a], cells_[b], cells_[c]};
            std::ranges::rotate(cells, std::ranges::min_element(cells));
            if (dot(mesh.vector_area(cells), normalize(areas_[a])) > 0.03F * square(spacing_))
                found.insert(cells);
        }
        mesh.triangles.assign(found.begin(), found.end());
        mesh.drop_unused();
        return mesh;
    }

private:
    static constexpr float max_gap = 1e30F;

    struct Seed {
        Index vertex = 0;
        Vec3 position{0};
        bool corner = false;
    };

    /// Seeds the corners, sharpest first, and returns the rim's length.
    float find_rim() {
        const HalfEdges edges = half_edges(fine_.triangles);
        std::map<Index, std::array<Vec3, 2>> tangents;
        float perimeter = 0;
        for (const auto& [edge, t] : edges) {
            neighbours_[edge[0]].push_back(edge[1]);
            if (triangle_across(edges, edge) != no_index) continue;
            neighbours_[edge[1]].push_back(edge[0]);
            on_rim_[edge[0]] = true;
            const Vec3 along = fine_.positions[edge[1]] - fine_.positions[edge[0]];
            tangents[edge[0]][0] = tangents[edge[1]][1] = along / (length(along) + 1e-30F);
            perimeter += length(along);
        }
        std::set<std::pair<float, Index>> turns;
        for (const auto& [vertex, both] : tangents) turns.emplace(dot(both[0], both[1]), vertex);
        for (const auto& [cosine, vertex] : turns) {
            if (cosine < corner_cosine && gaps_[vertex] > square(spacing_ / 2)) add_seed(vertex, true);
        }
        return perimeter;
    }

    void add_seed(Index vertex, bool corner) {
        const Vec3 at = seeds_.emplace_back(Seed{vertex, fine_.positions[vertex], corner}).position;
        for (std::size_t i = 0; i < gaps_.size(); ++i)
            gaps_[i] = std::min(gaps_[i], dot(fine_.positions[i] - at, fine_.positions[i] - at));
    }

    bool seed_farthest(bool on_rim) {
        Index best = no_index;
        float widest = square(0.4F * spacing_);
        for (Index i = 0; i < gaps_.size(); ++i) {
            if (gaps_[i] <= widest || on_rim_[i] != on_rim) continue;
            best = i;
            widest = gaps_[i];
        }
        if (best != no_index) add_seed(best, false);
        return best != no_index;
    }

    /// Cells spread along edges, so that none leaps a gap. The rim belongs to its own seeds.
    void grow_cells() {
        cells_.assign(gaps_.size(), 0);
        std::ranges::fill(gaps_, max_gap);
        std::vector<Index> waiting;
        for (Index cell = 0; cell < seeds_.size(); ++cell) {
            cells_[waiting.emplace_back(seeds_[cell].vertex)] = cell;
            gaps_[seeds_[cell].vertex] = 0;
        }
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            const Index cell = cells_[waiting[next]];
            const Seed& seed = seeds_[cell];
            for (const Index vertex : neighbours_[waiting[next]]) {
                const Vec3 offset = fine_.positions[vertex] - seed.position;
                if (dot(offset, offset) >= gaps_[vertex] || (on_rim_[vertex] && !on_rim_[seed.vertex]))
                    continue;
                gaps_[vertex] = dot(offset, offset);
                cells_[waiting.emplace_back(vertex)] = cell;
            }
        }
    }

    void centre_seeds() {
        std::vector<Vec4> sums(seeds_.size(), Vec4(0));
        const auto counts = [&](Index i) { return on_rim_[i] == on_rim_[seeds_[cells_[i]].vertex]; };
        for (Index i = 0; i < cells_.size(); ++i) {
            if (counts(i)) sums[cells_[i]] += Vec4(fine_.positions[i], 1) * (length(areas_[i]) + 1e-30F);
        }
        std::vector<float> least(seeds_.size(), max_gap);
        for (Index i = 0; i < cells_.size(); ++i) {
            Seed& seed = seeds_[cells_[i]];
            const Vec3 offset = Vec3(sums[cells_[i]]) / sums[cells_[i]].w - fine_.positions[i];
            if (seed.corner || !counts(i) || dot(offset, offset) >= least[cells_[i]]) continue;
            least[cells_[i]] = dot(offset, offset);
            const Vec3 aside =
                offset - areas_[i] * dot(areas_[i], offset) / (dot(areas_[i], areas_[i]) + 1e-35F);
            seed = {i, fine_.positions[i] + (on_rim_[i] ? Vec3(0) : aside)};
        }
    }

    const Mesh& fine_;
    float spacing_;
    std::vector<std::vector<Index>> neighbours_;
    std::vector<bool> on_rim_;
    std::vector<Vec3> areas_;
    std::vector<Seed> seeds_;
    std::vector<Index> cells_;
    std::vector<float> gaps_;  // squared, from each vertex to its seed
};

bool has_rim(const HalfEdges& edges) {
    return std::ranges::any_of(
        edges, [&](const auto& each) { return triangle_across(edges, each.first) == no_index; });
}

bool is_connected(const Mesh& mesh, const HalfEdges& edges) {
    DisjointSets parts(mesh.triangles.size());
    for (const auto& [edge, t] : edges) {
        if (const Index other = triangle_across(edges, edge); other != no_index) parts.join(t, other);
    }
    return mesh.triangles.size() > 1 && parts.sets().size() == 1;
}

}  // namespace

std::optional<MidSurface> find_mid_surface(const SurfaceView& boundary, double volume, std::size_t nodes) {
    const Mesh whole{{boundary.positions.begin(), boundary.positions.end()},
                     {boundary.triangles.begin(), boundary.triangles.end()}};
    const float half = whole.area() / 2;
    const float spacing = even_spacing(half, nodes);
    if (!(volume < thickest_open * spacing * half)) return std::nullopt;
    Mesh side = one_side(whole, static_cast<float>(volume / half));
    const float area = side.area();
    if (std::abs(area / half - 1) > area_doubt) return std::nullopt;
    const bool open = has_rim(half_edges(side.triangles));
    const auto thickness = static_cast<float>(volume / (open ? area : half));
    if (thickness > (open ? thickest_open : thickest_closed) * spacing) return std::nullopt;

    std::vector<Vec3> normals;
    vector_areas(side.positions, side.triangles, normals);
    for (std::size_t i = 0; i < normals.size(); ++i)
        side.positions[i] -= normals[i] * (thickness / 2 / (length(normals[i]) + 1e-30F));
    float enclosed = 0;  // a very thin ball's inside may have come out the larger
    for (const Triangle& triangle : side.triangles) enclosed += determinant(side.corners(triangle));
    for (Triangle& triangle : side.triangles) {
        if (!open && enclosed < 0) std::swap(triangle[1], triangle[2]);
    }
    while (side.positions.size() < fine_vertices * nodes) divide(side);

    // Cells that meet in the wrong way leave a hole or a fin. Another count seldom does.
    for (std::size_t fewer = 0; fewer < 4; ++fewer) {
        Mesh mesh = Clusters(side, nodes - fewer * (1 + nodes / 50)).dual();
        const HalfEdges edges = half_edges(mesh.triangles);
        if (std::ranges::adjacent_find(edges, {}, &HalfEdges::value_type::first) == edges.end() &&
            has_rim(edges) == open && is_connected(mesh, edges) &&
            mesh.area() > (1 - area_doubt) * side.area())
            return MidSurface{std::move(mesh.positions), std::move(mesh.triangles), thickness, open};
    }
    return std::nullopt;
}

}  // namespace tetrachord::physics::soft
