// Richardson's extrapolation, with the rate taken from the estimates and not from theory: if the error fell r
// times while a result moved by d, then d / (r - 1) is left. The result is a mode's compliance, 1 / omega^2,
// since what that lacks is the energy of the error, however many times too sharp the mode is.
#include "tools/springgen/fem/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tetrachord::springgen {
namespace {

/// Estimates level off on modes that the mesh cannot resolve, and then tell nothing of the rate. The error is
/// taken to fall at least as this power of the unknowns: half that of a wall in bending.
constexpr double slowest_rate = 0.5;

/// Once a mode has settled it falls faster: as the power 1.1 to 2.4, on three bodies with sharp inner edges.
constexpr double slowest_settled_rate = 1;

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
    const double growth = static_cast<double>(fine.unknowns) / static_cast<double>(coarse.unknowns);
    for (std::size_t mode = 0; mode < errors.size(); ++mode) {
        const std::size_t rank = std::min(mode, paired - 1);  // modes above the last pair go by it
        const double moved =
            std::max(1 - std::pow(fine.frequencies_hz[rank] / coarse.frequencies_hz[rank], 2), 0.0);
        const double least_fall =
            std::pow(growth, coarse.settled(rank) ? slowest_settled_rate : slowest_rate);
        const double fall = std::max(least_fall, sum_around(coarse.estimates, rank, paired) /
                                                     sum_around(fine.estimates, rank, paired));
        errors[mode] = std::max(errors[mode], static_cast<float>(std::sqrt(1 + moved / (fall - 1)) - 1));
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
