// Statistical energy analysis of one wall. Modes are counted as Weyl counts them, wave by wave, and a band of
// width df has the strength 4 G df, where G is the conductance of the same wall made endless. The dispersion
// is Mindlin's with Donnell's membrane term, so one rule serves plates, tubes and bowls, and tends to a
// beam's and a solid's. Below coincidence, edges radiate as in Maidanik, "Response of Ribbed Panels to
// Reverberant Acoustic Fields" (1962); we weaken his form for a free edge, round which the air can flow.
#include "tools/springgen/tail/waves.hpp"

#include <algorithm>

namespace tetrachord::springgen {
namespace {

constexpr int headings = 6;  // of a wave in a curved wall, over a quarter turn
constexpr int slices = 3;    // of a band, which may hold the coincidence frequency

// A free edge moves 3.5 times as much as the middle, in energy. The excess dies away so that its integral is
// the edge's term in the count of modes.
constexpr double rim_excess = 2.5;

double wavenumber(const WaveMedium& medium, double thickness, double omega) {
    const double bending4 = 12 * square(omega / (medium.plate_speed * thickness));
    const double shear2 = square(omega / (0.92 * medium.shear_speed));  // Rayleigh's speed
    const double rotary2 = square(omega / medium.plate_speed);
    return std::sqrt((shear2 + rotary2) / 2 + std::sqrt(bending4 + square(shear2 - rotary2) / 4));
}

/// The strength of a thin, flat plate.
double plate_strength(const WaveMedium& medium, double thickness, const Band& band) {
    return std::numbers::sqrt3 * (band.to_hz - band.from_hz) /
           (medium.density * medium.plate_speed * square(thickness));
}

/// That of a half space (Miller and Pursey, 1955), which a thick plate has besides.
double bulk_strength(const WaveMedium& medium, const Band& band) {
    const double conductance = 0.148 * square(2 * pi * band.middle_hz()) /
                               (medium.density * medium.shear_speed * square(medium.shear_speed));
    return 4 * conductance * (band.to_hz - band.from_hz);
}

/// A strip that is narrow beside the wavelength is a beam, with this many times a plate's strength.
double beam_factor(double k, double width) {
    return std::max(1.0, 2 / (k * width));
}

/// The wall bending the stiff way, as a beam; in a plate, that is the waves in its plane.
Wave stiff_wave(const WallSample& wall, const WaveMedium& medium, const Band& band) {
    const double k = wavenumber(medium, wall.width, 2 * pi * band.middle_hz());
    const double slab = plate_strength(medium, wall.width, band) + bulk_strength(medium, band);
    return {slab * beam_factor(k, wall.thickness), k, 1 - wall.facing};
}

/// The waves of a band that run one way in a curved wall.
struct Heading {
    double share;  // of a flat plate's strength
    double low;    // rad/s: what is left for bending at the band's two ends
    double high;
    double curvature;  // 1/m, along their path
    double axial;      // the cosine between that and the wall's straightest direction
};

/// A wave stretches the wall by the curvature across its path, and below that curvature's ring frequency it
/// cannot travel.
void for_each_heading(const WallSample& wall, const WaveMedium& medium, const Band& band, auto&& visit) {
    const double low = 2 * pi * band.from_hz;
    const double high = 2 * pi * band.to_hz;
    const double most = high / medium.bar_speed;
    const double spread = std::max(wall.curvature_spread, 1e-6 * most);
    const auto angle_of = [&](double curvature) {
        return std::acos(std::clamp((curvature - wall.mean_curvature) / spread, -1.0, 1.0));
    };
    const double first = angle_of(most);
    const double range = angle_of(-most) - first;
    const int count = range == 0 ? 0 : spread < 0.01 * most ? 1 : headings;
    for (int i = 0; i < count; ++i) {
        const double angle = first + range * (i + 0.5) / count;  // twice the heading
        const double across = wall.mean_curvature + spread * std::cos(angle);
        const auto left = [&](double omega) {
            return std::sqrt(std::max(square(omega) - square(medium.bar_speed * across), 0.0));
        };
        visit(Heading{range / (pi * count) * (left(high) - left(low)) / (high - low), left(low), left(high),
                      std::abs(2 * wall.mean_curvature - across), std::cos(angle / 2)});
    }
}

/// The most that a wave which has this many radians of surface to run along radiates, at coincidence.
double peak_efficiency(double order) {
    return 0.944 * std::cbrt(order);
}

/// A wave that runs round a sphere, by Debye's form of the Hankel functions joined at its turning point. On a
/// large one this is 1 / sqrt(1 - f_c / f) above coincidence, and nothing below.
double surface_efficiency(double k, double air_k, double radius, double peak) {
    const double order = std::max(k * radius, 2.5);  // the lower harmonics are rigid motions
    const double z = order / (air_k * radius);
    const double tunnel = z > 1 ? 2 * order * (std::acosh(z) - std::sqrt(1 - 1 / (z * z))) : 0;
    return std::exp(-tunnel) / std::sqrt(std::hypot(1 - z * z, 1 / square(peak)));
}

/// Of a wave that is shorter than the sound's.
double edge_efficiency(double k, double air_k, double width, const WallPart& part) {
    const double a = air_k / k;
    const double baffled =
        a / (2 * pi * k) * ((1 - a * a) * std::log((1 + a) / (1 - a)) + 2 * a) / std::pow(1 - a * a, 1.5);
    // Fitted to the Wiener-Hopf solution for a half plane with a free edge, over that for a baffled one.
    const double free_share = 0.08 * a + 0.92 * std::pow(a, 3.7);
    // In a strip the waves run along the sides, and meet only the ends.
    const double rims = part.rims / (1 + square(square(3 / (k * width)))) +
                        std::min(2 * width, part.rims) / (1 + square(square(k * width / 3)));
    return baffled * (part.joints + free_share * rims) / (part.area / 2);
}

/// The air flows round what is narrow: a rod of radius a has the efficiency (pi / 2) (k a)^3.
double narrowness(double air_k, double width) {
    return 1 / (1 + 16 / (pi * air_k * width * square(air_k * width)));
}

/// `meeting` is the share of such waves that run into the edges, and not along them.
double efficiency(double k, double air_k, double curvature, double width, const WallPart& part,
                  double meeting = 1) {
    // Round a flat part, a wave runs as on a sphere whose radius is about the part's breadth.
    const double breadth = std::sqrt(part.area / pi);
    const double peak = peak_efficiency(air_k / std::max(curvature, 4 / breadth));
    const double outward_k = std::sqrt(std::max(square(air_k) - square(k), square(air_k) / 6));
    const double surface = surface_efficiency(k, air_k, 1 / std::max(curvature, 1 / breadth), peak);
    const double edges = k > air_k ? std::min(meeting * edge_efficiency(k, air_k, width, part), peak / 2) : 0;
    return std::max(surface * narrowness(outward_k, width), edges * narrowness(air_k, width));
}

/// The strength of the waves that cross a curved wall, as a share of those in a flat one.
double travelling_share(const WallSample& wall, const WaveMedium& medium, const Band& band) {
    double sum = 0;
    for_each_heading(wall, medium, band, [&](const Heading& heading) { sum += heading.share; });
    const double k = wavenumber(medium, wall.thickness, 2 * pi * band.middle_hz());
    return std::lerp(sum, 1.0,
                     std::min(1.0, square(2 / (k * wall.width))));  // a rod is no shell, however round
}

/// The same for the motion at a free edge. A dome's rim bends freely where no wave can cross the dome.
double edge_share(const WallSample& wall, double travelling) {
    const double least = wall.mean_curvature - wall.curvature_spread;
    const double domed = least > 0 ? least / (wall.mean_curvature + wall.curvature_spread) : 0;
    return std::lerp(std::min(travelling, 1.0), 1.0, domed);
}

/// Longitudinal waves, which in a curved wall also move it along its normal, and outrun the sound.
Wave membrane_wave(const WallSample& wall, const WaveMedium& medium, const Band& band) {
    const double k = 2 * pi * band.middle_hz() / medium.plate_speed;
    if (k < wall.mean_curvature || k * wall.width < pi) return {0, k};
    const double strength =
        k * (band.to_hz - band.from_hz) / (medium.plate_speed * medium.density * wall.thickness);
    const double swell = square(1.3 * wall.mean_curvature / k);  // one plus Poisson's ratio
    return {strength, k, wall.facing * swell / (1 + swell)};
}

}  // namespace

WaveMedium::WaveMedium(const Material& material, bool has_grain) : density(material.density) {
    const double young = material.young * (has_grain ? std::sqrt(material.cross_young_ratio) : 1);
    bar_speed = std::sqrt(young / density);
    plate_speed = bar_speed / std::sqrt(1 - square(material.poisson));
    shear_speed = bar_speed / std::sqrt(2 + 2 * material.poisson);
}

Strengths strengths_at(const WallSample& wall, const WaveMedium& medium, const Band& band) {
    const double k = wavenumber(medium, wall.thickness, 2 * pi * band.middle_hz());
    const double plate = plate_strength(medium, wall.thickness, band);
    const double flat = plate + bulk_strength(medium, band);
    const double travelling = travelling_share(wall, medium, band);
    const double curved = flat + (travelling - 1) * plate;

    // The excess at the sides of a strip is its twisting.
    const double off_centre = std::isfinite(wall.width) ? square(1 - 2 * wall.rim / wall.width) : 1;
    const double rim = rim_excess * std::exp(-rim_excess * k * wall.rim) * off_centre;
    const double end = rim_excess * std::exp(-rim_excess * k * wall.end);
    const double edges =
        flat * edge_share(wall, travelling) * ((beam_factor(k, wall.width) + rim) * (1 + end) - 1);

    const double in_plane = stiff_wave(wall, medium, band).strength;
    const double along = (curved + edges) * -std::expm1(-square(k * wall.joint));
    const double sway = std::min(0.5, square((wall.mean_curvature + wall.curvature_spread) / k));
    return {std::max(along, std::min(in_plane, flat)), in_plane + sway * along};
}

void find_waves(const WallSample& wall, const WallPart& part, const WaveMedium& medium, const Band& band,
                std::vector<Wave>& waves) {
    waves.clear();
    const double air_k = band.air_wavenumber();
    const auto add = [&](double strength, double k, double curvature, double axial) {
        if (strength > 0)
            waves.push_back({strength, k, wall.facing,
                             efficiency(k, air_k, curvature, wall.width, part, square(axial)), axial});
    };
    // No wave is longer, along a tube, than twice the tube. Only the longest would outrun the sound.
    const double tube_length =
        std::max(part.area * wall.curvature_spread / (2 * pi), std::sqrt(part.area) / 2);
    const bool tube = wall.curvature_spread > std::max(wall.mean_curvature / 2, 1 / std::sqrt(part.area));
    const double plate = plate_strength(medium, wall.thickness, band);
    for_each_heading(wall, medium, band, [&](const Heading& heading) {
        for (int i = 0; i < slices; ++i) {
            const double k =
                wavenumber(medium, wall.thickness, std::lerp(heading.low, heading.high, (i + 0.5) / slices));
            add(heading.share * plate / slices, tube ? std::max(k, pi / (tube_length * heading.axial)) : k,
                heading.curvature, tube ? std::min(std::numbers::sqrt2 * heading.axial, 1.0) : 1);
        }
    });
    const double k = wavenumber(medium, wall.thickness, 2 * pi * band.middle_hz());
    const double bulk = bulk_strength(medium, band);
    const double travelling = travelling_share(wall, medium, band);
    const double rims = part.rims / (k * part.area / 2) * edge_share(wall, travelling);
    add(bulk + rims * (plate + bulk), k, wall.mean_curvature, std::sqrt(std::min(travelling, 1.0)));

    Wave& membrane = waves.emplace_back(membrane_wave(wall, medium, band));
    if (membrane.facing > 0)
        membrane.efficiency = efficiency(membrane.wavenumber, air_k, wall.mean_curvature, wall.width, part);

    Wave& stiff = waves.emplace_back(stiff_wave(wall, medium, band));
    stiff.efficiency = efficiency(stiff.wavenumber, air_k, 0, wall.thickness, part);
}

}  // namespace tetrachord::springgen
