// Errors of frequency as the spectrum itself shows them. All are relative, and positive for a sharp mode.
#pragma once

#include <cstddef>
#include <vector>

namespace tetrachord::springgen {

/// An estimate above this may be far too low.
inline constexpr double believable_error = 0.03;

/// What one mesh gave.
struct Trial {
    std::size_t unknowns = 0;
    std::vector<double> frequencies_hz;  // ascending
    std::vector<float> estimates;        // of each one's error, from its shape alone
    bool cubic = false;                  // in every tet

    /// Whether cubic tets have come near enough to a mode to converge steadily. Further out, a thin wall
    /// still locks, and its estimates level off at 4 to 10%.
    [[nodiscard]] bool settled(std::size_t mode) const { return cubic && estimates[mode] < believable_error; }
};

/// The error left in each frequency of `fine`, from how far it moved since `coarse`; never below its own
/// estimate. Modes are paired by rank, so those that a mesh is too coarse to show count too.
[[nodiscard]] std::vector<float> extrapolated_errors(const Trial& coarse, const Trial& fine);

/// Raises errors so that the nth also covers the true nth frequency, where a mode that is further out belongs
/// below its neighbours.
void cover_reordering(const std::vector<double>& frequencies_hz, std::vector<float>& errors);

}  // namespace tetrachord::springgen
