// Fits stiffnesses so that the network gives under a set of loads as the solid does.
//
// For loads F the network's compliance is C = F' U, with U = K^-1 F. If g is a term's gradient and k its
// stiffness,  dC_ab / d log k = -k (g . U_a) (g . U_b),  so one factorisation gives the whole Jacobian. There
// are far more terms than entries of C, and each Levenberg-Marquardt step is the shortest that would do.
#pragma once

#include "tools/springgen/solver/cholesky.hpp"
#include "tools/springgen/springs/network.hpp"

namespace tetrachord::springgen {

/// Loads in balance, one to a row, whose compliance should be the identity.
struct LoadSet {
    Matrix forces;
    std::vector<double> weights;  // how much each load matters
};

struct StiffnessRange {
    double least = 0;
    double most = 0;
};

class ComplianceFit {
public:
    /// `ranges` has one entry for each term. `shift`, an omega^2, ties the free network down.
    ComplianceFit(Network& network, std::vector<StiffnessRange> ranges, double shift);

    /// Takes at most `steps` steps, each of which lowers the misfit.
    void run(const std::vector<LoadSet>& sets, int steps);

    /// Under the network as it now is.
    [[nodiscard]] Matrix compliance(const LoadSet& set) const;

private:
    struct State;
    [[nodiscard]] State evaluate(const std::vector<LoadSet>& sets) const;
    [[nodiscard]] Matrix jacobian(const State& state) const;
    [[nodiscard]] std::vector<double> freedoms(const State& state, const Matrix& slopes) const;
    bool step(const std::vector<LoadSet>& sets, State& state);

    Network& network_;
    std::vector<StiffnessRange> ranges_;
    std::shared_ptr<const Elimination> plan_;
    double shift_;
    double ridge_ = 0;
};

}  // namespace tetrachord::springgen
