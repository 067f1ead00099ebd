#include "tools/springgen/stencil.hpp"

#include <algorithm>

#include "formats/connectivity.hpp"

namespace tetrachord::springgen {
namespace {

TriangleMesh face_mesh(const TetMesh& mesh, const std::vector<SharedFace>& faces) {
    TriangleMesh out{mesh.nodes, std::vector<Triangle>(faces.size())};
    std::ranges::transform(faces, out.triangles.begin(), &SharedFace::nodes);
    return out;
}

}  // namespace

std::array<DVec3, 4> weight_gradients(const std::array<DVec3, 4>& corners) {
    const DVec3 a = corners[1] - corners[0];
    const DVec3 b = corners[2] - corners[0];
    const DVec3 c = corners[3] - corners[0];
    const double scale = 1 / dot(cross(a, b), c);
    std::array<DVec3, 4> gradients{DVec3(0), cross(b, c) * scale, cross(c, a) * scale, cross(a, b) * scale};
    gradients[0] = -gradients[1] - gradients[2] - gradients[3];
    return gradients;
}

std::vector<SharedFace> shared_faces(const TetMesh& mesh) {
    std::vector<SharedFace> faces;
    for_each_face(mesh, [&](const Triangle& nodes, Index side, Index other) {
        faces.push_back({nodes, {side / 4, other / 4}});
    });
    return faces;
}

TetFinder::TetFinder(TetMesh mesh)
    : mesh_(std::move(mesh)), faces_(shared_faces(mesh_)), tree_(face_mesh(mesh_, faces_)) {}

TetFinder::Place TetFinder::place_in(Index tet, const DVec3& point) const {
    const std::array<DVec3, 4> corners = mesh_.corners(mesh_.tets[tet]);
    Place place{.tet = tet, .gradients = weight_gradients(corners)};
    for (int i = 0; i < 4; ++i) place.weights[i] = dot(place.gradients[i], point - corners[(i + 1) % 4]);
    return place;
}

TetFinder::Place TetFinder::find(const DVec3& point) const {
    // The face nearest to a point inside a tet is one of that tet's own.
    const geometry::Hit hit = tree_.nearest(point);
    for (const Index tet : faces_[hit.triangle].tets) {
        const Place place = place_in(tet, point);
        if (all(greaterThanEqual(place.weights, glm::dvec4(0)))) return place;
    }
    Place place = place_in(faces_[hit.triangle].tets[0], hit.point);
    place.offset = point - hit.point;
    return place;
}

Stencil TetFinder::linear_stencil(const DVec3& point) const {
    const Place place = find(point);
    Stencil stencil(4);
    for (int i = 0; i < 4; ++i) {
        stencil[i] =
            carried_term(mesh_.tets[place.tet][i], place.weights[i], place.gradients[i], place.offset);
    }
    return stencil;
}

}  // namespace tetrachord::springgen
