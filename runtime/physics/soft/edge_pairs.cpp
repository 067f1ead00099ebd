#include "runtime/physics/soft/edge_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tetrachord::physics::soft {
namespace {

constexpr float edge_neighbourhood = 0.7F;  // spacings: edges whose middles rest so close do not collide
constexpr float parallel_sine = 0.02F;
constexpr float overhang = 1.15F;  // edges count as so much longer, so that a pair is known before it crosses

struct SweptEdge {
    Vec3 middle;
    Vec3 half;    // from there to an end
    Vec3 travel;  // m, in this sub-step
    Index edge = 0;
    bool second = false;  // of which set
    float lowest = 0;     // m along the axis of the sweep, as is the next
    float highest = 0;
};

void add_edges(const EdgeSet& set, float seconds, Vec3 drift, bool second, std::vector<SweptEdge>& swept) {
    const SoftBody& body = set.body;
    for (const Index edge : set.edges) {
        const auto [from, to] = edge_of(body, edge);
        const SweptEdge each{(body.points[from] + body.points[to]) / 2.0F,
                             (body.points[to] - body.points[from]) * (overhang / 2),
                             (Vec3(body.v[from] + body.v[to]) / 2.0F - drift) * seconds, edge, second};
        // Numbers that have run out of range cannot be sorted. They are put right at the end of the tick.
        if (std::isfinite(dot(each.middle + each.travel, each.half))) swept.push_back(each);
    }
}

void sort_along_longest_side(std::vector<SweptEdge>& swept, float reach) {
    Vec3 lower(max_distance);
    Vec3 upper(-max_distance);
    for (const SweptEdge& each : swept) {
        lower = min(lower, each.middle);
        upper = max(upper, each.middle);
    }
    const Vec3 size = upper - lower;
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
    for (SweptEdge& each : swept) {
        const float extent = std::abs(each.half[axis]) + reach / 2;
        each.lowest = each.middle[axis] - extent + std::min(each.travel[axis], 0.0F);
        each.highest = each.middle[axis] + extent + std::max(each.travel[axis], 0.0F);
    }
    std::ranges::sort(swept, {}, &SweptEdge::lowest);
}

/// The same edges with a run for each coordinate, which the compiler takes several at a time.
class EdgeColumns {
public:
    explicit EdgeColumns(std::span<const SweptEdge> swept) : count_(swept.size()), values_(9 * count_) {
        for (std::size_t i = 0; i < count_; ++i) {
            const Mat3 all(swept[i].middle, swept[i].half, swept[i].travel);
            for (int k = 0; k < 9; ++k) values_[k * count_ + i] = all[k / 3][k % 3];
        }
    }

