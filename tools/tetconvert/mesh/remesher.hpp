// Improves and coarsens a tetrahedral mesh by local changes, each made only if it lowers the Energy:
// collapsing, splitting and removing edges, flipping faces, and moving nodes. The changes are those of
// Klingner and Shewchuk
// ("Aggressive Tetrahedral Mesh Improvement", 2007); we judge them by a sum, where they use the worst tet.
// The surface is wherever a tet has no neighbour, or one with another label.
#pragma once

#include <limits>

#include "tools/tetconvert/mesh/energy.hpp"

namespace tetrachord::convert {

class Remesher {
public:
    /// The first `pinned` nodes stay as they are. Surface triangles narrower than `noise` say little of its
    /// planes.
    Remesher(TetEditor mesh, const Energy& energy, Index pinned = 0, double noise = 0);

    [[nodiscard]] const TetEditor& mesh() const { return mesh_; }
    [[nodiscard]] const Energy& energy() const { return energy_; }
    void set_energy(const Energy& energy);

    /// The planes that a node is held to; empty for one inside.
    [[nodiscard]] Quadric& surface(Index node) { return surfaces_[node]; }

    // Each sweep looks only where the mesh has changed since the last of its kind, and returns how many
    // changes it made. Tets with less energy than `poor` are left alone.
    std::size_t collapse_edges(double poor, double longest = std::numeric_limits<double>::infinity());
    std::size_t flip(double poor);
    std::size_t smooth(double poor);
    std::size_t split_edges(double poor, std::size_t max_tets);

    /// The squared distance from the surface at which the merged ends of an edge would lie.
    [[nodiscard]] double collapse_error(Index a, Index b) const;

    /// Merges the ends of an edge even if that raises the energy of the tets by up to `allowance`.
    bool force_collapse(Index a, Index b, double allowance);

private:
    enum Sweep : std::uint8_t {
        collapsing = 1,
        flipping = 2,
        smoothing = 4,
        splitting = 8,
        every_sweep = 15
    };

    /// A run of the nodes around an edge, with tets of one label between them.
    struct Arc {
        std::vector<Index> nodes;
        Label label = outside;
    };
    struct NewTet {
        Tet tet;
        Label label;
    };

    std::vector<Index> poor_nodes(Sweep sweep, double poor);
    std::vector<Index> poor_tets(Sweep sweep, double poor);
    [[nodiscard]] Quadric surface_plane(Index tet, const Triangle& face) const;
    [[nodiscard]] double energy_of(std::span<const Index> tets) const;

    double gather_merged(Index a, Index b);
    bool collapse(Index a, Index b);
    void merge(Index a, Index b, const DVec3& point);
    bool split(Index a, Index b);
    bool move(Index node);

    [[nodiscard]] std::vector<Arc> arcs_around(Index a, Index b, std::span<const Index> tets) const;
    double fill_arc(Index a, Index b, const Arc& arc, double enough, std::vector<NewTet>& filling) const;
    [[nodiscard]] double diagonal_error(Index a, Index b, const Arc& arc) const;
    bool remove_edge(Index a, Index b);
    bool remove_face(Index tet, Index apex);

    void replace(std::span<const Index> old, std::span<const NewTet> tets);
    void refresh(Index tet);

    TetEditor mesh_;
    Energy energy_;
    Index pinned_;
    double noise_;
    std::vector<Quadric> surfaces_;      // by node
    std::vector<std::uint8_t> changed_;  // by node: the sweeps that have yet to look at it
    std::vector<double> energies_;       // by tet
    Star star_;                          // of the change being tried
};

}  // namespace tetrachord::convert
