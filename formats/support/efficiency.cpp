// Helmholtz's integral for the far field, with the surface's pressure taken from its velocity by the
// impedance of a plane wave of the mode's own length: an on-surface radiation condition. It finds a mode's
// multipole order and its coincidence, though not its exact power, so only the change between two frequencies
// is used.
#include "formats/support/efficiency.hpp"

#include <cmath>
#include <complex>
#include <numeric>

#include "formats/similarity.hpp"
#include "formats/support/disjoint_sets.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t heading_pairs = 24;  // each a direction and its opposite
using PerHeading = std::array<float, heading_pairs>;

// These four were chosen against boundary elements, on seven of the demos' objects at three wave speeds.
constexpr double wave_share = 0.8;         // of the root mean square wavenumber, which creases raise
constexpr double coincidence_width = 0.7;  // a finite surface has no sharp peak there
constexpr double good_radiator = 0.2;  // an efficiency past which the estimate's own level can be trusted,
constexpr double least_calibration = 0.3;  // so that only this power of its error is carried over

/// The triangles that are not the walls of a sealed cavity.
std::vector<Triangle> outer_triangles(const Surface& surface) {
    DisjointSets parts(surface.positions.size());
    for (const auto& [a, b, c] : surface.triangles) {
        parts.join(a, b);
        parts.join(a, c);
    }
    std::vector<double> volumes(
        surface.positions.size());  // with what the chords of a thin wall could take off
    for (const auto& [a, b, c] : surface.triangles) {
        const std::vector<Vec3>& p = surface.positions;
        const DVec3 face = DVec3(cross(p[b] - p[a], p[c] - p[a])) / 2.0;
        volumes[parts.find(a)] +=
            dot(face, DVec3(p[a] - p[parts.find(a)])) / 3 + 0.02 * std::pow(length(face), 1.5);
    }
    std::vector<Triangle> outer = surface.triangles;
    std::erase_if(outer, [&](const Triangle& t) { return volumes[parts.find(t[0])] < 0; });
    return outer.empty() ? surface.triangles : outer;
}

/// The cosine and sine of so many turns, in a form that vectorises.
std::pair<float, float> phasor_of(float turns) {
    constexpr float rounder = 0x1.8p23F;
    const float x = static_cast<float>(pi) * (turns - ((turns + rounder) - rounder));  // half the angle
    const float y = x * x;
    const float sine = x * (1 - y * (1 / 6.0F - y * (1 / 120.0F - y * (1 / 5040.0F - y * (1 / 362880.0F)))));
    const float cosine =
        1 - y * (0.5F - y * (1 / 24.0F - y * (1 / 720.0F - y * (1 / 40320.0F - y * (1 / 3628800.0F)))));
    return {1 - 2 * sine * sine, 2 * sine * cosine};
}

/// Over rho c, of a wave of wavenumber `own` along the surface, at the air's wavenumber `k`.
std::complex<double> wave_impedance(double k, double own) {
    return k / std::sqrt(std::complex(k * k - own * own, coincidence_width * k * k));
}

class SurfaceRadiator {
public:
    explicit SurfaceRadiator(const Asset& asset)
        : asset_(asset),
          triangles_(outer_triangles(asset.surface)),
          areas_(asset.surface.positions.size(), Vec3(0)) {
        const std::vector<Vec3>& p = asset.surface.positions;
        for (const Triangle& t : triangles_) {
            for (const Index vertex : t) areas_[vertex] += cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]) / 6.0F;
        }
        depths_.resize(p.size());
        facings_.resize(p.size());
        for (std::size_t i = 0; i < heading_pairs; ++i) {  // Fibonacci's spiral, over one hemisphere
            const double z = (static_cast<double>(i) + 0.5) / heading_pairs;
            const double around = 2 * pi * std::numbers::phi * static_cast<double>(i);
            const Vec3 heading(std::sqrt(1 - z * z) * std::cos(around),
                               std::sqrt(1 - z * z) * std::sin(around), z);
            for (std::size_t vertex = 0; vertex < p.size(); ++vertex) {
                depths_[vertex][i] = dot(heading, p[vertex]);
                facings_[vertex][i] = dot(heading, areas_[vertex]) / (length(areas_[vertex]) + 1e-30F);
            }
        }
    }

    /// A mode's efficiencies at two wavenumbers of the air.
    [[nodiscard]] std::array<double, 2> efficiencies(std::size_t mode,
                                                     std::array<double, 2> wavenumbers) const {
        std::vector<Vec3> shape(areas_.size());
        for (std::size_t vertex = 0; vertex < shape.size(); ++vertex)
            shape[vertex] = asset_.modes.shape(mode, vertex);
        const auto [normal_square, gradient_square] = integrals(shape);
        const double own = wave_share * std::sqrt(gradient_square / normal_square);
        for (double& k : wavenumbers) k = power(fluxes(shape, k < own), k, own) / normal_square;
        return wavenumbers;
    }

