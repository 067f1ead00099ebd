#include "tools/springgen/fem/adaptive.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "tools/springgen/fem/convergence.hpp"
#include "tools/springgen/fem/orders.hpp"

namespace tetrachord::springgen {
namespace {

/// The first mesh has at least this many tets for a body, for each of its parts, and for each mode that must
/// be solved.
constexpr double first_tets = 700;
constexpr std::size_t first_part_tets = 100;
constexpr std::size_t tets_per_mode = 3;

/// The Work of all solves of a part that has every mode. One with a share of them gets the root of that
/// share. It stretches further the more the pitch is over its tolerance, and less far if that is too low
/// to be kept.
constexpr double plain_budget = 1.3;
constexpr double shortest_stretch = 1.8;
constexpr double longest_stretch = 16;
constexpr double unresolved_stretch = 2;  // while some upper mode is not resolved at all

/// A pitch that is this many times its tolerance after the plain budget leaves the upper modes unresolved.
/// The tail stands for those better, so unless they were asked for, half are given up.
constexpr double hopeless_excess = 5;

/// What one solve may hold. The rest of a cook fits beside it in 2 GB.
constexpr double most_bytes = 1.7e9;

constexpr double least_growth = 1.3;
constexpr double most_growth = 4;
constexpr int max_rounds = 10;

/// On the same tets, cubic elements have about this share of quadratic ones' error: 1/5 to 1/13 on a ring, a
/// tube, an angle iron and a dish.
constexpr double cubic_error = 0.15;

/// A settled mode has been solved before, so its error is extrapolated, and needs no error_margin. Only its
/// own estimate gets this one. On seventeen bodies the true errors were 0.5 to 1.9 times those estimates, and
/// over 1.4 times only where they were under 0.4%.
constexpr float settled_margin = 1.1;

/// A quadratic mesh that needs less growth than the first stays quadratic. One that would need more than the
/// second even if cubic is too coarse to show where, and is refined first.
constexpr double least_growth_to_cubic = 2;
constexpr double most_growth_to_cubic = 2;

/// Of a step that cannot raise every tet, this share of the new unknowns goes to raising, and the rest to
/// bisection.
constexpr double raised_share = 0.7;

/// The modes that are solved for the pitch alone. Those above the pitch's own leave room to stop at a gap.
constexpr std::size_t low_modes = 16;

/// The second mesh that checks an unbelievable estimate has this many times more or fewer tets.
constexpr double witness_ratio = 2;

struct Round {
    Spectrum spectrum;
    Trial trial;
    Trial coarser;  // empty in the first round
    MixedMesh mixed;
    Order order = Order::quadratic;  // the highest of any tet
    std::vector<float> shares;       // as estimate_errors gives them

