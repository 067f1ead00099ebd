// A tetrahedral mesh that can be changed in place. It knows how tets are joined, and nothing of their shape.
#pragma once

#include <initializer_list>

#include "tools/geometry/topology.hpp"

namespace tetrachord {

/// What a tet is part of: `outside`, or a number from 1.
using Label = Index;
inline constexpr Label outside = 0;

/// The same tet with one node in another's place.
[[nodiscard]] inline Tet exchanged(Tet tet, Index from, Index to) {
    for (Index& node : tet) node = node == from ? to : node;
    return tet;
}

class TetEditor {
public:
    std::vector<DVec3> nodes;

    TetEditor() = default;

    /// With no labels, every tet has the label 1.
    explicit TetEditor(const TetMesh& mesh, std::span<const Label> labels = {});

    /// The numbers of removed tets are used again. All lie below `slots`.
    [[nodiscard]] Index slots() const { return static_cast<Index>(tets_.size()); }
    [[nodiscard]] std::size_t size() const { return tets_.size() - free_.size(); }
    [[nodiscard]] bool alive(Index tet) const { return labels_[tet] != none; }
    [[nodiscard]] const Tet& operator[](Index tet) const { return tets_[tet]; }
    [[nodiscard]] Label label(Index tet) const { return labels_[tet]; }
    [[nodiscard]] const std::vector<Index>& around(Index node) const { return around_[node]; }

    [[nodiscard]] std::array<DVec3, 4> corners(const Tet& tet) const {
        return {nodes[tet[0]], nodes[tet[1]], nodes[tet[2]], nodes[tet[3]]};
    }

    /// The face of a tet that lies opposite one of its nodes, wound outward.
    [[nodiscard]] Triangle opposite(Index tet, Index node) const {
        const Tet& t = tets_[tet];
        const auto& [a, b, c] = tet_faces[t[0] == node ? 0 : t[1] == node ? 1 : t[2] == node ? 2 : 3];
        return {t[a], t[b], t[c]};
    }

    /// The other tet that has this face, or `none`.
    [[nodiscard]] Index across(Index tet, const Triangle& face) const;
    [[nodiscard]] bool joined(Index a, Index b) const;
    [[nodiscard]] std::vector<Index> tets_at(Index a, Index b) const;

    /// The nodes from `lowest` up that share an edge with `node`, ascending.
    [[nodiscard]] std::vector<Index> neighbours(Index node, Index lowest = 0) const;

    /// Whether merging the ends of an edge keeps the topology (Dey et al., "Topology Preserving Edge
    /// Contraction", 1999). The boundary counts as joined to one further node.
    [[nodiscard]] bool can_collapse(Index a, Index b) const;

    Index add_node(const DVec3& point);
    Index add(const Tet& tet, Label label);
    void remove(Index tet);

    /// Removes tets, keeping the rest in their order around each node, and adds others with the label 1.
    /// `old` is taken by value because it is often a node's own list.
    void replace(std::vector<Index> old, std::span<const Tet> fresh);
    void relabel(Index tet, Label label) { labels_[tet] = label; }

    /// Puts a new node in an edge, a face or a tet, and returns it.
    Index split(std::initializer_list<Index> cell, const DVec3& point);

    /// The tets that are not outside, with their labels if those are wanted.
    [[nodiscard]] TetMesh extract(std::vector<Label>* labels = nullptr) const;

private:
    [[nodiscard]] const std::vector<Index>& fewer_around(Index a, Index b) const {
        return around_[around_[a].size() < around_[b].size() ? a : b];
    }

    std::vector<Tet> tets_;
    std::vector<Label> labels_;  // `none` for a removed tet
    std::vector<Index> free_;
    std::vector<std::vector<Index>> around_;
};

}  // namespace tetrachord
