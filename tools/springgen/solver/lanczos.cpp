#include "tools/springgen/solver/lanczos.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <stdexcept>

#include "tools/parallel/parallel.hpp"

namespace tetrachord::springgen {
namespace {

/// The shift as a share of trace K / trace M: far above rounding, and below any mode that rounding spares.
constexpr double shift_share = 1e-12;

/// A mode below this share of the shift is a hinge turning freely, and no vibration.
constexpr double mechanism_share = 1e-3;

Block random_block(std::size_t unknowns) {
    std::mt19937 bits(unknowns);  // the engine's output is standard, unlike a distribution's
    Block block(unknowns);
    for (Strip& strip : block) {
        for (double& value : strip) value = static_cast<double>(bits()) / 0x1p32 - 0.5;
    }
    return block;
}

/// Makes the columns orthonormal through the eigenvectors of their Gram matrix (Stathopoulos and Wu 2002),
/// and changes `coordinates` so that their product with the block stays. Returns the least and the greatest
/// eigenvalue.
std::pair<double, double> normalise_block(Block& block, Matrix& coordinates) {
    Matrix axes = overlaps({&block, 1}, block);
    const std::vector<double> values = diagonalise(axes);
    coordinates = product(axes.t(), coordinates);
    for (std::size_t axis = 0; axis < block_width; ++axis) {
        const double norm = std::sqrt(std::max({values[axis], 1e-15 * values.back(), 1e-300}));
        for (std::size_t i = 0; i < block_width; ++i) {
            axes(i, axis) /= norm;
            coordinates(axis, i) *= norm;
        }
    }
    transform(block, axes);
    return {values.front(), values.back()};
}

/// Both triangles of the mass matrix, with node i at `places[i]`.
NodeMatrix mass_matrix(const System& body, const std::vector<Index>& places) {
    const BlockMatrix& pattern = body.stiffness;
    const auto for_each_entry = [&](auto visit) {
        for (Index row = 0; row < pattern.nodes(); ++row) {
            for (Index at = pattern.starts[row]; at < pattern.starts[row + 1]; ++at) {
                if (body.masses[at] == 0) continue;
                visit(places[row], places[pattern.columns[at]], body.masses[at]);
                if (pattern.columns[at] != row)
                    visit(places[pattern.columns[at]], places[row], body.masses[at]);
            }
        }
    };
    NodeMatrix mass{std::vector<Index>(places.size() + 1)};
    for_each_entry([&](Index row, Index, double) { ++mass.starts[row + 1]; });
    std::partial_sum(mass.starts.begin(), mass.starts.end(), mass.starts.begin());
    mass.columns.resize(mass.starts.back());
    mass.values.resize(mass.starts.back());
    std::vector<Index> next = mass.starts;
    for_each_entry([&](Index row, Index column, double value) {
        mass.columns[next[row]] = column;
        mass.values[next[row]++] = value;
    });
    return mass;
}

}  // namespace

RigidMotions::RigidMotions(const System& body) : motions(3 * body.positions.size(), 0), momenta(motions) {
    if (body.anchored) return;
    DVec3 centre(0);
    double reach = 0;
    for (const DVec3& position : body.positions) centre += position / double(body.positions.size());
    for (const DVec3& position : body.positions) reach = std::max(reach, distance(position, centre));
    Matrix plain(6, 3 * body.positions.size());
    for (std::size_t node = 0; node < body.positions.size() - body.bubbles; ++node) {
        for (int axis = 0; axis < 3; ++axis) {
            const DVec3 turned =
                cross(DMat3(1)[axis], body.positions[node] - centre) / std::max(reach, 1e-300);
            plain(axis, 3 * node + axis) = 1;
            for (int i = 0; i < 3; ++i) plain(3 + axis, 3 * node + i) = turned[i];
        }
    }
    const Matrix weighted = body.times_mass(plain);
    Matrix gram = product(weighted, plain.t());
    const std::vector<double> values = diagonalise(gram);
    for (std::size_t col = 0; col < 6; ++col) {  // nodes in a line have fewer than six motions
        const double scale = values[col] > 1e-14 * values.back() ? 1 / std::sqrt(values[col]) : 0;
        for (std::size_t row = 0; row < 6; ++row) gram(row, col) *= scale;
    }
    motions = product(plain.t(), gram);
    momenta = product(weighted.t(), gram);
}

Lanczos::Lanczos(const System& body, double tolerance) : tolerance_(tolerance) {
    const auto plan = std::make_shared<const Elimination>(body.stiffness);
    const auto weigh = [&] {
        mass_ = mass_matrix(body, plan->steps);
        if (body.anchored) return;
        const RigidMotions rigid(body);
        motions_ = {block_of_rows(transposed(rigid.motions), 0, plan->steps)};
        momenta_ = {block_of_rows(transposed(rigid.momenta), 0, plan->steps)};
    };
    parallel::invoke({[&] { factorise(body, plan); }, weigh});
}

void Lanczos::factorise(const System& body, const std::shared_ptr<const Elimination>& plan) {
    double stiffness = std::numeric_limits<float>::min();
    double mass = 0;
    for (Index node = 0; node < body.positions.size(); ++node) {
        const DMat3& block = body.stiffness.blocks[body.stiffness.diagonal(node)];
        stiffness += block[0][0] + block[1][1] + block[2][2];
        mass += 3 * body.masses[body.stiffness.diagonal(node)];
    }
    for (const double boost : {1.0, 1e3, 1e6, 1e9}) {
        shift_ = boost * shift_share * stiffness / mass;
        factor_.reset();
        factor_ = std::make_unique<Cholesky>(body.shifted(shift_), plan);
        if (factor_->succeeded()) return;
    }
    throw std::runtime_error("the stiffness matrix could not be factorised");
}

Block Lanczos::apply(Block x) const {
    factor_->backward(x);
    Block forces = product(mass_, x);
    add_product({&forces, 1}, -1, momenta_, overlaps(momenta_, x));
    factor_->forward(forces);
    return forces;
}

Matrix Lanczos::append_orthonormal(Block block) {
    Matrix coordinates(block_width, block_width);
    for (std::size_t i = 0; i < block_width; ++i) coordinates(i, i) = 1;
    for (int pass = 0; pass < 6; ++pass) {
        const Matrix overlap = overlaps(basis_, block);
        double removed = 0;
        for (const double value : overlap.values) removed += value * value;
        add_product({&block, 1}, -1, basis_, overlap);
        const auto [least, greatest] = normalise_block(block, coordinates);
        if (least > removed && least > 1e-6 * greatest) break;  // little cancelled, so rounding did not grow
    }
    basis_.push_back(std::move(block));
    return coordinates;
}

void Lanczos::step() {
    if (basis_.empty()) append_orthonormal(apply(random_block(unknowns())));

    Block residual = apply(basis_.back());
    const std::span<const Block> last = std::span(basis_).last(1);
    if (!couplings_.empty())
        add_product({&residual, 1}, -1, std::span(basis_).last(2).first(1), couplings_.back().t());
    diagonals_.push_back(overlaps(last, residual));
    add_product({&residual, 1}, -1, last, diagonals_.back());
    couplings_.push_back(append_orthonormal(std::move(residual)));
}

void Lanczos::take_ritz_pairs() {
    const std::size_t size = block_width * diagonals_.size();
    Matrix projected(size, size);
    for (std::size_t col = 0; col < size; ++col) {
        const std::size_t block = col / block_width;
        for (std::size_t i = 0; i < block_width; ++i) {
            const std::size_t row = block * block_width + i;
            projected(row, col) = diagonals_[block](i, col % block_width);
            if (row + block_width < size)
                projected(row + block_width, col) = couplings_[block](i, col % block_width);
        }
    }
    thetas_ = diagonalise(projected);

    std::size_t converged = 0;
    for (; converged + block_width < size; ++converged) {
        const std::size_t at = size - 1 - converged;
        const MatrixView tail{projected.column(at) + size - block_width, block_width, 1};
        double residual = 0;
        for (const double value : product(couplings_.back(), tail).values) residual += value * value;
        // A cluster as wide as the block may hide more members. They emerge once it is resolved exactly.
        const bool crowded = thetas_[at - (block_width - 1)] > thetas_[at] * (1 - 2 * tolerance_);
        if (std::sqrt(residual) > (crowded ? 1e-9 : tolerance_) * thetas_[at]) break;
    }
    keep(projected, converged);
}

void Lanczos::solve_densely() {
    basis_.clear();
    Matrix whole(unknowns(), unknowns());
    for (std::size_t first = 0; first < unknowns(); first += block_width) {
        Block& units = basis_.emplace_back(unknowns());
        for (std::size_t i = first; i < std::min(first + block_width, unknowns()); ++i)
            units[i][i - first] = 1;
        store_rows(apply(units), whole, first);
    }
    thetas_ = diagonalise(whole);
    keep(whole, unknowns() - std::min(unknowns(), 6 * momenta_.size()));
    exhausted_ = true;
}

void Lanczos::keep(const Matrix& vectors, std::size_t converged) {
    eigenvalues_.clear();
    coordinates_ = Matrix(vectors.rows, 0);
    for (std::size_t at = thetas_.size(); at-- > thetas_.size() - converged;) {
        const double eigenvalue = 1 / thetas_[at] - shift_;
        if (thetas_[at] <= 0 || eigenvalue < mechanism_share * shift_) continue;
        eigenvalues_.push_back(eigenvalue);
        for (std::size_t row = 0; row < vectors.rows; ++row) {
            coordinates_.values.push_back(vectors(row, at) / std::sqrt(thetas_[at]));
        }
        ++coordinates_.cols;
    }
}

void Lanczos::extend(std::size_t count, double limit) {
    while (eigenvalues_.size() < count && complete_to() <= limit && !exhausted_) {
        // Each test of convergence costs a dense eigensolve, so the next is put where it may first succeed.
        // There are at least as many modes below the limit as Ritz values.
        const std::size_t sighted = thetas_.end() - std::ranges::lower_bound(thetas_, 1 / (limit + shift_));
        const std::size_t missing =
            std::min(std::min(count, sighted + 1) - eigenvalues_.size(), vectors() / 3);
        const std::size_t size =
            std::max(vectors() + std::max(3 * missing / 2, vectors() / 24), 4 * block_width);
        if (2 * size > unknowns()) return solve_densely();
        do step();
        while (vectors() < size);
        take_ritz_pairs();
    }
}

double Lanczos::complete_to() const {
    if (exhausted_) return std::numeric_limits<double>::infinity();
    return eigenvalues_.empty() ? 0 : eigenvalues_.back();
}

Matrix Lanczos::shapes(std::size_t first, std::size_t count) const {
    std::vector<Block> blocks((count + block_width - 1) / block_width, Block(unknowns()));
    add_product(blocks, 1, std::span(basis_).first((coordinates_.rows + block_width - 1) / block_width),
                coordinates_.columns(first, count));
    Matrix rows(count, unknowns());
    parallel::for_each(blocks.size(), [&](std::size_t index) {
        Block& block = blocks[index];
        factor_->backward(block);
        // The solve magnifies any trace of rigid motion.
        add_product({&block, 1}, -1, motions_, overlaps(momenta_, block));
        store_rows(block, rows, index * block_width, factor_->plan().steps);
    });
    return rows;
}

Work Lanczos::work() const {
    // The rates are those of one core with AVX2. The bytes allow for fronts and copies, and are 5 to 25%
    // over.
    const auto rows = static_cast<double>(unknowns());
    const auto cols = static_cast<double>(vectors());
    return {.factorising = factor_->plan().flops() / 40e9 + rows * 5e-6,
            .iterating = cols * (static_cast<double>(factor_->plan().entries()) * 4 / 20e9 +
                                 rows * (cols * 2.6 / 24e9 + 3e-8)),
            .matrix_bytes = 10 * static_cast<double>(factor_->plan().entries()) + 1500 * rows,
            .vector_bytes = 10 * rows * cols};
}

}  // namespace tetrachord::springgen
