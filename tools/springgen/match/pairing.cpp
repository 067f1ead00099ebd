// The pitch is the one of greatest likelihood: a partial lies near some mode or is a stray, and a hit counts
// for as much as it is unlikely by chance, so the sparse low modes decide. Pairing is a sequence alignment.
#include "tools/springgen/match/pairing.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "formats/math.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double widest_search = 0.85;  // in log frequency, as are the next four
constexpr double search_step = 0.001;
constexpr std::array<double, 3> spreads{0.003, 0.012,
                                        0.04};  // a true mesh, another Poisson's ratio, a likeness
constexpr double density_spread = 0.35;
constexpr double trend_fade = 0.5;  // beyond the outermost pairs; more than any reach
constexpr double stray_share = 0.15;
constexpr double least_poisson = 0.12;  // things that ring lie between glass and gold
constexpr double most_poisson = 0.43;
constexpr double poisson_step = 0.02;
constexpr double poisson_spread = 0.1;
constexpr double poisson_gain = 1;            // in log likelihood: what a change must earn
constexpr std::size_t poisson_partials = 16;  // the lowest, by which it is judged
constexpr std::size_t low_modes = 6;          // which a recording seldom lacks all of

double bell(double offset, double spread) {
    return std::abs(offset) > 5 * spread ? 0 : std::exp(-square(offset / spread) / 2) / spread;
}

/// The mesh's error grows with a line's number, and so does the chance that it is near another by luck.
double trust_in(std::ptrdiff_t number) {
    return 15.0 / static_cast<double>(10 + number);
}

/// How much likelier a partial is at each log frequency than if the modes were smeared out.
class Evidence {
public:
    explicit Evidence(std::span<const SpectralLine> modes)
        : first_(std::log(modes.front().hz) - 0.2), top_(std::log(modes.back().hz)) {
        for (int step = 0; first_ + step * search_step < top_ + 0.2; ++step) {
            const double at = first_ + step * search_step;
            double sharp = 0;
            double smeared = 0;
            for (const SpectralLine& mode : modes) {
                const double offset = at - std::log(mode.hz);
                for (const double spread : spreads)
                    sharp += mode.weight * bell(offset, spread) / spreads.size();
                smeared += mode.weight * bell(offset, density_spread);
            }
            const double ratio = stray_share + (1 - stray_share) * sharp / smeared;
            logs_.push_back(
                std::log(at > top_ ? std::max(ratio, 1.0) : ratio));  // unsolved modes may lie above
        }
    }

    [[nodiscard]] double at(double log_hz) const {
        const double step = std::round((log_hz - first_) / search_step);
        return step < 0              ? std::log(stray_share)
               : step < logs_.size() ? logs_[static_cast<std::size_t>(step)]
                                     : 0;
    }

private:
    double first_;
    double top_;
    std::vector<double> logs_;
};

/// The log likelihood of the best shift in log frequency, and that shift.
std::pair<double, double> best_shift(std::span<const SpectralLine> partials,
                                     std::span<const SpectralLine> modes) {
    const Evidence evidence(modes);
    std::pair<double, double> best{-HUGE_VAL, 0};
    for (int step = 0; step * search_step <= 2 * widest_search; ++step) {
        const double shift = step * search_step - widest_search;
        double score = -square(shift);  // between equals, the nearer to the material that was given
        for (const SpectralLine& partial : partials)
            score += trust_in(&partial - partials.data()) * partial.weight *
                     evidence.at(std::log(partial.hz) - shift);
        for (const SpectralLine& mode : modes.first(std::min(low_modes, modes.size()))) {
            if (mode.hz * std::exp(shift + spreads.back()) < partials.front().hz) score -= 0.5 * mode.weight;
        }
        best = std::max(best, {score, shift});
    }
    return best;
}

std::vector<SpectralLine> moved(std::span<const SpectralLine> modes, double shift,
                                std::span<const double> slopes = {}, double change = 0) {
    std::vector<SpectralLine> all(modes.begin(), modes.end());
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i].hz *= std::exp(shift + (slopes.empty() ? 0 : slopes[i] * change));
    std::ranges::stable_sort(all, {}, &SpectralLine::hz);
    return all;
}

/// Cauchy's cost for how far each partial lies from the nearest of the modes.
double misfit_of(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes) {
    double cost = 0;
    for (const SpectralLine& partial : partials) {
        const auto apart = [&](const SpectralLine& mode) { return std::abs(mode.hz / partial.hz - 1); };
        const auto nearest = std::ranges::min_element(modes, {}, apart);
        cost += trust_in(nearest - modes.begin()) * partial.weight *
                std::log1p(square(std::min(apart(*nearest), spreads[2]) / spreads[0]));
    }
    return cost;
}

/// The best shift, refined by the pairs that it makes.
double pitch_about(double shift, std::span<const SpectralLine> partials,
                   std::span<const SpectralLine> modes) {
    const std::vector<SpectralLine> shifted = moved(modes, shift);
    return std::exp(shift + typical_offset(partials, shifted, pair_lines(partials, shifted, spreads[1])));
}

}  // namespace

double fit_pitch(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes) {
    return pitch_about(best_shift(partials, modes).second, partials, modes);
}

