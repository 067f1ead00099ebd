#include "tools/tetconvert/mesh/cut.hpp"

#include <algorithm>
#include <utility>

#include "tools/geometry/facets.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/tetconvert/mesh/delaunay.hpp"

namespace tetrachord::convert {
namespace {

constexpr int max_trace_steps = 20'000;
constexpr std::array<double, 3> halving_lengths{10, 0.06, 0.015};
constexpr std::size_t usual_tets_per_triangle = 25;
constexpr std::size_t max_halvings = 30'000;

/// Makes a chain of the mesh's edges along the line between two of its nodes.
class LineTracer {
public:
    LineTracer(TetEditor& mesh, Index from, Index to, double snap)
        : mesh_(mesh),
          at_(from),
          to_(to),
          start_(mesh.nodes[from]),
          end_(mesh.nodes[to]),
          direction_(normalize(end_ - start_)),
          snap_(snap) {}

    void trace() {
        for (int step = 0; step < max_trace_steps && at_ != none && !mesh_.joined(at_, to_); ++step) {
            Index next = next_node();
            if (next == none) next = next_on_edge();
            at_ = next != none ? next : next_on_face();
        }
    }

private:
    [[nodiscard]] double along(const DVec3& point) const { return dot(point - start_, direction_); }
    [[nodiscard]] DVec3 aside(const DVec3& point) const { return point - start_ - along(point) * direction_; }
    [[nodiscard]] bool between(const DVec3& point, double reached) const {
        return along(point) > reached && along(point) < along(end_);
    }

    /// The furthest neighbour that is on the line already.
    [[nodiscard]] Index next_node() const {
        Index best = none;
        double reached = along(mesh_.nodes[at_]);
        for (const Index tet : mesh_.around(at_)) {
            for (const Index node : mesh_.opposite(tet, at_)) {
                const DVec3& point = mesh_.nodes[node];
                if (!between(point, reached) || length(aside(point)) > snap_) continue;
                best = node;
                reached = along(point);
            }
        }
        return best;
    }

    /// Splits the furthest edge, opposite the present node, that the line grazes.
    Index next_on_edge() {
        Edge best{none, none};
        DVec3 place = mesh_.nodes[at_] + snap_ * direction_;
        for (const Index tet : mesh_.around(at_)) {
            const Triangle face = mesh_.opposite(tet, at_);
            for (std::size_t i = 0; i < 3; ++i) {
                const Edge edge{face[i], face[(i + 1) % 3]};
                if (edge[0] > edge[1]) continue;
                const DVec3 from = aside(mesh_.nodes[edge[0]]);
                const DVec3 step = aside(mesh_.nodes[edge[1]]) - from;
                const double share = -dot(from, step) / dot(step, step);
                const bool within = share > 0 && share < 1;  // false too for an edge parallel to the line
                if (!within || length(from + share * step) > snap_ / 2) continue;
                const DVec3 point = mix(mesh_.nodes[edge[0]], mesh_.nodes[edge[1]], share);
                if (!between(point, along(place))) continue;
                best = edge;
                place = point;
            }
        }
        return best[0] == none ? none : mesh_.split({best[0], best[1]}, place);
    }

    /// Splits the face through which the way to the end leaves the tets around the present node.
    Index next_on_face() {
        const DVec3 from = mesh_.nodes[at_];
        const DVec3 way = end_ - from;
        for (const Index tet : mesh_.around(at_)) {
            const auto [a, b, c] = mesh_.opposite(tet, at_);
            const DMat3 rays(mesh_.nodes[a] - from, mesh_.nodes[b] - from, mesh_.nodes[c] - from);
            const DVec3 weights(dot(way, cross(rays[1], rays[2])), dot(way, cross(rays[2], rays[0])),
                                dot(way, cross(rays[0], rays[1])));
            if (!all(greaterThan(weights, DVec3(0)))) continue;
            const DVec3 point = from + rays * weights / (weights.x + weights.y + weights.z);
            if (between(point, along(from))) return mesh_.split({a, b, c}, point);
        }
        return none;
    }

    TetEditor& mesh_;
    Index at_;
    Index to_;
    DVec3 start_;
    DVec3 end_;
    DVec3 direction_;
    double snap_;
};

/// Splits every edge that passes through a facet, spreading from node to node across it.
class FacetCutter {
public:
    FacetCutter(TetEditor& mesh, double snap) : mesh_(mesh), snap_(snap) {}

    void cut(const std::vector<Triangle>& facet) {
        origin_ = mesh_.nodes[facet[0][0]];
        normal_ = vector_area(mesh_.nodes, facet[0]);
        if (length(normal_) < square(snap_)) return;
        normal_ = normalize(normal_);
        TriangleMesh alone;
        for (const auto& [a, b, c] : facet) {
            const auto first = static_cast<Index>(alone.vertices.size());
            alone.vertices.insert(alone.vertices.end(), {mesh_.nodes[a], mesh_.nodes[b], mesh_.nodes[c]});
            alone.triangles.push_back({first, first + 1, first + 2});
        }
        tree_.emplace(alone);
        ++mark_;
        for (const Triangle& triangle : facet) {
            for (const Index node : triangle) reach(node);
        }
        while (!waiting_.empty()) {
            const Index node = waiting_.back();
            waiting_.pop_back();
            spread_from(node);
        }
    }

private:
    [[nodiscard]] double height(Index node) const { return dot(mesh_.nodes[node] - origin_, normal_); }
    [[nodiscard]] bool on_facet(const DVec3& point, double within) const {
        return tree_->nearest(point, within).distance <= within;
    }

