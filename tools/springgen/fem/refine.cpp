// Longest-edge bisection (Rivara 1997), with two departures for thin walls, where plain bisection would add
// layers as fast as it adds width. Edges that lie side by side are split together, and the mesh is improved
// after each pass, which removes the nodes that were left inside the wall.
#include "tools/springgen/fem/refine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/springgen/fem/improve.hpp"

namespace tetrachord::springgen {
namespace {

/// A sliver stiffens rather than taking on its whole interpolation error, so its badness counts only so far.
constexpr double badness_cap = 8;

/// What a tet must save to earn its place, as a share of the mean error. Bisection saves about twice this.
constexpr double price_share = 0.25;

/// Edges whose ends are within this share of their length lie side by side.
constexpr double twin_share = 0.3;

/// The most tets that one pass marks, as a share of them all.
constexpr double marked_share = 0.2;

/// The share of the error that is taken to be alike everywhere, for modes that a coarse mesh hides.
constexpr double even_share = 0.03;

constexpr int max_passes = 40;

double plain_error(const std::array<DVec3, 4>& corners) {
    const TetForm form(corners);
    return form.size * std::min(form.badness, badness_cap);
}

void set_weights(AdaptiveMesh& editable, const TetMesh& mesh, const std::vector<double>& errors) {
    std::vector<double> plain(mesh.tets.size());
    std::ranges::transform(mesh.tets, plain.begin(), [&](const Tet& tet) {
        return editable.singularity(tet) * plain_error(editable.shape(tet));
    });
    const double even = even_share * std::accumulate(errors.begin(), errors.end(), 0.0) /
                        std::accumulate(plain.begin(), plain.end(), 0.0);
    if (!(even > 0)) return;
    for (Index node = 0; node < editable.nodes.size(); ++node) {
        double found = 0;
        double expected = std::numeric_limits<double>::min();
        for (const Index index : editable.around(node)) {
            found += errors[index];
            expected += plain[index];
        }
        editable.marks[node].weight = std::pow(found / expected + even, 0.25);
    }
}

/// Each tet's expected error and its index, worst first.
std::vector<std::pair<double, Index>> ranked_tets(const AdaptiveMesh& mesh) {
    std::vector<std::pair<double, Index>> ranked;
    for (const Index index : mesh.live_tets()) {
        ranked.emplace_back(tet_weight(mesh, mesh[index]) * plain_error(mesh.shape(mesh[index])), index);
    }
    std::ranges::sort(ranked, std::greater<>());
    return ranked;
}

double fair_price(const AdaptiveMesh& mesh) {
    double sum = 0;
    for (const auto& [error, index] : ranked_tets(mesh)) sum += error;
    return price_share * sum / static_cast<double>(mesh.size());
}

void split_with_twins(AdaptiveMesh& mesh, const Edge& edge) {
    const double reach = twin_share * mesh.length(edge);
    const auto cluster = [&](Index end) {
        std::vector<Index> nodes = mesh.neighbours(end);
        std::erase_if(nodes, [&](Index node) { return mesh.length({end, node}) > reach; });
        nodes.insert(nodes.begin(), end);
        return nodes;
    };
    const std::vector<Index> far_ends = cluster(edge[1]);
    for (const Index a : cluster(edge[0])) {
        for (const Index b : far_ends) mesh.split_edge({a, b});
    }
}

/// First splits the longer edges around it, so that the halves keep their shape.
void bisect(AdaptiveMesh& mesh, const Edge& edge) {
    std::vector<Edge> path{edge};
    while (!path.empty()) {
        const std::vector<Index> ring = mesh.tets_at(path.back()[0], path.back()[1]);
        Edge longest = path.back();
        for (const Index index : ring) {
            const Edge candidate = mesh.longest_edge(index);
            if (mesh.length(candidate) > mesh.length(longest)) longest = candidate;
        }
        if (mesh.length(longest) > 1.15 * mesh.length(path.back())) {
            path.push_back(longest);
            continue;
        }
        if (!ring.empty()) split_with_twins(mesh, path.back());
        path.pop_back();
    }
}

void bisect_worst(AdaptiveMesh& mesh, std::size_t tet_target) {
    const std::vector<std::pair<double, Index>> ranked = ranked_tets(mesh);
    std::vector<Edge> marked(static_cast<std::size_t>(std::ceil(marked_share * ranked.size())));
    for (std::size_t i = 0; i < marked.size(); ++i) marked[i] = mesh.longest_edge(ranked[i].second);
    const std::size_t enough = tet_target + (tet_target - mesh.size()) / 2;  // improving takes some back
    for (std::size_t i = 0; i < marked.size() && mesh.size() < enough; ++i) bisect(mesh, marked[i]);
}

}  // namespace

TetMesh refined(const TetMesh& mesh, const std::vector<double>& errors, std::size_t tet_target,
                const Clamping& clamping, std::span<const Parts::Number> parts, bool along_creases) {
    AdaptiveMesh editable(mesh);
    for (Index node = 0; node < mesh.nodes.size(); ++node) {
        const std::vector<Index>& around = editable.around(node);
        const auto in_another_part = [&](Index tet) {
            return !parts.empty() && parts[tet] != parts[around[0]];
        };
        editable.marks[node].pinned =
            clamping.holds(mesh.nodes[node]) || std::ranges::any_of(around, in_another_part);
    }
    if (along_creases) editable.follow_creases(mesh);
    set_weights(editable, mesh, errors);
    // More tets make each one's error smaller, so the price is that of the mesh to come.
    const double growth =
        std::max(1.0, static_cast<double>(tet_target) / static_cast<double>(mesh.tets.size()));
    improve(editable, fair_price(editable) / (growth * growth * growth));
    const std::size_t missing = tet_target - std::min(tet_target, editable.size());
    const std::size_t near_enough = tet_target - std::min(tet_target / 20, missing / 4);
    double discount = 1;
    for (int pass = 0; pass < max_passes && editable.size() < near_enough; ++pass) {
        const std::size_t before = editable.size();
        const double price = fair_price(editable);
        bisect_worst(editable, tet_target);
        improve(editable, discount * std::min(price, fair_price(editable)));
        if (editable.size() < before + before / 50) discount /= 2;
    }
    return editable.extract();
}

}  // namespace tetrachord::springgen
