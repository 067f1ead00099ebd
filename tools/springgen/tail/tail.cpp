// Turns the bands' statistics into resonators. A band with few modes gets one for each, and a crowded one
// gets as many as the ear takes for noise, each the stronger for it. Frequencies and shapes are drawn at
// random, from a seed that is the body's own.
#include "tools/springgen/tail/tail.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <random>

#include "formats/container.hpp"
#include "tools/springgen/acoustics/asymptotic.hpp"
#include "tools/springgen/acoustics/remesh.hpp"
#include "tools/springgen/tail/bands.hpp"

namespace tetrachord::springgen {
namespace {

/// In a third of an octave, which is one or two of the ear's bands. The level of an octave then varies by
/// under 1 dB from one point to the next.
constexpr double resonators_in_a_band = 18;

/// How far the radiation of a family's modes lies either side of its mean.
constexpr std::array radiation_spreads{0.5, 0.2};

std::vector<Band> unsolved_bands(const Asset& asset) {
    const std::vector<float>& own = asset.coverage.complete_to_hz;
    const double solved_to = own.empty() ? asset.modes.solved.complete_to_hz : std::ranges::min(own);
    const auto edge = [](std::size_t band) {
        return lowest_audible_hz *
               std::pow(highest_audible_hz / lowest_audible_hz, static_cast<double>(band) / Tail::max_bands);
    };
    std::vector<Band> bands;
    for (std::size_t band = 0; band < Tail::max_bands; ++band) {
        if (edge(band + 1) > 1.0001 * solved_to)
            bands.push_back({std::max(edge(band), solved_to), edge(band + 1)});
    }
    return bands;
}

/// Parts that share resonators.
struct Group {
    std::vector<Index> vertices;
    std::vector<Families> bands;  // summed over the parts
    std::vector<double> modes;    // in each band, of the part that has most
};

/// Parts are alike if they have about as many modes, and ring about as long. The tolerance widens until the
/// groups are few enough.
std::vector<Group> group_parts(const TailBody& body, const std::vector<Band>& bands) {
    const std::vector<WallPart>& parts = body.walls.parts;
    std::vector<std::vector<Families>> own(parts.size());
    std::vector<std::array<double, 2>> octaves;  // of the count, and of the decay
    for (std::size_t part = 0; part < parts.size(); ++part) {
        Family all{.modes = 1e-9, .material_rate = 1e-9};
        for (const Band& band : bands) {
            for (const Family& family : own[part].emplace_back(body.families(parts[part], band)))
                all.add(family);
        }
        octaves.push_back(
            {std::log2(1 + all.modes), std::log2((all.material_rate + all.radiation_rate) / all.modes)});
    }
    std::map<std::array<long, 2>, std::vector<std::size_t>> classes;
    for (double step = 0.5; classes.empty() || classes.size() > Tail::max_groups; step *= 1.5) {
        classes.clear();
        for (std::size_t part = 0; part < parts.size(); ++part)
            classes[{std::lround(octaves[part][0] / step), std::lround(octaves[part][1] / step)}].push_back(
                part);
    }
    std::vector<Group> groups;
    for (const auto& entry : classes) {
        Group& group = groups.emplace_back(
            Group{{}, std::vector<Families>(bands.size()), std::vector<double>(bands.size())});
        for (const std::size_t part : entry.second) {
            group.vertices.insert(group.vertices.end(), parts[part].vertices.begin(),
                                  parts[part].vertices.end());
            for (std::size_t band = 0; band < bands.size(); ++band) {
                const auto& [slow, fast] = own[part][band];
                group.bands[band][0].add(slow);
                group.bands[band][1].add(fast);
                group.modes[band] = std::max(group.modes[band], slow.modes + fast.modes);
            }
        }
    }
    return groups;
}

class ResonatorDrawer {
public:
    ResonatorDrawer(const TailBody& body, const std::vector<Band>& bands, std::size_t group_count)
        : body_(body),
          bands_(bands),
          most_(resonators_in_a_band / std::sqrt(static_cast<double>(group_count))) {
        const Asset& asset = body.asset;
        const std::array traits{asset.facts.volume, asset.facts.area, asset.material.young,
                                asset.material.density};
        bits_.seed(hash_bytes(std::as_bytes(std::span(traits))));
    }

    /// A family's count is carried from band to band until it comes to half a mode.
    void draw(const Group& group, std::uint8_t number, std::vector<TailResonator>& out) {
        std::array<double, 2> owed{};
        for (std::size_t band = 0; band < bands_.size(); ++band) {
            Family all = group.bands[band][0];
            all.add(group.bands[band][1]);
            Band range{bands_[band].to_hz, bands_[band].to_hz};
            for (const Index vertex : group.vertices)
                range.from_hz = std::min(range.from_hz, body_.unsolved(vertex, bands_[band]).from_hz);
            for (std::size_t kind = 0; kind < 2; ++kind) {
                const Family& family = group.bands[band][kind];
                if (!(family.normal_square > 0 && family.modes > 0)) continue;
                const double modes = group.modes[band] * family.modes / all.modes;
                owed[kind] += modes;
                // The resonators go where the energy or the sound is, and a part of a band needs fewer.
                const double motion = family.normal_square / all.normal_square;
                const double sound =
                    all.radiation_rate > 0 ? family.radiation_rate / all.radiation_rate : motion;
                const double room =
                    most_ * std::max(motion, sound) * 10 * std::log10(range.to_hz / range.from_hz);
                const auto count = std::lround(std::min(owed[kind], std::max(room, 1.0)));
                for (long i = 0; i < count; ++i) {
                    const double place = (static_cast<double>(i) + uniform()) / static_cast<double>(count);
                    TailResonator& r = out.emplace_back(one_of(group, family, radiation_spreads[kind]));
                    r.frequency_hz = static_cast<float>(std::lerp(range.from_hz, range.to_hz, place));
                    r.modes = static_cast<float>(owed[kind] / static_cast<double>(count));
                    r.share = static_cast<float>(motion * r.modes / modes);
                    r.group = number;
                    r.band = static_cast<std::uint8_t>(band);
                }
                if (count > 0) owed[kind] = 0;
            }
        }
    }

private:
    double uniform() { return static_cast<double>(bits_() >> 11) * 0x1p-53; }

