#include "tools/geometry/topology.hpp"

#include <algorithm>
#include <bit>

#include "formats/container.hpp"
#include "formats/support/disjoint_sets.hpp"

namespace tetrachord {

EdgeTable::EdgeTable(std::size_t side_count, const std::function<Edge(Side)>& ends) {
    std::vector<std::pair<std::uint64_t, Side>> keyed(side_count);
    for (Side side = 0; side < keyed.size(); ++side) {
        const auto [a, b] = ends(side);
        keyed[side] = {std::uint64_t{std::min(a, b)} << 32 | std::max(a, b), side};
    }
    std::ranges::stable_sort(keyed, {}, [](const auto& pair) { return pair.first; });
    sides_.reserve(keyed.size());
    for (Index i = 0; i < keyed.size(); ++i) {
        if (i == 0 || keyed[i].first != keyed[i - 1].first) starts_.push_back(i);
        sides_.push_back(keyed[i].second);
    }
    starts_.push_back(static_cast<Index>(keyed.size()));
}

std::vector<Side> EdgeTable::twins() const {
    std::vector<Side> all(sides_.size(), none);
    for (std::size_t edge = 0; edge < size(); ++edge) {
        const std::span<const Side> sides = (*this)[edge];
        if (sides.size() != 2) continue;
        all[sides[0]] = sides[1];
        all[sides[1]] = sides[0];
    }
    return all;
}

std::vector<Index> first_at_same_point(std::span<const DVec3> points) {
    std::vector<Index> table(std::bit_ceil(2 * points.size() + 1), none);
    std::vector<Index> first(points.size());
    for (Index i = 0; i < points.size(); ++i) {
        const DVec3 point = points[i] + 0.0;  // which turns -0 into 0
        const auto bytes = std::as_bytes(std::span(&point, 1));
        first[i] = i;
        if (any(isnan(point))) continue;
        std::size_t slot = hash_bytes(bytes) & (table.size() - 1);
        while (table[slot] != none && points[table[slot]] != point) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == none) table[slot] = i;
        first[i] = table[slot];
    }
    return first;
}

std::vector<std::vector<Index>> tet_parts(const TetMesh& mesh) {
    DisjointSets parts(mesh.tets.size());
    for_each_face(mesh, [&](const Triangle&, Index side, Index other) { parts.join(side / 4, other / 4); });
    return parts.sets();
}

TetMesh without_hinges(const TetMesh& mesh) {
    const std::vector<Tet> neighbours = tet_neighbours(mesh);
    DisjointSets corners(4 * mesh.tets.size());
    for (Index tet = 0; tet < mesh.tets.size(); ++tet) {
        for (const Index other : neighbours[tet]) {
            for (Index pair = 0; other < tet && pair < 16; ++pair) {
                if (mesh.tets[tet][pair / 4] == mesh.tets[other][pair % 4])
                    corners.join(4 * tet + pair / 4, 4 * other + pair % 4);
            }
        }
    }
    TetMesh result{.tets = mesh.tets};
    for (const std::vector<Index>& set : corners.sets()) {
        for (const Index corner : set)
            result.tets[corner / 4][corner % 4] = static_cast<Index>(result.nodes.size());
        result.nodes.push_back(mesh.nodes[mesh.tets[set[0] / 4][set[0] % 4]]);
    }
    return result;
}

}  // namespace tetrachord
