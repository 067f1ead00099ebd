// The inner loops of a soft body's audible motion.
//
// Audible displacements are small, so springs, volume terms and tensions sum to one 3 x 3 block for each pair
// of linked nodes. Nodes go in slices of eight, a node to a lane, and each gathers from its neighbours:
// nothing is scattered. A field holds a slice's eight x, then its y, then its z, and then the next slice.
#pragma once

#include <span>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord::sound {

inline constexpr std::size_t slice_nodes = 8;
inline constexpr std::size_t slice_floats = 3 * slice_nodes;

/// One neighbour of each node in a slice.
struct alignas(32) SpringLinks {
    std::array<Index, slice_nodes> neighbours{};  // the place of each one's first float among the nodes
    std::array<std::array<float, slice_nodes>, 9> block{};  // row by row
};

struct SpringMatrix {
    std::vector<SpringLinks> links;
    std::vector<Index> slice_starts;  // 0, ..., the count of links
};

struct SoftKernels {
    /// Takes `scale` times the matrix times `nodes` from the field `velocity`. The result is the same
    /// `backwards`, which starts with the part of the matrix that the call before left in the nearest cache.
    void (*accelerate)(const SpringMatrix& matrix, const Vec4* nodes, float scale, bool backwards,
                       float* velocity) noexcept;

    /// velocity *= keep;  position = keep position + step velocity;  nodes = position + lead velocity.
    void (*advance)(std::span<float> position, float* velocity, float keep, float step, float lead,
                    Vec4* nodes) noexcept;

    /// A dense matrix, row by row, times `x`, whose size is a multiple of slice_floats.
    void (*project)(const float* rows, std::span<const float> x, std::span<float> out) noexcept;

    /// The same for several vectors of `size` in `xs`. `out` takes `row_count` products for each in turn.
    void (*project_each)(const float* rows, std::size_t row_count, std::span<const float> xs,
                         std::size_t size, float* out) noexcept;

    /// These two find the modes.
    double (*inner)(std::span<const double> a, const double* b) noexcept;
    void (*add_multiple)(std::span<double> to, double factor, const double* from) noexcept;
};

/// to += factor from
inline void add_scaled(std::span<float> to, float factor, const float* from) noexcept {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

/// The plain loops that define what the vector kernels must do.
[[nodiscard]] SoftKernels reference_soft_kernels();

/// The best that this processor can run.
[[nodiscard]] SoftKernels vector_soft_kernels();

}  // namespace tetrachord::sound
