// Errors of frequency as the spectrum itself shows them. All are relative, and positive for a sharp mode.
#pragma once

#include <cstddef>
#include <vector>

namespace tetrachord::springgen {

/// What one mesh gave.
struct Trial {
    std::size_t unknowns = 0;
    std::vector<double> frequencies_hz;  // ascending
    std::vector<float> estimates;        // of each one's error, from its shape alone
};

/// The error left in each frequency of `fine`, from how far it moved since `coarse`; never below its own
/// estimate. Modes are paired by rank, so those that a mesh is too coarse to show count too.
[[nodiscard]] std::vector<float> extrapolated_errors(const Trial& coarse, const Trial& fine);

/// Raises errors so that the nth also covers the true nth frequency, where a mode that is further out belongs
/// below its neighbours.
void cover_reordering(const std::vector<double>& frequencies_hz, std::vector<float>& errors);

}  // namespace tetrachord::springgen
