// The error of each frequency, by recovery (Zienkiewicz and Zhu 1987). The true strain is continuous and the
// computed one is not; averaging it at the nodes gives a better one, and the energy of the difference
// estimates the energy of the error. As a share of the mode's own energy, that is the error of omega^2.
//
// Recovery is blind where one tet spans a whole bar or tine: its even bend is smooth, and wrong. A second
// estimate sees that, from how much of the mode's movement is bending within single tets.
//
// It is also blind to a boundary layer that is far thinner than the tets, as at a plate's rim, and with cubic
// tets that can be most of the error. A third estimate sees it, from the traction left on free faces.
#include <algorithm>
#include <limits>
#include <span>

#include "formats/connectivity.hpp"
#include "tools/geometry/topology.hpp"
#include "tools/parallel/parallel.hpp"
#include "tools/springgen/fem/elements.hpp"
#include "tools/springgen/fem/strain.hpp"

namespace tetrachord::springgen {
namespace {

/// The true error of a frequency over the share of energy in the difference, as found on a bar, a plate and
/// a bowl whose frequencies are known; there it lay between 0.3 and 0.75.
constexpr double effectivity = 0.4;

void add_strains(Strains& sum, float scale, const Strains& strains) {
    for (int part = 0; part < 6; ++part) {
        for (std::size_t i = 0; i < lane_count; ++i) sum[part][i] += scale * strains[part][i];
    }
}

/// Where strain is recovered: a number for each point of each tet, shared by those of one substance, as
/// strain jumps between two.
struct Recovery {
    StrainRule rule;
    std::vector<std::vector<Index>> points;
    std::vector<double> volumes;  // of the tets around each

    explicit Recovery(const Elements& mesh) : rule(mesh.order()), points(mesh.tets.size()) {
        constexpr Index unused = ~Index{0};
        std::vector<Index> numbers((std::ranges::max(mesh.parts) + 1) * mesh.nodes.size(), unused);
        for (std::size_t t = 0; t < points.size(); ++t) {
            const std::vector<Index>& tet = mesh.tets[t];
            const double volume = signed_volume(mesh.corners(tet));
            for (std::size_t point = 0; point < rule.points.size(); ++point) {
                Index& number = numbers[mesh.parts[t] * mesh.nodes.size() + tet[point]];
                if (number == unused) {
                    number = volumes.size();
                    volumes.push_back(0);
                }
                points[t].push_back(number);
                volumes[number] += volume;
            }
        }
    }

