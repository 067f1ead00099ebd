// The modes of a connected part mix its walls, so each wall counts by the modes that it brings.
#include "tools/springgen/tail/bands.hpp"

#include <utility>

#include "formats/similarity.hpp"
#include "tools/springgen/acoustics/radiator.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::size_t samples_of_a_part = 250;  // for the means, which are then good to a few percent
constexpr double good_radiator = 0.25;          // an efficiency
constexpr double stray_share = 0.15;
constexpr double least_facing = 0.02;  // a wave with less lies in the plane of its wall

// A wall is silent in its own plane, so no sound leaves it at a graze. In rad from its normal.
constexpr double edge_tilt = 0.8;
constexpr double steepest_tilt = 1.05;

}  // namespace

void Family::add(const Family& other) {
    modes += other.modes;
    normal_square += other.normal_square;
    wavenumber += other.wavenumber;
    material_rate += other.material_rate;
    radiation_rate += other.radiation_rate;
    tilt += other.tilt;
}

TailBody::TailBody(const Asset& cooked, Walls measured)
    : asset(cooked), walls(std::move(measured)), in_open_air(walls.samples.size()) {
    const Radiator radiator(asset.surface);
    for (const Index vertex : radiator.surface_vertices) in_open_air[vertex] = true;
    const double slack = 1e-4 * longest_side(asset.facts);
    for (const Vec3& point : asset.surface.positions) {
        clamped.push_back(std::ranges::any_of(
            asset.modes.clamps, [&](const Clamp& clamp) { return clamp.distance(point) <= slack; }));
    }
}

Band TailBody::unsolved(std::size_t vertex, Band band) const {
    const std::vector<float>& own = asset.coverage.complete_to_hz;
    const double solved_to = own.empty() ? asset.modes.solved.complete_to_hz : own[vertex];
    return {clamped[vertex] ? band.to_hz : std::clamp(solved_to, band.from_hz, band.to_hz), band.to_hz};
}

WaveMedium TailBody::medium(std::size_t vertex) const {
    const Material& material = material_at(asset, vertex);
    return {material, asset.modes.grain != DVec3(0) && material.cross_young_ratio > 0};
}

Families TailBody::families(const WallPart& part, const Band& band) const {
    const std::size_t count = std::min(part.vertices.size(), samples_of_a_part);
    const auto pick = [&](std::size_t i) { return part.vertices[i * part.vertices.size() / count]; };
    double sampled = std::numeric_limits<float>::min();
    for (std::size_t i = 0; i < count; ++i) sampled += walls.samples[pick(i)].area;

    Families sums;
    std::vector<Wave> waves;
    for (std::size_t i = 0; i < count; ++i) {
        const Index vertex = pick(i);
        const Band own = unsolved(vertex, band);
        if (own.from_hz == own.to_hz) continue;
        const WallSample& wall = walls.samples[vertex];
        const WaveMedium stuff = medium(vertex);
        const double decay_rate = material_at(asset, vertex).decay_rate(own.middle_hz());
        find_waves(wall, part, stuff, own, waves);
        for (const Wave& wave : waves) {
            const double strength = wave.strength * part.area / sampled;
            const double modes = strength * wall.volume * stuff.density;
            const double normal = strength * wall.area * wave.facing;
            const double to_air =
                in_open_air[vertex] ? air_density * sound_speed * wave.efficiency * normal / 2 : 0;
            const bool fast = wave.efficiency > good_radiator && wave.facing > least_facing;
            const double tilt =
                fast ? std::asin(std::min(wave.wavenumber / own.air_wavenumber(), std::sin(steepest_tilt)))
                     : edge_tilt;
            sums[fast ? 1 : 0].add({modes, normal, normal * wave.wavenumber, modes * decay_rate, to_air,
                                    to_air * tilt * wave.axial});
        }
    }
    // So few slow waves lose their energy to the others at each edge, and do not ring on alone.
    if (sums[0].normal_square < stray_share * sums[1].normal_square) sums[1].add(std::exchange(sums[0], {}));
    return sums;
}

}  // namespace tetrachord::springgen
