#pragma once

#include <span>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord::springgen {

/// A mode as the ear meets it.
struct Partial {
    double hz = 0;
    double decay_rate = 0;  // 1/s
    double typical = 0;  // Pa: its first amplitude after an ordinary impact, over all places and directions
    double loudest = 0;  // Pa: the most that any impact could bring to any listener
};

/// Spreads each run of equal partials, given in ascending order, over `share` of its frequency, unless it
/// would die away before it could beat. Returns the factor on each one's frequency.
[[nodiscard]] std::vector<float> split_equal_modes(std::span<Partial> partials, double share);

/// Groups partials, given in ascending order, into resonators. Each lists its members, strongest first, and
/// they ascend by that member. A partial that can never be heard is in none.
[[nodiscard]] std::vector<std::vector<Index>> compress_modes(std::span<const Partial> partials);

}  // namespace tetrachord::springgen
