// Even remeshing by edge splits, collapses and flips, after Botsch and Kobbelt, "A Remeshing Approach to
// Multiresolution Modeling" (2004). We never move a vertex, so that none leaves the surface or crosses a thin
// wall; evenness comes from splitting finely and then collapsing the shortest edges.
#include "tools/springgen/acoustics/remesh.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "formats/connectivity.hpp"

namespace tetrachord::springgen {
namespace {

constexpr Index no_vertex = ~Index{0};

// A collapse costs its squared length. One that leaves the surface at a right angle costs this many times
// that again, and this share of the squared spacing: just enough that the rim of a thin wall survives.
constexpr double shape_weight = 6;
constexpr double crease_weight = 2.5;
constexpr double stretch_weight = 2;  // on the squared excess of the longest new edge over the spacing

constexpr double flat_slope = 1e-3;   // allows for the rounding of a text file's coordinates
constexpr double flat_cosine = 0.94;  // 20 degrees; a sharper edge is a crease, and is not flipped

// Enough for a box, and too many for a part to be turned inside out. A hole through a part needs as many.
constexpr std::size_t fewest_in_part = 8;

bool has_corner(const Triangle& t, Index vertex) {
    return t[0] == vertex || t[1] == vertex || t[2] == vertex;
}

/// The same triangle, starting at `vertex`.
Triangle from_corner(Triangle t, Index vertex) {
    std::ranges::rotate(t, std::ranges::find(t, vertex));
    return t;
}

/// A mesh that knows the triangles around each vertex. It need not be manifold.
class Remesher {
public:
    Remesher(const TriangleMesh& mesh, std::size_t target)
        : mesh_{mesh.vertices, {}},
          fans_(mesh.vertices.size()),
          part_of_(mesh.vertices.size()),
          spacing_(even_spacing(area(mesh), target)) {
        for (const Triangle& t : mesh.triangles) add(t);
        const std::vector<std::vector<Index>> parts = connected_parts(mesh).sets();
        for (Index part = 0; part < parts.size(); ++part) {
            for (const Index vertex : parts[part]) part_of_[vertex] = part;
            part_sizes_.push_back(parts[part].size());
        }
        // Small parts and holes, which cannot be thinned, may take only half of the vertices from the rest.
        const auto euler = std::ssize(mesh.vertices) - std::ssize(mesh.triangles) / 2;
        const auto holes =
            static_cast<std::size_t>(std::max<std::ptrdiff_t>(std::ssize(parts) - euler / 2, 0));
        target_ = std::max(target, target / 2 + fewest_in_part * (parts.size() + holes));
    }

    void split_long_edges() {
        for (double limit = longest_edge(); limit > split_length();) {
            limit = std::max(limit * 0.7, split_length());
            // Splitting a sliver leaves more long edges side by side, which would double at every turn.
            collapse_flat_below(limit / 4);
            while (split_above(limit)) {
            }
        }
    }

    TriangleMesh thin() {
        // Triangles may turn further only once nothing else will reach the target.
        for (const double least_cosine : {0.7, 0.1}) {
            while (vertex_count() > target_ && collapse_cheapest(least_cosine)) {
                if (vertex_count() < 4 * target_) flip_edges();
            }
        }
        for (int pass = 0; pass < 8 && flip_edges();) ++pass;
        std::erase_if(mesh_.triangles, [](const Triangle& t) { return t[0] == no_vertex; });
        mesh_.vertices = keep_used(mesh_.vertices, mesh_.triangles);
        return mesh_;
    }

private:
    [[nodiscard]] double split_length() const { return 0.85 * spacing_; }
    [[nodiscard]] double span(Edge e) const { return distance(mesh_.vertices[e[0]], mesh_.vertices[e[1]]); }
    [[nodiscard]] DVec3 normal(const Triangle& t) const {
        return unit_or_zero(vector_area(mesh_.vertices, t));
    }

    [[nodiscard]] std::size_t vertex_count() const {
        return std::ranges::count_if(fans_, [](const auto& fan) { return !fan.empty(); });
    }

    [[nodiscard]] std::vector<Edge> edges() const {
        std::vector<Edge> all;
        for (const Triangle& t : mesh_.triangles) {
            for (std::size_t i = 0; i < 3; ++i) {
                if (t[i] < t[(i + 1) % 3]) all.push_back({t[i], t[(i + 1) % 3]});
            }
        }
        return all;
    }