private:
    /// Over the surface: of the squared normal motion, and of its squared gradient.
    [[nodiscard]] std::pair<double, double> integrals(const std::vector<Vec3>& shape) const {
        const std::vector<Vec3>& p = asset_.surface.positions;
        double motion = 0;
        double gradient = 0;
        for (const auto& [a, b, c] : triangles_) {
            const DVec3 face = cross(p[b] - p[a], p[c] - p[a]);
            const double twice_area = length(face);
            if (!(twice_area > 0)) continue;
            const DVec3 normal = face / twice_area * DMat3(shape[a], shape[b], shape[c]);
            const DVec3 slope = DMat3(p[c] - p[b], p[a] - p[c], p[b] - p[a]) * normal;
            motion += dot(normal, normal) * twice_area / 6;
            gradient += dot(slope, slope) / (2 * twice_area);
        }
        return {motion, gradient};
    }

    /// The net flow of a solid's short waves is the mesh's error, and would drown all else.
    [[nodiscard]] std::vector<float> fluxes(const std::vector<Vec3>& shape, bool subsonic) const {
        std::vector<float> each(shape.size());
        double net = 0;
        double gross = 1e-100;
        for (std::size_t vertex = 0; vertex < shape.size(); ++vertex) {
            net += each[vertex] = dot(shape[vertex], areas_[vertex]);
            gross += std::abs(each[vertex]);
        }
        if (!subsonic || triangles_.size() < asset_.surface.triangles.size()) return each;
        for (float& flux : each) flux -= static_cast<float>(net / gross) * std::abs(flux);
        return each;
    }

    /// Over rho c.
    [[nodiscard]] double power(const std::vector<float>& fluxes, double k, double own) const {
        std::array<PerHeading, 4>
            sums{};  // of the sources and of the dipoles, each in phase and in quadrature
        const auto turns = static_cast<float>(k / (2 * pi));
        for (std::size_t vertex = 0; vertex < fluxes.size(); ++vertex) {
            const float flux = fluxes[vertex];
            for (std::size_t i = 0; i < heading_pairs; ++i) {
                const auto [cosine, sine] = phasor_of(turns * depths_[vertex][i]);
                sums[0][i] += flux * cosine;
                sums[1][i] += flux * sine;
                sums[2][i] += flux * cosine * facings_[vertex][i];
                sums[3][i] += flux * sine * facings_[vertex][i];
            }
        }
        using Complex = std::complex<double>;
        const Complex impedance = wave_impedance(k, own);
        double total = 0;
        for (std::size_t i = 0; i < heading_pairs; ++i) {
            const Complex sources(sums[0][i], -sums[1][i]);
            const Complex dipoles(sums[2][i], -sums[3][i]);
            total += std::norm(sources + impedance * dipoles) +
                     std::norm(conj(sources) - impedance * conj(dipoles));
        }
        return k * k / (4 * pi) * total / (2 * heading_pairs);
    }

    const Asset& asset_;
    std::vector<Triangle> triangles_;
    std::vector<Vec3> areas_;  // m^2, outward, for each vertex, as are the next two
    std::vector<PerHeading> depths_;
    std::vector<PerHeading> facings_;
};

}  // namespace

std::vector<double> efficiency_factors(const Asset& asset, double ratio) {
    constexpr double same_speed = 1e-6;  // a material may have passed through single precision
    constexpr double highest_efficiency = 4;
    std::vector<double> factors(asset.acoustics.efficiencies.size(), 1);
    if (factors.empty() || std::abs(ratio - 1) < same_speed) return factors;
    const SurfaceRadiator radiator(asset);
    const double remoteness =
        std::min(std::abs(std::log(ratio)) / 0.3, 1.0);  // so that a small change does little
    for (std::size_t mode = 0; mode < factors.size(); ++mode) {
        const double cooked = asset.acoustics.efficiencies[mode];
        const double k = 2 * pi * asset.modes.frequencies_hz[mode] / sound_speed;
        const auto solved = [&](double wavenumber) {
            return asset.efficiency_curves.at(asset.modes, mode, wavenumber * longest_side(asset.facts));
        };
        if (const std::optional<double> after = solved(ratio * k); after && cooked > 0) {
            factors[mode] = std::min(*after * std::pow(cooked / solved(k).value_or(*after), 1 - remoteness),
                                     highest_efficiency) /
                            cooked;
            continue;
        }
        const auto [before, after] = radiator.efficiencies(mode, {k, ratio * k});
        const double trust = 1 - 1 / (1 + std::max(before, after) / good_radiator);
        const double carried = std::lerp(1.0, least_calibration, trust * remoteness);
        const double factor = after * std::pow(cooked / before, carried) / cooked;
        if (std::isfinite(factor))
            factors[mode] = std::min(factor, std::max(highest_efficiency / cooked, 1.0));
    }
    return factors;
}

/// Its wave's own impedance passes through coincidence. Whatever it radiates less than that is put down to a
/// narrow body, round which the air flows as it does round a rod.
double efficiency_factor(const TailResonator& resonator, double ratio) {
    const double k = 2 * pi * resonator.frequency_hz / sound_speed;
    const double own = length(resonator.wavevector);
    const double before = wave_impedance(k, own).real();
    const double cooked =
        2 * resonator.radiation_rate / (air_density * sound_speed * resonator.normal_square);
    const double broad = std::min(cooked / before, 1.0);
    const double factor =
        wave_impedance(ratio * k, own).real() / before / (broad + (1 - broad) / std::pow(ratio, 3));
    return std::isfinite(factor) ? factor : 1;
}

}  // namespace tetrachord
