#include "tools/springgen/acoustics/acoustics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/similarity.hpp"
#include "tools/parallel/parallel.hpp"
#include "tools/springgen/acoustics/air_coupling.hpp"
#include "tools/springgen/acoustics/boundary_elements.hpp"
#include "tools/springgen/acoustics/compression.hpp"
#include "tools/springgen/acoustics/radiation.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr Index pattern_side = 25;     // about 8 degrees between directions
constexpr double sliding_share = 0.9;  // of a mode's normal motion; if more of it grazes, the mode is silent
constexpr double air_impedance = air_density * sound_speed;

// A mode is dropped if it stays unheard at this distance when the whole body is stopped from this speed.
constexpr double nearest_listener = 0.25;  // m
constexpr double hardest_impact = 10;      // m/s

/// The principal axes, by Jacobi rotations from the source's own. Stopping early leaves those alone when
/// symmetry makes any choice as good.
Mat3 pattern_axes_of(const DMat3& inertia) {
    const DMat3 spread = DMat3((inertia[0][0] + inertia[1][1] + inertia[2][2]) / 2) - inertia;
    DMat3 axes(1);
    for (int turn = 0; turn < 24; ++turn) {
        DVec3& a = axes[turn % 3];
        DVec3& b = axes[(turn + 1) % 3];
        const double aa = dot(a, spread * a);
        const double bb = dot(b, spread * b);
        const double ab = dot(a, spread * b);
        if (square(ab) <= 1e-5 * std::abs(aa * bb)) continue;
        const double angle = std::remainder(std::atan2(2 * ab, aa - bb), pi) / 2;  // the lesser turn
        const DVec3 turned = std::cos(angle) * a + std::sin(angle) * b;
        b = std::cos(angle) * b - std::sin(angle) * a;
        a = turned;
    }
    return axes;
}

/// A mass-normalised mode has the strain energy omega^2 / 2, which bounds the change in the solid's volume.
/// Any more is the error between the two sides of a wall, and as a monopole it would drown a low mode.
void limit_breathing(const Asset& asset, Motion& motion) {
    const auto give = [](double volume, const Material& material) {
        const double softest = material.cross_young_ratio > 0 ? std::min(material.cross_young_ratio, 1.0) : 1;
        return volume / (softest * material.young / (3 * (1 - 2 * material.poisson)));
    };
    double compliance = asset.parts.empty() ? give(asset.facts.volume, asset.material) : 0;  // m^3/Pa
    for (const Parts::Part& part : asset.parts.list) compliance += give(part.volume, part.material);
    const double most = motion.wavenumber * sound_speed * std::sqrt(compliance);
    const double net = std::reduce(motion.fluxes.begin(), motion.fluxes.end());
    const double excess = net - std::clamp(net, -most, most);
    if (excess == 0) return;
    double gross = 0;
    for (const double flux : motion.fluxes) gross += std::abs(flux);
    for (double& flux : motion.fluxes) flux -= excess * std::abs(flux) / gross;
}

Motion motion_of(const Asset& asset, const Radiator& radiator, std::size_t mode) {
    std::vector<DVec3> shape;
    shape.reserve(radiator.surface_vertices.size());
    for (const Index vertex : radiator.surface_vertices) shape.emplace_back(asset.modes.shape(mode, vertex));
    Motion motion(radiator, shape, asset.modes.frequencies_hz[mode]);
    // A round body that twists about itself pushes air only with the facets that stand for its roundness.
    if (motion.grazing_square > sliding_share * motion.normal_square) std::ranges::fill(motion.fluxes, 0);
    if (!radiator.has_cavities) limit_breathing(asset, motion);
    return motion;
}

/// A far field's value as an Acoustics pattern.
double pattern_of(double far_field) {
    return air_impedance * std::sqrt(far_field);
}

double loudest_pressure(const Asset& asset, std::size_t mode, const FarField& field) {
    const double speed = hardest_impact * asset.mass() * asset.modes.shape_scales[mode] * INT16_MAX;
    return speed * pattern_of(std::ranges::max(field)) / nearest_listener;
}

void store_patterns(const std::vector<FarField>& fields, Acoustics& acoustics) {
    const std::size_t members = acoustics.members.size();
    acoustics.patterns.resize(square(pattern_side) * members);
    for (std::size_t member = 0; member < members; ++member) {
        const FarField& field = fields[acoustics.members[member]];
        const double scale = pattern_of(std::ranges::max(field)) / UINT16_MAX;
        acoustics.pattern_scales.push_back(static_cast<float>(scale));
        for (std::size_t node = 0; node < field.size(); ++node) {
            acoustics.patterns[node * members + member] =
                static_cast<std::uint16_t>(std::lround(pattern_of(field[node]) / scale));
        }
    }
}

/// A shaken body's power rises as k^4 |click_volume|^2 until it meets that of plane waves leaving its area.
/// This is the sphere for which the two meet at the same k.
double click_radius_of(const DMat3& volume, double area) {
    const double size2 = dot(volume[0], volume[0]) + dot(volume[1], volume[1]) + dot(volume[2], volume[2]);
    return std::pow(size2 / (3 * pi * area), 0.25);
}

}  // namespace

