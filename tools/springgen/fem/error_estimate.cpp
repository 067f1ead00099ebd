// The error of each frequency, by recovery (Zienkiewicz and Zhu 1987). The true strain is continuous and the
// computed one is not; averaging it at the nodes gives a better one, and the energy of the difference
// estimates the energy of the error. As a share of the mode's own energy, that is the error of omega^2.
//
// Recovery is blind where one tet spans a whole bar or tine: its even bend is smooth, and wrong. A second
// estimate sees that, from how much of the mode's movement is bending within single tets.
#include <algorithm>
#include <limits>
#include <span>

#include "formats/connectivity.hpp"
#include "tools/springgen/fem/quadratic.hpp"

namespace tetrachord::springgen {
namespace {

/// The true error of a frequency over the share of energy in the difference, as found on a bar, a plate and
/// a bowl whose frequencies are known; there it lay between 0.3 and 0.75.
constexpr double effectivity = 0.4;

/// Modes go through side by side, for the compiler to vectorise.
constexpr std::size_t lane_count = 16;
using Lanes = std::array<float, lane_count>;
using Strains = std::array<Lanes, 6>;  // xx, yy, zz, yz, zx, xy

void add_strains(Strains& sum, float scale, const Strains& strains) {
    for (int part = 0; part < 6; ++part) {
        for (std::size_t i = 0; i < lane_count; ++i) sum[part][i] += scale * strains[part][i];
    }
}

/// The strain at each corner of a tet, for the shapes `u[3 node + axis]`.
std::array<Strains, 4> corner_strains(const QuadraticMesh& mesh, const QuadraticTet& tet,
                                      const std::vector<Lanes>& u) {
    const std::array<DVec3, 4> gradients = weight_gradients(mesh.corners(tet));
    std::array<Strains, 4> strains{};
    for (int side = 0; side < 12; ++side) {
        const Index here = tet_edges[side / 2][side % 2];
        const Index there = tet_edges[side / 2][1 - side % 2];
        std::array<Lanes, 3> slope;  // along the edge, at this end
        for (int axis = 0; axis < 3; ++axis) {
            const Lanes& start = u[3 * tet[here] + axis];
            const Lanes& middle = u[3 * tet[4 + side / 2] + axis];
            const Lanes& end = u[3 * tet[there] + axis];
            for (std::size_t i = 0; i < lane_count; ++i)
                slope[axis][i] = 4 * (middle[i] - start[i]) - (end[i] - start[i]);
        }
        const Vec3 g(gradients[there]);
        Strains& e = strains[here];
        for (std::size_t i = 0; i < lane_count; ++i) {
            e[0][i] += slope[0][i] * g.x;
            e[1][i] += slope[1][i] * g.y;
            e[2][i] += slope[2][i] * g.z;
            e[3][i] += (slope[1][i] * g.z + slope[2][i] * g.y) / 2;
            e[4][i] += (slope[2][i] * g.x + slope[0][i] * g.z) / 2;
            e[5][i] += (slope[0][i] * g.y + slope[1][i] * g.x) / 2;
        }
    }
    return strains;
}

/// Adds e : C : e, in units of mu.
void add_energy(Lanes& sum, const Elasticity& law, const Strains& e) {
    const Vec3 a(law.grain);
    const Vec4 moduli(glm::dvec4(law.lambda, 2 * law.mixed, 4 * law.sliding, law.fibre) / law.mu);
    for (std::size_t i = 0; i < lane_count; ++i) {
        const float trace = e[0][i] + e[1][i] + e[2][i];
        const float squares = square(e[0][i]) + square(e[1][i]) + square(e[2][i]) +
                              2 * (square(e[3][i]) + square(e[4][i]) + square(e[5][i]));
        const float x = e[0][i] * a.x + e[5][i] * a.y + e[4][i] * a.z;
        const float y = e[5][i] * a.x + e[1][i] * a.y + e[3][i] * a.z;
        const float z = e[4][i] * a.x + e[3][i] * a.y + e[2][i] * a.z;
        const float along = x * a.x + y * a.y + z * a.z;
        sum[i] += 2 * squares + trace * (moduli.x * trace + moduli.y * along) +
                  moduli.z * (x * x + y * y + z * z) + moduli.w * along * along;
    }
}

/// A number for each corner of each tet, shared by those of one substance: strain jumps between two.
std::vector<Tet> recovery_nodes(const QuadraticMesh& mesh, std::size_t& count) {
    std::vector<Tet> nodes(mesh.tets.size());
    for (std::size_t t = 0; t < nodes.size(); ++t) {
        for (int corner = 0; corner < 4; ++corner)
            nodes[t][corner] = mesh.tets[t][corner] + mesh.parts[t] * static_cast<Index>(mesh.nodes.size());
    }
    count = renumber_used((std::ranges::max(mesh.parts) + 1) * mesh.nodes.size(), nodes).size();
    return nodes;
}

/// The strain at each of those, averaged by volume over the tets around it.
std::vector<Strains> recovered_strains(const QuadraticMesh& mesh, const std::vector<Tet>& nodes,
                                       std::size_t count, const std::vector<Lanes>& u) {
    std::vector<double> volumes(count);
    for (std::size_t t = 0; t < nodes.size(); ++t) {
        for (const Index node : nodes[t]) volumes[node] += signed_volume(mesh.corners(mesh.tets[t]));
    }
    std::vector<Strains> means(count);
    for (std::size_t t = 0; t < nodes.size(); ++t) {
        const double volume = signed_volume(mesh.corners(mesh.tets[t]));
        const std::array<Strains, 4> strains = corner_strains(mesh, mesh.tets[t], u);
        for (int corner = 0; corner < 4; ++corner)
            add_strains(means[nodes[t][corner]], volume / volumes[nodes[t][corner]], strains[corner]);
    }
    return means;
}

/// Twenty times the mean of e : C : e over a tet, in units of mu. A linear function's square has the mean
/// (sum of squares + square of sum) / 20 of its corner values.
Lanes tet_energy(const Elasticity& law, const std::array<Strains, 4>& corners) {
    Strains total{};
    Lanes energy{};
    for (const Strains& corner : corners) {
        add_strains(total, 1, corner);
        add_energy(energy, law, corner);
    }
    add_energy(energy, law, total);
    return energy;
}

/// Fills `u` with the shapes from `first` on, and returns how many those are.
std::size_t load_lanes(const Spectrum& spectrum, std::size_t first, std::vector<Lanes>& u) {
    const std::size_t lanes = std::min(lane_count, spectrum.count() - first);
    for (std::size_t row = 0; row < u.size(); ++row)
        std::copy_n(&spectrum.shapes[row * spectrum.count() + first], lanes, u[row].begin());
    return lanes;
}

/// How far an edge's middle moves off the line between its ends.
DVec3 bow_of(const Spectrum& spectrum, std::size_t mode, const QuadraticTet& tet, int edge) {
    const auto [a, b] = tet_edges[edge];
    return spectrum.shape(mode, tet[4 + edge]) -
           (spectrum.shape(mode, tet[a]) + spectrum.shape(mode, tet[b])) / 2.0;
}

/// The share of each mode's kinetic energy that lies in a tet's departure from straight edges.
void bow_energies(const QuadraticMesh& mesh, const QuadraticTet& tet, double density,
                  const Spectrum& spectrum, std::span<float> energies) {
    const double mass = density * signed_volume(mesh.corners(tet));
    for (std::size_t mode = 0; mode < energies.size(); ++mode) {
        // Between mid-edge nodes the mass matrix is 32, 16 or 8 over 420; the 8, of opposite edges, is taken
        // as 16.
        DVec3 sum(0);
        double squares = 0;
        for (int edge = 0; edge < 6; ++edge) {
            const DVec3 bow = bow_of(spectrum, mode, tet, edge);
            sum += bow;
            squares += dot(bow, bow);
        }
        energies[mode] = static_cast<float>(mass * (squares + dot(sum, sum)) * 16 / 420);
    }
}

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
std::vector<double> needle_bows(const QuadraticMesh& mesh, const Spectrum& spectrum) {
    std::vector<double> bows(spectrum.count());
    std::vector<double> peaks(spectrum.count(), std::numeric_limits<double>::min());
    for (Index node = 0; node < mesh.nodes.size(); ++node) {
        for (std::size_t mode = 0; mode < peaks.size(); ++mode)
            peaks[mode] = std::max(peaks[mode], length(spectrum.shape(mode, node)));
    }
    for (const QuadraticTet& tet : mesh.tets) {
        if (!is_needle(mesh.corners(tet))) continue;
        for (std::size_t mode = 0; mode < bows.size(); ++mode) {
            for (int edge = 0; edge < 6; ++edge)
                bows[mode] = std::max(bows[mode], length(bow_of(spectrum, mode, tet, edge)) / peaks[mode]);
        }
    }
    return bows;
}

/// The error that goes with a share of the energy in bows. A cantilever of one element has a share of 1/6 and
/// is 27% sharp; a free bar has 6 and is 20% sharp. The square fades below recovery's estimate once a half
/// wave has a few tets.
double bow_error(double share) {
    return std::min(4 * square(share), 0.25);
}

/// Brings each mode's error up to its bow_error, in the tets that bow.
void add_unseen_errors(const QuadraticMesh& mesh, std::span<const Substance> substances,
                       const Spectrum& spectrum, std::vector<float>& errors) {
    const std::size_t count = spectrum.count();
    std::vector<float> bows(errors.size());
    for (std::size_t t = 0; t < mesh.tets.size(); ++t)
        bow_energies(mesh, mesh.tets[t], substances[mesh.parts[t]].density, spectrum,
                     std::span(bows).subspan(t * count, count));
    const std::vector<double> needles = needle_bows(mesh, spectrum);
    std::vector<double> seen(count);
    std::vector<double> bowed(count);
    for (std::size_t at = 0; at < errors.size(); ++at) {
        seen[at % count] += errors[at];
        bowed[at % count] += bows[at];
    }
    for (std::size_t at = 0; at < errors.size(); ++at) {
        const double unseen = bow_error(std::max(bowed[at % count], needles[at % count])) - seen[at % count];
        if (unseen > 0) errors[at] += static_cast<float>(unseen * bows[at] / bowed[at % count]);
    }
}

}  // namespace

std::vector<float> estimate_errors(const QuadraticMesh& mesh, std::span<const Substance> substances,
                                   const Spectrum& spectrum) {
    const std::size_t count = spectrum.count();
    std::vector<float> errors(mesh.tets.size() * count);
    std::vector<Lanes> u(3 * mesh.nodes.size());
    std::size_t node_count = 0;
    const std::vector<Tet> nodes = recovery_nodes(mesh, node_count);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const std::size_t lanes = load_lanes(spectrum, first, u);
        const std::vector<Strains> recovered = recovered_strains(mesh, nodes, node_count, u);
        for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
            const Elasticity& elasticity = substances[mesh.parts[t]].elasticity;
            std::array<Strains, 4> gaps = corner_strains(mesh, mesh.tets[t], u);
            for (int corner = 0; corner < 4; ++corner)
                add_strains(gaps[corner], -1, recovered[nodes[t][corner]]);
            const Lanes energy = tet_energy(elasticity, gaps);
            const double scale = effectivity * elasticity.mu * signed_volume(mesh.corners(mesh.tets[t])) / 20;
            for (std::size_t i = 0; i < lanes; ++i) {
                errors[t * count + first + i] =
                    std::max(energy[i], 0.0F) * scale / square(2 * pi * spectrum.frequencies_hz[first + i]);
            }
        }
    }
    add_unseen_errors(mesh, substances, spectrum, errors);
    return errors;
}