    [[nodiscard]] double longest_edge() const {
        double longest = 0;
        for (const Edge& edge : edges()) longest = std::max(longest, span(edge));
        return longest;
    }

    /// The triangle that runs from a to b, if there is exactly one.
    [[nodiscard]] Index left_of(Index a, Index b) const {
        Index found = no_vertex;
        for (const Index face : fans_[a]) {
            if (from_corner(mesh_.triangles[face], a)[1] != b) continue;
            if (found != no_vertex) return no_vertex;
            found = face;
        }
        return found;
    }

    [[nodiscard]] bool joined(Index a, Index b) const {
        return std::ranges::any_of(fans_[a],
                                   [&](Index face) { return has_corner(mesh_.triangles[face], b); });
    }

    void add(const Triangle& t) {
        for (const Index vertex : t) fans_[vertex].push_back(static_cast<Index>(mesh_.triangles.size()));
        mesh_.triangles.push_back(t);
    }

    void remove(Index face) {
        for (const Index vertex : mesh_.triangles[face]) std::erase(fans_[vertex], face);
        mesh_.triangles[face].fill(no_vertex);
    }

    void move_corner(Index face, Index from, Index to) {
        *std::ranges::find(mesh_.triangles[face], from) = to;
        std::erase(fans_[from], face);
        fans_[to].push_back(face);
    }

    bool split_above(double limit) {
        std::vector<std::pair<double, Edge>> queue;
        for (const Edge& edge : edges()) {
            if (span(edge) > limit) queue.emplace_back(-span(edge), edge);
        }
        std::ranges::sort(queue);
        for (const auto& [order, edge] : queue) split(edge[0], edge[1]);
        return !queue.empty();
    }

    void split(Index a, Index b) {
        const auto middle = static_cast<Index>(fans_.size());
        mesh_.vertices.push_back((mesh_.vertices[a] + mesh_.vertices[b]) / 2.0);
        fans_.emplace_back();
        part_of_.push_back(part_of_[a]);
        ++part_sizes_[part_of_[a]];
        for (const Index face : std::vector(fans_[a])) {
            Triangle half = mesh_.triangles[face];
            if (!has_corner(half, b)) continue;
            *std::ranges::find(half, b) = middle;
            move_corner(face, a, middle);
            add(half);
        }
    }

    [[nodiscard]] double collapse_cost(Index from, Index to, const std::vector<DVec3>& normals) const {
        const DVec3 step = mesh_.vertices[to] - mesh_.vertices[from];
        const double length2 = dot(step, step);
        if (length2 == 0) return 0;
        double height2 = 0;
        double longest = 0;
        for (const Index face : fans_[from]) {
            height2 = std::max(height2, square(dot(normals[face], step)));
            longest = std::max(longest, span({to, from_corner(mesh_.triangles[face], from)[1]}));
        }
        return length2 + square(std::max(longest - spacing_, 0.0)) * stretch_weight +
               height2 * (shape_weight + crease_weight * square(spacing_) / length2);
    }

    /// Whether a collapse keeps the topology (the link condition) and turns no triangle over.
    [[nodiscard]] bool can_collapse(Index from, Index to, double least_cosine) const {
        if (part_sizes_[part_of_[from]] <= fewest_in_part) return false;
        int shared_faces = 0;
        int shared_neighbours = 0;
        for (const Index face : fans_[from]) {
            const Triangle t = from_corner(mesh_.triangles[face], from);
            if (t[1] != to && joined(t[1], to)) ++shared_neighbours;
            if (has_corner(t, to)) {
                ++shared_faces;
                continue;
            }
            const DVec3 before = vector_area(mesh_.vertices, t);
            const DVec3 after = vector_area(mesh_.vertices, {to, t[1], t[2]});
            if (length(after) <= 1e-6 * square(span({t[1], t[2]}))) return false;
            if (dot(before, after) < least_cosine * length(before) * length(after)) return false;
        }
        return shared_faces > 0 && shared_neighbours == shared_faces;
    }

