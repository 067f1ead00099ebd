// Mode compression after Raghuvanshi and Lin, "Interactive Sound Synthesis for Large Scale Environments"
// (2006). They merge all modes that lie within the ear's resolution in frequency, and sum their gains. We
// merge by energy at the strongest member's frequency, only where the decays agree, and leave the prominent
// modes alone unless they die before they could beat.
#include "tools/springgen/acoustics/compression.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::springgen {
namespace {

constexpr double hearing_reference = 20e-6;  // Pa, 0 dB
constexpr std::size_t prominent_count = 20;  // of the lowest modes, and as many of the strongest

/// The quietest tone that can be heard, in Pa (Terhardt, "Calculating Virtual Pitch", 1979). The formula
/// climbs without bound at both ends, so it is held at what keen ears manage there.
double hearing_threshold(double hz) {
    const double khz = hz / 1000;
    const double db =
        3.64 * std::pow(khz, -0.8) - 6.5 * std::exp(-0.6 * square(khz - 3.3)) + 1e-3 * std::pow(khz, 4);
    return hearing_reference * std::pow(10.0, std::min(db, 60.0) / 20);
}

bool can_be_heard(const Partial& partial) {
    return partial.hz >= lowest_audible_hz && partial.hz <= highest_audible_hz &&
           partial.loudest > hearing_threshold(partial.hz);
}

/// The least difference between two successive tones that is noticed, in Hz: about 1 Hz in the bass, 0.3% in
/// the middle, and 2% at the top, where the nerve no longer follows the waveform.
double noticeable_hz(double hz) {
    return std::max(1.0, hz * std::clamp(0.003 * hz / 2000, 0.003, 0.02));
}

double ringing_energy(const Partial& partial) {
    return square(partial.typical) / std::max(partial.decay_rate, 1e-3);
}

/// Whether the first trough of the beat comes before the pair has fallen by 60 dB.
bool can_beat(double apart_hz, double decay_rate) {
    return 2 * apart_hz * t60_times_decay > decay_rate;
}

/// A prominent mode, such as one of a bell's pairs, keeps its slow beat. Others merge unless the ear could
/// tell their pitch or decay apart.
bool can_merge(const Partial& leader, const Partial& other, bool prominent) {
    const double apart = std::abs(leader.hz - other.hz);
    const auto [slower, faster] = std::minmax(leader.decay_rate, other.decay_rate);
    if (!prominent) return apart <= noticeable_hz(leader.hz) && faster <= 1.5 * slower;
    return !can_beat(apart, slower) && apart <= 1e-3 * leader.hz && faster <= 1.05 * slower;
}

}  // namespace

std::vector<float> split_equal_modes(std::span<Partial> partials, double share) {
    constexpr double widest_twins = 0.005;  // what an uneven mesh can put between two equal modes
    std::vector<float> factors(partials.size(), 1);
    for (std::size_t first = 0, end = 1; first < partials.size(); first = end++) {
        const double limit = partials[first].hz * (1 + std::min(share, widest_twins));
        while (end < partials.size() && partials[end].hz < limit) ++end;
        const double mean = (partials[first].hz + partials[end - 1].hz) / 2;
        if (end == first + 1 || !can_beat(share * mean, partials[first].decay_rate)) continue;
        for (std::size_t i = first; i < end; ++i) {
            const double place = static_cast<double>(i - first) / static_cast<double>(end - 1 - first) - 0.5;
            factors[i] = static_cast<float>(mean * (1 + share * place) / partials[i].hz);
            partials[i].hz *= factors[i];
        }
    }
    return factors;
}

std::vector<std::vector<Index>> compress_modes(std::span<const Partial> partials) {
    std::vector<Index> heard;
    for (Index mode = 0; mode < partials.size(); ++mode) {
        if (can_be_heard(partials[mode])) heard.push_back(mode);
    }
    const Index last_low = heard.size() > prominent_count ? heard[prominent_count - 1] : ~Index{0};
    std::ranges::stable_sort(heard, std::greater<>(),
                             [&](Index mode) { return ringing_energy(partials[mode]); });

    std::vector<std::vector<Index>> resonators;
    for (std::size_t rank = 0; rank < heard.size(); ++rank) {
        const Index mode = heard[rank];
        const bool prominent = rank < prominent_count || mode <= last_low;
        const auto host = std::ranges::find_if(resonators, [&](const std::vector<Index>& members) {
            return can_merge(partials[members.front()], partials[mode], prominent);
        });
        (host == resonators.end() ? resonators.emplace_back() : *host).push_back(mode);
    }
    std::ranges::sort(resonators);
    return resonators;
}

}  // namespace tetrachord::springgen
