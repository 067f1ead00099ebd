#include "tools/springgen/springs/linkage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/springgen/springs/compliance_fit.hpp"
#include "tools/springgen/springs/load_cases.hpp"

namespace tetrachord::springgen {
namespace {

/// Nearer to one half, the volume terms lock the lattice and set the step rate.
constexpr double highest_poisson = 0.45;

/// The least share of a tet, against the mean, that counts as filled: a node with next to no mass would be
/// thrown about by any contact.
constexpr double least_fill = 0.1;

/// How far the fit may take a stiffness from where it starts, either way.
constexpr double stiffness_reach = 30;

/// No term may ring alone at more than this times the omega^2 of the median term of its kind.
constexpr double outlier_limit = 4;

/// The fit stops at these errors. While it is short of them it gives up stretching for pitch, and then step
/// rate, by raising the limit above.
constexpr double good_pitch_error = 0.008;
constexpr double good_modulus_error = 0.015;
constexpr int fit_rounds = 6;

/// An error of the moduli against one of pitch.
constexpr double modulus_worth = 0.25;

/// The network starts softened by this power of its excess stiffness; the fit finds the rest where it must.
constexpr double softening_power = 0.7;

/// Up to this excess, stretching counts in full.
constexpr double harmless_excess = 1.3;

/// Covers what the estimate of the top frequency lacks.
constexpr double rate_margin = 1.01;

std::vector<double> filled_volumes(const Asset& asset) {
    const TetMesh& mesh = asset.lattice.mesh;
    const double mean_fill = asset.facts.volume / moments(mesh).volume;
    std::vector<double> volumes(mesh.tets.size());
    for (std::size_t tet = 0; tet < volumes.size(); ++tet) {
        volumes[tet] = std::max<double>(asset.lattice.solid_volumes[tet],
                                        least_fill * mean_fill * signed_volume(mesh.corners(mesh.tets[tet])));
    }
    const double scale = asset.facts.volume / std::accumulate(volumes.begin(), volumes.end(), 0.0);
    for (double& volume : volumes) volume *= scale;
    return volumes;
}

Material within_reach(Material material) {
    material.poisson = std::min(material.poisson, highest_poisson);
    return material;
}

/// Springs in all directions alike, with  sum of k length^2 = 15 mu volume,  have both Lame constants equal
/// to mu. The volume terms bring the rest of lambda.
Springs untuned_springs(const Asset& asset, const std::vector<double>& volumes, const Medium& medium) {
    const TetMesh& mesh = asset.lattice.mesh;
    const std::vector<Parts::Number> parts = medium.parts_of(mesh);
    const auto material_of = [&](Parts::Number part) {
        return within_reach(asset.parts.empty() ? asset.material : asset.parts.list[part].material);
    };
    const auto law_of = [&](Parts::Number part) {
        return Elasticity(material_of(part), medium.substances()[part].elasticity.grain);
    };
    // The lattice's tets do not follow the borders of the parts, so their masses are scaled to the true sum.
    double mass = 0;
    for (std::size_t t = 0; t < parts.size(); ++t) mass += material_of(parts[t]).density * volumes[t];
    const double mass_scale = asset.parts.empty() ? 1 : asset.mass() / mass;
    Springs springs;
    springs.ends = unique_edges(mesh);
    const auto place = [&](Index a, Index b) {
        return std::ranges::lower_bound(springs.ends, Edge{std::min(a, b), std::max(a, b)}) -
               springs.ends.begin();
    };
    std::vector<double> edge_volumes(springs.ends.size());
    springs.node_masses.assign(mesh.nodes.size(), std::numeric_limits<float>::min());
    for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
        const Tet& tet = mesh.tets[t];
        const Elasticity law = law_of(parts[t]);
        for (const Index node : tet)
            springs.node_masses[node] += mass_scale * medium.substances()[parts[t]].density * volumes[t] / 4;
        for (const auto& [a, b] : tet_edges) edge_volumes[place(tet[a], tet[b])] += volumes[t] / 6;
        const double fill = volumes[t] / signed_volume(mesh.corners(tet));
        springs.volume_moduli.push_back(fill * std::max(law.lambda - law.mu, law.mu / 50));
    }
    for (const auto& [a, b] : springs.ends) {
        const double length = distance(mesh.nodes[a], mesh.nodes[b]);
        const Parts::Number part = medium.part_at((mesh.nodes[a] + mesh.nodes[b]) / 2.0);
        const double shear = law_of(part).young_along((mesh.nodes[b] - mesh.nodes[a]) / length) /
                             (2 + 2 * material_of(part).poisson);
        springs.rest_lengths.push_back(length);
        springs.stiffnesses.push_back(15 * shear * edge_volumes[place(a, b)] / square(length));
    }
    return springs;
}

/// `excess` is how much too stiff the network is as a whole, and `limit` takes the place of outlier_limit.
std::vector<StiffnessRange> stiffness_ranges(const Network& network, double excess, double limit) {
    std::vector<double> own(network.terms.size());
    std::ranges::transform(network.terms, own.begin(),
                           [&](const Term& term) { return network.own_eigenvalue(term); });
    const auto median = [](std::vector<double> values) {
        std::ranges::sort(values);
        return values[values.size() / 2];
    };
    const double spring_limit = limit * median({own.begin(), own.begin() + network.spring_count});
    const double volume_limit = limit * median({own.begin() + network.spring_count, own.end()});
    std::vector<StiffnessRange> ranges(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        const double headroom =
            (i < network.spring_count ? spring_limit : std::max(volume_limit, spring_limit / 4)) / own[i];
        const double stiffness = network.terms[i].stiffness;
        ranges[i] = {stiffness * std::min({headroom, 1 / excess, 1.0}) / stiffness_reach,
                     stiffness * std::min(headroom, stiffness_reach)};
    }
    return ranges;
}

double worst_pitch_error(const std::vector<double>& found_hz, const std::vector<double>& wanted_hz) {
    double worst = 0;
    for (std::size_t mode = 0; mode < std::min({pitch_modes, found_hz.size(), wanted_hz.size()}); ++mode) {
        worst = std::max(worst, std::abs(found_hz[mode] / wanted_hz[mode] - 1));
    }
    return worst;
}

/// The geometric mean of the ratio of the network's omega^2 to the solid's.
double excess_stiffness(const std::vector<double>& found_hz, const std::vector<double>& wanted_hz) {
    const std::size_t count = std::min({pitch_modes, found_hz.size(), wanted_hz.size()});
    double sum = 0;
    for (std::size_t mode = 0; mode < count; ++mode)
        sum += 2 * std::log(found_hz[mode] / wanted_hz[mode]) / count;
    return std::exp(sum);
}

double worst_modulus_error(const Matrix& compliance) {
    double worst = 0;
    for (std::size_t i = 0; i < compliance.rows; ++i)
        worst = std::max(worst, std::abs(1 / compliance(i, i) - 1));
    return worst;
}

/// Symplectic Euler is stable while  omega^2 dt^2 + 2 damping dt < 4.
double stable_rate(double top_eigenvalue, double top_damping) {
    return rate_margin * (top_damping + std::sqrt(square(top_damping) + 4 * top_eigenvalue)) / 4;
}

/// Dampers in proportion to stiffness suit one frequency: that in the middle of the lowest modes.
double damping_time(const Material& material, const std::vector<double>& frequencies_hz) {
    if (frequencies_hz.empty()) return material.beta;
    const double hz = std::sqrt(frequencies_hz.front() * frequencies_hz.back());
    return 2 * material.decay_rate(hz) / square(2 * pi * hz);
}

double damped_rate(const Network& network, double time) {
    return stable_rate(network.top_eigenvalue(network.terms.size()),
                       time * network.top_eigenvalue(network.spring_count));
}

/// One network, and how well it does.
struct Candidate {
    Network network;
    Spectrum spectrum;
    double pitch_error = 0;
    double modulus_error = 0;

