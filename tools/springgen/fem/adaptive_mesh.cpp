#include "tools/springgen/fem/adaptive_mesh.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tetrachord::springgen {

std::vector<Index> AdaptiveMesh::live_tets() const {
    std::vector<Index> live;
    for (Index tet = 0; tet < slots(); ++tet) {
        if (alive(tet)) live.push_back(tet);
    }
    return live;
}

Edge AdaptiveMesh::longest_edge(Index tet) const {
    const auto edge = [&](const Edge& ends) { return Edge{(*this)[tet][ends[0]], (*this)[tet][ends[1]]}; };
    return edge(std::ranges::max(tet_edges, {}, [&](const Edge& ends) { return length(edge(ends)); }));
}

void AdaptiveMesh::refill(std::vector<Index> old, std::span<const Tet> fresh) {
    assert(marks.size() == nodes.size());
    replace(std::move(old), fresh);
    for (const Tet& tet : fresh) {
        for (const Index node : tet) marks[node].stale = true;
    }
}

void AdaptiveMesh::split_edge(const Edge& edge, double share) {
    const auto [a, b] = edge;
    std::vector<Index> old = tets_at(a, b);
    if (old.empty()) return;
    const Index node = add_node(mix(nodes[a], nodes[b], share));
    marks.push_back({std::sqrt(marks[a].weight * marks[b].weight), marks[a].pinned && marks[b].pinned});
    std::vector<Tet> halves;
    for (const Index tet : old) {
        for (const Index end : edge) halves.push_back(exchanged((*this)[tet], end, node));
    }
    refill(std::move(old), halves);
}

}  // namespace tetrachord::springgen
