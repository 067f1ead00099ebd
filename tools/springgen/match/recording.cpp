#include "tools/springgen/match/recording.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/container.hpp"
#include "formats/math.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double block_seconds = 0.004;
constexpr std::size_t blocks_before = 15;  // an onset stands above all of these, which a beat does not
constexpr double onset_rise = 4;           // in power
constexpr double click_seconds = 0.002;
constexpr double shortest_ring_seconds = 0.03;
constexpr double longest_ring_seconds = 6;
constexpr double most_clipped_seconds = 0.01;  // in all
constexpr double longest_syllable_t60 = 1.5;   // s, in an ordinary room
constexpr std::size_t strikes_tried = 3;

/// Channels are not mixed, as spaced microphones would cancel some partials.
std::vector<float> loudest_channel(const Clip& clip) {
    std::vector<double> energies(clip.channels);
    for (std::size_t i = 0; i < clip.samples.size(); ++i)
        energies[i % clip.channels] += square(clip.samples[i]);
    std::vector<float> mono;
    for (std::size_t i = std::ranges::max_element(energies) - energies.begin(); i < clip.samples.size();
         i += clip.channels)
        mono.push_back(clip.samples[i]);
    return mono;
}

struct Stretch {
    std::size_t first;
    std::size_t end;
    double energy = 0;
};

/// From each onset to the next, the most energetic first. Power is that of the slope, which hum and rumble
/// lack.
std::vector<Stretch> find_onsets(std::span<const float> samples, double rate) {
    const auto block = static_cast<std::size_t>(std::ceil(block_seconds * rate));
    std::vector<double> powers(samples.size() / block);
    for (std::size_t i = 1; i < powers.size() * block; ++i)
        powers[i / block] += square(samples[i] - samples[i - 1]);
    std::vector<Stretch> stretches;
    for (std::size_t at = 0; at < powers.size(); ++at) {
        const double before =
            at == 0 ? 0 : *std::max_element(&powers[at - std::min(at, blocks_before)], &powers[at]);
        const double now = std::max(powers[at], powers[std::min(at + 1, powers.size() - 1)]);
        if (powers[at] > 0 && now > onset_rise * before) {
            if (!stretches.empty()) stretches.back().end = at * block;
            stretches.push_back({std::min((at + 1) * block, samples.size()), samples.size()});
        }
        if (!stretches.empty()) stretches.back().energy += powers[at];
    }
    std::erase_if(stretches, [&](const Stretch& each) {
        return each.end < each.first + shortest_ring_seconds * rate + 64;
    });
    std::ranges::stable_sort(stretches, std::greater(), &Stretch::energy);
    return stretches;
}

/// What follows the last flat top; nothing if there are too many.
std::span<const float> after_clipping(std::span<const float> ring, float peak, double rate) {
    std::size_t flat = 0;
    std::size_t last = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        if (std::min(std::abs(ring[i]), std::abs(ring[i - 1])) < 0.9999F * peak) continue;
        ++flat;
        last = i;
    }
    const bool ruined =
        flat > most_clipped_seconds * rate || ring.size() - last < shortest_ring_seconds * rate;
    return ring.subspan(ruined ? ring.size() : last);
}

/// The mean square of a signal or of its slope, in each frame.
std::vector<double> frame_powers(std::span<const float> samples, std::size_t frame, bool slope) {
    std::vector<double> powers(samples.size() / frame);
    for (std::size_t i = 1; i < powers.size() * frame; ++i)
        powers[i / frame] += square(samples[i] - (slope ? samples[i - 1] : 0)) / frame;
    return powers;
}

/// The greatest share of the sound, from some time on, that the partials account for.
double share_explained(std::span<const float> ring, std::span<const RecordedPartial> partials, double rate,
                       bool slope) {
    const auto frame = static_cast<std::size_t>(shortest_ring_seconds * rate / 3);
    const std::vector<double> powers = frame_powers(ring, frame, slope);
    const auto [quiet, loud] = std::ranges::minmax(powers);
    double heard = 0;
    double explained = 0;
    double share = 0;
    for (std::size_t i = powers.size(); i-- > 0;) {
        if (powers[i] < 2 * quiet && i > 0) continue;
        double own = 0;
        for (const RecordedPartial& partial : partials) {
            const double gain = slope ? 2 * std::sin(pi * partial.hz / rate) : 1;
            own +=
                square(gain * partial.amplitude * std::exp(-partial.decay_rate * (i + 0.5) * frame / rate)) /
                2;
        }
        heard += powers[i] - quiet;
        explained += std::min(own, powers[i] - quiet);
        if (heard > 0.05 * loud) share = std::max(share, explained / heard);
    }
    return share;
}