    [[nodiscard]] double misfit() const { return pitch_error + modulus_worth * std::min(modulus_error, 0.2); }
};

Candidate judged(const Network& network, const std::vector<double>& target_hz) {
    Candidate candidate{network, solve_spectrum(network.system(), Wanted::lowest(fitted_modes))};
    candidate.pitch_error = worst_pitch_error(candidate.spectrum.frequencies_hz, target_hz);
    return candidate;
}

std::vector<std::vector<Vec3>> own_shapes(const Candidate& candidate, std::size_t count) {
    std::vector<std::vector<Vec3>> shapes(std::min(count, candidate.spectrum.count()));
    for (std::size_t mode = 0; mode < shapes.size(); ++mode) {
        for (Index node = 0; node < candidate.network.masses.size(); ++node) {
            shapes[mode].emplace_back(candidate.spectrum.shape(mode, node));
        }
    }
    return shapes;
}

/// An omega^2 that ties a free body down, and hardly stiffens it.
double tying_shift(const Vibration& solid) {
    return 1e-5 * square(2 * pi * solid.spectrum.frequencies_hz.front());
}

/// The solid's shapes lead the first round. The network's own lead the others, which pins its frequencies
/// themselves.
Candidate best_fit(const Candidate& untuned, const Vibration& solid, LoadSet stresses, const LoadSet& gas) {
    const std::vector<double>& target_hz = solid.spectrum.frequencies_hz;
    Network network = untuned.network;
    // A lattice of a few nodes cannot take twenty shapes.
    const std::size_t count = std::min({fitted_modes, target_hz.size(), network.masses.size() / 2});
    std::vector<std::vector<Vec3>> shapes = solid.shapes_at(network.positions, count);

    // A lattice thicker than the wall that it stands for cannot both bend and stretch like it. Bending is
    // what is seen and heard, so stretching counts for less the more they disagree.
    const double excess = excess_stiffness(untuned.spectrum.frequencies_hz, target_hz);
    for (Term& term : network.terms) term.stiffness /= std::pow(excess, softening_power);
    for (double& weight : stresses.weights) weight = std::min(1.0, square(harmless_excess / excess));

    const double shift = tying_shift(solid);
    double limit = outlier_limit;
    std::optional<Candidate> best;
    for (int round = 0; round < fit_rounds; ++round) {
        ComplianceFit fit(network, stiffness_ranges(untuned.network, excess, limit), shift);
        fit.run({modal_loads(network.system(), shapes, target_hz), stresses, gas}, round == 0 ? 8 : 4);
        Candidate now = judged(network, target_hz);
        now.modulus_error = worst_modulus_error(fit.compliance(stresses));
        if (!best || now.misfit() < best->misfit()) best = now;
        const bool in_tune = now.pitch_error < good_pitch_error;
        const bool stretches = now.modulus_error < good_modulus_error;
        if (in_tune && (stretches || round > 0)) break;
        if (round > 0 && now.pitch_error > 2 * good_pitch_error) limit *= 2;
        for (double& weight : stresses.weights)
            weight *= now.modulus_error > hopeless_modulus_error ? 0.3 : 1;
        shapes = own_shapes(now, count);
    }
    if (best->modulus_error > hopeless_modulus_error) return *best;

    // Poisson's ratio is a small difference between moduli, so they get the last word if the pitch can bear
    // it.
    network = best->network;
    std::ranges::fill(stresses.weights, 3);
    ComplianceFit fit(network, stiffness_ranges(untuned.network, excess, limit), shift);
    fit.run({stresses, gas}, 10);
    Candidate trimmed = judged(network, target_hz);
    trimmed.modulus_error = worst_modulus_error(fit.compliance(stresses));
    return trimmed.pitch_error < best->pitch_error + 2 * good_pitch_error ? trimmed : *best;
}

}  // namespace

