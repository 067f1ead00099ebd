// Evenly placed particles joined by the weights of the Moving Particle Semi-implicit method, after Yamamoto,
// "The Framework of Sound Rendering for Particle-Based Physics".
//
// That paper joins each pair by a spring of stiffness  E 6 m w / (rho N0 r^2).  Springs alone fix Poisson's
// ratio, carry no shear modulus of their own and go soft at the surface. So each particle fits a quadratic to
// its neighbours' motion under the MPS weights, and strains its cell by that through the whole orthotropic
// tensor; and the springs resist what the fit leaves unexplained.
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>

#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double particle_budget = 5000;

/// The radius of interaction in spacings: the neighbours across a cell's faces and edges.
constexpr double interaction_radius = 1.7;

/// A wall needs this many layers of particles to bend.
constexpr double least_layers = 3;

/// A cell with less solid than this share of the mean gets no particle.
constexpr double least_share = 0.1;

/// Where the neighbours cannot tell a curve from a slope, as at the surface, this settles it for the slope.
constexpr double curvature_ridge = 1e-3;

using Cell = std::array<int, 3>;

struct Particle {
    DVec3 position{0};
    double volume = 0;
    Cell cell{};

    // Itself first, then its neighbours. The displacement's gradient is the sum of u[near[i]] x gradients[i].
    std::vector<Index> near;
    std::vector<double> weights;
    std::vector<DVec3> gradients;
    std::vector<DMat3> hessians;  // likewise, for its second derivatives
};

/// Cells that divide the bounding box exactly.
struct ParticleGrid {
    DVec3 origin;
    DVec3 spacing;

    ParticleGrid(const Facts& facts, double wanted)
        : origin(facts.lower),
          spacing((facts.upper - facts.lower) /
                  max(round((facts.upper - facts.lower) / wanted), least_layers)) {}
};

/// The span of z in which a vertical line is inside a tet; empty if the first is not below the second.
std::pair<double, double> span_inside(const std::array<DVec3, 4>& corners,
                                      const std::array<DVec3, 4>& gradients, double x, double y) {
    double low = -std::numeric_limits<double>::max();
    double high = std::numeric_limits<double>::max();
    for (int i = 0; i < 4; ++i) {
        const double weight = dot(gradients[i], DVec3(x, y, 0) - corners[(i + 1) % 4]);
        if (gradients[i].z > 0) low = std::max(low, -weight / gradients[i].z);
        if (gradients[i].z < 0) high = std::min(high, -weight / gradients[i].z);
        if (gradients[i].z == 0 && weight < 0) return {0, 0};
    }
    return {low, high};
}

/// Adds a tet's volume and first moment to the cells that it meets, along sixteen lines through each column.
void pour_tet(std::array<DVec3, 4> corners, const ParticleGrid& grid, std::map<Cell, Particle>& cells) {
    constexpr int lines = 4;
    DAabb box;
    for (DVec3& corner : corners) box.add(corner = (corner - grid.origin) / grid.spacing);
    const std::array<DVec3, 4> gradients = weight_gradients(corners);
    for (int i = static_cast<int>(box.lower.x * lines); i < box.upper.x * lines; ++i) {
        for (int j = static_cast<int>(box.lower.y * lines); j < box.upper.y * lines; ++j) {
            const double x = (i + 0.5 + 1e-7) / lines;  // nudged off any face that two tets share
            const double y = (j + 0.5 + 1e-7 * pi) / lines;
            const auto [low, high] = span_inside(corners, gradients, x, y);
            if (low >= high) continue;
            for (int k = static_cast<int>(low); k < high; ++k) {
                const double from = std::max<double>(low, k);
                const double to = std::min<double>(high, k + 1);
                Particle& particle = cells[{i / lines, j / lines, k}];
                particle.volume += (to - from) / (lines * lines);
                particle.position += (to - from) / (lines * lines) * DVec3(x, y, (from + to) / 2);
            }
        }
    }
}

/// One particle for each cell, at the centre of the solid in it. Volumes are shares of a cell.
std::vector<Particle> pour(const TetMesh& solid, const ParticleGrid& grid) {
    std::map<Cell, Particle> cells;
    for (const Tet& tet : solid.tets) pour_tet(solid.corners(tet), grid, cells);
    double mean = 0;
    for (const auto& [cell, particle] : cells) mean += particle.volume / static_cast<double>(cells.size());
    std::vector<Particle> particles;
    for (const auto& [cell, sums] : cells) {
        if (sums.volume <= least_share * mean) continue;
        particles.push_back({grid.origin + sums.position / sums.volume * grid.spacing, sums.volume, cell});
    }
    return particles;
}

