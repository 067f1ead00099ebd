// Reading a displacement, known at nodes, at any point.
#pragma once

#include <vector>

#include "formats/tet_mesh.hpp"
#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::springgen {

/// The displacement at a point is the sum over these of weight times the node's displacement.
struct StencilTerm {
    Index node = 0;
    DMat3 weight{0};
};
using Stencil = std::vector<StencilTerm>;

/// The term of a shape function with this value and gradient somewhere, for a point `offset` from there that
/// is carried along rigidly, turning as the material turns.
[[nodiscard]] inline StencilTerm carried_term(Index node, double value, const DVec3& gradient,
                                              const DVec3& offset) {
    return {node, DMat3(value + dot(gradient, offset) / 2) - outerProduct(gradient / 2.0, offset)};
}

/// The gradients of a tet's four barycentric weights.
[[nodiscard]] std::array<DVec3, 4> weight_gradients(const std::array<DVec3, 4>& corners);

/// Each face of a mesh once, with the tets on its two sides. A face of the boundary has one tet twice.
struct SharedFace {
    Triangle nodes;
    std::array<Index, 2> tets;
};
[[nodiscard]] std::vector<SharedFace> shared_faces(const TetMesh& mesh);

class TetFinder {
public:
    explicit TetFinder(TetMesh mesh);

    /// The point of the mesh that is nearest to another.
    struct Place {
        Index tet = 0;
        glm::dvec4 weights{0};
        std::array<DVec3, 4> gradients;  // of the weights
        DVec3 offset{0};                 // from here to the other point; zero if that is inside
    };
    [[nodiscard]] Place find(const DVec3& point) const;

    /// For a displacement that is linear in each tet.
    [[nodiscard]] Stencil linear_stencil(const DVec3& point) const;

private:
    [[nodiscard]] Place place_in(Index tet, const DVec3& point) const;

    TetMesh mesh_;
    std::vector<SharedFace> faces_;
    geometry::TriangleTree tree_;
};

}  // namespace tetrachord::springgen