    void reach(Index node) {
        marks_.resize(mesh_.nodes.size(), 0);
        if (std::exchange(marks_[node], mark_) == mark_) return;
        if (on_facet(mesh_.nodes[node], 2 * snap_)) waiting_.push_back(node);
    }

    void spread_from(Index node) {
        crossing_.clear();
        for (const Index tet : mesh_.around(node)) {
            const Triangle face = mesh_.opposite(tet, node);
            const std::array<double, 3> heights{height(face[0]), height(face[1]), height(face[2])};
            for (std::size_t i = 0; i < 3; ++i) {
                const std::size_t j = (i + 1) % 3;
                if (std::abs(heights[i]) <= snap_) reach(face[i]);
                if (heights[i] > snap_ && heights[j] < -snap_) crossing_.push_back({face[i], face[j]});
            }
        }
        for (const auto& [a, b] : crossing_) {
            const DVec3 point = mix(mesh_.nodes[a], mesh_.nodes[b], height(a) / (height(a) - height(b)));
            if (on_facet(point, snap_) && mesh_.joined(a, b)) reach(mesh_.split({a, b}, point));
        }
    }

    TetEditor& mesh_;
    double snap_;
    std::optional<geometry::TriangleTree> tree_;
    DVec3 origin_{0};
    DVec3 normal_{0};
    std::vector<Index> waiting_;
    std::vector<Edge> crossing_;
    std::vector<Index> marks_;  // equal to `mark_` for the nodes that this facet has reached
    Index mark_ = 0;
};

/// Halves the long edges that the mesh lacks, keeping it Delaunay, so that what is left to trace is short. A
/// split makes edges as long as those it meets, and on long ones that would snowball.
std::vector<Edge> halve_missing(TetEditor& mesh, std::vector<Edge> edges, double shortest, double snap) {
    for (std::size_t halvings = 0;;) {
        std::vector<std::size_t> missing;
        std::vector<DVec3> middles;
        for (std::size_t edge = 0; edge < edges.size(); ++edge) {
            const auto [a, b] = edges[edge];
            if (distance(mesh.nodes[a], mesh.nodes[b]) < shortest || mesh.joined(a, b)) continue;
            missing.push_back(edge);
            middles.push_back((mesh.nodes[a] + mesh.nodes[b]) / 2.0);
        }
        halvings += missing.size();
        if (missing.empty() || halvings > max_halvings) return edges;
        const std::vector<Index> nodes = insert_points(mesh, middles, snap);
        for (std::size_t i = 0; i < nodes.size(); ++i)
            edges.push_back({nodes[i], std::exchange(edges[missing[i]][1], nodes[i])});
    }
}

bool cut_facets(TetEditor& mesh, const std::vector<std::vector<Triangle>>& facets,
                std::span<const Edge> edges, double snap, std::size_t max_tets) {
    for (const auto& [a, b] : edges) {
        if (a != b) LineTracer(mesh, a, b, snap).trace();
        if (mesh.size() > max_tets) return false;
    }
    FacetCutter cutter(mesh, snap);
    for (const std::vector<Triangle>& facet : facets) {
        cutter.cut(facet);
        if (mesh.size() > max_tets) return false;
    }
    return true;
}

}  // namespace

std::optional<TetEditor> cut_space(const TriangleMesh& surface, double snap, std::size_t max_tets) {
    TetEditor uncut = make_hull();
    const std::vector<Index> nodes = insert_points(uncut, surface.vertices, snap);
    TriangleMesh snapped{uncut.nodes};
    for (const auto& [a, b, c] : surface.triangles)
        snapped.triangles.push_back({nodes[a], nodes[b], nodes[c]});
    const geometry::Facets flat = geometry::find_facets(snapped, snap / 2);
    const std::vector<Edge> borders = facet_borders(snapped, flat);
    std::vector<std::vector<Triangle>> facets(flat.triangles.size());
    for (std::size_t facet = 0; facet < facets.size(); ++facet) {
        for (const Index face : flat.triangles[facet]) facets[facet].push_back(snapped.triangles[face]);
    }

    // Halving helps among broad walls and hurts along thin rods. Cutting is cheap beside clearing up after
    // it, so each length is tried and the smallest result kept.
    std::optional<TetEditor> best;
    for (const double shortest : halving_lengths) {
        TetEditor mesh = uncut;
        const std::vector<Edge> edges = halve_missing(mesh, borders, shortest, snap);
        if (cut_facets(mesh, facets, edges, snap, best ? best->size() - 1 : max_tets)) best = std::move(mesh);
        if (best && best->size() < usual_tets_per_triangle * surface.triangles.size()) break;
    }
    return best;
}

}  // namespace tetrachord::convert
