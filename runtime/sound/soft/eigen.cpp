#include "runtime/sound/soft/eigen.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/soft/kernels.hpp"

namespace tetrachord::sound {
namespace {

using DenseRows = std::vector<std::vector<double>>;

/// Makes the matrix tridiagonal, and returns what lies beside its diagonal. Each row is left with the vector
/// of its reflection, of length root two, to the right of its diagonal.
std::vector<double> reflect_to_band(DenseRows& a, const SoftKernels& kernels) {
    std::vector<double> beside(a.size());
    std::vector<double> image(a.size());
    for (std::size_t k = 0; k + 1 < a.size(); ++k) {
        const std::span mirror = std::span(a[k]).subspan(k + 1);
        const double norm = std::sqrt(kernels.inner(mirror, mirror.data()));
        if (!(norm > 0)) continue;
        beside[k] = -std::copysign(norm, mirror[0]);
        const double scale = 1 / std::sqrt(norm * (norm + std::abs(mirror[0])));
        mirror[0] -= beside[k];
        for (double& value : mirror) value *= scale;

        image.resize(mirror.size());
        for (std::size_t i = 0; i < mirror.size(); ++i)
            image[i] = kernels.inner(mirror, &a[k + 1 + i][k + 1]);
        kernels.add_multiple(image, -kernels.inner(mirror, image.data()) / 2, mirror.data());
        for (std::size_t i = 0; i < mirror.size(); ++i) {
            const std::span row = std::span(a[k + 1 + i]).subspan(k + 1);
            kernels.add_multiple(row, -mirror[i], image.data());
            kernels.add_multiple(row, -image[i], mirror.data());
        }
    }
    return beside;
}

/// Where the reflections take one axis.
std::vector<float> reflected_axis(const DenseRows& a, std::size_t axis, const SoftKernels& kernels) {
    std::vector<double> vector(a.size());
    vector[axis] = 1;
    for (std::size_t k = axis; k-- > 0;) {
        const std::span tail = std::span(vector).subspan(k + 1);
        kernels.add_multiple(tail, -kernels.inner(tail, &a[k][k + 1]), &a[k][k + 1]);
    }
    return {vector.begin(), vector.end()};
}

void rotate_vectors(std::vector<float>& p, std::vector<float>& q, float c, float s) {
    for (std::size_t i = 0; i < p.size(); ++i) q[i] = s * std::exchange(p[i], c * p[i] - s * q[i]) + c * q[i];
}

/// One shifted sweep over the block from `first` to `last`, which shrinks the entry beside the first.
void chase_bulge(std::vector<Eigenpair>& pairs, std::vector<double>& beside, std::size_t first,
                 std::size_t last) {
    const double ratio = (pairs[first + 1].value - pairs[first].value) / (2 * beside[first]);
    double lead = pairs[last].value - pairs[first].value +
                  beside[first] / (ratio + std::copysign(std::sqrt(1 + ratio * ratio), ratio));
    double c = 1;
    double s = 1;
    double moved = 0;
    for (std::size_t i = last; i-- > first;) {
        const double bulge = s * beside[i];
        const double kept = c * beside[i];
        const double norm = beside[i + 1] = std::sqrt(bulge * bulge + lead * lead);
        s = norm > 0 ? bulge / norm : 0;
        c = norm > 0 ? lead / norm : 1;
        const double lower = pairs[i + 1].value - moved;
        const double mixed = (pairs[i].value - lower) * s + 2 * c * kept;
        moved = s * mixed;
        pairs[i + 1].value = lower + moved;
        lead = c * mixed - kept;
        rotate_vectors(pairs[i].vector, pairs[i + 1].vector, static_cast<float>(c), static_cast<float>(s));
    }
    pairs[first].value -= moved;
    beside[first] = lead;
    beside[last] = 0;
}

}  // namespace

std::vector<Eigenpair> eigenpairs(std::vector<std::vector<double>> matrix) {
    constexpr int most_sweeps = 40;  // two or three usually find a value
    const SoftKernels kernels = vector_soft_kernels();
    std::vector<double> beside = reflect_to_band(matrix, kernels);
    std::vector<Eigenpair> pairs(matrix.size());
    for (std::size_t i = 0; i < pairs.size(); ++i)
        pairs[i] = {matrix[i][i], reflected_axis(matrix, i, kernels)};

    const auto joined = [&](std::size_t i) {
        return i + 1 < pairs.size() &&
               square(beside[i]) > 1e-16 * std::abs(pairs[i].value * pairs[i + 1].value);
    };
    for (std::size_t first = 0; first < pairs.size(); ++first) {
        for (int sweep = 0; sweep < most_sweeps && joined(first); ++sweep) {
            std::size_t last = first + 1;
            while (joined(last)) ++last;
            chase_bulge(pairs, beside, first, last);
        }
    }
    std::ranges::stable_sort(pairs, std::greater(), &Eigenpair::value);
    return pairs;
}

}  // namespace tetrachord::sound
