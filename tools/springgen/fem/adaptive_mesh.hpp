#pragma once

#include <optional>

#include "tools/geometry/tet_editor.hpp"
#include "tools/springgen/fem/creases.hpp"

namespace tetrachord::springgen {

/// A mesh under refinement, with what that needs to know of each node.
class AdaptiveMesh : public TetEditor {
public:
    struct Mark {
        double weight = 1;    // the fourth root of how much an error here matters
        bool pinned = false;  // on a clamp or between parts: it stays, and so do the edges between two such
        bool stale = true;    // its tets have changed since it was last looked at
        InnerCreases::Nearness crease;
    };
    std::vector<Mark> marks;

    explicit AdaptiveMesh(const TetMesh& mesh) : TetEditor(mesh), marks(nodes.size()) {}

    [[nodiscard]] std::vector<Index> live_tets() const;

    /// From now on, lengths count for less along the solid's sharp inner edges, and tets for more beside
    /// them.
    void follow_creases(const TetMesh& mesh);

    /// These are as the creases make them seem.
    [[nodiscard]] double length(const Edge& edge) const;
    [[nodiscard]] std::array<DVec3, 4> shape(const Tet& tet) const;
    [[nodiscard]] Edge longest_edge(Index tet) const;

    /// How much a tet's error is raised by the nearest crease.
    [[nodiscard]] double singularity(const Tet& tet) const;

    /// As `replace`, and marks the fresh tets' nodes as stale.
    void refill(std::vector<Index> old, std::span<const Tet> fresh);

    /// Puts a node on an edge, this share of the way along it. Does nothing if there is no such edge.
    void split_edge(const Edge& edge, double share = 0.5);

private:
    std::optional<InnerCreases> creases_;
};

}  // namespace tetrachord::springgen
