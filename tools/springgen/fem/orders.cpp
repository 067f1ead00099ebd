#include "tools/springgen/fem/orders.hpp"

#include <algorithm>
#include <set>

#include "tools/geometry/topology.hpp"
#include "tools/springgen/stencil.hpp"

namespace tetrachord::springgen {
Raising raised(const MixedMesh& mixed, const std::vector<double>& errors, double most_growth) {
    const TetMesh& mesh = mixed.mesh;
    Raising raising{mixed.cubic};
    std::set<Triangle> bubbles;  // by their corners; an edge has `none` for its third
    const auto raise = [&](Index tet) {
        raising.cubic[tet] = true;
        Tet nodes = mesh.tets[tet];
        std::ranges::sort(nodes);
        for (const auto& [a, b] : tet_edges) {
            bubbles.insert({nodes[a], nodes[b], none});
            for (Index c = b + 1; c < 4; ++c) bubbles.insert({nodes[a], nodes[b], nodes[c]});
        }
    };
    std::vector<Index> quadratic;
    for (Index tet = 0; tet < mesh.tets.size(); ++tet) {
        if (mixed.cubic[tet]) {
            raise(tet);
        } else {
            quadratic.push_back(tet);
        }
    }
    std::ranges::stable_sort(quadratic, std::greater<>(), [&](Index tet) { return errors[tet]; });

    const auto plain_nodes = static_cast<double>(mesh.nodes.size() + unique_edges(mesh).size());
    const auto nodes = [&] { return plain_nodes + static_cast<double>(bubbles.size()); };
    const double before = nodes();
    for (std::size_t i = 0; i < quadratic.size() && nodes() < most_growth * before; ++i) raise(quadratic[i]);
    raising.growth = nodes() / before;
    raising.tets = static_cast<double>(mesh.tets.size()) * nodes() / (cubic_unknowns * plain_nodes);
    return raising;
}

MixedMesh with_orders_of(const MixedMesh& old, TetMesh mesh) {
    MixedMesh mixed{std::move(mesh)};
    if (std::ranges::find(old.cubic, true) == old.cubic.end()) return mixed;
    const TetFinder finder(old.mesh);
    for (std::size_t tet = 0; tet < mixed.cubic.size(); ++tet)
        mixed.cubic[tet] = old.cubic[finder.find(centroid(mixed.mesh.corners(mixed.mesh.tets[tet]))).tet];
    return mixed;
}

}  // namespace tetrachord::springgen
