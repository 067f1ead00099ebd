#pragma once

#include "tools/geometry/tet_editor.hpp"

namespace tetrachord::springgen {

/// A mesh under refinement, with what that needs to know of each node.
class AdaptiveMesh : public TetEditor {
public:
    struct Mark {
        double weight = 1;    // the fourth root of how much an error here matters
        bool pinned = false;  // on a clamp or between parts: it stays, and so do the edges between two such
        bool stale = true;    // its tets have changed since it was last looked at
    };
    std::vector<Mark> marks;

    explicit AdaptiveMesh(const TetMesh& mesh) : TetEditor(mesh), marks(nodes.size()) {}

    [[nodiscard]] std::vector<Index> live_tets() const;
    [[nodiscard]] double length(const Edge& edge) const { return distance(nodes[edge[0]], nodes[edge[1]]); }
    [[nodiscard]] Edge longest_edge(Index tet) const;

    /// As `replace`, and marks the fresh tets' nodes as stale.
    void refill(std::vector<Index> old, std::span<const Tet> fresh);

    /// Puts a node on an edge, this share of the way along it. Does nothing if there is no such edge.
    void split_edge(const Edge& edge, double share = 0.5);
};

}  // namespace tetrachord::springgen
