#pragma once

#include "tools/springgen/solver/system.hpp"

namespace tetrachord::bench {

/// The lowest `count` frequencies of a free body, ascending, with its rigid modes. Their shapes are computed
/// too.
[[nodiscard, gnu::visibility("default")]] std::vector<double> spectra_frequencies(
    const springgen::System& system, std::size_t count, double tolerance);

}  // namespace tetrachord::bench
