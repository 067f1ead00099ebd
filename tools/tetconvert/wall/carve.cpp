#include "tools/tetconvert/wall/carve.hpp"

#include "tools/geometry/tet_editor.hpp"

namespace tetrachord::convert {
namespace {

/// A node within this share of the wall's depth is taken to lie on its inner face.
constexpr double depth_slack = 0.2;

/// A node is put into an edge or a tet whose middle is this deep, in walls, if none of its own nodes is.
constexpr double core_depth = 1.5;

constexpr int depth_halvings = 10;

class Carver {
public:
    Carver(const TetMesh& solid, const geometry::TriangleTree& kept, double thickness)
        : mesh_(solid), kept_(kept), thickness_(thickness) {
        for (const DVec3& node : mesh_.nodes) depths_.push_back(depth_at(node));
    }

    TetMesh run() {
        for (const auto& [a, b] : edges()) seed_core({a, b});
        for (Index tet = 0, slots = mesh_.slots(); tet < slots; ++tet) {
            if (mesh_.alive(tet)) seed_core({mesh_[tet][0], mesh_[tet][1], mesh_[tet][2], mesh_[tet][3]});
        }
        for (const auto& [a, b] : edges()) {
            if (is_shallow(a) && is_deep(b)) cut(a, b);
            if (is_shallow(b) && is_deep(a)) cut(b, a);
        }
        for (Index tet = 0; tet < mesh_.slots(); ++tet) {
            if (mesh_.alive(tet) &&
                std::ranges::none_of(mesh_[tet], [&](Index node) { return is_shallow(node); }) &&
                depth_at(centroid(mesh_.corners(mesh_[tet]))) > 1 - depth_slack)
                mesh_.relabel(tet, outside);
        }
        return mesh_.extract();
    }

private:
    /// In walls; infinite well beyond the core's depth.
    [[nodiscard]] double depth_at(const DVec3& point) const {
        return kept_.nearest(point, 2 * core_depth * thickness_).distance / thickness_;
    }
    [[nodiscard]] bool is_shallow(Index node) const { return depths_[node] < 1 - depth_slack; }
    [[nodiscard]] bool is_deep(Index node) const { return depths_[node] > 1 + depth_slack; }

    [[nodiscard]] std::vector<Edge> edges() const {
        std::vector<Edge> all;
        for (Index a = 0; a < mesh_.nodes.size(); ++a) {
            for (const Index b : mesh_.neighbours(a, a + 1)) all.push_back({a, b});
        }
        return all;
    }

    void seed_core(std::initializer_list<Index> cell) {
        DVec3 middle(0);
        for (const Index node : cell) {
            if (is_deep(node)) return;
            middle += mesh_.nodes[node] / static_cast<double>(cell.size());
        }
        if (const double depth = depth_at(middle); depth > core_depth) {
            mesh_.split(cell, middle);
            depths_.push_back(depth);
        }
    }

    void cut(Index shallow, Index deep) {
        DVec3 within = mesh_.nodes[shallow];
        DVec3 beyond = mesh_.nodes[deep];
        for (int halving = 0; halving < depth_halvings; ++halving) {
            const DVec3 middle = (within + beyond) / 2.0;
            (depth_at(middle) < 1 ? within : beyond) = middle;
        }
        mesh_.split({shallow, deep}, (within + beyond) / 2.0);
        depths_.push_back(1);
    }

    TetEditor mesh_;
    const geometry::TriangleTree& kept_;
    double thickness_;
    std::vector<double> depths_;  // of each node
};

}  // namespace

TetMesh carved(const TetMesh& solid, const geometry::TriangleTree& kept, double thickness) {
    return Carver(solid, kept, thickness).run();
}

}  // namespace tetrachord::convert
