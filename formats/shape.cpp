#include "formats/shape.hpp"

namespace tetrachord {
namespace {

// Lengths between these can be squared in single precision.
constexpr float least_length = 1e-12F;
constexpr float most_length = 1e12F;

/// Whether the points' spread is such a length, as grids over them need.
bool has_a_size(const std::vector<Vec3>& points) {
    Vec3 reach(0);
    for (const Vec3& point : points) reach = max(reach, abs(point - points.front()));
    const float longest = std::max({reach.x, reach.y, reach.z});
    return longest > least_length && longest < most_length;
}

}  // namespace

void Facts::measure(const TetMesh& solid) {
    const Moments measured = moments(solid);
    volume = measured.volume;
    inertia = measured.inertia;
    area = tetrachord::area(boundary_mesh(solid));
    lower = upper = measured.centre;
    for (const DVec3& node : solid.nodes) {
        lower = min(lower, node);
        upper = max(upper, node);
    }
    solid_nodes = static_cast<Index>(solid.nodes.size());
    solid_tets = static_cast<Index>(solid.tets.size());
    solid_min_dihedral_deg = min_dihedral_deg(solid);
}

Fault Facts::fault() const {
    if (scale <= 0 || volume <= 0 || area <= 0) return "a scale, volume or area is not positive";
    // The physics works with this mean depth in single precision.
    if (volume / area < least_length || volume / area > most_length)
        return "the area does not fit the volume";
    if (!all(lessThan(lower, upper))) return "the bounding box is empty";
    if (inertia[0][0] <= 0 || inertia[1][1] <= 0 || inertia[2][2] <= 0 || !(determinant(inertia) > 0)) {
        return "the inertia is not positive";
    }
    return nullptr;
}

Fault Appearance::fault() const {
    const std::size_t count = positions.size();
    if (normals.size() != count || (!uvs.empty() && uvs.size() != count) ||
        (!colours.empty() && colours.size() != count)) {
        return "the vertex arrays differ in length";
    }
    if (!all_below(triangles, count)) return "a triangle names a vertex that does not exist";
    if (!has_a_size(positions)) return "the surface is a point, or vast";
    std::size_t covered = 0;
    for (const Submesh& patch : patches) {
        if (patch.texture < -1 || patch.texture >= std::ssize(textures)) return "a texture is missing";
        covered += patch.triangle_count;
    }
    return covered == triangles.size() ? nullptr : "the patches do not cover the triangles";
}

Fault Solid::fault() const {
    if (!all_below(sheet.triangles, sheet.vertices.size()))
        return "the sheet names a vertex that does not exist";
    if (!sheet.triangles.empty() && sheet_thickness <= 0) return "the sheet has no thickness";
    return mesh.fault();
}

Fault Lattice::fault(const Appearance& appearance) const {
    if (solid_volumes.size() != mesh.tets.size() || !none_negative(solid_volumes)) {
        return "the tetrahedra's shares of the solid are missing or negative";
    }
    if (vertex_tets.size() != appearance.positions.size() || vertex_weights.size() != vertex_tets.size() ||
        !all_below(vertex_tets, mesh.tets.size())) {
        return "the drawn surface is not embedded";
    }
    return mesh.fault();
}

}  // namespace tetrachord
