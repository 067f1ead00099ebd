// The count of modes goes on by Weyl's law for an elastic solid, with the surface's term of Dupuis, Mazo and
// Onsager, "Surface Specific Heat of an Isotropic Solid at Low Temperatures" (1960). The new modes move each
// vertex, and send their sound each way, as those of the top octave do on average.
#include "formats/support/tail_extension.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "formats/asset.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t fewest_samples = 8;  // solved modes; a sparse top octave is widened to hold them
constexpr double bands_in_an_octave = 3;
constexpr double most_in_a_band = 18;  // resonators, as in a cook's tail

double modes_below(const Asset& asset, double hz) {
    const std::vector<double>& solved = asset.modes.frequencies_hz;
    auto count = static_cast<double>(std::ranges::lower_bound(solved, hz) - solved.begin());
    for (const TailResonator& r : asset.tail.resonators) count += r.frequency_hz < hz ? r.modes : 0;
    return count;
}

/// How many modes lie below a frequency.
class ModeCount {
public:
    /// Those that the volume and the surface do not account for at `known_hz` are taken for a plate's
    /// bending.
    ModeCount(const Asset& asset, double known_hz) {
        const Material& material = asset.material;
        const double shear =
            material.young / (2 * (1 + material.poisson) * material.density);  // a squared speed
        const double ratio =
            (1 - 2 * material.poisson) / (2 - 2 * material.poisson);  // of that to the pressure wave's
        cubic_ = 4 * pi / 3 * asset.facts.volume * (2 + std::pow(ratio, 1.5)) / std::pow(shear, 1.5);
        quadratic_ = pi / 4 * asset.facts.area * (3 - 3 * ratio + 2 * square(ratio)) / ((1 - ratio) * shear);
        linear_ = std::max(modes_below(asset, known_hz) - below(known_hz), 0.0) / known_hz;
    }

    [[nodiscard]] double below(double hz) const { return hz * (linear_ + hz * (quadratic_ + hz * cubic_)); }

private:
    double linear_ = 0;
    double quadratic_ = 0;
    double cubic_ = 0;
};

/// Sums over the highest modes of a group of parts. The solved ones count in every group.
struct TopModes {
    double count = 0;
    double hz = 0;
    double normal_square = 0;
    double radiation_rate = 0;
    std::vector<double> squared_patterns;

    TopModes(const Asset& asset, std::size_t group, double from_hz)
        : squared_patterns(square(asset.acoustics.pattern_side)) {
        const Acoustics& acoustics = asset.acoustics;
        const double share = 1.0 / std::max<Index>(asset.tail.group_count, 1);
        for (std::size_t member = 0; member < acoustics.members.size(); ++member) {
            const Index mode = acoustics.members[member];
            if (asset.modes.frequencies_hz[mode] < from_hz || acoustics.efficiencies[mode] == 0) continue;
            const double rate = std::max(acoustics.decay_rates[mode] - material_decay_rate(asset, mode), 0.0);
            add(share, asset.modes.frequencies_hz[mode],
                2 * rate / (air_density * sound_speed * acoustics.efficiencies[mode]), rate);
            add_pattern(share * square<double>(acoustics.pattern_scales[member]), acoustics.patterns, member);
        }
        const Tail& tail = asset.tail;
        for (const TailResonator& r : tail.resonators) {
            if (r.group != group || r.frequency_hz < from_hz) continue;
            add(r.modes, r.frequency_hz, r.normal_square, r.radiation_rate);
            add_pattern(r.modes * square<double>(r.rms_pattern() / Tail::pattern_unit), tail.patterns,
                        group * tail.band_count() + r.band);
        }
    }

    void add(double modes, double each_hz, double each_normal_square, double each_rate) {
        count += modes;
        hz += modes * each_hz;
        normal_square += modes * each_normal_square;
        radiation_rate += modes * each_rate;
    }

    void add_pattern(double weight, const auto& table, std::size_t column) {
        const std::size_t columns = table.size() / squared_patterns.size();
        for (std::size_t node = 0; node < squared_patterns.size(); ++node)
            squared_patterns[node] += weight * square<double>(table[node * columns + column]);
    }

