// The eigenvectors of a small dense symmetric matrix: Householder's reflections, then QL with implicit
// shifts.
#pragma once

#include <vector>

namespace tetrachord::sound {

struct Eigenpair {
    double value = 0;
    std::vector<float> vector;  // of unit length
};

/// The greatest value comes first.
[[nodiscard]] std::vector<Eigenpair> eigenpairs(std::vector<std::vector<double>> matrix);

}  // namespace tetrachord::sound
