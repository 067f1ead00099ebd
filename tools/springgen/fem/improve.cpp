#include "tools/springgen/fem/improve.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tetrachord::springgen {
namespace {

/// The sine of the angle within which faces lie in one plane. Sources hold their positions in single
/// precision.
constexpr double flatness = 2e-5;

/// A change must gain this much, so that rounding cannot make two of them undo each other for ever.
constexpr double worthwhile = 0.98;

constexpr int max_sweeps = 4;

class Improver {
public:
    Improver(AdaptiveMesh& mesh, double price) : mesh_(mesh), price_(price) {}

    void visit(Index node) {
        const std::vector<Edge> skin = boundary_around(node);
        const std::vector<Index> others = mesh_.neighbours(node);
        if (!mesh_.marks[node].pinned && collapse(node, others, skin)) return;
        if (skin.empty() && !others.empty()) smooth(node, others);
        for (const Index other : others) {
            const bool pinned = mesh_.marks[node].pinned && mesh_.marks[other].pinned;
            if (other > node && !pinned) remove_edge({node, other});
        }
    }

private:
    [[nodiscard]] const DVec3& at(Index node) const { return mesh_.nodes[node]; }

    [[nodiscard]] double cost(const Tet& tet) const {
        const TetForm form(mesh_.shape(tet));
        return tet_weight(mesh_, tet) * form.size * form.badness + price_;
    }

    [[nodiscard]] double cost(const std::vector<Index>& tets) const {
        double sum = 0;
        for (const Index index : tets) sum += cost(mesh_[index]);
        return sum;
    }

    [[nodiscard]] bool in_plane(const Triangle& face, Index node) const {
        const DVec3 normal = cross(at(face[1]) - at(face[0]), at(face[2]) - at(face[0]));
        const DVec3 offset = at(node) - at(face[0]);
        return square(dot(normal, offset)) <= square(flatness) * dot(normal, normal) * dot(offset, offset);
    }

    /// The far edge of each boundary face at a node.
    [[nodiscard]] std::vector<Edge> boundary_around(Index node) const {
        std::vector<std::uint64_t> sides;
        for (const Index index : mesh_.around(node)) {
            for (const auto& [i, j] : tet_edges) {
                const auto [a, b] = std::minmax(mesh_[index][i], mesh_[index][j]);
                if (a != node && b != node) sides.push_back(std::uint64_t{a} << 32 | b);
            }
        }
        std::ranges::sort(sides);
        std::vector<Edge> lone;
        for (std::size_t i = 0; i < sides.size(); ++i) {
            if (i + 1 < sides.size() && sides[i] == sides[i + 1]) {
                ++i;
            } else {
                lone.push_back({Index(sides[i] >> 32), Index(sides[i])});
            }
        }
        return lone;
    }

    /// Replaces `old` by the cheapest filling, if that is a gain. A filling puts one of the `apexes` in the
    /// place of each of the `ends` in turn. Tets of positive volume with the same hull are a valid mesh.
    bool refill(const std::vector<Index>& old, std::span<const Index> ends,
                const std::vector<Index>& apexes) {
        if (apexes.empty()) return false;
        double least = worthwhile * cost(old);
        best_.clear();
        for (const Index apex : apexes) {
            double sum = 0;
            trial_.clear();
            for (std::size_t i = 0; i < old.size() && sum < least; ++i) {
                if (has(mesh_[old[i]], apex)) continue;
                for (const Index end : ends)
                    sum += cost(trial_.emplace_back(exchanged(mesh_[old[i]], end, apex)));
            }
            if (!(sum < least) || trial_.empty()) continue;
            least = sum;
            std::swap(best_, trial_);
        }
        if (!best_.empty()) mesh_.refill(old, best_);
        return !best_.empty();
    }

