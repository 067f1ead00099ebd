#include "tools/tetconvert/repair/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/geometry/topology.hpp"
#include "tools/tetconvert/mesh/quadric.hpp"

namespace tetrachord::convert {
namespace {

constexpr double length_as_error = 1e-3;  // so that flat areas too lose their shortest edges first
constexpr double fair_triangle = 0.35;    // no collapse makes a triangle less round, unless one was already
constexpr double sharp_cosine = 0.5;
constexpr double least_turn_cosine = 0.3;
constexpr std::size_t sorted_below =
    100'000;  // triangles; beyond it, the order in memory is faster and as good

/// 1 for an equilateral triangle, and 0 for a line.
double triangle_roundness(const std::array<DVec3, 3>& p, const DVec3& twice_area) {
    const double squares =
        dot(p[1] - p[0], p[1] - p[0]) + dot(p[2] - p[1], p[2] - p[1]) + dot(p[0] - p[2], p[0] - p[2]);
    return 2 * std::numbers::sqrt3 * length(twice_area) / (squares + 1e-300);
}

class Simplifier {
public:
    Simplifier(TriangleMesh& mesh, std::vector<Index>& tags)
        : points_(mesh.vertices),
          triangles_(mesh.triangles),
          tags_(tags),
          quadrics_(points_.size()),
          on_border_(points_.size()) {
        index();
        for (const Triangle& triangle : triangles_) add_planes(triangle);
    }

    void run(const SimplifyStage& stage) {
        // When few edges can go, more are tried; when that fails too, a stage that must finish stops being
        // choosy.
        double window = 0.25;
        fair_ = fair_triangle;
        while (triangles_.size() > stage.triangles) {
            const std::size_t before = triangles_.size();
            const bool exhausted = pass(stage, window);
            if (before - triangles_.size() > before / 50) continue;
            if (!exhausted && window < 1) {
                window *= 2;
            } else if (std::isinf(stage.error) && fair_ > 0) {
                fair_ = 0;
                window = 0.25;
            } else {
                return;
            }
        }
    }

