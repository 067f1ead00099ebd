// A partial is recorded to decay at its own rate or at the room's, whichever is slower. That kink and the odd
// wrong pair defeat a linear fit, but there are few parameters, so they are searched for on a grid.
#include "tools/springgen/match/damping_fit.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace tetrachord::springgen {
namespace {

constexpr double decay_spread = 0.1;  // of a measured rate's logarithm
constexpr double term_cost = 1.5;     // in log likelihood: what a further parameter must earn
constexpr double longest_room_t60 = 2;

struct DampingLaw {
    Material material;
    double room = HUGE_VAL;
    double cost = HUGE_VAL;
};

/// Cauchy's, so that outliers count for little.
double cost_of(const DampingLaw& law, std::span<const MeasuredDecay> decays, double given_alpha) {
    const bool other_alpha = law.material.alpha != given_alpha;
    double cost = other_alpha ? term_cost / 4 : 0;
    for (const bool used :
         {other_alpha && law.material.alpha > 0, law.material.beta > 0, std::isfinite(law.room)})
        cost += used ? term_cost : 0;
    for (const MeasuredDecay& decay : decays) {
        const double expected = std::min(law.material.decay_rate(decay.hz) + decay.radiation, law.room);
        cost += decay.weight * std::log1p(square(std::log(decay.rate / expected) / decay_spread));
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

double fit_damping(std::span<const MeasuredDecay> decays, Material& material) {
    const auto [slowest, quickest] = std::ranges::minmax(decays, {}, &MeasuredDecay::rate);
    std::vector<double> losses(decays.size());  // that would account for each decay alone
    std::ranges::transform(decays, losses.begin(),
                           [](const MeasuredDecay& each) { return each.rate / (pi * each.hz); });
    const auto [least, most] = std::ranges::minmax(losses);
    const double top_beta = 2 * quickest.rate / square(2 * pi * quickest.hz);

    DampingLaw best;
    DampingLaw law;
    const auto attempt = [&] {
        law.cost = cost_of(law, decays, material.alpha);
        if (law.cost < best.cost) best = law;
    };
    std::vector<double> alphas = geometric(slowest.rate / 4, 2 * slowest.rate, 1.5, 0);
    alphas.push_back(material.alpha);
    const std::vector<double> grid = geometric(least / 8, most, 1.15, least / 30);
    for (const double room : geometric(std::max(1.5 * slowest.rate, t60_times_decay / longest_room_t60),
                                       quickest.rate, 1.25, HUGE_VAL)) {
        for (const double alpha : alphas) {
            for (const double beta : geometric(top_beta / 4, top_beta, 1.9, 0)) {
                for (const double loss : grid) {
                    std::tie(law.room, law.material.alpha, law.material.beta, law.material.loss) =
                        std::tie(room, alpha, beta, loss);
                    attempt();
                }
            }
        }
    }
    for (int round = 0; round < 40; ++round) {
        for (double* value : {&law.material.loss, &law.material.alpha, &law.material.beta, &law.room}) {
            for (const double sign : {-1, 1}) {
                law = best;
                *value *= std::exp(sign * 0.1 * std::pow(0.92, round));
                attempt();
            }
        }
    }
    std::tie(material.loss, material.alpha, material.beta) =
        std::tie(best.material.loss, best.material.alpha, best.material.beta);
    return best.room;
}

}  // namespace tetrachord::springgen