Elastics fit_elastics(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes,
                      std::span<const double> slopes, double poisson, bool in_doubt) {
    const auto [plain_score, plain_shift] = best_shift(partials, modes);
    const Elastics plain{pitch_about(plain_shift, partials, modes)};
    if (slopes.empty()) return plain;
    struct Guess {
        double score = -HUGE_VAL;
        double change = 0;
        double shift = 0;
        auto operator<=>(const Guess&) const = default;
    } likeliest;
    for (int step = 0; least_poisson + step * poisson_step <= most_poisson; ++step) {
        const double change = least_poisson + step * poisson_step - poisson;
        const auto [score, shift] = best_shift(partials, moved(modes, 0, slopes, change));
        likeliest = std::max(likeliest, {score - square(change / poisson_spread) / 2, change, shift});
    }
    const auto solved = [&](const SpectralLine& partial) {
        return partial.hz < modes.back().hz * plain.pitch;
    };
    const std::span lowest = partials.first(std::min(partials.size(), poisson_partials));
    const std::span<const SpectralLine> within(lowest.begin(), std::ranges::partition_point(lowest, solved));
    const auto cost = [&](const Elastics& fit) {
        return misfit_of(within, moved(modes, std::log(fit.pitch), slopes, fit.poisson_change));
    };
    Elastics best = plain;
    // With the wrong ratio, the partials may have been moved among dense modes, where each is near one.
    const bool elsewhere = likeliest.score > plain_score + poisson_gain &&
                           std::abs(likeliest.shift - plain_shift) > 2 * spreads.back();
    double least = elsewhere ? HUGE_VAL : cost(plain) - (in_doubt ? 0 : poisson_gain);
    for (int step = -6; step <= 6; ++step) {
        const double change = likeliest.change + step * poisson_step / 6;
        const Elastics fit{fit_pitch(partials, moved(modes, 0, slopes, change)), change};
        if (const double now = cost(fit); now < least) std::tie(best, least) = std::pair(fit, now);
    }
    // A mesh that is not quite the object can always be bent a little nearer to it.
    return in_doubt || elsewhere || least < cost(plain) / 2 ? best : plain;
}

std::vector<Pair> pair_lines(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes,
                             double reach) {
    const auto gain = [&](std::size_t partial, std::size_t mode) {
        const double offset = std::abs(std::log(partials[partial].hz / modes[mode].hz));
        // The floor under it lets two near pairs outweigh one exact pair that would block the other.
        return offset > reach ? -1
                              : partials[partial].weight * (1 + modes[mode].weight) *
                                    (1 + 2 / (1 + offset / spreads[1]));
    };
    std::vector<std::vector<double>> best(partials.size() + 1, std::vector<double>(modes.size() + 1));
    for (std::size_t p = partials.size(); p-- > 0;) {
        for (std::size_t m = modes.size(); m-- > 0;)
            best[p][m] = std::max({best[p + 1][m], best[p][m + 1], best[p + 1][m + 1] + gain(p, m)});
    }
    std::vector<Pair> pairs;
    for (std::size_t p = 0, m = 0; p < partials.size() && m < modes.size();) {
        if (best[p][m] == best[p][m + 1]) {
            ++m;
        } else if (best[p][m] == best[p + 1][m]) {
            ++p;
        } else {
            pairs.push_back({p++, m++});
        }
    }
    return pairs;
}

std::vector<double> tunings(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes,
                            std::span<const Pair> pairs) {
    std::vector<double> factors(modes.size(), 1);
    if (pairs.empty()) return factors;
    const auto place = [&](std::size_t mode) { return std::log(modes[mode].hz); };
    const auto offset = [&](const Pair& pair) {
        return std::log(partials[pair.partial].hz / modes[pair.mode].hz);
    };
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        const auto above = std::ranges::lower_bound(pairs, mode, {}, &Pair::mode);
        const Pair& next = above == pairs.end() ? pairs.back() : *above;
        const Pair& previous = above == pairs.begin() || next.mode <= mode ? next : above[-1];
        const double gap = place(next.mode) - place(previous.mode);
        const double away = std::abs(place(next.mode) - place(mode));
        factors[mode] = std::exp(gap > 0 ? std::lerp(offset(next), offset(previous), away / gap)
                                         : offset(next) * std::max(0.0, 1 - away / trend_fade));
    }
    return factors;
}

double typical_offset(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes,
                      std::span<const Pair> pairs) {
    std::vector<std::pair<double, double>> offsets;
    double half = 0;
    for (const auto& [partial, mode] : pairs) {
        const double offset = std::log(partials[partial].hz / modes[mode].hz);
        // The mesh's error grows with a mode's number, and so does the chance of a wrong pair.
        offsets.emplace_back(offset, partials[partial].weight / (5.0 + mode));
        half += offsets.back().second / 2;
    }
    std::ranges::sort(offsets);
    for (const auto& [offset, weight] : offsets) {
        half -= weight;
        if (half <= 0) return offset;
    }
    return 0;
}

double typical_distance(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes,
                        std::span<const Pair> pairs) {
    std::vector<double> distances;
    for (const auto& [partial, mode] : pairs)
        distances.push_back(std::abs(std::log(partials[partial].hz / modes[mode].hz)));
    std::ranges::sort(distances);
    return distances.empty() ? 0 : distances[distances.size() / 2];
}

}  // namespace tetrachord::springgen