    // These are filled by judge.
    std::vector<float> errors;       // of each mode
    std::vector<double> tet_errors;  // of all modes together, the worst counting most
    double excess = 0;               // the worst error over its allowance
    double pitch_excess = 0;
};

Elements elements_of(const Problem& problem, const MixedMesh& mixed) {
    return Elements(mixed.mesh, problem.medium->parts_of(mixed.mesh), mixed.cubic);
}

Round solve_round(const Problem& problem, MixedMesh mixed) {
    const Elements elements = elements_of(problem, mixed);
    Round round{solve_elements(problem, elements)};
    const std::size_t count = round.spectrum.count();
    round.mixed = std::move(mixed);
    round.order = elements.order();
    round.shares = estimate_errors(elements, problem.medium->substances(), problem.clamping, round.spectrum);
    round.trial = {round.spectrum.unknowns, round.spectrum.frequencies_hz, std::vector<float>(count),
                   round.mixed.all_cubic()};
    for (std::size_t tet = 0; tet < elements.tets.size(); ++tet) {
        for (std::size_t mode = 0; mode < count; ++mode)
            round.trial.estimates[mode] += round.shares[tet * count + mode];
    }
    return round;
}

void judge(const Problem& problem, const Portion& portion, Trial coarser, Round& round) {
    round.coarser = std::move(coarser);
    const std::size_t count = round.spectrum.count();
    round.errors = extrapolated_errors(round.coarser, round.trial);
    std::vector<double> weights(count);
    for (std::size_t mode = 0; mode < count; ++mode) {
        if (round.trial.settled(mode))
            round.errors[mode] =
                std::max(round.errors[mode], settled_margin * round.trial.estimates[mode]) / error_margin;
        // Of a mode above the cutoff, it is enough to know that it belongs there.
        const double hz = round.spectrum.frequencies_hz[mode];
        const double allowed = std::max(allowance(problem, mode, hz), (hz / portion.cutoff_hz - 1) / 2);
        const double excess = round.errors[mode] / allowed;
        weights[mode] =
            round.trial.estimates[mode] / square(allowed) / static_cast<double>(std::max(mode, pitch_modes));
        round.excess = std::max(round.excess, excess);
        if (mode < pitch_modes) round.pitch_excess = round.excess;
    }
    round.tet_errors.resize(round.mixed.mesh.tets.size());
    for (std::size_t tet = 0; tet < round.tet_errors.size(); ++tet)
        round.tet_errors[tet] =
            std::inner_product(weights.begin(), weights.end(), round.shares.data() + tet * count, 0.0);
}

/// How many times its unknowns there is memory for. The factor grows faster than they do.
double room_to_grow(const Spectrum& spectrum) {
    const Work& work = spectrum.work;
    const double room = most_bytes / (work.matrix_bytes + work.vector_bytes);
    return std::pow(room, 1 / 1.2);
}

/// The next mesh.
struct Step {
    Order order = Order::quadratic;
    double growth = 0;  // in unknowns; 0 to stop

