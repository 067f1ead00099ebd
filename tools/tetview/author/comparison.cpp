#include "tools/tetview/author/comparison.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::view {
namespace {

constexpr double lowest_plotted_hz = 40;
constexpr double loudness_seconds = 0.4;  // as the momentary loudness of ITU-R BS.1770
constexpr double played_rms = 0.025;      // weighted; it leaves 30 dB for a dry knock's peak
constexpr double edge_seconds = 0.005;

/// Near BS.1770's K-weighting, in power: a high-pass at 38 Hz, and a shelf of 4 dB.
double loudness_weight(double hz) {
    const double shelf = std::pow(hz / 1680, 4);
    return square(square(hz) / (square(hz) + square(38.0))) * (1 + 2.51 * shelf) / (1 + shelf);
}

/// The energy in each bin of the sound's first moments, in seconds at full scale.
std::vector<double> energy_spectrum(const Clip& mono, bool tapered) {
    const auto length = static_cast<std::size_t>(loudness_seconds * mono.sample_rate);
    std::vector<std::complex<float>> values(std::bit_ceil(length));
    for (std::size_t i = 0; i < std::min(length, mono.samples.size()); ++i)
        values[i] = mono.samples[i] * static_cast<float>(tapered ? square(std::cos(pi / 2 * i / length)) : 1);
    fourier_transform(values);
    std::vector<double> energies(values.size() / 2);
    for (std::size_t bin = 0; bin < energies.size(); ++bin)
        energies[bin] = 2.0 * norm(values[bin]) / values.size() / mono.sample_rate;
    return energies;
}

Clip loudest_hit(const Clip& sound) {
    Clip hit{sound.sample_rate, 1};
    if (sound.samples.empty()) return hit;
    const std::size_t top =
        std::ranges::max_element(sound.samples, {}, [](float sample) { return std::abs(sample); }) -
        sound.samples.begin();
    const auto at = [&](std::size_t frame) {
        return sound.samples[frame * sound.channels + top % sound.channels];
    };
    const auto frames_in = [&](double seconds) {
        return static_cast<std::size_t>(seconds * sound.sample_rate);
    };
    const std::size_t edge = frames_in(edge_seconds);
    // A beating ring may peak some way after its onset.
    std::size_t first = top / sound.channels - std::min(top / sound.channels, frames_in(loudness_seconds));
    while (std::abs(at(first)) < 0.2F * std::abs(sound.samples[top])) ++first;
    first -= std::min(first, edge);
    const std::size_t end = std::min(sound.frames(), first + frames_in(Hit::longest_seconds));
    for (std::size_t frame = first; frame < end; ++frame)
        hit.samples.push_back(at(frame) * std::min(1.0F, static_cast<float>(end - frame) / (4 * edge)));
    return hit;
}

}  // namespace

/// By Cooley and Tukey.
void fourier_transform(std::span<std::complex<float>> values) {
    const std::size_t count = values.size();
    for (std::size_t i = 1, reversed = 0; i < count; ++i) {
        std::size_t bit = count / 2;
        for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
        reversed |= bit;
        if (i < reversed) std::swap(values[i], values[reversed]);
    }
    for (std::size_t half = 1; half < count; half *= 2) {
        const std::complex<double> step = std::polar(1.0, -pi / half);
        std::complex<double> turn = 1;
        for (std::size_t k = 0; k < half; ++k, turn *= step) {
            for (std::size_t i = k; i < count; i += 2 * half) {
                const std::complex<float> odd = values[i + half] * std::complex<float>(turn);
                values[i + half] = values[i] - odd;
                values[i] += odd;
            }
        }
    }
}

float frequency_share(double hz) {
    return static_cast<float>(std::log(hz / lowest_plotted_hz) /
                              std::log(highest_audible_hz / lowest_plotted_hz));
}

double frequency_at(double share) {
    return lowest_plotted_hz * std::pow(highest_audible_hz / lowest_plotted_hz, share);
}

Hit::Hit(const Clip& sound) : clip(loudest_hit(sound)) {
    std::vector<double> energies = energy_spectrum(clip, false);
    const double bin_hz = clip.sample_rate / (2.0 * energies.size());
    double heard = 1e-30;
    for (std::size_t bin = 0; bin < energies.size(); ++bin)
        heard += energies[bin] * loudness_weight(bin * bin_hz);
    for (float& sample : clip.samples)
        sample *= static_cast<float>(played_rms * std::sqrt(loudness_seconds / heard));

    energies = energy_spectrum(clip, true);
    for (std::size_t column = 0; column < columns; ++column) {
        const auto bin_of = [&](std::size_t edge) {
            return static_cast<std::size_t>(
                std::lround(frequency_at(static_cast<double>(edge) / columns) / bin_hz));
        };
        double most = 1e-30;
        for (std::size_t bin = bin_of(column); bin <= bin_of(column + 1) && bin < energies.size(); ++bin)
            most = std::max(most, energies[bin] / bin_hz);
        levels_db.push_back(static_cast<float>(10 * std::log10(most)));
    }
}

Result<Hit> Hit::read(const Path& wav) {
    const Result<std::string> bytes = read_file(wav, max_wav_bytes);
    TETRACHORD_TRY(bytes);
    const Result<Clip> sound = decode_multichannel_wav(as_bytes(*bytes));
    if (!sound) return sound.error().in(wav.string());
    return Hit(*sound);
}

}  // namespace tetrachord::view
