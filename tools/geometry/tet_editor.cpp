#include "tools/geometry/tet_editor.hpp"

#include <algorithm>
#include <cassert>

namespace tetrachord {
namespace {

template <class T>
void sort_unique(std::vector<T>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

std::uint64_t edge_key(Index a, Index b) {
    return std::uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

/// The edges of a node's link, and each of its nodes as an edge to itself. `none` stands for the outer node.
std::vector<std::uint64_t> link_of(const TetEditor& mesh, Index node) {
    std::vector<std::uint64_t> edges;
    edges.reserve(8 * mesh.around(node).size());
    for (const Index tet : mesh.around(node)) {
        const auto [a, b, c] = mesh.opposite(tet, node);
        edges.insert(edges.end(), {edge_key(a, b), edge_key(b, c), edge_key(c, a)});
    }
    std::ranges::sort(edges);
    for (std::size_t i = 0, count = edges.size(); i < count; ++i) {
        const auto low = static_cast<Index>(edges[i] >> 32);
        const auto high = static_cast<Index>(edges[i]);
        edges.insert(edges.end(), {edge_key(low, low), edge_key(high, high)});
        if (i + 1 < count && edges[i + 1] == edges[i]) {
            ++i;
        } else {
            edges.insert(edges.end(), {edge_key(low, none), edge_key(high, none), edge_key(none, none)});
        }
    }
    sort_unique(edges);
    return edges;
}

}  // namespace

TetEditor::TetEditor(const TetMesh& mesh, std::span<const Label> labels)
    : nodes(mesh.nodes), around_(nodes.size()) {
    for (std::size_t i = 0; i < mesh.tets.size(); ++i) add(mesh.tets[i], labels.empty() ? 1 : labels[i]);
}

Index TetEditor::across(Index tet, const Triangle& face) const {
    const std::vector<Index>& fewer = fewer_around(face[0], face[1]);
    for (const Index other : fewer.size() < around_[face[2]].size() ? fewer : around_[face[2]]) {
        const Tet& t = tets_[other];
        if (has(t, face[0]) && has(t, face[1]) && has(t, face[2]) && other != tet) return other;
    }
    return none;
}

bool TetEditor::joined(Index a, Index b) const {
    return std::ranges::any_of(fewer_around(a, b),
                               [&](Index tet) { return has(tets_[tet], a) && has(tets_[tet], b); });
}

std::vector<Index> TetEditor::tets_at(Index a, Index b) const {
    std::vector<Index> found;
    found.reserve(8);
    for (const Index tet : fewer_around(a, b)) {
        if (has(tets_[tet], a) && has(tets_[tet], b)) found.push_back(tet);
    }
    return found;
}

std::vector<Index> TetEditor::neighbours(Index node, Index lowest) const {
    std::vector<Index> found;
    found.reserve(3 * around_[node].size());
    for (const Index tet : around_[node]) {
        for (const Index other : tets_[tet]) {
            if (other != node && other >= lowest) found.push_back(other);
        }
    }
    sort_unique(found);
    return found;
}

bool TetEditor::can_collapse(Index a, Index b) const {
    std::vector<std::uint64_t> ring;
    std::vector<Index> ends;
    for (const Index tet : tets_at(a, b)) {
        Triangle face = opposite(tet, a);
        std::ranges::replace(face, b, Index{face[2]});
        ring.insert(ring.end(),
                    {edge_key(face[0], face[1]), edge_key(face[0], face[0]), edge_key(face[1], face[1])});
        ends.insert(ends.end(), {face[0], face[1]});
    }
    for (const Index end : ends) {
        if (std::ranges::count(ends, end) == 1)
            ring.insert(ring.end(), {edge_key(end, none), edge_key(none, none)});
    }
    if (ends.size() == 2 && around_[a].size() == 1 && around_[b].size() == 1) return false;  // a lone tet
    sort_unique(ring);
    std::vector<std::uint64_t> common;
    std::ranges::set_intersection(link_of(*this, a), link_of(*this, b), std::back_inserter(common));
    return !ring.empty() && common == ring;
}

Index TetEditor::add_node(const DVec3& point) {
    nodes.push_back(point);
    around_.emplace_back();
    return static_cast<Index>(nodes.size() - 1);
}

Index TetEditor::add(const Tet& tet, Label label) {
    assert(label != none && std::ranges::max(tet) < around_.size());
    if (free_.empty()) {
        free_.push_back(slots());
        tets_.emplace_back();
        labels_.emplace_back();
    }
    const Index slot = free_.back();
    free_.pop_back();
    tets_[slot] = tet;
    labels_[slot] = label;
    for (const Index node : tet) around_[node].push_back(slot);
    return slot;
}

void TetEditor::replace(std::vector<Index> old, std::span<const Tet> fresh) {
    for (const Index tet : old) {
        for (const Index node : tets_[tet]) std::erase(around_[node], tet);
        labels_[tet] = none;
    }
    std::ranges::move(old, std::back_inserter(free_));
    for (const Tet& tet : fresh) add(tet, 1);
}

void TetEditor::remove(Index tet) {
    assert(alive(tet));
    for (const Index node : tets_[tet]) {
        std::vector<Index>& list = around_[node];
        *std::ranges::find(list, tet) = list.back();
        list.pop_back();
    }
    labels_[tet] = none;
    free_.push_back(tet);
}

Index TetEditor::split(std::initializer_list<Index> cell, const DVec3& point) {
    const Index node = add_node(point);
    for (const Index old : tets_at(cell.begin()[0], cell.begin()[1])) {
        const Tet tet = tets_[old];
        const Label label = labels_[old];
        if (!std::ranges::all_of(cell, [&](Index corner) { return has(tet, corner); })) continue;
        remove(old);
        for (const Index corner : cell) add(exchanged(tet, corner, node), label);
    }
    return node;
}

TetMesh TetEditor::extract(std::vector<Label>* labels) const {
    TetMesh mesh;
    for (Index tet = 0; tet < slots(); ++tet) {
        if (!alive(tet) || labels_[tet] == outside) continue;
        mesh.tets.push_back(tets_[tet]);
        if (labels != nullptr) labels->push_back(labels_[tet]);
    }
    mesh.nodes = keep_used(nodes, mesh.tets);
    return mesh;
}

}  // namespace tetrachord