    /// The strain at each point, averaged by volume over the tets around it.
    [[nodiscard]] std::vector<Strains> mean_strains(const Elements& mesh, const std::vector<Lanes>& u) const {
        std::vector<Strains> means(volumes.size());
        std::vector<Strains> own(rule.points.size());
        for (std::size_t t = 0; t < points.size(); ++t) {
            const std::array<DVec3, 4> corners = mesh.corners(mesh.tets[t]);
            const double volume = signed_volume(corners);
            rule.sample(mesh.tets[t], mesh.functions[t], weight_gradients(corners), u.data(), own.data());
            for (std::size_t i = 0; i < own.size(); ++i)
                add_strains(means[points[t][i]], volume / volumes[points[t][i]], own[i]);
        }
        return means;
    }
};

/// Fills `u` with the shapes from `first` on, and returns how many those are.
std::size_t load_lanes(const Spectrum& spectrum, std::size_t first, std::vector<Lanes>& u) {
    const std::size_t lanes = std::min(lane_count, spectrum.count() - first);
    for (std::size_t row = 0; row < u.size(); ++row)
        std::copy_n(&spectrum.shapes[row * spectrum.count() + first], lanes, u[row].begin());
    return lanes;
}

/// For each edge of a tet, how far it moves off the curve of one order less: a quadratic one off its chord,
/// and a cubic one off its parabola.
std::array<std::array<Lanes, 3>, 6> edge_bows(const Elements& mesh, std::size_t t,
                                              const std::vector<Lanes>& u) {
    const std::vector<Index>& tet = mesh.tets[t];
    std::array<std::array<Lanes, 3>, 6> bows;
    for (int edge = 0; edge < 6; ++edge) {
        for (int axis = 0; axis < 3; ++axis) {
            const Lanes& start = u[3 * tet[tet_edges[edge][0]] + axis];
            const Lanes& middle = u[3 * tet[Basis::first_middle + edge] + axis];
            const Lanes& end = u[3 * tet[tet_edges[edge][1]] + axis];
            for (std::size_t i = 0; i < lane_count; ++i)
                bows[edge][axis][i] = middle[i] - (start[i] + end[i]) / 2;
        }
    }
    for (std::size_t node = Basis::first_edge_bubble; node < tet.size(); ++node) {
        if (const Basis::Function bubble = mesh.functions[t][node]; bubble < Basis::first_face_bubble)
            std::copy_n(&u[3 * tet[node]], 3, bows[(bubble - Basis::first_edge_bubble) / 2].begin());
    }
    return bows;
}

Lanes squared_lengths(std::span<const Lanes, 3> vectors) {
    Lanes squares;
    for (std::size_t i = 0; i < lane_count; ++i)
        squares[i] = square(vectors[0][i]) + square(vectors[1][i]) + square(vectors[2][i]);
    return squares;
}

void keep_greatest(Lanes& greatest, const Lanes& values) {
    for (std::size_t i = 0; i < lane_count; ++i) greatest[i] = std::max(greatest[i], values[i]);
}

/// The share of each mode's kinetic energy that lies in a tet's bows.
Lanes bow_energies(const Elements& mesh, std::size_t tet, double mass, const std::vector<Lanes>& u) {
    // Between mid-edge nodes the mass matrix is 32, 16 or 8 over 420; the 8, of opposite edges, is taken
    // as 16.
    std::array<Lanes, 3> sum{};
    Lanes energies{};
    const auto add_square = [&,
                             weight = static_cast<float>(mass * 16 / 420)](const std::array<Lanes, 3>& bow) {
        const Lanes squares = squared_lengths(bow);
        for (std::size_t i = 0; i < lane_count; ++i) energies[i] += weight * squares[i];
    };
    for (const std::array<Lanes, 3>& bow : edge_bows(mesh, tet, u)) {
        add_square(bow);
        for (int axis = 0; axis < 3; ++axis)
            std::ranges::transform(sum[axis], bow[axis], sum[axis].begin(), std::plus<>());
    }
    add_square(sum);
    return energies;
}

constexpr std::size_t cubic_nodes = 20;

/// A tet this many times longer than it is wide is a needle.
constexpr double needle_aspect = 8;

bool is_needle(const std::array<DVec3, 4>& p) {
    double longest = 0;
    double twice_area = 0;
    for (const auto& [a, b] : tet_edges) longest = std::max(longest, distance(p[a], p[b]));
    for (const auto& [a, b, c] : tet_faces)
        twice_area = std::max(twice_area, length(cross(p[b] - p[a], p[c] - p[a])));
    return square(longest) > needle_aspect * twice_area;
}

/// One needle locks the whole section that it runs through, however little of the mass it has. So for each
/// mode, this is the greatest bow of a needle's edge over the greatest movement: 1/4 in such a cantilever.
Lanes needle_bows(const Elements& mesh, const std::vector<std::size_t>& needles,
                  const std::vector<Lanes>& u) {
    Lanes bows{};
    for (const std::size_t tet : needles) {
        for (const std::array<Lanes, 3>& bow : edge_bows(mesh, tet, u))
            keep_greatest(bows, squared_lengths(bow));
    }
    Lanes peaks;
    peaks.fill(std::numeric_limits<float>::min());
    for (std::size_t row = 0; row < u.size(); row += 3)
        keep_greatest(peaks, squared_lengths(std::span(u).subspan(row).first<3>()));
    for (std::size_t i = 0; i < lane_count; ++i) bows[i] = std::sqrt(bows[i] / peaks[i]);
    return bows;
}

/// The error that goes with a share of the energy in bows. A cantilever of one element has a share of 1/6 and
/// is 27% sharp; a free bar has 6 and is 20% sharp. The square fades below recovery's estimate once a half
/// wave has a few tets.
double bow_error(double share) {
    return std::min(4 * square(share), 0.25);
}

/// Brings each mode's error up to its bow_error, in the tets that bow.
void add_unseen_errors(const std::vector<Lanes>& bows, const Lanes& needles, std::vector<Lanes>& errors) {
    std::array<double, lane_count> seen{};
    std::array<double, lane_count> bowed{};
    for (std::size_t t = 0; t < errors.size(); ++t) {
        for (std::size_t i = 0; i < lane_count; ++i) {
            seen[i] += errors[t][i];
            bowed[i] += bows[t][i];
        }
    }
    for (std::size_t i = 0; i < lane_count; ++i) {
        const double unseen = bow_error(std::max<double>(bowed[i], needles[i])) - seen[i];
        for (std::size_t t = 0; unseen > 0 && t < errors.size(); ++t)
            errors[t][i] += static_cast<float>(unseen * bows[t][i] / bowed[i]);
    }
}

/// Freeing a face of its traction lets the material relax to this share of the face's width. It is 0.315 at
/// the rim of a twisted strip (Kelvin and Tait), and far less where the traction is only a ripple. This value
/// suits a plate, two pipes and a closed case.
constexpr double relaxed_depth = 0.06;

/// Twice the energy that a free face would give up with its traction, given its cubic tet's strains.
Lanes traction_energy(const std::array<DVec3, 4>& corners, Index face, const Elasticity& law,
                      std::span<const Strains> strains) {
    const auto& [a, b, c] = tet_faces[face];
    const DVec3 outward = cross(corners[b] - corners[a], corners[c] - corners[a]);
    const double area = length(outward) / 2;
    const double longest = std::max({distance(corners[a], corners[b]), distance(corners[b], corners[c]),
                                     distance(corners[c], corners[a])});
    const double depth = relaxed_depth * std::min(2 * area / longest, 3 * signed_volume(corners) / area);

    // The traction of a unit of each part of the strain.
    const auto pull = [&](int i, int j) { return law.block(normalize(outward), DMat3(1)[i])[j] / law.mu; };
    const std::array<Vec3, 6> pulls{pull(0, 0),
                                    pull(1, 1),
                                    pull(2, 2),
                                    pull(1, 2) + pull(2, 1),
                                    pull(2, 0) + pull(0, 2),
                                    pull(0, 1) + pull(1, 0)};
    const auto weight = static_cast<float>(law.mu * depth * area / 3);
    Lanes energy{};
    for (Index edge = 0; edge < 6; ++edge) {
        if (has(tet_edges[edge], face)) continue;  // a face goes by the corner opposite
        for (int axis = 0; axis < 3; ++axis) {
            Lanes traction{};
            for (int part = 0; part < 6; ++part) {
                for (std::size_t i = 0; i < lane_count; ++i)
                    traction[i] += pulls[part][axis] * strains[Basis::first_middle + edge][part][i];
            }
            for (std::size_t i = 0; i < lane_count; ++i) energy[i] += weight * square(traction[i]);
        }
    }
    return energy;
}

/// The faces of each tet that are on the boundary and not clamped.
std::vector<std::vector<Index>> free_faces(const Elements& mesh, const Clamping& clamping) {
    TetMesh plain{mesh.nodes, {}};
    for (const std::vector<Index>& tet : mesh.tets) plain.tets.push_back({tet[0], tet[1], tet[2], tet[3]});
    const auto held = [&](Index node) { return clamping.holds(mesh.nodes[node]); };
    std::vector<std::vector<Index>> faces(mesh.tets.size());
    for_each_face(plain, [&](const Triangle& nodes, Index side, Index other) {
        if (side == other && !std::ranges::all_of(nodes, held)) faces[side / 4].push_back(side % 4);
    });
    return faces;
}

}  // namespace

std::vector<float> estimate_errors(const Elements& mesh, std::span<const Substance> substances,
                                   const Clamping& clamping, const Spectrum& spectrum) {
    const std::size_t count = spectrum.count();
    const Recovery recovery(mesh);
    std::vector<std::size_t> needles;
    for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
        // A cubic needle follows the bend of a whole tine, and does not lock.
        if (mesh.tets[t].size() < cubic_nodes && is_needle(mesh.corners(mesh.tets[t]))) needles.push_back(t);
    }
    std::vector<std::vector<Index>> faces(mesh.tets.size());
    if (mesh.order() == Order::cubic) faces = free_faces(mesh, clamping);
    std::vector<float> all(mesh.tets.size() * count);
    parallel::for_ranges(count, lane_count, [&](std::size_t first, std::size_t) {
        std::vector<Lanes> u(3 * mesh.nodes.size());
        const std::size_t lanes = load_lanes(spectrum, first, u);
        const std::vector<Strains> recovered = recovery.mean_strains(mesh, u);
        std::vector<Strains> gaps(recovery.rule.points.size());
        std::vector<Lanes> errors(mesh.tets.size());
        std::vector<Lanes> bows(mesh.tets.size());
        for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
            const auto& [elasticity, density] = substances[mesh.parts[t]];
            recovery.rule.sample(mesh.tets[t], mesh.functions[t],
                                 weight_gradients(mesh.corners(mesh.tets[t])), u.data(), gaps.data());
            Lanes unrelaxed{};
            for (const Index face : faces[t])
                std::ranges::transform(unrelaxed,
                                       traction_energy(mesh.corners(mesh.tets[t]), face, elasticity, gaps),
                                       unrelaxed.begin(), std::plus<>());
            for (std::size_t i = 0; i < gaps.size(); ++i)
                add_strains(gaps[i], -1, recovered[recovery.points[t][i]]);
            const Lanes energy = recovery.rule.energy(elasticity, gaps.data());
            const double volume = signed_volume(mesh.corners(mesh.tets[t]));
            const double scale = effectivity * elasticity.mu * volume;
            for (std::size_t i = 0; i < lanes; ++i) {
                errors[t][i] = std::max(energy[i] * scale, unrelaxed[i] / 2.0) /
                               square(2 * pi * spectrum.frequencies_hz[first + i]);
            }
            bows[t] = bow_energies(mesh, t, density * volume, u);
        }
        add_unseen_errors(bows, needle_bows(mesh, needles, u), errors);
        for (std::size_t t = 0; t < errors.size(); ++t)
            std::copy_n(errors[t].begin(), lanes, &all[t * count + first]);
    });
    return all;
}