    auto operator<=>(const Step&) const = default;
};

/// How many times its unknowns the next solve can have for this much Work, and in the memory that there is.
double affordable_growth(const Problem& problem, const Spectrum& spectrum, double budget) {
    const Work& work = spectrum.work;
    double growth = std::min(cubic_unknowns * most_growth, problem.options.effort * room_to_grow(spectrum));
    while (growth >= 1 &&
           work.factorising * std::pow(growth, 1.6) + work.iterating * std::pow(growth, 1.15) > budget)
        growth *= 0.95;
    return growth;
}

/// The step that would divide an error by `excess`, or go as far as can be afforded.
Step step_for(double excess, Order order, double affordable) {
    if (excess <= 1 || affordable < least_growth) return {};
    // The error falls as tets^(-4/3) in a solid, or at a sharp inner edge if they are cubic; in a wall
    // faster. It aims a little beyond.
    const double fall = 1.25 * excess;
    const double growth = std::clamp(std::pow(fall, 0.75), least_growth, most_growth);
    if (order == Order::cubic || growth < least_growth_to_cubic) return {order, std::min(growth, affordable)};
    const double to_cubic =
        std::min(cubic_unknowns * std::max(std::pow(cubic_error * fall, 0.6), 1.0), affordable);
    return to_cubic > cubic_unknowns * most_growth_to_cubic ? Step{order, most_growth_to_cubic}
                                                            : Step{Order::cubic, to_cubic};
}

MixedMesh next_mesh(const Problem& problem, const Round& round, const Step& step) {
    const TetMesh& mesh = round.mixed.mesh;
    const auto tets = static_cast<double>(mesh.tets.size());
    if (step.order == Order::quadratic)
        return {refined_for(problem, mesh, round.tet_errors, static_cast<std::size_t>(step.growth * tets))};

    const bool all = step.growth >= cubic_unknowns;
    Raising raising =
        raised(round.mixed, round.tet_errors, all ? HUGE_VAL : std::lerp(1.0, step.growth, raised_share));
    std::vector<double> errors = round.tet_errors;
    for (std::size_t tet = 0; tet < errors.size(); ++tet) {
        if (raising.cubic[tet] != round.mixed.cubic[tet]) errors[tet] *= cubic_error;
    }
    const MixedMesh mixed{mesh, std::move(raising.cubic)};
    const double added = std::max(step.growth / raising.growth - 1, 0.0) * raising.tets;
    return with_orders_of(mixed,
                          refined(mesh, errors, static_cast<std::size_t>(tets + added), problem.clamping,
                                  problem.medium->parts_of(mesh), mixed.all_cubic()));
}

double plain_work(const Problem& problem, const Portion& portion) {
    return problem.options.effort * plain_budget * std::sqrt(portion.share);
}

/// The step towards an error's allowance, within `stretch` times the plain budget.
Step step_within(const Problem& problem, const Portion& portion, const Round& round, double excess,
                 double stretch, double spent) {
    const double budget = plain_work(problem, portion) * stretch;
    return step_for(excess, round.order, affordable_growth(problem, round.spectrum, budget - spent));
}

/// The step towards the pitch's tolerance, within the stretched budget.
Step pitch_step(const Problem& problem, const Portion& portion, const Round& round, double spent,
                double least_stretch = 0) {
    const std::vector<double>& hz = round.spectrum.frequencies_hz;
    const bool heard = hz.empty() || hz[std::min(pitch_modes, hz.size()) - 1] >= problem.wanted.min_hz;
    const double stretch =
        std::clamp(std::pow(round.pitch_excess, 0.7), shortest_stretch, longest_stretch / (heard ? 1 : 1.5));
    return step_within(problem, portion, round, round.pitch_excess * error_margin,
                       std::max(stretch, least_stretch), spent);
}

/// The next solve of every mode. Where they are many and resolved, the pitch is left to tune_pitch.
Step next_step(const Problem& problem, const Portion& portion, const Round& round, double spent) {
    if (round.spectrum.count() <= low_modes)
        return std::max(step_within(problem, portion, round, round.excess, 1, spent),
                        pitch_step(problem, portion, round, spent));
    if (const Step plain = step_within(problem, portion, round, round.excess, 1, spent); plain.growth > 0)
        return plain;
    if (round.pitch_excess > hopeless_excess) return pitch_step(problem, portion, round, spent);
    const bool resolved = std::ranges::max(round.errors) * error_margin <= unresolved_error;
    return resolved ? Step() : step_within(problem, portion, round, round.excess, unresolved_stretch, spent);
}

/// A round as if it had solved only the low modes, without their shapes.
Round low_part(const Problem& problem, const Portion& portion, const Round& round) {
    const std::size_t count = round.spectrum.count();
    Round low{.trial = round.trial, .mixed = round.mixed, .order = round.order};
    low.trial.frequencies_hz.resize(low_modes);
    low.trial.estimates.resize(low_modes);
    low.spectrum = {.frequencies_hz = low.trial.frequencies_hz,
                    .unknowns = round.spectrum.unknowns,
                    .work = round.spectrum.work};
    constexpr double overhead = 20;  // the modes' worth of vectors that any solve begins with
    const double share = (low_modes + overhead) / (static_cast<double>(count) + overhead);
    low.spectrum.work.iterating *= share;
    low.spectrum.work.vector_bytes *= share;
    for (std::size_t tet = 0; tet < round.mixed.mesh.tets.size(); ++tet)
        std::copy_n(&round.shares[tet * count], low_modes, std::back_inserter(low.shares));
    judge(problem, portion, round.coarser, low);
    return low;
}

/// Refines further for the low modes alone, at a fraction of the cost, and lowers their frequencies in
/// `round`. Their shapes stay: they are right to the root of the frequency's error, which no ear can tell.
void tune_pitch(const Problem& asked, const Portion& portion, double spent, Round& round) {
    if (round.spectrum.count() <= low_modes) return;
    Problem problem = asked;
    problem.wanted = Wanted::lowest(low_modes);
    Round low = low_part(asked, portion, round);
    // Where the other modes have overrun the plain budget, the pitch still has its share.
    const double least_stretch =
        std::min(shortest_stretch * spent / plain_work(asked, portion), longest_stretch);
    for (int index = 0; index < max_rounds; ++index) {
        const Step step = pitch_step(asked, portion, low, spent, least_stretch);
        if (step.growth == 0) break;
        Trial coarser = std::move(low.trial);
        low = solve_round(problem, next_mesh(problem, low, step));
        judge(problem, portion, std::move(coarser), low);
        spent += low.spectrum.work.total();
    }
    // Twins must move together, or they would beat. So the change stops at the widest gap above the pitch.
    std::vector<double>& hz = round.spectrum.frequencies_hz;
    std::size_t end = pitch_modes;
    for (std::size_t mode = pitch_modes; mode <= low_modes; ++mode) {
        if (hz[mode] / hz[mode - 1] > hz[end] / hz[end - 1]) end = mode;
    }
    for (std::size_t mode = 0; mode < std::min(end, low.errors.size()); ++mode) {
        // Both are upper bounds, so the lower is the better.
        hz[mode] = std::min(hz[mode], low.spectrum.frequencies_hz[mode]);
        round.errors[mode] = low.errors[mode];
    }
}

bool believable(const Trial& trial) {
    return std::ranges::all_of(trial.estimates, [](float error) { return error < believable_error; });
}

/// A second mesh is owed whatever the budget. A coarser one is cheaper, and is solved here if the solid
/// allows it. But a first mesh that its many modes have sized needs cubic tets to show them at all.
Step second_opinion(const Problem& problem, const TetMesh& part, const Portion& portion, double spent,
                    Round& round) {
    const double room = room_to_grow(round.spectrum);
    const double effort = problem.options.effort;
    if (static_cast<double>(tets_per_mode * problem.wanted.least) > first_tets &&
        effort * room >= cubic_unknowns)
        return {Order::cubic, cubic_unknowns};
    const auto tets = static_cast<double>(round.mixed.mesh.tets.size());
    const TetMesh witness = refined_for(problem, part, {}, static_cast<std::size_t>(tets / witness_ratio));
    if (least_growth * static_cast<double>(witness.tets.size()) > tets)
        return {Order::cubic, std::clamp(std::max(effort, 1.0) * room, least_growth, witness_ratio)};
    Problem same_modes = problem;
    same_modes.wanted = Wanted::lowest(round.spectrum.count());
    judge(problem, portion, solve_round(same_modes, {witness}).trial, round);
    return next_step(problem, portion, round, spent);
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

Spectrum solve_elements(const Problem& problem, const Elements& elements) {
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
    MixedMesh mixed{refined_for(problem, part, {}, first_tet_count(problem.wanted, portion.share))};
    Round round;
    double spent = 0;
    for (int index = 1;; ++index) {
        problem.progress(fmt::format("solving modes on {} tets", mixed.mesh.tets.size()),
                         1 - std::pow(0.7, index - 1));
        Trial coarser = std::move(round.trial);
        round = {};  // its shapes are large
        round = solve_round(problem, mixed);
        judge(problem, portion, std::move(coarser), round);
        spent += round.spectrum.work.total();
        Step step = index < max_rounds ? next_step(problem, portion, round, spent) : Step();
        if (step.growth == 0 && index == 1 && !believable(round.trial))
            step = second_opinion(problem, part, portion, spent, round);
        if (step.growth == 0) break;
        if (asked.wanted.min_hz > 0 && asked.options.tail && round.pitch_excess > hopeless_excess &&
            spent > plain_budget * asked.options.effort) {
            problem.wanted.most = std::max(asked.wanted.most / 2, asked.wanted.least);
            problem.wanted.most_below = asked.wanted.most_below + asked.wanted.most / 2;
        }
        mixed = next_mesh(problem, round, step);
    }
    tune_pitch(problem, portion, spent, round);
    for (float& error : round.errors) error *= error_margin;
    Elements elements = elements_of(problem, mixed);
    std::vector<float> shares;
    if (const std::span<const Substance> substances = problem.medium->substances(); substances.size() > 1)
        shares = strain_shares(elements, substances, round.spectrum);
    return {std::move(mixed.mesh), std::move(elements), std::move(round.spectrum), std::move(round.errors),
            std::move(shares)};
}

}  // namespace tetrachord::springgen