    /// Collapses the cheapest edges that do not touch each other. Returns whether there were any.
    bool collapse_cheapest(double least_cosine) {
        std::erase_if(mesh_.triangles, [](const Triangle& t) { return t[0] == no_vertex; });
        for (auto& fan : fans_) fan.clear();
        std::vector<DVec3> normals;
        for (const Triangle& t : std::exchange(mesh_.triangles, {})) {
            add(t);
            normals.push_back(normal(t));
        }
        std::vector<std::tuple<double, Index, Index>> queue;
        for (const auto& [a, b] : edges()) {
            queue.emplace_back(collapse_cost(a, b, normals), a, b);
            queue.emplace_back(collapse_cost(b, a, normals), b, a);
        }
        std::ranges::sort(queue);

        // A pass looks at few enough candidates that a dear collapse never goes before a cheap one that
        // waits.
        const std::size_t excess = vertex_count() - target_;
        const std::size_t quota = std::min(queue.size() / 5, 2 * excess + 16);
        std::vector<bool> touched(fans_.size());
        std::size_t seen = 0;
        std::size_t done = 0;
        for (const auto& [cost, from, to] : queue) {
            if (seen > quota || done == excess) break;
            if (touched[from] || touched[to]) {
                ++seen;
            } else if (can_collapse(from, to, least_cosine)) {
                collapse(from, to);
                touched[from] = touched[to] = true;
                ++done;
            }
        }
        return done > 0;
    }

    /// Collapses only the short edges whose loss leaves the shape as it is.
    void collapse_flat_below(double limit) {
        const auto is_free = [&](Index from, Index to) {
            const DVec3 step = mesh_.vertices[to] - mesh_.vertices[from];
            const auto stays_in = [&](Index face) {
                return std::abs(dot(normal(mesh_.triangles[face]), step)) <= flat_slope * length(step);
            };
            return std::ranges::all_of(fans_[from], stays_in) && can_collapse(from, to, flat_cosine);
        };
        for (const auto& [a, b] : edges()) {
            if (span({a, b}) >= limit) continue;
            if (is_free(b, a)) {
                collapse(b, a);
            } else if (is_free(a, b)) {
                collapse(a, b);
            }
        }
    }

    void collapse(Index from, Index to) {
        --part_sizes_[part_of_[from]];
        for (const Index face : std::vector(fans_[from])) {
            if (has_corner(mesh_.triangles[face], to)) {
                remove(face);
            } else {
                move_corner(face, from, to);
            }
        }
    }

    /// Flips an edge between nearly coplanar triangles if that makes them Delaunay.
    bool flip(Index a, Index b) {
        const Index left = left_of(a, b);
        const Index right = left_of(b, a);
        if (left == no_vertex || right == no_vertex) return false;
        const Index c = from_corner(mesh_.triangles[left], a)[2];
        const Index d = from_corner(mesh_.triangles[right], b)[2];
        const auto cotangent_at = [&](Index apex) {
            const DVec3 to_a = mesh_.vertices[a] - mesh_.vertices[apex];
            const DVec3 to_b = mesh_.vertices[b] - mesh_.vertices[apex];
            return dot(to_a, to_b) / std::max(length(cross(to_a, to_b)), 1e-12 * square(spacing_));
        };
        if (cotangent_at(c) + cotangent_at(d) > -1e-3 || joined(c, d)) return false;

        const DVec3 mean =
            unit_or_zero(vector_area(mesh_.vertices, {a, b, c}) + vector_area(mesh_.vertices, {b, a, d}));
        if (dot(normal({a, b, c}), normal({b, a, d})) < flat_cosine) return false;
        if (std::min(dot(normal({a, d, c}), mean), dot(normal({b, c, d}), mean)) < flat_cosine) return false;
        move_corner(left, b, d);
        move_corner(right, a, c);
        return true;
    }

    bool flip_edges() {
        bool any = false;
        for (const auto& [a, b] : edges()) any = flip(a, b) || any;
        return any;
    }

    TriangleMesh mesh_;  // a removed triangle's corners are no_vertex
    std::vector<std::vector<Index>> fans_;
    std::vector<Index> part_of_;
    std::vector<std::size_t> part_sizes_;  // in vertices
    std::size_t target_;
    double spacing_;  // m
};

}  // namespace

DisjointSets connected_parts(const TriangleMesh& mesh) {
    DisjointSets parts(mesh.vertices.size());
    for (const Triangle& t : mesh.triangles) {
        parts.join(t[0], t[1]);
        parts.join(t[0], t[2]);
    }
    return parts;
}

TriangleMesh coarsened(const TriangleMesh& mesh, std::size_t vertices) {
    return Remesher(mesh, vertices).thin();
}

TriangleMesh remeshed(const TriangleMesh& mesh, std::size_t vertices) {
    Remesher remesher(mesh, vertices);
    remesher.split_long_edges();
    return remesher.thin();
}

}  // namespace tetrachord::springgen
