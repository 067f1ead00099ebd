#include "tools/springgen/springs/compliance_fit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::springgen {
namespace {

/// No stiffness changes by more than e to this power in one step; beyond that the linear model misleads.
constexpr double longest_step = 0.8;

/// A sum of squared residuals that is a few tenths of a percent in any one frequency.
constexpr double close_enough = 1e-4;

}  // namespace

struct ComplianceFit::State {
    /// One entry of the compliance.
    struct Entry {
        std::size_t a;
        std::size_t b;
        double weight;
    };
    Matrix displacements;  // under every load, one to a row, each scaled to unit energy
    std::vector<Entry> entries;
    std::vector<double> residuals;
    double misfit = std::numeric_limits<double>::infinity();
};

ComplianceFit::ComplianceFit(Network& network, std::vector<StiffnessRange> ranges, double shift)
    : network_(network),
      ranges_(std::move(ranges)),
      plan_(std::make_shared<Elimination>(network.system().stiffness)),
      shift_(shift) {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
        network_.terms[i].stiffness =
            std::clamp(network_.terms[i].stiffness, ranges_[i].least, ranges_[i].most);
    }
}

Matrix ComplianceFit::compliance(const LoadSet& set) const {
    const Cholesky factor(network_.system().shifted(shift_), plan_);
    Matrix half = set.forces;
    factor.forward(half);
    return product(half, half.t());
}

ComplianceFit::State ComplianceFit::evaluate(const std::vector<LoadSet>& sets) const {
    State state;
    const Cholesky factor(network_.system().shifted(shift_), plan_);
    if (!factor.succeeded()) return state;
    Matrix columns(3 * network_.positions.size(), 0);
    for (const LoadSet& set : sets) {
        if (set.weights.empty()) continue;
        Matrix moved = set.forces;
        factor.forward(moved);
        const Matrix given = product(moved, moved.t());
        factor.backward(moved);
        for (std::size_t a = 0; a < given.rows; ++a) {
            for (std::size_t i = 0; i < moved.cols; ++i)
                columns.values.push_back(moved(a, i) / std::sqrt(given(a, a)));
            // Logarithms on the diagonal and correlations off it stay near linear, however far out the start
            // is.
            for (std::size_t b = 0; b <= a; ++b) {
                const double weight = std::sqrt(set.weights[a] * set.weights[b]);
                state.entries.push_back({columns.cols + a, columns.cols + b, weight});
                state.residuals.push_back(
                    weight *
                    (a == b ? std::log(given(a, a)) : given(a, b) / std::sqrt(given(a, a) * given(b, b))));
            }
        }
        columns.cols += given.rows;
    }
    state.displacements = transposed(columns);
    state.misfit = 0;
    for (const double residual : state.residuals) state.misfit += residual * residual;
    return state;
}

/// How fast each residual falls as each log stiffness rises.
Matrix ComplianceFit::jacobian(const State& state) const {
    Matrix slopes(state.entries.size(), network_.terms.size());
    std::vector<double> stretches(state.displacements.rows);
    for (std::size_t index = 0; index < slopes.cols; ++index) {
        const Term& term = network_.terms[index];
        std::ranges::fill(stretches, 0);
        for (std::size_t i = 0; i < 3 * term.count; ++i) {
            const double* moved = state.displacements.column(3 * term.nodes[i / 3] + i % 3);
            for (std::size_t load = 0; load < stretches.size(); ++load) {
                stretches[load] += term.gradients[i / 3][i % 3] * moved[load];
            }
        }
        for (std::size_t row = 0; row < slopes.rows; ++row) {
            const auto& [a, b, weight] = state.entries[row];
            slopes(row, index) = weight * term.stiffness * stretches[a] * stretches[b];
        }
    }
    return slopes;
}

/// The unit in which each term's change is measured. It is small for a term that holds much of the energy, so
/// that a step is spread evenly, and for one near the end of its range (Coleman and Li 1996).
std::vector<double> ComplianceFit::freedoms(const State& state, const Matrix& slopes) const {
    std::vector<double> energies(slopes.cols);
    for (std::size_t row = 0; row < slopes.rows; ++row) {
        if (state.entries[row].a != state.entries[row].b) continue;
        for (std::size_t i = 0; i < slopes.cols; ++i) energies[i] += slopes(row, i);
    }
    const double mean =
        std::accumulate(energies.begin(), energies.end(), 0.0) / static_cast<double>(slopes.cols);
    const Matrix pushes = product(slopes.t(), {state.residuals.data(), slopes.rows, 1});
    std::vector<double> units(slopes.cols);
    for (std::size_t i = 0; i < units.size(); ++i) {
        const double stiffness = network_.terms[i].stiffness;
        const double room =
            std::log(pushes.values[i] > 0 ? ranges_[i].most / stiffness : stiffness / ranges_[i].least);
        units[i] = std::sqrt(std::clamp(2 * room, 0.0, 1.0) / (0.3 + energies[i] / mean));
    }
    return units;
}

bool ComplianceFit::step(const std::vector<LoadSet>& sets, State& state) {
    Matrix slopes = jacobian(state);
    const std::vector<double> units = freedoms(state, slopes);
    for (std::size_t i = 0; i < slopes.cols; ++i) {
        for (std::size_t row = 0; row < slopes.rows; ++row) slopes(row, i) *= units[i];
    }
    Matrix normal(slopes.rows, slopes.rows);  // its lower triangle
    set_negated_square(normal.whole(), slopes.whole());
    for (double& value : normal.values) value = -value;
    const std::vector<Term> start = network_.terms;
    for (int attempt = 0; attempt < 5; ++attempt, ridge_ *= 6) {
        Matrix damped = normal;
        for (std::size_t i = 0; i < damped.rows; ++i)
            damped(i, i) += ridge_ / static_cast<double>(slopes.cols);
        std::vector<double> pulls = state.residuals;
        if (!solve_positive(std::move(damped), pulls)) continue;
        const Matrix changes = product(slopes.t(), {pulls.data(), pulls.size(), 1});
        for (std::size_t i = 0; i < start.size(); ++i) {
            const double factor =
                std::exp(std::clamp(units[i] * changes.values[i], -longest_step, longest_step));
            network_.terms[i].stiffness =
                std::clamp(start[i].stiffness * factor, ranges_[i].least, ranges_[i].most);
        }
        if (State next = evaluate(sets); next.misfit < state.misfit) {
            state = std::move(next);
            ridge_ = std::max(ridge_ / 3, 1e-4);
            return true;
        }
    }
    network_.terms = start;
    return false;
}

void ComplianceFit::run(const std::vector<LoadSet>& sets, int steps) {
    ridge_ = 0.1;
    State state = evaluate(sets);
    for (int index = 0; index < steps && std::isfinite(state.misfit) && state.misfit > close_enough;
         ++index) {
        const double before = state.misfit;
        if (!step(sets, state) || state.misfit > 0.98 * before) return;
    }
}

}  // namespace tetrachord::springgen
