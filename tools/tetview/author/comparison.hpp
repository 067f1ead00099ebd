// A recording beside our own hit, for the eye and the ear.
#pragma once

#include <complex>

#include "formats/os/files.hpp"
#include "formats/wav/wav.hpp"

namespace tetrachord::view {

/// In place. The length is a power of two.
void fourier_transform(std::span<std::complex<float>> values);

/// The plots' frequency axis, which is logarithmic: 0 at 40 Hz and 1 at 20 kHz.
[[nodiscard]] float frequency_share(double hz);
[[nodiscard]] double frequency_at(double share);

/// The loudest hit of a sound, in its loudest channel.
struct Hit {
    static constexpr double longest_seconds = 4;
    static constexpr std::size_t columns = 256;

    explicit Hit(const Clip& sound);
    static Result<Hit> read(const Path& wav);

    /// At the one loudness at which all hits are played.
    Clip clip;

    /// At that loudness, by frequency_share: the highest level within each column.
    std::vector<float> levels_db;
};

}  // namespace tetrachord::view