    /// A node of the boundary may only slide along its own flat face or straight crease.
    bool collapse(Index node, std::vector<Index> targets, const std::vector<Edge>& skin) {
        std::erase_if(targets, [&](Index target) {
            bool joined = skin.empty();
            for (const auto& [a, b] : skin) {
                if (!in_plane({node, a, b}, target)) return true;
                joined |= a == target || b == target;
            }
            return !joined;
        });
        return refill(mesh_.around(node), {&node, 1}, targets);
    }

    void remove_edge(const Edge& edge) {
        const std::vector<Index> old = mesh_.tets_at(edge[0], edge[1]);
        around_.clear();
        rim_.clear();  // the nodes that appear once: the tips of the boundary faces on the edge
        for (const Index index : old) {
            for (const Index node : mesh_[index]) {
                if (node == edge[0] || node == edge[1] || std::erase(rim_, node) != 0) continue;
                rim_.push_back(node);
                around_.push_back(node);
            }
        }
        if (rim_.empty()) {
            refill(old, edge, around_);
        } else if (rim_.size() == 2 && in_plane({edge[0], edge[1], rim_[0]}, rim_[1])) {
            refill(old, edge, rim_);
        }
    }

    void smooth(Index node, const std::vector<Index>& others) {
        DVec3 centre(0);
        for (const Index other : others) centre += at(other) / double(others.size());
        DVec3& moved = mesh_.nodes[node];
        const DVec3 start = moved;
        const double before = cost(mesh_.around(node));
        for (const double share : {0.8, 0.3}) {
            moved = mix(start, centre, share);
            if (cost(mesh_.around(node)) < worthwhile * before) return;
        }
        moved = start;
    }

    AdaptiveMesh& mesh_;
    double price_;
    std::vector<Tet> trial_;
    std::vector<Tet> best_;
    std::vector<Index> around_;
    std::vector<Index> rim_;
};

}  // namespace

// The badness is the mean square error of the gradient when a quadratic function with a random Hessian is
// interpolated linearly. As Shewchuk shows ("What Is a Good Linear Finite Element?", 2002), large angles
// raise it and small ones do not, so a thin wall is free to keep wide, flat prisms whose two faces line up.
TetForm::TetForm(const std::array<DVec3, 4>& corners) {
    const DVec3 centre = (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0;
    const std::array<DVec3, 4> d{corners[0] - centre, corners[1] - centre, corners[2] - centre,
                                 corners[3] - centre};
    const DVec3 a = d[1] - d[0];
    const DVec3 b = d[2] - d[0];
    const DVec3 c = d[3] - d[0];
    std::array<DVec3, 4> normals{DVec3(0), cross(b, c), cross(c, a), cross(a, b)};
    normals[0] = -normals[1] - normals[2] - normals[3];
    const double six_volumes = dot(normals[3], c);
    const double spread = dot(d[0], d[0]) + dot(d[1], d[1]) + dot(d[2], d[2]) + dot(d[3], d[3]);
    size = std::max(std::abs(six_volumes) / 6 * spread * spread, std::numeric_limits<double>::min());
    badness = std::numeric_limits<double>::infinity();
    if (six_volumes <= 0 || square(six_volumes) < 1e-18 * spread * spread * spread) return;

    double skew = 0;
    for (int i = 0; i < 4; ++i) {
        skew += dot(normals[i], normals[i]) * square(dot(d[i], d[i]));
        for (int j = 0; j < i; ++j) skew += 2 * dot(normals[i], normals[j]) * square(dot(d[i], d[j]));
    }
    badness = 0.5 + std::max(skew, 0.0) / (square(six_volumes) * spread);
}

double tet_weight(const AdaptiveMesh& mesh, const Tet& tet) {
    return mesh.singularity(tet) * mesh.marks[tet[0]].weight * mesh.marks[tet[1]].weight *
           mesh.marks[tet[2]].weight * mesh.marks[tet[3]].weight;
}

void improve(AdaptiveMesh& mesh, double price) {
    Improver improver(mesh, price);
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
        for (Index node = 0; node < mesh.nodes.size(); ++node) {
            if (std::exchange(mesh.marks[node].stale, false)) improver.visit(node);
        }
    }
}

}  // namespace tetrachord::springgen