    /// A poor efficiency rises, as a plate's does towards coincidence, and levels off at 1.
    [[nodiscard]] double radiation_rate_at(double new_hz) const {
        const double efficiency = 2 * radiation_rate / (air_density * sound_speed * normal_square);
        if (!(efficiency > 0)) return 0;
        const double levelled = std::min(efficiency, 1.0);
        return radiation_rate / count / (levelled + (1 - levelled) * std::pow(hz / count / new_hz, 2.5));
    }

    /// As in Tail::patterns.
    [[nodiscard]] std::vector<std::uint8_t> pattern() const {
        const double mean = std::accumulate(squared_patterns.begin(), squared_patterns.end(), 0.0) /
                            static_cast<double>(squared_patterns.size());
        std::vector<std::uint8_t> levels(squared_patterns.size());
        for (std::size_t node = 0; std::isnormal(mean) && node < levels.size(); ++node)
            levels[node] = static_cast<std::uint8_t>(
                std::min(Tail::pattern_unit * std::sqrt(squared_patterns[node] / mean) + 0.5, 255.0));
        return levels;
    }
};

/// Of the modes between two frequencies, as Tail::strength: for each vertex, along its axis and then across.
std::vector<double> top_strengths(const Asset& asset, std::span<const Vec3> axes, double from_hz,
                                  double to_hz) {
    std::vector<double> strengths;
    for (std::size_t vertex = 0; vertex < axes.size(); ++vertex) {
        const auto along = [&](Vec3 direction) {
            return 4 * (to_hz - from_hz) * point_mobility(asset, vertex, direction, from_hz, to_hz);
        };
        const double through = along(axes[vertex]);
        const double all = along({1, 0, 0}) + along({0, 1, 0}) + along({0, 0, 1});
        strengths.insert(strengths.end(), {through, std::max(all - through, 0.0) / 2});
    }
    return strengths;
}

class TailExtender {
public:
    explicit TailExtender(const Asset& asset)
        : asset_(asset),
          old_(asset.tail),
          top_hz_(covered_to_hz(asset)),
          from_hz_(top_hz_ / 2),
          count_(asset, top_hz_),
          old_bands_(old_.empty() ? 0 : old_.band_count()),
          tail_(old_) {
        const std::vector<double>& solved = asset.modes.frequencies_hz;
        if (old_.empty()) {
            from_hz_ = std::min(from_hz_, solved[solved.size() - std::min(solved.size(), fewest_samples)]);
            tail_ = {.edges_hz = {static_cast<float>(top_hz_)},
                     .groups = std::vector<std::uint8_t>(asset.surface.positions.size()),
                     .axes = asset.surface.normals,
                     .group_count = 1};
        }
    }

    Tail extended() && {
        const double octaves = std::log2(highest_audible_hz / top_hz_);
        const double bands = std::min(std::ceil(bands_in_an_octave * octaves),
                                      static_cast<double>(Tail::max_bands - old_bands_));
        for (int band = 1; band <= bands; ++band)
            tail_.edges_hz.push_back(static_cast<float>(top_hz_ * std::exp2(octaves * band / bands)));
        store_levels();
        tail_.patterns.assign(square(asset_.acoustics.pattern_side) * tail_.group_count * tail_.band_count(),
                              0);
        for (Index group = 0; group < tail_.group_count; ++group) {
            const TopModes top(asset_, group, from_hz_);
            store_patterns(group, top.pattern());
            for (std::size_t band = old_bands_; top.count > 0 && band < tail_.band_count(); ++band)
                draw(group, band, top);
        }
        std::ranges::stable_sort(tail_.resonators, {}, &TailResonator::frequency_hz);
        return std::move(tail_);
    }

private:
    /// A new band's modes, as a multiple of the top ones.
    [[nodiscard]] double growth(std::size_t band) const {
        return (count_.below(tail_.edges_hz[band + 1]) - count_.below(tail_.edges_hz[band])) /
               std::max(modes_below(asset_, top_hz_) - modes_below(asset_, from_hz_), 1.0);
    }