FitReport make_springs(Asset& asset, const Problem& problem, const Vibration& solid) {
    order_nodes(asset.lattice.mesh);
    const TetMesh& mesh = asset.lattice.mesh;
    const Material material = within_reach(asset.material);
    const Elasticity law(material, problem.elasticity.grain);
    const std::vector<double> volumes = filled_volumes(asset);
    asset.springs = untuned_springs(asset, volumes, *problem.medium);
    const Candidate before = judged(Network(mesh, asset.springs), solid.spectrum.frequencies_hz);
    const Candidate after = best_fit(before, solid, uniform_stress_loads(mesh, volumes, law),
                                     cavity_loads(asset, *problem.medium, tying_shift(solid)));

    after.network.store(mesh, asset.springs);
    std::vector<double>& hz = asset.springs.frequencies_hz = after.spectrum.frequencies_hz;
    hz.resize(std::min(pitch_modes, hz.size()));
    set_damping(asset);
    return {before.pitch_error, after.pitch_error, after.modulus_error,
            damped_rate(before.network, damping_time(material, hz))};
}

void set_damping(Asset& asset) {
    Springs& springs = asset.springs;
    const double time = damping_time(asset.material, springs.frequencies_hz);
    springs.dampers = springs.stiffnesses;
    for (float& damper : springs.dampers) damper *= time;
    const Network network(asset.lattice.mesh, springs);
    springs.top_frequency_hz =
        rate_margin * std::sqrt(network.top_eigenvalue(network.terms.size())) / (2 * pi);
    springs.stable_rate_hz = damped_rate(network, time);
}

}  // namespace tetrachord::springgen
