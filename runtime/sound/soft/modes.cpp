// Band Lanczos (Ruhe, 1979) on the shifted inverse, with full reorthogonalisation. A block at a time, each
// row of the factor and each vector of the basis is fetched once for all of the block.
#include "runtime/sound/soft/modes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/base/random.hpp"
#include "runtime/sound/soft/eigen.hpp"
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

/// Cholesky's factor, with each row kept from its first entry on.
class SkylineFactor {
public:
    /// Of the stiffness plus `shift`. Nodes are taken along the body's longest side, which keeps the rows
    /// short.
    SkylineFactor(const Stiffness& stiffness, std::span<const Vec3> positions, double shift)
        : places_(positions.size()) {
        Vec3 spread(0);
        for (const Vec3 position : positions) spread += position * position;
        const int axis = spread.x >= spread.y && spread.x >= spread.z ? 0 : (spread.y >= spread.z ? 1 : 2);
        std::vector<Index> order(positions.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](Index node) { return positions[node][axis]; });
        for (Index i = 0; i < order.size(); ++i) places_[order[i]] = 3 * i;

        for (const Index node : order) {
            std::size_t first = places_[node];
            for (const auto& entry : stiffness.rows[node])
                first = std::min<std::size_t>(first, places_[entry.first]);
            for (int i = 0; i < 3; ++i) {
                std::vector<double> row(rows_.size() + 1 - first);
                for (const auto& [column, block] : stiffness.rows[node]) {
                    for (int j = 0; j < 3 && places_[column] + j <= rows_.size(); ++j)
                        row[places_[column] + j - first] = block[j][i];
                }
                row.back() += shift;
                eliminate(std::move(row), first, shift);
            }
        }
    }

    [[nodiscard]] std::vector<Motion> solve(std::span<const Motion> loads) const {
        const std::size_t size = rows_.size();
        std::vector<Motion> block(loads.size(), Motion(size));
        for (std::size_t k = 0; k < loads.size(); ++k) {
            for (std::size_t i = 0; i < size; ++i) block[k][places_[i / 3] + i % 3] = loads[k][i];
        }
        for (std::size_t i = 0; i < size; ++i) {
            for (Motion& x : block)
                x[i] =
                    (x[i] - kernels_.inner({&x[first(i)], i - first(i)}, rows_[i].data())) / rows_[i].back();
        }
        for (std::size_t i = size; i-- > 0;) {
            for (Motion& x : block) {
                x[i] /= rows_[i].back();
                kernels_.add_multiple({&x[first(i)], i - first(i)}, -x[i], rows_[i].data());
            }
        }
        for (Motion& x : block) {
            const Motion sorted = x;
            for (std::size_t i = 0; i < size; ++i) x[i] = sorted[places_[i / 3] + i % 3];
        }
        return block;
    }

private:
    [[nodiscard]] std::size_t first(std::size_t row) const { return row + 1 - rows_[row].size(); }

    void eliminate(std::vector<double> row, std::size_t start, double least) {
        for (std::size_t j = start; j < rows_.size(); ++j) {
            const std::size_t from = std::max(start, first(j));
            row[j - start] -= kernels_.inner({&row[from - start], j - from}, &rows_[j][from - first(j)]);
            row[j - start] /= rows_[j].back();
        }
        row.back() -= kernels_.inner({row.data(), row.size() - 1}, row.data());
        row.back() = std::sqrt(std::max(least, row.back()));
        rows_.push_back(std::move(row));
    }

    SoftKernels kernels_ = vector_soft_kernels();
    std::vector<Index> places_;
    std::vector<std::vector<double>> rows_;  // each ends on the diagonal
};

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
                                 std::span<const Vec3> positions, const std::vector<Motion>& rigid,
                                 std::size_t count) {
    const double shift = slack_share * square(top_omega);
    const SkylineFactor factor(stiffness, positions, shift);
    const std::size_t loose =
        3 * std::ranges::count_if(stiffness.scales, [](double scale) { return scale > 0; });
    const std::size_t known = rigid.size();
    const std::size_t most = std::min(loose, known + 5 * count / 2);
    Random random(2);
    MotionBasis basis{rigid};
    while (basis.motions.size() < std::min(most, known + lanczos_band))
        basis.extend_at_random(stiffness, random);

    std::vector<Motion> projected(most - known, Motion(most - known));
    for (std::size_t first = known; first < most; first += lanczos_band) {
        const std::size_t end = basis.motions.size();
        const std::size_t recent = std::max(first, known + lanczos_band) - lanczos_band;
        std::vector<Motion> block = factor.solve(std::span(basis.motions).subspan(first));
        std::array<double, lanczos_band> roundings{};
        for (std::size_t j = first; j < end; ++j) {
            roundings[j - first] = basis.rounding(block[j - first]);
            for (std::size_t i = recent; i <= j; ++i) {
                projected[i - known][j - known] = projected[j - known][i - known] =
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

    std::vector<Eigenpair> pairs = eigenpairs(std::move(projected));
    std::erase_if(pairs, [&](const Eigenpair& pair) { return pair.value > 1 / (2 * shift); });
    std::vector<Motion> modes(std::min(count, pairs.size()), Motion(3 * positions.size()));
    for (std::size_t first = 0; first < modes.size(); first += lanczos_band) {
        for (std::size_t j = known; j < most; ++j) {
            for (std::size_t i = first; i < std::min(first + lanczos_band, modes.size()); ++i)
                basis.kernels.add_multiple(modes[i], pairs[i].vector[j - known], basis.motions[j].data());
        }
    }
    return modes;
}

}  // namespace tetrachord::sound
