#include "tools/springgen/acoustics/radiator.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "formats/connectivity.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double facet_tilt = 0.2;  // rad, at the edge of a facet of a sixteen-sided round

using Shell = std::vector<Triangle>;

std::vector<Shell> connected_shells(const TriangleMesh& mesh) {
    DisjointSets parts = connected_parts(mesh);
    std::map<Index, Shell> by_group;
    for (const Triangle& t : mesh.triangles) by_group[parts.find(t[0])].push_back(t);
    std::vector<Shell> shells;
    shells.reserve(by_group.size());
    for (auto& [group, shell] : by_group) shells.push_back(std::move(shell));
    return shells;
}

/// A cavity's volume is negative, and by more than the chords of a curved thin wall could make it.
bool is_cavity(const TriangleMesh& mesh, const Shell& shell) {
    double volume = 0;
    double doubt = 0;
    for (const Triangle& t : shell) {
        const DVec3 face = vector_area(mesh.vertices, t);
        volume += dot(face, centroid(mesh.vertices, t) - mesh.vertices[shell[0][0]]) / 3;
        doubt += 0.02 * std::pow(length(face), 1.5);
    }
    return volume < -doubt;
}

bool is_enclosed(const TriangleMesh& mesh, const Shell& shell, const geometry::TriangleTree& outsides) {
    const std::size_t stride = shell.size() / 32 + 1;
    int open = 0;
    for (std::size_t face = 0; face < shell.size(); face += stride) {
        const DVec3 normal = vector_area(mesh.vertices, shell[face]);
        const DVec3 above =
            centroid(mesh.vertices, shell[face]) + unit_or_zero(normal) * 1e-3 * std::sqrt(length(normal));
        if (outsides.winding_number(above) < 0.5) ++open;
    }
    return open == 0;
}

Shell joined_shells(const std::vector<Shell>& shells) {
    Shell all;
    for (const Shell& shell : shells) all.insert(all.end(), shell.begin(), shell.end());
    return all;
}

Shell open_to_air(const TriangleMesh& mesh) {
    std::vector<Shell> shells = connected_shells(mesh);
    if (std::erase_if(shells, [&](const Shell& shell) { return is_cavity(mesh, shell); }) > 0) {
        const geometry::TriangleTree outsides({mesh.vertices, joined_shells(shells)});
        std::erase_if(shells, [&](const Shell& shell) { return is_enclosed(mesh, shell, outsides); });
    }
    return shells.empty() ? mesh.triangles : joined_shells(shells);
}

}  // namespace

Radiator::Radiator(const Surface& surface) {
    const TriangleMesh whole{{surface.positions.begin(), surface.positions.end()}, surface.triangles};
    mesh.triangles = open_to_air(whole);
    surface_vertices = renumber_used(whole.vertices.size(), mesh.triangles);
    for (const Index vertex : surface_vertices) mesh.vertices.push_back(whole.vertices[vertex]);
    has_cavities = mesh.triangles.size() < whole.triangles.size();
    areas.resize(mesh.vertices.size());
    vector_areas.resize(mesh.vertices.size(), DVec3(0));
    for (const Triangle& t : mesh.triangles) {
        const DVec3 face = vector_area(mesh.vertices, t);
        area += length(face);
        for (const Index vertex : t) {
            areas[vertex] += length(face) / 3;
            vector_areas[vertex] += face / 3.0;
        }
    }
}

Motion::Motion(const Radiator& radiator, const std::vector<DVec3>& velocities, double hz)
    : wavenumber(2 * pi * hz / sound_speed) {
    for (std::size_t vertex = 0; vertex < velocities.size(); ++vertex) {
        fluxes.push_back(dot(velocities[vertex], radiator.vector_areas[vertex]));
    }
    for (const Triangle& t : radiator.mesh.triangles) {
        const DVec3 face = vector_area(radiator.mesh.vertices, t);
        const double size = length(face);
        if (size == 0) continue;
        for (const Index vertex : t) {
            const double normal2 = square(dot(velocities[vertex], face) / size);
            normal_square += normal2 * size / 3;
            if (normal2 < square(facet_tilt * length(velocities[vertex])))
                grazing_square += normal2 * size / 3;
        }
    }
}

Directions::Directions(const Mat3& axes, Index side) : grid{.pattern_side = side, .pattern_axes = axes} {
    const auto share = [&](Index i) { return i == 0 || i == side - 1 ? 0.5 : 1.0; };  // borders come twice
    double sum = 0;
    for (Index node = 0; node < side * side; ++node) {
        const Vec3 unit = grid.node_direction(node);
        const Vec3 along = abs(unit * axes);
        units.emplace_back(unit);
        solid_angles.push_back(share(node % side) * share(node / side) *
                               std::pow(along.x + along.y + along.z, 3));
        sum += solid_angles.back();
    }
    for (double& angle : solid_angles) angle *= 4 * pi / sum;
}

double Directions::integral(const std::vector<double>& values) const {
    return std::inner_product(values.begin(), values.end(), solid_angles.begin(), 0.0);
}

}  // namespace tetrachord::springgen