std::vector<float> strain_shares(const QuadraticMesh& mesh, std::span<const Substance> substances,
                                 const Spectrum& spectrum) {
    std::vector<double> energies(spectrum.count() * substances.size());
    std::vector<double> totals(spectrum.count(), std::numeric_limits<double>::min());
    std::vector<Lanes> u(3 * mesh.nodes.size());
    for (std::size_t first = 0; first < spectrum.count(); first += lane_count) {
        const std::size_t lanes = load_lanes(spectrum, first, u);
        for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
            const Elasticity& elasticity = substances[mesh.parts[t]].elasticity;
            const Lanes energy = tet_energy(elasticity, corner_strains(mesh, mesh.tets[t], u));
            const double scale = elasticity.mu * signed_volume(mesh.corners(mesh.tets[t]));
            for (std::size_t i = 0; i < lanes; ++i) {
                energies[(first + i) * substances.size() + mesh.parts[t]] +=
                    scale * std::max(energy[i], 0.0F);
                totals[first + i] += scale * std::max(energy[i], 0.0F);
            }
        }
    }
    std::vector<float> shares(energies.size());
    for (std::size_t at = 0; at < shares.size(); ++at)
        shares[at] = static_cast<float>(energies[at] / totals[at / substances.size()]);
    return shares;
}

}  // namespace tetrachord::springgen