/// One factorisation serves all of the modes at a station.
EfficiencyCurves solve_efficiency_curves(const Asset& asset) {
    constexpr std::size_t vertices = 500;
    constexpr std::size_t stations = 12;
    constexpr double reach =
        1.4;  // of the resolved wavenumber; so far, this is nearer than the runtime's estimate
    constexpr Index side = 13;           // of the grid of directions
    constexpr double slowest = 1.0 / 3;  // wave speed, as a share of the asset's, before the curves run out
    const std::size_t count = asset.modes.count();
    if (count == 0) return {};
    const Radiator radiator(asset.surface);
    const TriangleMesh mesh = coarsened(radiator.mesh, vertices);
    if (mesh.vertices.size() > 2 * vertices) return {};
    std::vector<Motion> motions;
    motions.reserve(count);
    for (std::size_t mode = 0; mode < count; ++mode) motions.push_back(motion_of(asset, radiator, mode));

    // Far under a wavelength across, every mode's power follows a plain power law.
    const double highest = reach * resolved_wavenumber(mesh);
    const double lowest = std::max(slowest * motions.front().wavenumber, 0.3 / radiator.radius());
    EfficiencyCurves curves{
        .first_station = static_cast<float>(highest * longest_side(asset.facts)),
        .octaves_apart = static_cast<float>(std::max(std::log2(highest / lowest), 2.0) / (stations - 1)),
        .levels = std::vector<std::uint8_t>(stations * count)};
    const Directions directions(pattern_axes_of(asset.facts.inertia), side);
    const BoundaryElements elements(radiator, mesh);
    parallel::for_each(stations, [&](std::size_t station) {
        const double wavenumber = highest / std::exp2(static_cast<double>(station) * curves.octaves_apart);
        const std::vector<FarField> fields = elements.far_fields(wavenumber, motions, directions);
        for (std::size_t mode = 0; mode < count; ++mode) {
            const double db =
                10 * std::log10(directions.integral(fields[mode]) / motions[mode].normal_square);
            if (const double level = EfficiencyCurves::unit_level + db / EfficiencyCurves::level_db + 0.5;
                level > 0)
                curves.levels[station * count + mode] = static_cast<std::uint8_t>(std::min(level, 255.0));
        }
    });
    return curves;
}

AcousticsReport cook_acoustics(Asset& asset, const std::function<void(double)>& progress,
                               const std::function<void(std::span<Partial>)>& retune) {
    const Radiator radiator(asset.surface);
    const Directions directions(pattern_axes_of(asset.facts.inertia), pattern_side);
    std::vector<Motion> motions;
    motions.reserve(asset.modes.count());
    for (std::size_t mode = 0; mode < asset.modes.count(); ++mode)
        motions.push_back(motion_of(asset, radiator, mode));
    Radiation radiation = radiate(radiator, motions, directions, progress);
    couple_air(asset, radiator, directions, radiation.far_fields);

    Acoustics acoustics = directions.grid;
    std::vector<Partial> partials;
    for (std::size_t mode = 0; mode < motions.size(); ++mode) {
        const Motion& motion = motions[mode];
        const double hz = asset.modes.frequencies_hz[mode];
        const double power = directions.integral(radiation.far_fields[mode]);
        const double decay_rate = material_decay_rate(asset, mode) + air_impedance * power / 2;
        acoustics.efficiencies.push_back(power > 0 ? static_cast<float>(power / motion.normal_square) : 0);
        partials.push_back(
            {.hz = hz,
             .decay_rate = decay_rate,
             .typical = std::sqrt(motion.normal_square / radiator.area) * pattern_of(power / (4 * pi)),
             .loudest = loudest_pressure(asset, mode, radiation.far_fields[mode])});
    }

    if (!asset.imperfection.empty())
        asset.imperfection.detunings = split_equal_modes(partials, asset.imperfection.share);
    if (retune) retune(partials);
    for (const Partial& partial : partials)
        acoustics.decay_rates.push_back(static_cast<float>(partial.decay_rate));
    acoustics.member_starts = {0};
    for (const std::vector<Index>& members : compress_modes(partials)) {
        acoustics.members.insert(acoustics.members.end(), members.begin(), members.end());
        acoustics.member_starts.push_back(static_cast<Index>(acoustics.members.size()));
    }
    store_patterns(radiation.far_fields, acoustics);
    acoustics.click_volume = radiation.click_volume;
    acoustics.click_radius = static_cast<float>(click_radius_of(radiation.click_volume, radiator.area));

    asset.acoustics = std::move(acoustics);
    const std::size_t kept = asset.acoustics.members.size();
    return {.modes = motions.size(),
            .resonators = asset.acoustics.resonator_count(),
            .merged = kept - asset.acoustics.resonator_count(),
            .dropped = motions.size() - kept,
            .asymptotic = radiation.asymptotic};
}

}  // namespace tetrachord::springgen
