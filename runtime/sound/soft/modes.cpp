// Band Lanczos (Ruhe, 1979) on the shifted inverse, with full reorthogonalisation. A block at a time, each
// vector of the basis is fetched once for all of the block.
#include "runtime/sound/soft/modes.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/base/random.hpp"
#include "runtime/sound/soft/kernels.hpp"

namespace tetrachord::sound {
namespace {

constexpr std::size_t lanczos_band = 6;  // so many modes of one frequency are all found
constexpr double slack_share = 1e-8;     // of the top omega^2: less is no stiffness at all

/// Orthonormal motions.
struct MotionBasis {
    /// Takes from each of `block` its part along the motions from `first` on.
    void remove_from(std::span<Motion> block, std::size_t first) const {
        for (const Motion& known : std::span(motions).subspan(first)) {
            for (Motion& motion : block)
                kernels.add_multiple(motion, -kernels.inner(known, motion.data()), known.data());
        }
    }

    /// Appends what is new in a motion that already has no part along those before `first`. False if the
    /// square of that is not above `least`.
    bool extend(Motion motion, std::size_t first, double least) {
        double squares = kernels.inner(motion, motion.data());
        for (double before = 0; squares > least && (before == 0 || squares < before / 100); first = 0) {
            remove_from({&motion, 1}, first);  // again, if so much went that rounding shows
            before = std::exchange(squares, kernels.inner(motion, motion.data()));
        }
        if (!(squares > least)) return false;
        const double scale = 1 / std::sqrt(squares);
        for (double& value : motion) value *= scale;
        motions.push_back(std::move(motion));
        return true;
    }

    [[nodiscard]] double rounding(const Motion& motion) const {
        return 1e-20 * kernels.inner(motion, motion.data());
    }

    void extend_at_random(const Stiffness& stiffness, Random& random) {
        Motion motion(3 * stiffness.scales.size());
        do {
            for (std::size_t i = 0; i < motion.size(); ++i)
                motion[i] = stiffness.scales[i / 3] > 0 ? random.uniform(-1, 1) : 0;
        } while (!extend(motion, 0, rounding(motion)));
    }

    std::vector<Motion> motions;
    SoftKernels kernels = vector_soft_kernels();
};

/// The lower triangle of the stiffness plus `shift`.
Eigen::SparseMatrix<double> shifted_matrix(const Stiffness& stiffness, double shift) {
    const auto size = static_cast<int>(3 * stiffness.rows.size());
    std::vector<Eigen::Triplet<double>> entries;
    for (int row = 0; row < size; ++row) {
        entries.emplace_back(row, row, shift);
        for (const auto& [node, block] : stiffness.rows[row / 3]) {
            const auto first = static_cast<int>(3 * node);
            for (int j = 0; j < 3 && first + j <= row; ++j)
                entries.emplace_back(row, first + j, block[j][row % 3]);
        }
    }
    Eigen::SparseMatrix<double> matrix(size, size);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

using Cholesky = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>;

std::vector<Motion> solve_each(const Cholesky& factor, std::span<const Motion> loads) {
    std::vector<Motion> block;
    for (const Motion& load : loads) {
        const Eigen::VectorXd motion = factor.solve(Eigen::VectorXd::Map(load.data(), factor.rows()));
        block.emplace_back(motion.begin(), motion.end());
    }
    return block;
}

}  // namespace

std::vector<Motion> rigid_motions(const SoftNetwork& network) {
    MotionBasis basis;
    for (int kind = 0; kind < 6; ++kind) {
        DVec3 axis(0);
        axis[kind % 3] = 1;
        Motion motion;
        for (std::size_t node = 0; node < network.masses.size(); ++node) {
            const DVec3 moved = kind < 3 ? axis : cross(axis, DVec3(network.positions[node]));
            for (int i = 0; i < 3; ++i) motion.push_back(moved[i] * std::sqrt(double{network.masses[node]}));
        }
        basis.extend(motion, 0, basis.rounding(motion));
    }
    return basis.motions;
}

std::vector<Motion> lowest_modes(const Stiffness& stiffness, double top_omega,
                                 const std::vector<Motion>& rigid, std::size_t count) {
    const double shift = slack_share * square(top_omega);
    const Cholesky factor(shifted_matrix(stiffness, shift));
    const std::size_t loose =
        3 * std::ranges::count_if(stiffness.scales, [](double scale) { return scale > 0; });
    const std::size_t known = rigid.size();
    const std::size_t most = std::min(loose, known + 5 * count / 2);
    if (most <= known) return {};
    Random random(2);
    MotionBasis basis{rigid};
    while (basis.motions.size() < std::min(most, known + lanczos_band))
        basis.extend_at_random(stiffness, random);

    Eigen::MatrixXd projected = Eigen::MatrixXd::Zero(most - known, most - known);  // its lower triangle
    for (std::size_t first = known; first < most; first += lanczos_band) {
        const std::size_t end = basis.motions.size();
        const std::size_t recent = std::max(first, known + lanczos_band) - lanczos_band;
        std::vector<Motion> block = solve_each(factor, std::span(basis.motions).subspan(first));
        std::array<double, lanczos_band> roundings{};
        for (std::size_t j = first; j < end; ++j) {
            roundings[j - first] = basis.rounding(block[j - first]);
            for (std::size_t i = recent; i <= j; ++i) {
                projected(j - known, i - known) =
                    basis.kernels.inner(basis.motions[i], block[j - first].data());
            }
        }
        basis.remove_from(block, recent);  // all that there is to remove, but for rounding
        basis.remove_from(block, 0);
        for (std::size_t j = 0; j < block.size() && basis.motions.size() < most; ++j) {
            if (!basis.extend(std::move(block[j]), end, roundings[j]))
                basis.extend_at_random(stiffness, random);
        }
    }

    // The eigenvalues ascend, so the lowest modes come last, before whatever has no stiffness.
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> ritz(projected);
    const std::size_t stiff = (ritz.eigenvalues().array() <= 1 / (2 * shift)).count();
    std::vector<Motion> modes(std::min(count, stiff), Motion(3 * stiffness.rows.size()));
    for (std::size_t first = 0; first < modes.size(); first += lanczos_band) {
        for (std::size_t j = known; j < most; ++j) {
            for (std::size_t i = first; i < std::min(first + lanczos_band, modes.size()); ++i) {
                basis.kernels.add_multiple(modes[i], ritz.eigenvectors()(j - known, stiff - 1 - i),
                                           basis.motions[j].data());
            }
        }
    }
    return modes;
}

}  // namespace tetrachord::sound
