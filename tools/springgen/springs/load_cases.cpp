#include "tools/springgen/springs/load_cases.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "formats/support/sorted_boundary.hpp"
#include "tools/geometry/topology.hpp"
#include "tools/springgen/fem/elements.hpp"
#include "tools/springgen/models/model.hpp"
#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::springgen {
namespace {

/// The modes above the pitch are there to hold it in place, and count for less.
constexpr double upper_mode_weight = 0.3;

/// Takes each separate part's rigid motion out of the shapes, which are columns.
void remove_rigid_motion(const System& network, Matrix& shapes) {
    for (const std::vector<Index>& nodes : network.parts()) {
        Matrix own(shapes.cols, 3 * nodes.size());
        const auto whole = [&](std::size_t at) -> double& {
            const std::size_t unknown = at / own.rows;
            return shapes(3 * nodes[unknown / 3] + unknown % 3, at % own.rows);
        };
        for (std::size_t at = 0; at < own.values.size(); ++at) own.values[at] = whole(at);
        RigidMotions(network.part(nodes)).remove_from(own);
        for (std::size_t at = 0; at < own.values.size(); ++at) whole(at) = own.values[at];
    }
}

constexpr double thinnest_pumped_wall = 0.02;  // of the cube root of the cavities' volume

/// Both sides of a hollow body's wall, wound away from the gas.
std::vector<Triangle> wall_faces(SortedBoundary boundary) {
    boundary.outer.insert(boundary.outer.end(), boundary.cavities.begin(), boundary.cavities.end());
    return std::move(boundary.outer);
}

/// The work that a unit pressure on them does. It loads a quadratic face at its edges alone.
double wall_compliance(const TetMesh& solid, const Medium& medium, double shift) {
    const Elements elements(solid, medium.parts_of(solid));
    std::map<Edge, Index> middles;
    for (const std::vector<Index>& tet : elements.tets) {
        for (int edge = 0; edge < 6; ++edge)
            middles[ordered(tet[tet_edges[edge][0]], tet[tet_edges[edge][1]])] =
                tet[Basis::first_middle + edge];
    }
    Matrix forces(1, 3 * elements.nodes.size());
    for (const Triangle& face : wall_faces(sorted_boundary(solid))) {
        const DVec3 force = vector_area(solid.nodes, face) / 3.0;
        for (int i = 0; i < 9; ++i)
            forces(0, 3 * middles.at(ordered(face[i / 3], face[(i / 3 + 1) % 3])) + i % 3) += force[i % 3];
    }
    const Cholesky factor(elements.assemble(medium.substances()).shifted(shift));
    factor.forward(forces);
    return factor.succeeded() ? product(forces, forces.t())(0, 0) : 0;
}

}  // namespace

LoadSet modal_loads(const System& network, const std::vector<std::vector<Vec3>>& shapes,
                    const std::vector<double>& frequencies_hz) {
    const std::size_t size = 3 * network.positions.size();
    Matrix columns(size, shapes.size());
    std::vector<double> masses(size);
    for (std::size_t row = 0; row < size; ++row) {
        masses[row] = network.masses[network.stiffness.diagonal(row / 3)];
        for (std::size_t mode = 0; mode < shapes.size(); ++mode)
            columns(row, mode) = shapes[mode][row / 3][row % 3];
    }
    remove_rigid_motion(network, columns);

    const auto inner = [&](std::size_t a, std::size_t b) {
        double sum = 0;
        for (std::size_t row = 0; row < size; ++row) sum += masses[row] * columns(row, a) * columns(row, b);
        return sum;
    };
    LoadSet set;
    Matrix forces(size, 0);
    for (std::size_t mode = 0; mode < shapes.size(); ++mode) {
        for (std::size_t lower = 0; lower < mode; ++lower) {
            const double overlap = inner(mode, lower);
            for (std::size_t row = 0; row < size; ++row) columns(row, mode) -= overlap * columns(row, lower);
        }
        const double norm = std::sqrt(inner(mode, mode));
        const bool seen = norm > 0.1;  // else the mode is of some detail that falls between the nodes
        for (std::size_t row = 0; row < size; ++row) {
            columns(row, mode) *= seen ? 1 / norm : 0;
            if (seen)
                forces.values.push_back(2 * pi * frequencies_hz[mode] * masses[row] * columns(row, mode));
        }
        if (seen) set.weights.push_back(mode < pitch_modes ? 1 : upper_mode_weight);
    }
    forces.cols = set.weights.size();
    set.forces = transposed(forces);
    return set;
}

LoadSet uniform_stress_loads(const TetMesh& lattice, const std::vector<double>& volumes,
                             const Elasticity& law) {
    std::array<DMat3, 6> stresses{DMat3(1),
                                  DMat3(1, 0, 0, 0, -1, 0, 0, 0, 0),
                                  DMat3(1, 0, 0, 0, 1, 0, 0, 0, -2),
                                  DMat3(0, 1, 0, 1, 0, 0, 0, 0, 0),
                                  DMat3(0, 0, 1, 0, 0, 0, 1, 0, 0),
                                  DMat3(0, 0, 0, 0, 0, 1, 0, 1, 0)};
    const double volume = std::accumulate(volumes.begin(), volumes.end(), 0.0);
    const auto work = [&](int a, int b) { return volume * contract(stresses[a], law.strain(stresses[b])); };
    for (int a = 0; a < 6; ++a) {
        for (int b = 0; b < a; ++b) stresses[a] -= work(a, b) * stresses[b];
        stresses[a] /= std::sqrt(work(a, a));
    }
    LoadSet set{Matrix(6, 3 * lattice.nodes.size()), std::vector<double>(6, 1)};
    for (std::size_t t = 0; t < lattice.tets.size(); ++t) {
        const std::array<DVec3, 4> gradients = weight_gradients(lattice.corners(lattice.tets[t]));
        for (int load = 0; load < 6; ++load) {
            for (int corner = 0; corner < 4; ++corner) {
                const DVec3 force = volumes[t] * (stresses[load] * gradients[corner]);
                for (int axis = 0; axis < 3; ++axis)
                    set.forces(load, 3 * lattice.tets[t][corner] + axis) += force[axis];
            }
        }
    }
    return set;
}

LoadSet cavity_loads(const Asset& asset, const Medium& medium, double shift) {
    const TetMesh& lattice = asset.lattice.mesh;
    const SortedBoundary boundary = sorted_boundary(lattice);
    double volume = 0;
    for (const Triangle& face : boundary.cavities)
        volume += dot(vector_area(lattice.nodes, face), lattice.nodes[face[0]]) / 3;
    const double wall = 2 * asset.facts.volume / asset.facts.area;
    if (boundary.cavities.empty() || wall < thinnest_pumped_wall * std::cbrt(volume)) return {};
    const double compliance = wall_compliance(asset.solid.mesh, medium, shift);
    if (!(compliance > 0)) return {};
    LoadSet set{Matrix(1, 3 * lattice.nodes.size()), {1}};
    for (const Triangle& face : wall_faces(boundary)) {
        const DVec3 force = vector_area(lattice.nodes, face) / (3 * std::sqrt(compliance));
        for (int i = 0; i < 9; ++i) set.forces(0, 3 * face[i / 3] + i % 3) += force[i % 3];
    }
    return set;
}

}  // namespace tetrachord::springgen