void link(std::vector<Particle>& particles, Index index) {
    Particle& self = particles[index];
    self.near = {index};
    self.weights = {0};
    for (int code = 0; code < 27; ++code) {
        const Cell step{code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        const double reach = length(DVec3(step[0], step[1], step[2]));
        const Cell cell{self.cell[0] + step[0], self.cell[1] + step[1], self.cell[2] + step[2]};
        const auto other = std::ranges::lower_bound(particles, cell, {}, &Particle::cell);
        if (reach == 0 || reach >= interaction_radius || other == particles.end() || other->cell != cell)
            continue;
        self.near.push_back(other - particles.begin());
        self.weights.push_back((interaction_radius / reach - 1) * other->volume);
    }
}

/// The terms of a quadratic function that is zero at the origin.
std::vector<double> quadratic_terms(const DVec3& r) {
    return {r.x, r.y, r.z, r.x * r.x / 2, r.y * r.y / 2, r.z * r.z / 2, r.y * r.z, r.z * r.x, r.x * r.y};
}

/// Fits a quadratic to the neighbours by weighted least squares. Leaves no gradients where they lie in one
/// plane and so cannot give one.
void set_derivatives(Particle& self, const std::vector<Particle>& particles, const DVec3& spacing) {
    const auto offset = [&](std::size_t i) {
        return (particles[self.near[i]].position - self.position) / spacing;
    };
    DMat3 spread(0);
    Matrix moments(9, 9);
    for (std::size_t i = 1; i < self.near.size(); ++i) {
        spread += self.weights[i] * outerProduct(offset(i), offset(i));
        const std::vector<double> terms = quadratic_terms(offset(i));
        for (int at = 0; at < 81; ++at) moments.values[at] += self.weights[i] * terms[at / 9] * terms[at % 9];
    }
    const double scale = contract(spread, DMat3(1));
    if (determinant(spread) <= 1e-6 * scale * scale * scale) return;
    for (int term = 3; term < 9; ++term) moments(term, term) += curvature_ridge * scale;

    self.gradients = {DVec3(0)};
    self.hessians = {DMat3(0)};
    for (std::size_t i = 1; i < self.near.size(); ++i) {
        std::vector<double> c = quadratic_terms(offset(i));
        if (!solve_positive(moments, c)) throw std::logic_error("a particle's moment matrix is singular");
        const DMat3 hessian(c[3], c[8], c[7], c[8], c[4], c[6], c[7], c[6], c[5]);
        self.gradients.push_back(self.weights[i] * DVec3(c[0], c[1], c[2]) / spacing);
        self.hessians.push_back(self.weights[i] *
                                matrixCompMult(hessian, outerProduct(1.0 / spacing, 1.0 / spacing)));
        self.gradients[0] -= self.gradients[i];
        self.hessians[0] -= self.hessians[i];
    }
}

/// `bending_law` is for the strain's change across the particle's own cell.
void add_strain_energy(std::vector<DMat3>& blocks, const Particle& self, const Elasticity& law,
                       const Elasticity& bending_law, const DVec3& spacing) {
    const std::size_t count = self.gradients.size();
    const DVec3 sides = spacing * std::cbrt(self.volume / (spacing.x * spacing.y * spacing.z));
    for (std::size_t pair = 0; pair < count * count; ++pair) {
        const std::size_t a = pair / count;
        const std::size_t b = pair % count;
        if (self.near[b] > self.near[a]) continue;
        blocks[pair] += law.block(self.volume * self.gradients[a], self.gradients[b]);
        for (int axis = 0; axis < 3; ++axis) {
            blocks[pair] += bending_law.block(self.volume * square(sides[axis]) / 12 * self.hessians[a][axis],
                                              self.hessians[b][axis]);
        }
    }
}

void add_pair_springs(std::vector<DMat3>& blocks, const Particle& self, const Elasticity& law,
                      const std::vector<DVec3>& positions) {
    const std::size_t count = self.near.size();
    const double number_density = std::accumulate(self.weights.begin(), self.weights.end(), 0.0);
    for (std::size_t other = 1; other < count; ++other) {
        const DVec3 r = positions[self.near[other]] - positions[self.near[0]];
        // Each of the pair brings half of their spring.
        const double k = 3 * law.young_along(normalize(r)) * self.volume * self.weights[other] /
                         (number_density * dot(r, r));
        std::vector<double> stretch(count);
        stretch[0] = -1;
        stretch[other] = 1;
        for (std::size_t i = 0; i < self.gradients.size(); ++i) {
            stretch[i] -= dot(self.gradients[i] + self.hessians[i] * r / 2.0, r);
        }
        const DMat3 spring = outerProduct(k / dot(r, r) * r, r);
        for (std::size_t pair = 0; pair < blocks.size(); ++pair)
            blocks[pair] += stretch[pair / count] * stretch[pair % count] * spring;
    }
}

void add_particles(System& system, const std::vector<Particle>& particles, const Problem& problem,
                   const DVec3& spacing) {
    // A particle at the surface cannot see its cell bulge sideways, so Poisson's effect there would lock it.
    Material unconfined = problem.asset.material;
    unconfined.poisson = 0;
    const Elasticity bending_law(unconfined, problem.elasticity.grain);
    for (const Particle& self : particles) {
        const std::size_t count = self.near.size();
        std::vector<DMat3> blocks(count * count, DMat3(0));
        add_strain_energy(blocks, self, problem.elasticity, bending_law, spacing);
        add_pair_springs(blocks, self, problem.elasticity, system.positions);
        for (std::size_t pair = 0; pair < blocks.size(); ++pair)
            system.add(self.near[pair / count], self.near[pair % count], blocks[pair]);
        system.add_mass(self.near[0], unconfined.density * self.volume);
    }
}

Stencil particle_stencil(const std::vector<Particle>& particles, const DVec3& point) {
    const Particle& self = *std::ranges::min_element(particles, {}, [&](const Particle& particle) {
        return dot(particle.position - point, particle.position - point);
    });
    Stencil stencil{{self.near[0], DMat3(1)}};
    for (std::size_t i = 0; i < self.gradients.size(); ++i) {
        stencil.push_back({self.near[i], DMat3(dot(self.gradients[i], point - self.position))});
    }
    return stencil;
}

}  // namespace

