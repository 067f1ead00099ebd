// Bodies for the acoustics tests, with motions that are given by formula rather than solved.
#pragma once

#include <functional>

#include "tests/support/meshes.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"

namespace tetrachord::test {

using Field = std::function<DVec3(const DVec3& position)>;

/// A faceted ball: one tet from the centre to each face.
inline TetMesh ball_tets(double radius, int levels) {
    const TriangleMesh skin = sphere_surface(radius, levels);
    TetMesh ball{skin.vertices, {}};
    ball.nodes.emplace_back(0);
    const auto centre = static_cast<Index>(skin.vertices.size());
    for (const Triangle& t : skin.triangles) ball.tets.push_back({centre, t[0], t[1], t[2]});
    return ball;
}

/// A box of tets, bent by `map`.
inline TetMesh mapped_box(DVec3 size, glm::ivec3 cells, const Field& map) {
    TetMesh mesh = box_tets(size, cells);
    for (DVec3& node : mesh.nodes) node = map(node);
    return mesh;
}

/// Takes the square of side 2 in the plane y = 0 to the unit disc.
inline DVec3 square_to_disc(const DVec3& p) {
    return {p.x * std::sqrt(1 - p.z * p.z / 2), p.y, p.z * std::sqrt(1 - p.x * p.x / 2)};
}

inline TetMesh disc_tets(double radius, double thickness) {
    return mapped_box({2, thickness / radius, 2}, {16, 1, 16},
                      [&](const DVec3& p) { return radius * square_to_disc(p); });
}

/// Half of a spherical shell, open towards +y.
inline TetMesh bowl_tets(double radius, double thickness) {
    return mapped_box({2, thickness, 2}, {24, 1, 24}, [&](const DVec3& p) {
        const DVec3 flat = square_to_disc(p);
        const double r2 = square(flat.x) + square(flat.z);
        return DVec3(2 * flat.x, r2 - 1, 2 * flat.z) * ((radius - p.y) / (1 + r2));
    });
}

inline Asset with_surface(TetMesh solid, const Material& material = plain_steel()) {
    Asset asset = mesh_only_asset(std::move(solid), material);
    asset.surface = springgen::make_surface(asset);
    return asset;
}

inline TriangleMesh mesh_of(const Surface& surface) {
    return {{surface.positions.begin(), surface.positions.end()}, surface.triangles};
}

struct GivenMode {
    double hz;
    Field shape;
};

inline springgen::AcousticsReport cook_with(Asset& asset, const std::vector<GivenMode>& modes) {
    asset.modes = {.model = "fem"};
    std::vector<std::vector<Vec3>> shapes;
    for (const GivenMode& mode : modes) {
        asset.modes.frequencies_hz.push_back(mode.hz);
        shapes.emplace_back();
        for (const Vec3& position : asset.surface.positions) shapes.back().emplace_back(mode.shape(position));
    }
    asset.modes.set_shapes(shapes);
    return springgen::cook_acoustics(asset);
}

}  // namespace tetrachord::test
