// Bodies with known answers, and ways to solve them without the rest of a cook.
#pragma once

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/models/model.hpp"
#include "tools/springgen/regions.hpp"

namespace tetrachord::springgen {

using test::box_tets;
using test::mesh_only_asset;
using test::must;
using test::plain_steel;

inline Material steel_with_poisson(double poisson) {
    Material material = plain_steel();
    material.poisson = poisson;
    return material;
}

/// A cube's grid pushed out onto a ball.
inline TetMesh ball_tets(double radius, int cells) {
    TetMesh octant = box_tets(DVec3(1), glm::ivec3(cells / 2));
    TetMesh mesh;
    for (int mirror = 0; mirror < 8; ++mirror) {  // mirrored, so that every diagonal points at the centre
        const DVec3 signs(mirror % 2 * 2 - 1, mirror / 2 % 2 * 2 - 1, mirror / 4 * 2 - 1);
        for (Tet tet : octant.tets) {
            for (Index& node : tet) {
                const DVec3 p = (octant.nodes[node] + 0.5) * signs;
                node = std::ranges::find(mesh.nodes, p) - mesh.nodes.begin();
                if (node == mesh.nodes.size()) mesh.nodes.push_back(p);
            }
            if (signed_volume(mesh.corners(tet)) < 0) std::swap(tet[0], tet[1]);
            mesh.tets.push_back(tet);
        }
    }
    for (DVec3& p : mesh.nodes) {
        if (p != DVec3(0)) p *= radius * std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}) / length(p);
    }
    return mesh;
}

/// A bowl from the equator down to a small hole, one tet thick.
inline TetMesh bowl_tets(double radius, double thickness, int around, int down) {
    TetMesh mesh = box_tets(DVec3(1), {around, down, 1});
    for (DVec3& p : mesh.nodes) {
        const double longitude = 2 * pi * p.x;
        const double latitude = 1.4 * (p.y - 0.5);
        p = (radius + thickness * p.z) * DVec3(std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                                               std::cos(latitude) * std::cos(longitude));
    }
    const auto welded = [&](Index node) {
        return node / (around + 1) * around + node % (around + 1) % around;
    };
    TetMesh bowl{std::vector<DVec3>(2 * around * (down + 1)), mesh.tets};
    for (Index node = 0; node < mesh.nodes.size(); ++node) bowl.nodes[welded(node)] = mesh.nodes[node];
    for (Tet& tet : bowl.tets) std::ranges::transform(tet, tet.begin(), welded);
    return bowl;
}

/// Adds a copy of `part`, moved by `offset`.
inline void add_part(TetMesh& mesh, const TetMesh& part, const DVec3& offset) {
    const auto first = static_cast<Index>(mesh.nodes.size());
    for (const DVec3& node : part.nodes) mesh.nodes.push_back(node + offset);
    for (const auto& [a, b, c, d] : part.tets)
        mesh.tets.push_back({first + a, first + b, first + c, first + d});
}

inline Problem problem_of(const Asset& asset, std::size_t modes, const DVec3& grain = DVec3(0)) {
    return {asset, {}, Elasticity(asset.material, grain), {}, Wanted::lowest(modes)};
}

inline Clamping clamping_of(const Asset& asset, std::string_view region) {
    return {{must(parse_region(region, asset.facts))}, 1e-6};
}

inline void check_frequencies(const std::vector<double>& found, const std::vector<double>& expected,
                              double tolerance) {
    REQUIRE(found.size() >= expected.size());
    for (std::size_t mode = 0; mode < expected.size(); ++mode) {
        CAPTURE(mode);
        CHECK(found[mode] == Approx(expected[mode]).epsilon(tolerance));
    }
}

/// A free beam's bending mode: Euler and Bernoulli's, with Goens's correction for shear and rotary inertia.
inline double free_beam_hz(const Material& m, double length, double depth, int mode) {
    const double root = mode == 0 ? 4.73004 : (2 * mode + 3) * pi / 2;
    const double slender = depth / std::sqrt(12.0) / length;
    const double correction = root * (root + 6) + 2 * (1 + m.poisson) / 0.85 * root * (root - 2);
    return root * root * slender * std::sqrt(m.young / m.density) / (2 * pi * length) /
           std::sqrt(1 + slender * slender * correction);
}

/// The first ten of a free steel bar, 500 x 12 x 8 mm: bending both ways, and one of torsion.
inline std::vector<double> slender_bar_hz() {
    const Material m = plain_steel();
    std::vector<double> hz;
    for (int mode = 0; mode < 6; ++mode) {
        for (const double depth : {0.008, 0.012}) hz.push_back(free_beam_hz(m, 0.5, depth, mode));
    }
    const double torsion_share =
        0.1958 * 12 * 8 * 8 / (12 * 12 + 8 * 8);  // Saint-Venant's J over the polar moment
    hz.push_back(std::sqrt(m.young / (2 + 2 * m.poisson) / m.density * torsion_share));
    std::ranges::sort(hz);
    hz.resize(10);
    return hz;
}

/// The first ten of a free steel ball with Poisson's ratio 0.25, by Lamb's theory.
inline std::vector<double> free_ball_hz(double volume) {
    const Material m = plain_steel();
    const double unit = std::sqrt(m.young / 2.5 / m.density) / (2 * pi * std::cbrt(3 * volume / (4 * pi)));
    std::vector<double> hz(5, 2.501 * unit);  // torsional, then spheroidal, both of order two
    hz.resize(10, 2.640 * unit);
    return hz;
}

/// The first ten of a thin, free, square plate with Poisson's ratio 0.3, by Kirchhoff's theory.
inline std::vector<double> free_plate_hz(const Material& m, double side, double thickness) {
    std::vector<double> hz{13.468, 19.596, 24.270, 34.801, 34.801, 61.093, 61.093, 63.686, 69.265, 77.172};
    for (double& f : hz)
        f *= thickness * std::sqrt(m.young / (12 * m.density * 0.91)) / (2 * pi * side * side);
    return hz;
}

}  // namespace tetrachord::springgen