/// Speech and bursts of noise yield a chance partial or two. So several clear partials need be only part of
/// the sound, but one or two must be most of it: of its slope, unless they last longer than any syllable.
bool is_a_ring(std::span<const float> ring, std::span<const RecordedPartial> partials, double rate) {
    int clear = 0;
    double last_hz = 0;
    double slowest = HUGE_VAL;
    for (const RecordedPartial& partial : partials) {
        if (partial.clarity_db < 25) continue;
        clear += partial.hz > 1.1 * std::exchange(last_hz, partial.hz) ? 1 : 0;
        slowest = std::min(slowest, partial.decay_rate);
    }
    const double of_slope = share_explained(ring, partials, rate, true);
    const double of_power = share_explained(ring, partials, rate, false);
    return clear >= 3 ? of_slope > 0.15 || of_power > 0.3
                      : clear > 0 && (of_slope > 0.5 || (of_power > 0.5 && slowest < 5));
}

/// Whether it is about at its loudest from the start, and never swells again.
bool only_fades(std::span<const float> ring, double rate) {
    const std::vector<double> powers =
        frame_powers(ring, static_cast<std::size_t>(shortest_ring_seconds * rate / 2), false);
    if (powers.size() < 2) return false;
    const double loudest = std::ranges::max(powers);
    double least = std::max(powers[0], powers[1]);
    if (least < loudest / 3) return false;
    return std::ranges::none_of(std::span(powers).subspan(1), [&](double power) {
        least = std::min(least, power);
        return power > 6 * least && power > loudest / 20;
    });
}

/// Whether most of the lowest partials are harmonics of a pitch at which people speak.
bool has_a_voices_harmonics(std::span<const RecordedPartial> partials) {
    constexpr std::size_t judged = 7;
    constexpr std::size_t enough = 5;
    const std::span lowest = partials.first(std::min(partials.size(), judged));
    for (int step = 0; step < 350 && lowest.size() >= enough; ++step) {
        const double pitch = 70 * std::pow(1.005, step);
        const auto is_harmonic = [&](const RecordedPartial& partial) {
            const double number = partial.hz / pitch;
            return number > 0.5 && number < 12.5 && std::abs(number - std::round(number)) < 0.1;
        };
        if (lowest[0].hz < 2.1 * pitch && is_harmonic(lowest[0]) &&
            std::cmp_greater_equal(std::ranges::count_if(lowest, is_harmonic), enough))
            return true;
    }
    return false;
}

/// A room makes every syllable ring a little. Whatever rings for longer than that needs no other proof.
bool may_be_speech(std::span<const float> ring, std::span<const RecordedPartial> partials, double rate) {
    const auto lasts = [](const RecordedPartial& partial) {
        return !partial.blurred && partial.clarity_db > 25 &&
               partial.decay_rate < t60_times_decay / longest_syllable_t60;
    };
    return std::ranges::none_of(partials, lasts) &&
           (!only_fades(ring, rate) || has_a_voices_harmonics(partials));
}

double total_clarity(const RecordedStrike& strike) {
    double sum = 0;
    for (const RecordedPartial& partial : strike.partials) sum += partial.clarity_db;
    return sum;
}

}  // namespace

Result<RecordedStrike> find_strike(const Clip& recording) {
    const double rate = recording.sample_rate;
    const std::vector<float> samples = loudest_channel(recording);
    float peak = 0;
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    if (peak == 0) return Error::of("the recording is silent", "Check that it is the right file");
    const std::vector<Stretch> stretches = find_onsets(samples, rate);
    if (stretches.empty())
        return Error::of("the recording is too short to hold a ring", "Record until the sound has died away");

    const PartialFinder finder(samples, rate);
    RecordedStrike best;
    bool clipped = false;
    std::size_t tried = 0;
    // A faint tick is no substitute for a strike that is clipped.
    for (std::size_t i = 0;
         i < stretches.size() && tried < strikes_tried && stretches[i].energy > 1e-3 * stretches[0].energy;
         ++i) {
        const std::size_t first = stretches[i].first + static_cast<std::size_t>(click_seconds * rate);
        const std::size_t length =
            std::min(stretches[i].end - first, static_cast<std::size_t>(longest_ring_seconds * rate));
        const std::span<const float> ring =
            after_clipping(std::span(samples).subspan(first, length), peak, rate);
        clipped = clipped || ring.empty();
        if (ring.empty()) continue;
        ++tried;
        RecordedStrike strike{stretches[i].first / rate, finder.find(ring)};
        if (total_clarity(strike) > total_clarity(best) && is_a_ring(ring, strike.partials, rate) &&
            !may_be_speech(ring, strike.partials, rate))
            best = std::move(strike);
    }
    if (!best.partials.empty()) return best;
    if (clipped) return Error::of("the recording is heavily clipped", "Record it again at a lower gain");
    return Error::of(
        "nothing in the recording rings: it has no partial of steady pitch that dies away, so it may be "
        "silence, noise, speech, or a knock that is lost in the room's echo",
        "Record one strike from close by, and let it ring out");
}

Result<RecordedStrike> read_strike(const Path& wav) {
    const Result<std::string> bytes = read_file(wav, max_wav_bytes);
    TETRACHORD_TRY(bytes);
    const Result<Clip> clip = decode_multichannel_wav(as_bytes(*bytes));
    Result<RecordedStrike> strike = clip ? find_strike(*clip) : clip.error();
    if (!strike) return strike.error().in(wav.string());
    strike->hash = hash_bytes(as_bytes(*bytes));
    return strike;
}

}  // namespace tetrachord::springgen
