// Modal coupling of walls and air, after Dowell, Gorman and Smith (1977). With y = P / sqrt(rho c^2),
//
//     y'' + omega_air^2 y = G q'',    q'' + omega_wall^2 q = force - G y,    G = sqrt(rho c^2) integral of
//     psi phi.n,
//
// so a wall's mode moves in an air mode by G omega_air / (omega_air^2 - omega_wall^2). We bound that as a
// pair of damped oscillators is bound, and keep every frequency as it was.
#include "tools/springgen/acoustics/air_coupling.hpp"

#include <cmath>

#include "tools/geometry/topology.hpp"
#include "tools/springgen/acoustics/asymptotic.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double rho_c = air_density * sound_speed;
constexpr double mistuning = 0.1;  // of a resonance, by the few facets that the boundary elements give a neck
constexpr double negligible_excess = 0.2;  // of a mode's power: under 1 dB

double root_bulk_modulus() {
    return std::sqrt(rho_c * sound_speed);
}

/// One solved mode and one of the air's.
struct ModePair {
    double coupling = 0;  // G omega_air
    double detuning = 0;  // omega_air^2 - omega_wall^2
    double share = 0;     // of the wall's mode in the air's, and of the air's in the wall's
};

/// As [solved mode * air count + air mode], with shares that are not yet normalised.
std::vector<ModePair> mode_pairs(const Asset& asset) {
    const Air& air = asset.air;
    const std::vector<DVec3> points(asset.surface.positions.begin(), asset.surface.positions.end());
    std::vector<DVec3> areas(points.size(), DVec3(0));
    for (const Triangle& t : asset.surface.triangles) {
        for (const Index vertex : t) areas[vertex] += vector_area(points, t) / 3.0;
    }
    std::vector<ModePair> pairs(asset.modes.count() * air.count());
    for (std::size_t i = 0; i < asset.modes.count(); ++i) {
        const std::span row = std::span(pairs).subspan(i * air.count(), air.count());
        for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
            const double flux = dot(DVec3(asset.modes.shape(i, vertex)), areas[vertex]);
            for (std::size_t j = 0; j < row.size(); ++j) row[j].coupling += flux * air.pressure(j, vertex);
        }
        const double hz = asset.modes.frequencies_hz[i];
        for (std::size_t j = 0; j < row.size(); ++j) {
            const AirMode& mode = air.modes[j];
            const double omega = 2 * pi * mode.frequency_hz;
            const double width =
                2 * omega * (mode.boundary_rate + mode.mouth_rate + asset.material.decay_rate(hz));
            ModePair& pair = row[j];
            pair.coupling *= root_bulk_modulus() * omega;
            pair.detuning = square(omega) - square(2 * pi * hz);
            pair.share =
                pair.coupling / std::copysign(std::hypot(pair.detuning, width, pair.coupling), pair.detuning);
        }
    }
    return pairs;
}

/// Sets the rigid recoil, and scales it and the shares so that no mode on either side gives out more energy
/// than it has. Returns the share of each air mode's energy that is the air's own.
std::vector<double> normalise_shares(Asset& asset, std::span<ModePair> pairs) {
    Air& air = asset.air;
    const DMat3 mobility = inverse(asset.facts.inertia) / asset.material.density;
    std::vector<double> air_masses(air.count(), 1);
    std::vector<double> wall_masses(asset.modes.count(), 1);
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        air_masses[at % air.count()] += square(pairs[at].share);
        wall_masses[at / air.count()] += square(pairs[at].share);
    }
    std::vector<double> own;
    for (std::size_t j = 0; j < air.count(); ++j) {
        AirMode& mode = air.modes[j];
        const double scale =
            asset.modes.clamps.empty() ? -root_bulk_modulus() / (2 * pi * mode.frequency_hz) : 0;
        const DVec3 push = scale * DVec3(mode.force);
        const DVec3 twist = scale * DVec3(mode.torque);
        air_masses[j] += dot(push, push) / asset.mass() + dot(twist, mobility * twist);
        mode.translation = push / (asset.mass() * std::sqrt(air_masses[j]));
        mode.rotation = mobility * twist / std::sqrt(air_masses[j]);
        own.push_back(1 / air_masses[j]);
    }
    for (std::size_t at = 0; at < pairs.size(); ++at)
        pairs[at].share /= std::sqrt(std::max(air_masses[at % air.count()], wall_masses[at / air.count()]));
    return own;
}

/// The sound of the walls alone: of their side that faces away from any vessel's inside.
class OuterWalls {
public:
    OuterWalls(const Asset& asset, const Radiator& radiator)
        : radiator_(radiator), waves_(radiator, directions) {
        for (const Index vertex : radiator.surface_vertices) {
            inner_.push_back(std::ranges::any_of(asset.air.hollows, [&](const Hollow& hollow) {
                return hollow.contains(asset.surface.positions[vertex] +
                                       hollow.cell * asset.surface.normals[vertex]);
            }));
        }
    }