Result<Vibration> particle_modes(const Problem& problem) {
    const Facts& facts = problem.asset.facts;
    const double budget = particle_budget * problem.options.effort;
    double wanted = std::max(std::cbrt(facts.volume / budget), std::sqrt(facts.area / (4 * budget)));
    std::vector<Particle> particles;
    for (;; wanted *= 1.06) {
        particles = pour(problem.asset.solid.mesh, ParticleGrid(facts, wanted));
        if (static_cast<double>(particles.size()) <= budget) break;
    }
    if (particles.size() < 4)
        return Error::of("the object is too slender to fill with particles", "Use --model fem");
    const DVec3 spacing = ParticleGrid(facts, wanted).spacing;

    double filled = 0;
    for (const Particle& particle : particles) filled += particle.volume;
    std::vector<DVec3> positions;
    std::vector<std::span<const Index>> patches;
    for (Particle& particle : particles) particle.volume *= facts.volume / filled;
    for (Index index = 0; index < particles.size(); ++index) {
        link(particles, index);
        set_derivatives(particles[index], particles, spacing);
        positions.push_back(particles[index].position);
        patches.emplace_back(particles[index].near);
    }
    System system(std::move(positions), patches);
    TETRACHORD_TRY(hold_nodes(system, problem.clamping, 0.51 * std::min({spacing.x, spacing.y, spacing.z})));
    add_particles(system, particles, problem, spacing);

    Vibration vibration{.made_of = fmt::format("{} particles", particles.size())};
    if (filled < 0.45 * static_cast<double>(particles.size())) {
        vibration.warnings.emplace_back(
            "The walls are only one or two particles thick, so the pitch may be far out. Raise --effort, or "
            "use "
            "--model fem.");
    }
    problem.progress("solving modes on " + vibration.made_of, 0.2);
    vibration.spectrum = solve_spectrum(std::move(system), problem.wanted);
    vibration.stencil_at = [kept = std::move(particles)](const DVec3& point) {
        return particle_stencil(kept, point);
    };
    return vibration;
}

}  // namespace tetrachord::springgen
