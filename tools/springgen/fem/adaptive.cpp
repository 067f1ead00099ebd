#include "tools/springgen/fem/adaptive.hpp"

#include <fmt/core.h>

#include <cmath>

#include "tools/springgen/fem/convergence.hpp"

namespace tetrachord::springgen {
namespace {

/// The first mesh has at least this many tets for a body, for each of its parts, and for each mode that must
/// be solved.
constexpr double first_tets = 700;
constexpr std::size_t first_part_tets = 100;
constexpr std::size_t tets_per_mode = 8;

/// The Work of all solves of a part that has every mode. One with a share of them gets the root of that
/// share. It stretches while the pitch itself is out of tolerance, and less far if that is too low to be
/// kept.
constexpr double plain_budget = 3.3;
constexpr double longest_stretch = 6;

/// A pitch that is this many times its tolerance after the plain budget leaves the upper modes unresolved.
/// The tail stands for those better, so unless they were asked for, half are given up.
constexpr double hopeless_excess = 4;

/// With 128 modes, this many take about 1.5 GB.
constexpr double most_unknowns = 210'000;

constexpr double least_growth = 1.3;
constexpr double most_growth = 4;
constexpr int max_rounds = 10;

/// An estimate above this is not believed without a second mesh, which has this many times more or fewer
/// tets.
constexpr double believable_error = 0.03;
constexpr double witness_ratio = 2;

struct Round {
    Spectrum spectrum;
    Trial trial;
    std::vector<float> shares;  // as estimate_errors gives them

