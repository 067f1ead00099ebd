#include "tools/springgen/collision/collision.hpp"

#include "formats/support/tree.hpp"
#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen {
namespace {

/// Puts the triangles in the order of a tree's leaves, and returns the tree.
std::vector<TreeLink> sort_into_tree(TriangleMesh& mesh) {
    constexpr Index leaf_size = 4;
    std::vector<Vec3> centres;
    centres.reserve(mesh.triangles.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        centres.emplace_back(mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]);
    }
    TreeShape tree = split_at_medians(centres, leaf_size);
    const std::vector<Triangle> unsorted = mesh.triangles;
    for (std::size_t i = 0; i < unsorted.size(); ++i) mesh.triangles[i] = unsorted[tree.order[i]];
    return std::move(tree.links);
}

}  // namespace

Collision cook_collision(const TriangleMesh& surface) {
    TriangleMesh mesh = collision::coarsen(surface);
    if (mesh.triangles.empty()) return {};
    std::vector<TreeLink> links = sort_into_tree(mesh);
    const collision::FeatureMesh features = collision::find_features(std::move(mesh));
    const collision::CurvedMesh curved = collision::curve(features, std::move(links));
    return {curved.skin, collision::sample_grid(curved.skin, features.mesh),
            collision::place_probes(features, curved)};
}

}  // namespace tetrachord::springgen
