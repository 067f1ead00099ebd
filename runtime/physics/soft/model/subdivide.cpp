// A box that is drawn with eight corners cannot be seen to wobble. Whether an edge is halved depends on its
// length alone, so the triangles on its two sides agree even across a seam, and no crack opens.
#include <map>

#include "formats/asset.hpp"
#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr double drawn_edge_share = 0.6;      // of the lattice's mean edge
constexpr double most_added_vertices = 4000;  // about

class Divider {
public:
    Divider(Asset& asset, float longest)
        : drawn_(asset.appearance), lattice_(asset.lattice), longest_(longest) {}

    void divide(Triangle triangle, std::vector<Triangle>& out) {
        const auto side = [&](int i) {
            return distance(drawn_.positions[triangle[i]], drawn_.positions[triangle[(i + 1) % 3]]);
        };
        const int longest = side(0) >= side(1) && side(0) >= side(2) ? 0 : (side(1) >= side(2) ? 1 : 2);
        if (side(longest) <= longest_) return out.push_back(triangle);
        std::ranges::rotate(triangle, triangle.begin() + longest);
        const Index middle = halve({std::min(triangle[0], triangle[1]), std::max(triangle[0], triangle[1])});
        divide({triangle[0], middle, triangle[2]}, out);
        divide({middle, triangle[1], triangle[2]}, out);
    }

private:
    Index halve(const Edge& edge) {
        const auto [entry, fresh] = middles_.try_emplace(edge, drawn_.positions.size());
        if (!fresh) return entry->second;
        const auto [a, b] = edge;
        const Vec3 position =
            drawn_.positions.emplace_back((drawn_.positions[a] + drawn_.positions[b]) / 2.0F);
        const Vec3 normal = drawn_.normals[a] + drawn_.normals[b];
        drawn_.normals.push_back(dot(normal, normal) > 1e-6F ? normalize(normal) : Vec3(drawn_.normals[a]));
        if (!drawn_.uvs.empty()) drawn_.uvs.push_back((drawn_.uvs[a] + drawn_.uvs[b]) / 2.0F);
        if (!drawn_.colours.empty()) {
            std::array<std::uint8_t, 4> colour{};
            for (int i = 0; i < 4; ++i) colour[i] = (drawn_.colours[a][i] + drawn_.colours[b][i]) / 2;
            drawn_.colours.push_back(colour);
        }
        embed(position);
        return entry->second;
    }

    void embed(Vec3 position) {
        const TetMesh& mesh = lattice_.mesh;
        Index best = 0;
        Embedded found{.weights = Vec4(-1e30F)};
        for (Index tet = 0; tet < mesh.tets.size() && depth(found) < 0; ++tet) {
            if (tet > 0 && distance(Vec3(mesh.nodes[mesh.tets[tet][0]]), position) > 6 * longest_) continue;
            const Embedded trial = embed_in(mesh, mesh.tets[tet], position);
            if (depth(trial) <= depth(found)) continue;
            found = trial;
            best = tet;
        }
        lattice_.vertex_tets.push_back(best);
        lattice_.vertex_weights.push_back(found.weights);
    }

    Appearance& drawn_;
    Lattice& lattice_;
    float longest_;
    std::map<Edge, Index> middles_;
};

}  // namespace

std::shared_ptr<const Asset> divided_for_bending(const Asset& asset) {
    const TetMesh& mesh = asset.lattice.mesh;
    const Appearance& drawn = asset.appearance;
    if (mesh.tets.empty() || mesh.nodes.size() > max_nodes || drawn.triangles.empty()) return nullptr;
    double longest = 0;
    for (const Tet& tet : mesh.tets) {
        for (const auto& [a, b] : tet_edges) longest += distance(mesh.nodes[tet[a]], mesh.nodes[tet[b]]);
    }
    longest *= drawn_edge_share / (6.0 * static_cast<double>(mesh.tets.size()));

    std::vector<float> sides;
    sides.reserve(drawn.triangles.size());
    for (const auto& [a, b, c] : drawn.triangles) {
        const std::vector<Vec3>& p = drawn.positions;
        sides.push_back(std::max({distance(p[a], p[b]), distance(p[b], p[c]), distance(p[c], p[a])}));
    }
    const auto added = [&] {
        double count = 0;
        for (const float side : sides) count += side > longest ? square(side / longest) / 2 : 0;
        return count;
    };
    while (added() > most_added_vertices) longest *= 1.25;
    if (added() == 0) return nullptr;

    const auto divided = std::make_shared<Asset>(asset);
    Divider divider(*divided, static_cast<float>(longest));
    std::vector<Triangle>& triangles = divided->appearance.triangles;
    triangles.clear();
    auto next = drawn.triangles.begin();
    for (Appearance::Submesh& patch : divided->appearance.patches) {
        const std::size_t before = triangles.size();
        for (Index i = 0; i < patch.triangle_count; ++i) divider.divide(*next++, triangles);
        patch.triangle_count = triangles.size() - before;
    }
    return divided;
}

}  // namespace tetrachord::physics::soft