    // These are filled by judge.
    std::vector<float> errors;       // of each mode
    std::vector<double> tet_errors;  // of all modes together, the worst counting most
    double excess = 0;               // the worst error over its allowance
    double pitch_excess = 0;
};

Round solve_round(const Problem& problem, const TetMesh& mesh) {
    const QuadraticMesh elements(mesh, problem.medium->parts_of(mesh));
    Round round{solve_elements(problem, elements)};
    const std::size_t count = round.spectrum.count();
    round.shares = estimate_errors(elements, problem.medium->substances(), round.spectrum);
    round.trial = {mesh.tets.size(), round.spectrum.frequencies_hz, std::vector<float>(count)};
    for (std::size_t at = 0; at < round.shares.size(); ++at)
        round.trial.estimates[at % count] += round.shares[at];
    return round;
}

void judge(const Problem& problem, const Portion& portion, const Trial& coarser, Round& round) {
    const std::size_t count = round.spectrum.count();
    round.errors = extrapolated_errors(coarser, round.trial);
    std::vector<double> weights(count);
    for (std::size_t mode = 0; mode < count; ++mode) {
        // Of a mode above the cutoff, it is enough to know that it belongs there.
        const double hz = round.spectrum.frequencies_hz[mode];
        const double allowed = std::max(allowance(problem, mode, hz), (hz / portion.cutoff_hz - 1) / 2);
        const double excess = round.errors[mode] / allowed;
        weights[mode] =
            round.trial.estimates[mode] / square(allowed) / static_cast<double>(std::max(mode, pitch_modes));
        round.excess = std::max(round.excess, excess);
        if (mode < pitch_modes) round.pitch_excess = round.excess;
    }
    round.tet_errors.assign(round.trial.tets, 0);
    for (std::size_t at = 0; at < round.shares.size(); ++at)
        round.tet_errors[at / count] += weights[at % count] * round.shares[at];
}

/// How many times its unknowns there is memory for. Modes that are only passed on the way up take their
/// share.
double room_to_grow(const Problem& problem, const Spectrum& spectrum) {
    const double extra =
        std::max(1.0, static_cast<double>(spectrum.count()) /
                          static_cast<double>(std::max<std::size_t>(problem.wanted.most, audible_mode_cap)));
    return most_unknowns / extra / static_cast<double>(spectrum.unknowns);
}

/// How many times the tets the next mesh should have; 0 to stop.
double next_growth(const Problem& problem, const Round& round, double share, double spent) {
    const double excess = std::max(round.excess, round.pitch_excess * error_margin);
    if (excess <= 1) return 0;
    const std::vector<double>& hz = round.spectrum.frequencies_hz;
    const bool pitch_heard = hz[std::min(pitch_modes, hz.size()) - 1] >= problem.wanted.min_hz;
    const double stretch =
        std::clamp(std::pow(round.pitch_excess, 0.85), 1.0, longest_stretch / (pitch_heard ? 1 : 1.5));
    const double budget = problem.options.effort * plain_budget * std::sqrt(share) * stretch;
    const Work& work = round.spectrum.work;
    // In a solid the error falls as tets^(-4/3), and in a wall faster.
    double growth = std::clamp(std::pow(1.25 * excess, 0.75), least_growth, most_growth);
    growth = std::min(growth, problem.options.effort * room_to_grow(problem, round.spectrum));
    while (growth >= least_growth &&
           spent + work.factorising * std::pow(growth, 1.6) + work.iterating * std::pow(growth, 1.15) >
               budget) {
        growth *= 0.95;
    }
    return growth >= least_growth ? growth : 0;
}

bool believable(const Trial& trial) {
    return std::ranges::all_of(trial.estimates, [](float error) { return error < believable_error; });
}

}  // namespace

double allowance(const Problem& problem, std::size_t mode, double hz) {
    if (mode < pitch_modes) return problem.options.tolerance;
    const double half_bandwidth = problem.asset.material.decay_rate(hz) / (2 * pi * hz);
    return std::max(problem.options.tolerance * std::sqrt((mode + 1.0) / pitch_modes), half_bandwidth);
}

std::size_t first_tet_count(const Wanted& wanted, double share) {
    return std::max(
        {static_cast<std::size_t>(share * first_tets), first_part_tets, tets_per_mode * wanted.least});
}

Spectrum solve_elements(const Problem& problem, const QuadraticMesh& elements) {
    System system = elements.assemble(problem.medium->substances());
    for (Index node = 0; node < elements.nodes.size(); ++node) {
        system.held[node] = problem.clamping.holds(elements.nodes[node]);
    }
    return solve_spectrum(std::move(system), problem.wanted);
}

TetMesh refined_for(const Problem& problem, const TetMesh& mesh, const std::vector<double>& errors,
                    std::size_t tets) {
    return refined(mesh, errors, tets, problem.clamping, problem.medium->parts_of(mesh));
}

Refinement refine_part(const Problem& asked, const TetMesh& part, const Portion& portion) {
    Problem problem = asked;
    TetMesh mesh = refined_for(problem, part, {}, first_tet_count(problem.wanted, portion.share));
    Round round;
    double spent = 0;
    for (int index = 1;; ++index) {
        problem.progress(fmt::format("solving modes on {} tets", mesh.tets.size()),
                         1 - std::pow(0.7, index - 1));
        const Trial coarser = std::move(round.trial);
        round = {};  // its shapes are large
        round = solve_round(problem, mesh);
        judge(problem, portion, coarser, round);
        spent += round.spectrum.work.total();
        const auto tets = static_cast<double>(mesh.tets.size());
        double growth = index < max_rounds ? next_growth(problem, round, portion.share, spent) : 0;
        if (growth == 0 && index == 1 && !believable(round.trial)) {
            // The second mesh is owed whatever the budget. A coarser one is cheaper, if the solid allows it.
            const TetMesh witness =
                refined_for(problem, part, {}, static_cast<std::size_t>(tets / witness_ratio));
            if (least_growth * static_cast<double>(witness.tets.size()) <= tets) {
                Problem same_modes = problem;
                same_modes.wanted = Wanted::lowest(round.spectrum.count());
                judge(problem, portion, solve_round(same_modes, witness).trial, round);
                growth = next_growth(problem, round, portion.share, spent);
            } else {
                const double room =
                    std::max(problem.options.effort, 1.0) * room_to_grow(problem, round.spectrum);
                growth = std::clamp(room, least_growth, witness_ratio);
            }
        }
        if (growth == 0) break;
        if (asked.wanted.min_hz > 0 && asked.options.tail && round.pitch_excess > hopeless_excess &&
            spent > plain_budget * asked.options.effort) {
            problem.wanted.most = std::max(asked.wanted.most / 2, asked.wanted.least);
            problem.wanted.most_below = asked.wanted.most_below + asked.wanted.most / 2;
        }
        mesh = refined_for(problem, mesh, round.tet_errors, static_cast<std::size_t>(growth * tets));
    }
    for (float& error : round.errors) error *= error_margin;
    std::vector<float> shares;
    if (const std::span<const Substance> substances = problem.medium->substances(); substances.size() > 1)
        shares =
            strain_shares(QuadraticMesh(mesh, problem.medium->parts_of(mesh)), substances, round.spectrum);
    return {std::move(mesh), std::move(round.spectrum), std::move(round.errors), std::move(shares)};
}

}  // namespace tetrachord::springgen
