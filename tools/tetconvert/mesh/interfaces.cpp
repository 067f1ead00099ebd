#include "tools/tetconvert/mesh/interfaces.hpp"

#include <map>

namespace tetrachord::convert {
namespace {

/// An edge is looked along from just inside a tet, since it may lie on an interface or on the boundary.
constexpr double edge_inset = 1e-4;

/// A change of part within this share of an edge from its end is taken to be at the end.
constexpr double end_share = 0.02;

constexpr int interface_rounds = 3;
constexpr int crossing_halvings = 16;

/// Where the part first changes between two points, as a share of the way.
std::optional<double> crossing(const DVec3& from, const DVec3& to, const PartAt& part_at) {
    const auto at = [&](double share) { return part_at(mix(from, to, share)); };
    double before = end_share;
    const Label start = at(before);
    double after = at(0.5) != start ? 0.5 : 1 - end_share;
    if (at(after) == start) return std::nullopt;
    for (int halving = 0; halving < crossing_halvings; ++halving) {
        const double middle = (before + after) / 2;
        (at(middle) == start ? before : after) = middle;
    }
    return after;
}

/// Whether points between its middle and its corners disagree.
bool is_mixed(const std::array<DVec3, 4>& corners, Label label, const PartAt& part_at) {
    return std::ranges::any_of(corners, [&](const DVec3& corner) {
        return part_at(mix(corner, centroid(corners), 4 * end_share)) != label;
    });
}

/// Labels the tets, and returns where their edges are to be split.
std::map<Edge, DVec3> find_crossings(TetEditor& mesh, const PartAt& part_at) {
    std::map<Edge, DVec3> found;
    for (Index tet = 0; tet < mesh.slots(); ++tet) {
        if (!mesh.alive(tet)) continue;
        const std::array<DVec3, 4> corners = mesh.corners(mesh[tet]);
        const DVec3 middle = centroid(corners);
        mesh.relabel(tet, part_at(middle));
        if (!is_mixed(corners, mesh.label(tet), part_at)) continue;
        for (const auto& [i, j] : tet_edges) {
            const Edge edge = ordered(mesh[tet][i], mesh[tet][j]);
            if (found.contains(edge)) continue;
            const auto share =
                crossing(mix(corners[i], middle, edge_inset), mix(corners[j], middle, edge_inset), part_at);
            if (share) found.emplace(edge, mix(corners[i], corners[j], *share));
        }
    }
    return found;
}

}  // namespace

TetEditor cut_at_interfaces(const TetMesh& mesh, const PartAt& part_at) {
    TetEditor editor(mesh);
    for (int round = 0; part_at; ++round) {
        const std::map<Edge, DVec3> crossings = find_crossings(editor, part_at);
        if (crossings.empty() || round == interface_rounds) break;
        for (const auto& [edge, point] : crossings) editor.split({edge[0], edge[1]}, point);
    }
    return editor;
}

}  // namespace tetrachord::convert
