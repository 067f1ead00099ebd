// Spectra as its manual advises for the lowest modes of K u = lambda M u: shift and invert, with a basis of a
// little over twice the modes. CHOLMOD's supernodal factorisation stands in for its default, Eigen's sparse
// LU.
#include "tests/bench/springgen/spectra_peer.hpp"

#include <Spectra/MatOp/SparseSymMatProd.h>
#include <Spectra/SymGEigsShiftSolver.h>

#include <Eigen/CholmodSupport>
#include <stdexcept>

extern "C" void omp_set_max_active_levels(int levels);

namespace tetrachord::bench {
namespace {

using Sparse = Eigen::SparseMatrix<double>;

/// Below zero, as rigid motion makes K singular, and far nearer to it than the bar's first mode.
constexpr double shift = -1e5;

class ShiftInvert {
public:
    using Scalar = double;

    ShiftInvert(const Sparse& stiffness, const Sparse& mass) : stiffness_(stiffness), mass_(mass) {
        factor_.cholmod().nmethods = 3;  // the better of AMD and METIS
    }

    [[nodiscard]] Eigen::Index rows() const { return mass_.rows(); }
    [[nodiscard]] Eigen::Index cols() const { return mass_.cols(); }
    void set_shift(double sigma) { factor_.compute(stiffness_ - sigma * mass_); }
    void perform_op(const double* x, double* y) const {
        Eigen::VectorXd::Map(y, rows()) = factor_.solve(Eigen::VectorXd::Map(x, rows()));
    }

private:
    const Sparse& stiffness_;
    const Sparse& mass_;
    Eigen::CholmodSupernodalLLT<Sparse, Eigen::Upper> factor_;
};

/// The upper triangles of K and M.
std::pair<Sparse, Sparse> matrices_of(const springgen::System& system) {
    const springgen::BlockMatrix& blocks = system.stiffness;
    const auto size = static_cast<Eigen::Index>(3 * blocks.nodes());
    Sparse stiffness(size, size);
    Sparse mass(size, size);
    for (int col = 0; col < size; ++col) {
        stiffness.startVec(col);
        mass.startVec(col);
        for (Index at = blocks.starts[col / 3]; at < blocks.starts[col / 3 + 1]; ++at) {
            const auto first = static_cast<int>(3 * blocks.columns[at]);
            for (int row = first; row < std::min(first + 3, col + 1); ++row)
                stiffness.insertBack(row, col) = blocks.blocks[at][row % 3][col % 3];
            mass.insertBack(first + col % 3, col) = system.masses[at];
        }
    }
    stiffness.finalize();
    mass.finalize();
    return {stiffness, mass};
}

}  // namespace

std::vector<double> spectra_frequencies(const springgen::System& system, std::size_t count,
                                        double tolerance) {
    omp_set_max_active_levels(0);  // one thread, like ours; CHOLMOD asks for four outright
    const auto [stiffness, mass] = matrices_of(system);
    ShiftInvert inverse(stiffness, mass);
    using MassProduct = Spectra::SparseSymMatProd<double, Eigen::Upper>;
    MassProduct product(mass);
    const auto modes = static_cast<Eigen::Index>(count);
    Spectra::SymGEigsShiftSolver<ShiftInvert, MassProduct, Spectra::GEigsMode::ShiftInvert> solver(
        inverse, product, modes, 2 * modes + 1, shift);
    solver.init();
    solver.compute(Spectra::SortRule::LargestMagn, 1000, tolerance, Spectra::SortRule::SmallestAlge);
    if (solver.info() != Spectra::CompInfo::Successful || solver.eigenvectors().cols() != modes)
        throw std::runtime_error("Spectra did not converge");
    std::vector<double> hz;
    for (const double eigenvalue : solver.eigenvalues())
        hz.push_back(std::sqrt(std::abs(eigenvalue)) / (2 * pi));
    return hz;
}

}  // namespace tetrachord::bench
