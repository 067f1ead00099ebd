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

void AdaptiveMesh::follow_creases(const TetMesh& mesh) {
    const InnerCreases& creases = creases_.emplace(mesh);
    for (Index node = 0; node < nodes.size(); ++node) marks[node].crease = creases.at(nodes[node]);
}

double AdaptiveMesh::length(const Edge& edge) const {
    const DVec3 whole = nodes[edge[1]] - nodes[edge[0]];
    const auto unseen = [&](Index end) {
        return marks[end].crease.along * dot(marks[end].crease.along, whole);
    };
    return glm::length(whole - (unseen(edge[0]) + unseen(edge[1])) / 2.0);
}

std::array<DVec3, 4> AdaptiveMesh::shape(const Tet& tet) const {
    std::array<DVec3, 4> seen = corners(tet);
    for (const Index node : tet) {
        const DVec3& along = marks[node].crease.along;
        if (along == DVec3(0)) continue;
        for (int i = 1; i < 4; ++i) seen[i] -= along * (dot(along, nodes[tet[i]] - nodes[tet[0]]) / 4);
    }
    return seen;
}

// Theory gives the distance a power of about -5 beside the crease, and none far from it. Of the powers
// from 0 to -4, this one served a closed case, a crate and a machined block best together.
double AdaptiveMesh::singularity(const Tet& tet) const {
    if (!creases_) return 1;
    double sum = 0;
    for (const Index node : tet) sum += marks[node].crease.distance;
    // A tet may join two creases, with every corner on one of them.
    const double mean = std::max(sum / 4, glm::length(DAabb::around(corners(tet)).size()) / 64);
    return 1 / square(mean);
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
    if (creases_) marks.back().crease = creases_->at(nodes[node]);
    std::vector<Tet> halves;
    for (const Index tet : old) {
        for (const Index end : edge) halves.push_back(exchanged((*this)[tet], end, node));
    }
    refill(std::move(old), halves);
}

}  // namespace tetrachord::springgen
