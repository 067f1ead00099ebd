#include "tools/springgen/springs/load_cases.hpp"

#include <cmath>
#include <numeric>

#include "tools/springgen/models/model.hpp"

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

}  // namespace tetrachord::springgen
