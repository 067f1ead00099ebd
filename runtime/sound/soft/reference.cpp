#include <numeric>

#include "runtime/sound/soft/kernels.hpp"

namespace tetrachord::sound {
namespace {

void plain_accelerate(const SpringMatrix& matrix, const Vec4* nodes, float scale, bool /*backwards*/,
                      float* velocity) noexcept {
    for (std::size_t slice = 0; slice + 1 < matrix.slice_starts.size(); ++slice, velocity += slice_floats) {
        for (Index link = matrix.slice_starts[slice]; link < matrix.slice_starts[slice + 1]; ++link) {
            const auto& [neighbours, block] = matrix.links[link];
            for (std::size_t lane = 0; lane < slice_nodes; ++lane) {
                for (int i = 0; i < 9; ++i)
                    velocity[i / 3 * slice_nodes + lane] -=
                        scale * block[i][lane] * nodes[neighbours[lane] / 4][i % 3];
            }
        }
    }
}

void plain_advance(std::span<float> position, float* velocity, float keep, float step, float lead,
                   Vec4* nodes) noexcept {
    for (std::size_t i = 0; i < position.size(); ++i) {
        velocity[i] *= keep;
        position[i] = keep * position[i] + step * velocity[i];
        const auto axis = static_cast<int>(i % slice_floats / slice_nodes);
        nodes[i / slice_floats * slice_nodes + i % slice_nodes][axis] = position[i] + lead * velocity[i];
    }
}

void plain_project(const float* rows, std::span<const float> x, std::span<float> out) noexcept {
    for (std::size_t row = 0; row < out.size(); ++row)
        out[row] = std::inner_product(x.begin(), x.end(), rows + row * x.size(), 0.0F);
}

void plain_project_each(const float* rows, std::size_t row_count, std::span<const float> xs, std::size_t size,
                        float* out) noexcept {
    for (std::size_t i = 0; i < xs.size() / size; ++i)
        plain_project(rows, xs.subspan(i * size, size), {out + i * row_count, row_count});
}

double plain_inner(std::span<const double> a, const double* b) noexcept {
    return std::inner_product(a.begin(), a.end(), b, 0.0);
}

void plain_add_multiple(std::span<double> to, double factor, const double* from) noexcept {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

}  // namespace

SoftKernels reference_soft_kernels() {
    return {plain_accelerate,   plain_advance, plain_project,
            plain_project_each, plain_inner,   plain_add_multiple};
}

}  // namespace tetrachord::sound
