// A solid's boundary, parted into what faces the open air and what faces a cavity.
#pragma once

#include <algorithm>

#include "formats/support/disjoint_sets.hpp"
#include "formats/tet_mesh.hpp"

namespace tetrachord {

struct SortedBoundary {
    std::vector<Triangle> outer;
    std::vector<Triangle> cavities;  // wound away from the gas
};

[[nodiscard]] inline SortedBoundary sorted_boundary(const TetMesh& mesh) {
    constexpr double cavity_share = 0.02;  // of the body; a smaller void is a flaw, and holds no gas
    const std::vector<Triangle> boundary = boundary_faces(mesh);
    DisjointSets shells(mesh.nodes.size());
    for (const auto& [a, b, c] : boundary) {
        shells.join(a, b);
        shells.join(a, c);
    }
    std::vector<double> volumes(mesh.nodes.size());
    for (const auto& [a, b, c] : boundary)
        volumes[shells.find(a)] += signed_volume({DVec3(0), mesh.nodes[a], mesh.nodes[b], mesh.nodes[c]});
    const double largest = std::ranges::max(volumes);
    SortedBoundary sorted;
    for (const auto& [a, b, c] : boundary) {
        if (volumes[shells.find(a)] > 0) sorted.outer.push_back({a, b, c});
        if (volumes[shells.find(a)] < -cavity_share * largest) sorted.cavities.push_back({a, c, b});
    }
    return sorted;
}

}  // namespace tetrachord