    /// For the edges from `first` on: positive if one passes across `edge`, and could come within `reach`.
    void score(const SweptEdge edge, float reach, std::size_t first, std::span<float> scores) const {
        const Vec3 p = edge.half;
        const float pp = dot(p, p);
        const float* __restrict values = &values_[first];
        float* __restrict out = scores.data();
        const std::size_t count = count_;
        for (std::size_t i = 0; i < scores.size(); ++i) {
            const auto column = [&](std::size_t k) {
                return Vec3(values[k * count + i], values[(k + 1) * count + i], values[(k + 2) * count + i]);
            };
            const Vec3 apart = column(0) - edge.middle;
            const Vec3 q = column(3);
            const Vec3 travel = column(6) - edge.travel;
            // The common perpendicular is at s / area along p, and at t / area along q.
            const float area = pp * dot(q, q) - square(dot(p, q));
            const float s = dot(apart, p) * dot(q, q) - dot(apart, q) * dot(p, q);
            const float t = dot(apart, p) * dot(p, q) - dot(apart, q) * pp;
            const float spare = 2 * (square(reach) + dot(travel, travel)) - dot(apart, apart);
            out[i] = std::min(area - std::max(std::abs(s), std::abs(t)),
                              spare * area + s * dot(apart, p) - t * dot(apart, q));
        }
    }

private:
    std::size_t count_;
    std::vector<float> values_;
};

bool are_neighbours(const Shell& shell, const Edge& a, const Edge& b) {
    const std::vector<Vec3>& rest = shell.rest_points;
    const Vec3 apart = (rest[a[0]] + rest[a[1]] - rest[b[0]] - rest[b[1]]) / 2.0F;
    return dot(apart, apart) < square(edge_neighbourhood * shell.spacing) ||
           std::ranges::find_first_of(a, b) != a.end();
}

/// By sweep and prune.
void add_crossing_pairs(const EdgeSet& a, const EdgeSet& b, float reach, float seconds,
                        std::vector<EdgePair>& pairs) {
    const bool one_body = &a == &b;
    const Shell& shell = a.body.model->shell;
    std::vector<SweptEdge> swept;
    add_edges(a, seconds, a.body.motion.velocity.linear, false, swept);
    if (!one_body) add_edges(b, seconds, a.body.motion.velocity.linear, true, swept);
    sort_along_longest_side(swept, reach);
    const EdgeColumns columns(swept);
    std::vector<float> scores(swept.size());
    for (std::size_t next = 1; next < swept.size(); ++next) {
        const SweptEdge& one = swept[next - 1];
        const std::span later = std::span(swept).subspan(next);
        const std::size_t count =
            std::ranges::lower_bound(later, one.highest, {}, &SweptEdge::lowest) - later.begin();
        columns.score(one, reach, next, std::span(scores).first(count));
        for (std::size_t i = 0; i < count; ++i) {
            const SweptEdge& other = later[i];
            if (!(scores[i] > 0) ||
                (one_body ? are_neighbours(shell, edge_of(a.body, one.edge), edge_of(a.body, other.edge))
                          : one.second == other.second))
                continue;
            const bool swapped = one_body ? other.edge < one.edge : one.second;
            pairs.push_back({swapped ? std::array{other.edge, one.edge} : std::array{one.edge, other.edge}});
        }
    }
}

}  // namespace

void find_edge_pairs(const EdgeSet& a, const EdgeSet& b, float reach, float seconds,
                     std::vector<EdgePair>& pairs) {
    const std::vector<EdgePair> old = std::exchange(pairs, {});
    std::vector<EdgePair> found;
    if (!a.edges.empty() && !b.edges.empty()) add_crossing_pairs(a, b, reach, seconds, found);
    const auto key = [](const EdgePair& each) { return std::uint64_t{each.edges[0]} << 32U | each.edges[1]; };
    std::ranges::sort(found, {}, key);
    auto next = found.begin();
    for (const EdgePair& each : old) {
        for (; next != found.end() && key(*next) < key(each); ++next) pairs.push_back(*next);
        const bool again = next != found.end() && key(*next) == key(each);
        if (again) ++next;
        if (again || each.cache.force > 0) pairs.push_back(each);
    }
    pairs.insert(pairs.end(), next, found.end());
}

// Ericson, "Real-Time Collision Detection", 5.1.9.
EdgeGap edge_gap(const SoftBody& a, const Edge& first, const SoftBody& b, const Edge& second) {
    const Vec3 p = a.points[first[1]] - a.points[first[0]];
    const Vec3 q = b.points[second[1]] - b.points[second[0]];
    const Vec3 apart = a.points[first[0]] - b.points[second[0]];
    const Vec3 normal = cross(p, q);
    const float pp = dot(p, p) + square(shortest_length);
    const float qq = dot(q, q) + square(shortest_length);
    const float area = dot(normal, normal);
    const bool parallel = !(area > square(parallel_sine) * pp * qq);
    const auto inner = [](float share) { return std::clamp(share, 0.0F, 1.0F); };
    const float free = parallel ? 0 : dot(cross(q, apart), normal) / area;
    const float t = (dot(q, apart) + inner(free) * dot(p, q)) / qq;
    const bool within = !parallel && inner(free) == free && inner(t) == t;
    const Vec2 along(within ? free : inner((inner(t) * dot(p, q) - dot(p, apart)) / pp), inner(t));
    return {along, apart + along.x * p - along.y * q, within ? normal / std::sqrt(area) : Vec3(0)};
}

}  // namespace tetrachord::physics::soft
