// Richardson's extrapolation, with the rate taken from the estimates and not from theory: if the error fell r
// times while a frequency fell by d, then d / (r - 1) is left. It works in logarithms, as a mode may be
// several times too sharp.
#include "tools/springgen/fem/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tetrachord::springgen {
namespace {

/// Estimates level off on modes that the mesh cannot resolve, and then tell nothing of the rate. The error is
/// taken to fall at least as this power of the unknowns: half that of a wall in bending.
constexpr double slowest_rate = 0.5;

/// In logarithms: a thousandfold. It keeps the result finite.
constexpr double hopeless = 6.9;

/// Modes change places between meshes, so the estimates are compared over a run of neighbours.
double sum_around(const std::vector<float>& estimates, std::size_t mode, std::size_t count) {
    const std::size_t reach = 2 + mode / 8;
    return std::accumulate(estimates.data() + mode - std::min(mode, reach),
                           estimates.data() + std::min(mode + reach + 1, count), 1e-12);
}

}  // namespace

std::vector<float> extrapolated_errors(const Trial& coarse, const Trial& fine) {
    std::vector<float> errors = fine.estimates;
    const std::size_t paired = std::min(coarse.frequencies_hz.size(), errors.size());
    if (paired == 0 || fine.unknowns <= coarse.unknowns) return errors;
    const double least_fall =
        std::pow(static_cast<double>(fine.unknowns) / static_cast<double>(coarse.unknowns), slowest_rate);
    for (std::size_t mode = 0; mode < errors.size(); ++mode) {
        const std::size_t rank = std::min(mode, paired - 1);  // modes above the last pair go by it
        const double moved = std::log(coarse.frequencies_hz[rank] / fine.frequencies_hz[rank]);
        const double fall = std::max(least_fall, sum_around(coarse.estimates, rank, paired) /
                                                     sum_around(fine.estimates, rank, paired));
        errors[mode] =
            std::max(errors[mode], static_cast<float>(std::expm1(std::min(moved / (fall - 1), hopeless))));
    }
    return errors;
}

void cover_reordering(const std::vector<double>& frequencies_hz, std::vector<float>& errors) {
    std::vector<double> lowest_hz(errors.size());
    for (std::size_t mode = 0; mode < errors.size(); ++mode)
        lowest_hz[mode] = frequencies_hz[mode] / (1.0 + errors[mode]);
    std::ranges::sort(lowest_hz);
    for (std::size_t mode = 0; mode < errors.size(); ++mode)
        errors[mode] = std::max(errors[mode], static_cast<float>(frequencies_hz[mode] / lowest_hz[mode] - 1));
}

}  // namespace tetrachord::springgen