    /// `velocity` takes a vertex of the Surface.
    [[nodiscard]] FarField far_field(double hz, auto&& velocity) const {
        std::vector<DVec3> velocities(inner_.size(), DVec3(0));
        for (std::size_t i = 0; i < inner_.size(); ++i) {
            if (!inner_[i]) velocities[i] = velocity(radiator_.surface_vertices[i]);
        }
        return waves_.far_field({radiator_, velocities, hz});
    }

    [[nodiscard]] double rate(const FarField& field) const { return rho_c * directions.integral(field) / 2; }

    const Directions directions{Mat3(1), Air::pattern_side};

private:
    const Radiator& radiator_;
    AsymptoticRadiation waves_;
    std::vector<bool> inner_;
};

void radiate_air(Asset& asset, const OuterWalls& walls, std::span<const double> own) {
    Air& air = asset.air;
    air.patterns = air.mouth_patterns;
    for (std::size_t j = 0; j < air.count(); ++j) {
        AirMode& mode = air.modes[j];
        const auto share = [&](std::size_t i) { return air.wall_shares[i * air.count() + j]; };
        const FarField field = walls.far_field(mode.frequency_hz, [&](Index vertex) {
            Vec3 velocity = mode.translation + cross(mode.rotation, asset.surface.positions[vertex]);
            for (std::size_t i = 0; i < asset.modes.count(); ++i)
                velocity += share(i) * asset.modes.shape(i, vertex);
            return velocity;
        });
        for (std::size_t node = 0; node < field.size(); ++node) {
            float& pattern = air.patterns[node * air.count() + j];
            pattern = static_cast<float>(std::sqrt(own[j] * square(pattern) + square(rho_c) * field[node]));
        }
        double strain = 0;  // the walls' share of the potential energy
        for (std::size_t i = 0; i < asset.modes.count(); ++i)
            strain += square(share(i) * asset.modes.frequencies_hz[i] / mode.frequency_hz);
        mode.wall_rate =
            static_cast<float>(strain * asset.material.decay_rate(mode.frequency_hz) + walls.rate(field));
    }
}

/// The share that a solved mode keeps of the power that the radiation solve gave it, at `solved_rate` of
/// decay.
///
/// That solve drives a vessel's air with walls that nothing holds back, with no loss but radiation, and on a
/// mesh that mistunes it. Near a resonance it can overrate the sound from the mouth many times, and then the
/// bounded coupling and the outer walls stand in for it. The energy that rings on in the air's own modes is
/// also taken off, or it would be heard twice.
double kept_power(const Asset& asset, const OuterWalls& walls, std::size_t i, std::span<const ModePair> row,
                  double solved_rate) {
    double worst = 0;
    double bounded = 0;
    double given = 0;
    for (std::size_t j = 0; j < row.size(); ++j) {
        const double rate = asset.air.modes[j].mouth_rate;
        const double omega = 2 * pi * asset.air.modes[j].frequency_hz;
        const double detuning = std::max(std::abs(row[j].detuning) - 2 * mistuning * square(omega), 0.0);
        if (rate > 0) worst += rate * square(row[j].coupling) / (square(detuning) + square(2 * omega * rate));
        bounded += rate * square(row[j].share);
        given += square(row[j].share);
    }
    const double own = std::max(1 - given, 0.0);
    if (worst - bounded <= negligible_excess * solved_rate || solved_rate == 0) return own;
    const double outside = walls.rate(walls.far_field(
        asset.modes.frequencies_hz[i], [&](Index vertex) { return asset.modes.shape(i, vertex); }));
    return std::min(std::max(own * (solved_rate - worst + bounded), own * outside + bounded) / solved_rate,
                    own);
}

}  // namespace

void couple_air(Asset& asset, const Radiator& radiator, const Directions& directions,
                std::span<FarField> far_fields) {
    Air& air = asset.air;
    if (air.empty()) return;
    std::vector<ModePair> pairs = mode_pairs(asset);
    const std::vector<double> own = normalise_shares(asset, pairs);
    air.wall_shares.clear();
    for (const ModePair& pair : pairs) air.wall_shares.push_back(static_cast<float>(pair.share));
    const OuterWalls walls(asset, radiator);
    radiate_air(asset, walls, own);
    for (std::size_t i = 0; i < far_fields.size(); ++i) {
        const double kept =
            kept_power(asset, walls, i, std::span(pairs).subspan(i * air.count(), air.count()),
                       rho_c * directions.integral(far_fields[i]) / 2);
        for (double& value : far_fields[i]) value *= kept;
    }
}

}  // namespace tetrachord::springgen
