// A partial is recorded to decay at its own rate or at the room's, whichever is slower. A blurred one keeps a
// trace of its own: about the cube root of their ratio, in synthetic rooms. That kink and the odd wrong pair
// defeat a linear fit, but there are few parameters, so they are searched for on a grid.
#include "tools/springgen/match/damping_fit.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace tetrachord::springgen {
namespace {

constexpr double decay_spread = 0.1;  // of a measured rate's logarithm
constexpr double echo_spread = 0.25;  // what a room adds to that, for a partial that it outlasts
constexpr double term_cost = 1.5;     // in log likelihood: what a further parameter must earn
constexpr double longest_room_t60 = 2;
constexpr double loss_change_cost = 0.7;  // for each factor of e: enough only to decide between near equals

/// Cauchy's, so that outliers count for little. `echoes` is whether any decay is blurred.
double cost_of(const DampingLaw& law, std::span<const MeasuredDecay> decays, bool echoes,
               const Material& given) {
    const Material& fitted = law.material;
    const bool other_alpha = fitted.alpha != given.alpha;
    double cost = other_alpha ? term_cost / 4 : 0;
    for (const bool used : {other_alpha && fitted.alpha > 0, fitted.beta > 0 && fitted != given,
                            std::isfinite(law.room) && !echoes, law.radiation_factor != 1})
        cost += used ? term_cost : 0;
    const double hz = decays[decays.size() / 2].hz;
    cost += loss_change_cost *
            std::min(3.0, std::abs(std::log(fitted.decay_rate(hz) / (given.decay_rate(hz) + 1e-9) + 1e-9)));
    for (const MeasuredDecay& decay : decays) {
        const double own = law.rate(decay);
        const double excess = own / law.room;
        const double expected = excess > 1 ? law.room * (decay.blurred ? std::cbrt(excess) : 1) : own;
        const double echo = decay.blurred ? echo_spread : echo_spread * std::min(1.0, square(square(excess)));
        const double variance = square(decay_spread) + square(decay.error) + square(echo);
        cost += decay.weight * std::log((variance + square(std::log(decay.rate / expected))) /
                                        (std::sqrt(variance) * decay_spread));
    }
    return cost;
}

std::vector<double> geometric(double lowest, double highest, double ratio, double first) {
    std::vector<double> values{first};
    for (int i = 0; lowest * std::pow(ratio, i) <= highest; ++i)
        values.push_back(lowest * std::pow(ratio, i));
    return values;
}

}  // namespace

DampingLaw fit_damping(std::span<const MeasuredDecay> decays, const Material& given) {
    const auto [slowest, quickest] = std::ranges::minmax(decays, {}, &MeasuredDecay::rate);
    std::vector<double> losses(decays.size());  // that would account for each decay alone
    std::ranges::transform(decays, losses.begin(),
                           [](const MeasuredDecay& each) { return each.rate / (pi * each.hz); });
    const auto [least, most] = std::ranges::minmax(losses);
    const double top_beta = 2 * quickest.rate / square(2 * pi * quickest.hz);
    const bool echoes = std::ranges::any_of(decays, &MeasuredDecay::blurred);

    DampingLaw best;
    double least_cost = HUGE_VAL;
    DampingLaw law;
    const auto attempt = [&] {
        if (const double cost = cost_of(law, decays, echoes, given); cost < least_cost)
            std::tie(best, least_cost) = std::tie(law, cost);
    };
    const std::vector<double> grid = geometric(least / 8, most, 1.15, least / 30);
    const auto attempt_losses = [&](double alpha, double beta, double radiation_factor) {
        std::tie(law.material.alpha, law.material.beta, law.radiation_factor) =
            std::tie(alpha, beta, radiation_factor);
        for (const double loss : grid) {
            law.material.loss = loss;
            attempt();
        }
    };
    std::vector<double> alphas = geometric(slowest.rate / 4, 2 * slowest.rate, 1.5, 0);
    alphas.push_back(given.alpha);
    // Decays that are all alike may be the object's own, unless a room has left its mark.
    const double slowest_room = (echoes ? 1 : 1.5) * slowest.rate;
    for (const double room : geometric(std::max(slowest_room, t60_times_decay / longest_room_t60),
                                       quickest.rate, 1.25, HUGE_VAL)) {
        law = {given, room};
        attempt();
        for (const double alpha : alphas) {
            for (const double beta : geometric(top_beta / 4, top_beta, 1.9, 0))
                attempt_losses(alpha, beta, 1);
        }
        for (const double factor : geometric(0.15, 6, 1.25, 1)) attempt_losses(given.alpha, 0, factor);
    }
    for (int round = 0; round < 40; ++round) {
        for (double* value : {&law.material.loss, &law.material.alpha, &law.material.beta, &law.room,
                              &law.radiation_factor}) {
            for (const double sign : {-1, 1}) {
                law = best;
                *value *= std::exp(sign * 0.1 * std::pow(0.92, round));
                attempt();
            }
        }
    }
    return best;
}

}  // namespace tetrachord::springgen