    void store_levels() {
        const std::vector<double> strengths = top_strengths(asset_, tail_.axes, from_hz_, top_hz_);
        const std::size_t bands = tail_.band_count();
        const double top =
            std::max<double>(old_.top_strength, std::ranges::max(strengths) * growth(bands - 1));
        const auto steps = [](double ratio) { return Tail::level_steps * std::log2(ratio); };
        std::vector<double> shifts(bands, steps(old_.top_strength / top));
        for (std::size_t band = old_bands_; band < bands; ++band) shifts[band] = steps(growth(band));
        tail_.top_strength = static_cast<float>(top);
        tail_.levels.assign(strengths.size() * bands, 0);
        for (std::size_t i = 0; i < strengths.size(); ++i) {
            const double own = UINT8_MAX + steps(strengths[i] / top);
            for (std::size_t band = 0; band < bands; ++band) {
                const double from =
                    band < old_bands_ ? old_.levels[(i / 2 * old_bands_ + band) * 2 + i % 2] : own;
                if (const double level = from + shifts[band] + 0.5; level > 0)
                    tail_.levels[(i / 2 * bands + band) * 2 + i % 2] =
                        static_cast<std::uint8_t>(std::min(level, 255.0));
            }
        }
    }

    void store_patterns(std::size_t group, std::span<const std::uint8_t> pattern) {
        const std::size_t bands = tail_.band_count();
        for (std::size_t node = 0; node < pattern.size(); ++node) {
            const std::size_t row = node * tail_.group_count + group;
            for (std::size_t band = 0; band < bands; ++band)
                tail_.patterns[row * bands + band] =
                    band < old_bands_ ? old_.patterns[row * old_bands_ + band] : pattern[node];
        }
    }

    void draw(Index group, std::size_t band, const TopModes& top) {
        const double modes = top.count * growth(band);
        const double most = most_in_a_band / std::sqrt(tail_.group_count);
        const auto count = std::lround(std::min(modes > 1 ? modes : 1, most));
        const double share = 1 / static_cast<double>(count);
        for (long i = 0; i < count; ++i) {
            const double hz = std::lerp(double{tail_.edges_hz[band]}, double{tail_.edges_hz[band + 1]},
                                        (static_cast<double>(i) + uniform()) * share);
            const double to_air = top.radiation_rate_at(hz);
            // That of a plate with so many modes, on one side of the surface.
            const double wavenumber = std::sqrt(8 * pi * count_.below(hz) / asset_.facts.area);
            const DVec3 heading = DVec3{uniform(), uniform(), uniform()} - 0.5;
            tail_.resonators.push_back(
                {.frequency_hz = static_cast<float>(hz),
                 .decay_rate = static_cast<float>(asset_.material.decay_rate(hz) + to_air),
                 .radiation_rate = static_cast<float>(to_air),
                 .modes = static_cast<float>(modes * share),
                 .share = static_cast<float>(share),
                 .normal_square = static_cast<float>(top.normal_square / top.count),
                 .wavevector = wavenumber * normalize(heading),
                 .phase = static_cast<float>(2 * pi * uniform()),
                 .group = static_cast<std::uint8_t>(group),
                 .band = static_cast<std::uint8_t>(band)});
        }
    }

    double uniform() { return static_cast<double>(bits_()) / std::minstd_rand::modulus; }

    const Asset& asset_;
    const Tail& old_;
    double top_hz_;
    double from_hz_;  // of the top modes
    ModeCount count_;
    std::size_t old_bands_;
    Tail tail_;
    std::minstd_rand bits_{static_cast<std::uint32_t>(asset_.modes.count())};
};

}  // namespace

double covered_to_hz(const Asset& asset) {
    return asset.tail.empty() ? asset.modes.solved.complete_to_hz : asset.tail.edges_hz.back();
}

void extend_tail(Asset& asset) {
    constexpr double least_gap = 1.02;  // a ratio of frequencies
    const double top_hz = covered_to_hz(asset);
    if (!asset.can_sound() || top_hz * least_gap > highest_audible_hz || modes_below(asset, top_hz) == 0)
        return;
    if (!asset.tail.empty() && asset.tail.band_count() == Tail::max_bands) return;
    // An asset's numbers may be any that are finite, and absurd ones have no sound extension.
    if (Tail tail = TailExtender(asset).extended(); tail.fault(asset.surface, asset.acoustics) == nullptr)
        asset.tail = std::move(tail);
}

}  // namespace tetrachord
