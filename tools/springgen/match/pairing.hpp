// Which of a recording's partials is which of a mesh's modes. Both lists ascend.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tetrachord::springgen {

/// A partial or a mode, with how much it counts: from 0 to 1.
struct SpectralLine {
    double hz = 0;
    double weight = 1;
};

struct Pair {
    std::size_t partial;
    std::size_t mode;
};

/// The factor on all the modes' frequencies that best explains the partials; a little over an octave either
/// way.
[[nodiscard]] double fit_pitch(std::span<const SpectralLine> partials, std::span<const SpectralLine> modes);

struct Elastics {
    double pitch = 1;  // as from fit_pitch
    double poisson_change = 0;
};

/// Also changes Poisson's ratio, if that clearly explains the partials. `slopes` are as poisson_slopes gives
/// them, or empty. A ratio that is `in_doubt` is changed for any gain at all.
[[nodiscard]] Elastics fit_elastics(std::span<const SpectralLine> partials,
                                    std::span<const SpectralLine> modes, std::span<const double> slopes,
                                    double poisson, bool in_doubt);

/// The best pairing that keeps both in order, and pairs no two whose ratio is beyond exp(reach).
[[nodiscard]] std::vector<Pair> pair_lines(std::span<const SpectralLine> partials,
                                           std::span<const SpectralLine> modes, double reach);

/// For each mode, the factor that takes it to its partial, or else follows those of its paired neighbours.
/// The modes stay in order.
[[nodiscard]] std::vector<double> tunings(std::span<const SpectralLine> partials,
                                          std::span<const SpectralLine> modes, std::span<const Pair> pairs);

/// The weighted median of the pairs' log ratios.
[[nodiscard]] double typical_offset(std::span<const SpectralLine> partials,
                                    std::span<const SpectralLine> modes, std::span<const Pair> pairs);

/// The median of their sizes.
[[nodiscard]] double typical_distance(std::span<const SpectralLine> partials,
                                      std::span<const SpectralLine> modes, std::span<const Pair> pairs);

}  // namespace tetrachord::springgen