    /// The root of the mean squared distance of the vertices from the planes that they stand for.
    [[nodiscard]] double error() const {
        double sum = 0;
        for (const Triangle& triangle : triangles_) sum += quadrics_[triangle[0]].error(points_[triangle[0]]);
        return std::sqrt(sum / triangles_.size());
    }

private:
    [[nodiscard]] std::span<const Index> around(Index point) const {
        return std::span(members_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
    }

    void index() {
        starts_.assign(points_.size() + 2, 0);
        for (const Triangle& triangle : triangles_) {
            for (const Index point : triangle) ++starts_[point + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        members_.resize(3 * triangles_.size());
        for (Index i = 0; i < members_.size(); ++i) members_[starts_[triangles_[i / 3][i % 3] + 1]++] = i / 3;
    }

    /// An open edge adds a plane at right angles to its face, which keeps the outline of a sheet.
    void add_planes(const Triangle& triangle) {
        const DVec3 normal = vector_area(points_, triangle);
        const double area = length(normal);
        if (area == 0) return;
        const Quadric plane(normal / area, points_[triangle[0]], area);
        for (std::size_t i = 0; i < 3; ++i) {
            const Index a = triangle[i];
            const Index b = triangle[(i + 1) % 3];
            quadrics_[a] += plane;
            if (faces_at(a, b) != 1) continue;
            const Quadric fence(normalize(cross(points_[b] - points_[a], normal / area)), points_[a],
                                4 * area);
            for (const Index end : {a, b}) {
                quadrics_[end] += fence;
                on_border_[end] = true;
            }
        }
    }

    [[nodiscard]] std::ptrdiff_t faces_at(Index a, Index b) const {
        if (around(a).size() > around(b).size()) std::swap(a, b);
        return std::ranges::count_if(around(a), [&](Index triangle) { return has(triangles_[triangle], b); });
    }

    /// Returns whether every edge within the stage's error was tried.
    bool pass(const SimplifyStage& stage, double window) {
        std::vector<std::pair<float, Edge>> edges;
        for (const Triangle& triangle : triangles_) {
            for (std::size_t i = 0; i < 3; ++i) {
                const Index a = triangle[i];
                const Index b = triangle[(i + 1) % 3];
                if (a > b && !(on_border_[a] && on_border_[b])) continue;
                const Quadric both = quadrics_[a] + quadrics_[b];
                const double error = both.error(both.best_near((points_[a] + points_[b]) / 2.0));
                const DVec3 span = length_as_error * (points_[a] - points_[b]);
                if (error <= square(stage.error))
                    edges.push_back({static_cast<float>(error + dot(span, span)), {a, b}});
            }
        }
        const auto wanted = static_cast<std::size_t>(window * 1.5 * triangles_.size());
        const bool exhausted = edges.size() <= wanted;
        if (!exhausted) {
            std::vector<float> costs(edges.size());
            std::ranges::transform(edges, costs.begin(), [](const auto& edge) { return edge.first; });
            std::ranges::nth_element(costs, costs.begin() + static_cast<std::ptrdiff_t>(wanted));
            std::erase_if(edges, [&](const auto& edge) { return edge.first > costs[wanted]; });
        }
        if (triangles_.size() < sorted_below) std::ranges::sort(edges);

        std::vector<bool> merged(points_.size());
        left_ = triangles_.size();
        for (const auto& [cost, edge] : edges) {
            const auto [a, b] = edge;
            if (left_ > stage.triangles && !merged[a] && !merged[b]) merged[a] = merged[b] = collapse(a, b);
        }
        std::erase_if(tags_, [&](const Index& tag) { return triangles_[&tag - tags_.data()][0] == none; });
        std::erase_if(triangles_, [](const Triangle& triangle) { return triangle[0] == none; });
        index();
        return exhausted;
    }

    /// Gathers the triangles at either end, and says whether the ends share only the edge's own neighbours.
    bool gather(Index a, Index b) {
        fan_.clear();
        std::array<std::vector<Index>, 3>& near = near_;  // of a, of b, and of the edge
        for (std::vector<Index>& list : near) list.clear();
        for (const Index end : {a, b}) {
            for (const Index triangle : around(end)) {
                const Triangle& corners = triangles_[triangle];
                const bool shared = has(corners, a) && has(corners, b);
                if (corners[0] == none || (shared && end == b)) continue;
                fan_.push_back(triangle);
                for (const Index point : corners) {
                    if (point != a && point != b) near[shared ? 2 : end == a ? 0 : 1].push_back(point);
                }
            }
        }
        if (near[2].empty() || (on_border_[a] && on_border_[b] && near[2].size() != 1)) return false;
        const auto of_edge = [&](Index point) { return std::ranges::count(near[2], point) != 0; };
        if (std::ranges::all_of(near[0], of_edge) && std::ranges::all_of(near[1], of_edge))
            return false;  // all that is left of a part
        return std::ranges::none_of(
            near[0], [&](Index point) { return std::ranges::count(near[1], point) != 0 && !of_edge(point); });
    }

    [[nodiscard]] DVec3 best_place(Index a, Index b, const Quadric& both) const {
        const DVec3 free = both.best_near((points_[a] + points_[b]) / 2.0);
        if (on_border_[a] || on_border_[b]) return free;
        DVec3 normal(0);
        double swept = 0;
        for (const Index triangle : fan_) {
            const DVec3 own = vector_area(points_, triangles_[triangle]);
            // Beside a sharp edge the shift would take the vertex off a flat face.
            if (dot(own, normal) < sharp_cosine * length(own) * length(normal)) return free;
            normal += own;
            swept += dot(own, free - points_[triangles_[triangle][0]]);
        }
        const DVec3 way = both.compliance() * normal;
        const DVec3 shift = way * (swept / dot(way, normal));
        return length(shift) < distance(points_[a], points_[b]) / 2 ? free - shift : free;
    }

    [[nodiscard]] bool keeps_shape(Index a, Index b, const DVec3& place) const {
        double worst_before = fair_;
        double worst_after = 1;
        for (const Index triangle : fan_) {
            const Triangle& corners = triangles_[triangle];
            std::array<DVec3, 3> p{points_[corners[0]], points_[corners[1]], points_[corners[2]]};
            const DVec3 before = cross(p[1] - p[0], p[2] - p[0]);
            const double roundness = triangle_roundness(p, before);
            worst_before = std::min(worst_before, roundness);
            if (has(corners, a) && has(corners, b)) continue;
            for (std::size_t i = 0; i < 3; ++i) p[i] = corners[i] == a || corners[i] == b ? place : p[i];
            const DVec3 after = cross(p[1] - p[0], p[2] - p[0]);
            if (roundness > 1e-4 && dot(before, after) <= least_turn_cosine * length(before) * length(after))
                return false;
            worst_after = std::min(worst_after, triangle_roundness(p, after));
        }
        return worst_after >= 0.9 * worst_before;
    }

    bool collapse(Index a, Index b) {
        if (!gather(a, b)) return false;
        const Quadric both = quadrics_[a] + quadrics_[b];
        const DVec3 place = best_place(a, b, both);
        if (!keeps_shape(a, b, place)) return false;
        for (const Index triangle : fan_) {
            Triangle& corners = triangles_[triangle];
            if (has(corners, a) && has(corners, b)) {
                corners.fill(none);
                --left_;
            }
            std::ranges::replace(corners, b, a);
        }
        points_[a] = place;
        quadrics_[a] = both;
        on_border_[a] = on_border_[a] || on_border_[b];
        return true;
    }

    std::vector<DVec3>& points_;
    std::vector<Triangle>& triangles_;  // one that has gone holds `none` until the pass ends
    std::vector<Index>& tags_;
    std::vector<Quadric> quadrics_;
    std::vector<bool> on_border_;
    std::vector<Index> starts_;  // each point's run of members
    std::vector<Index> members_;
    std::vector<Index> fan_;
    std::array<std::vector<Index>, 3> near_;
    std::size_t left_ = 0;
    double fair_ = fair_triangle;
};

}  // namespace

double simplify(TriangleMesh& mesh, std::vector<Index>& tags, std::span<const SimplifyStage> stages) {
    Simplifier simplifier(mesh, tags);
    for (const SimplifyStage& stage : stages) simplifier.run(stage);
    return simplifier.error();
}

}  // namespace tetrachord::convert