    TailResonator one_of(const Group& group, const Family& family, double spread) {
        const auto somewhere = [&] {
            return DVec3(body_.asset.surface.positions[group.vertices[bits_() % group.vertices.size()]]);
        };
        const DVec3 from = somewhere();
        const DVec3 heading = unit_or_zero(somewhere() - from);  // and so in a plate's plane, and along a rod
        const double to_air = family.radiation_rate / family.modes * (1 + spread * (2 * uniform() - 1));
        return {.decay_rate = static_cast<float>(family.material_rate / family.modes + to_air),
                .radiation_rate = static_cast<float>(to_air),
                .normal_square = static_cast<float>(family.normal_square / family.modes),
                .wavevector = heading * (family.wavenumber / family.normal_square),
                .phase = static_cast<float>(2 * pi * uniform())};
    }

    const TailBody& body_;
    const std::vector<Band>& bands_;
    double most_;
    std::mt19937_64 bits_;  // the engine's output is standard, unlike a distribution's
};

void store_strengths(const TailBody& body, const std::vector<Band>& bands, Tail& tail) {
    std::vector<double> strengths;
    for (std::size_t vertex = 0; vertex < body.walls.samples.size(); ++vertex) {
        const WallSample& wall = body.walls.samples[vertex];
        const WaveMedium medium = body.medium(vertex);
        tail.axes.emplace_back(wall.axis);
        for (const Band& band : bands) {
            const Band own = body.unsolved(vertex, band);
            const Strengths found = own.from_hz < own.to_hz ? strengths_at(wall, medium, own) : Strengths();
            strengths.insert(strengths.end(), {found.along, found.across});
        }
    }
    const double top = std::ranges::max(strengths);
    assert(top > 0 && std::isfinite(top));
    tail.top_strength = static_cast<float>(top);
    for (const double strength : strengths) {
        const double level = 255.5 + Tail::level_steps * std::log2(strength / top);
        tail.levels.push_back(static_cast<std::uint8_t>(std::max(level, 0.0)));
    }
}

/// Each family's sound leaves in a cone about the normal, and counts by the energy that it gives the air.
void store_patterns(const TailBody& body, const std::vector<Band>& bands, const std::vector<Group>& groups,
                    Tail& tail) {
    const Radiator radiator(body.asset.surface);
    const Directions directions(body.asset.acoustics.pattern_axes, body.asset.acoustics.pattern_side);
    const AsymptoticRadiation rays(radiator, directions);
    tail.patterns.resize(directions.units.size() * groups.size() * bands.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        std::vector<double> squares;
        for (const Index vertex : radiator.surface_vertices) {
            const WallSample& wall = body.walls.samples[vertex];
            const double facing = std::max(wall.facing, square(wall.thickness / wall.width));
            squares.push_back(tail.groups[vertex] == group ? facing / wall.thickness : 0);
        }
        for (std::size_t band = 0; band < bands.size(); ++band) {
            FarField mixed(directions.units.size(), std::numeric_limits<float>::min());
            for (const Family& family : groups[group].bands[band]) {
                if (!(family.radiation_rate > 0)) continue;
                const FarField field =
                    rays.spread(squares, bands[band].air_wavenumber(), family.tilt / family.radiation_rate);
                const double energy =
                    family.normal_square / (1 + family.material_rate / family.radiation_rate);
                const double sum = directions.integral(field);
                for (std::size_t node = 0; sum > 0 && node < field.size(); ++node)
                    mixed[node] += energy * field[node] / sum;
            }
            const double mean = directions.integral(mixed) / (4 * pi);
            for (std::size_t node = 0; node < mixed.size(); ++node) {
                tail.patterns[(node * groups.size() + group) * bands.size() + band] =
                    static_cast<std::uint8_t>(
                        std::min(Tail::pattern_unit * std::sqrt(mixed[node] / mean) + 0.5, 255.0));
            }
        }
    }
}

}  // namespace

Tail cook_tail(const Asset& asset, const ShellWall& shell) {
    const std::vector<Band> bands = unsolved_bands(asset);
    if (bands.empty()) return {};
    Walls walls = measure_walls(asset);
    if (shell.thickness > 0) assume_shell(walls, asset.surface, shell.thickness, shell.sheets);
    const TailBody body(asset, std::move(walls));
    const std::vector<Group> groups = group_parts(body, bands);

    Tail tail{.edges_hz = {static_cast<float>(bands.front().from_hz)},
              .groups = std::vector<std::uint8_t>(asset.surface.positions.size()),
              .group_count = static_cast<Index>(groups.size())};
    for (const Band& band : bands) tail.edges_hz.push_back(static_cast<float>(band.to_hz));
    ResonatorDrawer drawer(body, bands, groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        const auto number = static_cast<std::uint8_t>(group);
        for (const Index vertex : groups[group].vertices) tail.groups[vertex] = number;
        drawer.draw(groups[group], number, tail.resonators);
    }
    if (tail.empty()) return {};
    std::ranges::stable_sort(tail.resonators, {}, &TailResonator::frequency_hz);
    store_strengths(body, bands, tail);
    store_patterns(body, bands, groups, tail);
    return tail;
}

}  // namespace tetrachord::springgen