std::vector<float> strain_shares(const Elements& mesh, std::span<const Substance> substances,
                                 const Spectrum& spectrum) {
    std::vector<double> energies(spectrum.count() * substances.size());
    std::vector<double> totals(spectrum.count(), std::numeric_limits<double>::min());
    std::vector<Lanes> u(3 * mesh.nodes.size());
    const StrainRule rule(mesh.order());
    std::vector<Strains> strains(rule.points.size());
    for (std::size_t first = 0; first < spectrum.count(); first += lane_count) {
        const std::size_t lanes = load_lanes(spectrum, first, u);
        for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
            const Elasticity& elasticity = substances[mesh.parts[t]].elasticity;
            rule.sample(mesh.tets[t], mesh.functions[t], weight_gradients(mesh.corners(mesh.tets[t])),
                        u.data(), strains.data());
            const Lanes energy = rule.energy(elasticity, strains.data());
            const double scale = elasticity.mu * signed_volume(mesh.corners(mesh.tets[t]));
            for (std::size_t i = 0; i < lanes; ++i) {
                energies[(first + i) * substances.size() + mesh.parts[t]] += scale * energy[i];
                totals[first + i] += scale * energy[i];
            }
        }
    }
    std::vector<float> shares(energies.size());
    for (std::size_t at = 0; at < shares.size(); ++at)
        shares[at] = static_cast<float>(energies[at] / totals[at / substances.size()]);
    return shares;
}

}  // namespace tetrachord::springgen
