// A soft body's springs on Highway, compiled once for each instruction set. reference.cpp defines the
// result.
#include "runtime/sound/soft/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/sound/soft/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "runtime/base/node_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tetrachord::sound::HWY_NAMESPACE {
namespace {

#if TETRACHORD_HAS_NODE_LANES

using namespace node_lanes::HWY_NAMESPACE;

HWY_INLINE V add_row(V sum, const SpringLinks& links, std::size_t row, std::size_t lane, const V3& node) {
    const auto* entries = &links.block[3 * row];
    sum = hn::MulAdd(hn::Load(d, &entries[0][lane]), node.x, sum);
    sum = hn::MulAdd(hn::Load(d, &entries[1][lane]), node.y, sum);
    return hn::MulAdd(hn::Load(d, &entries[2][lane]), node.z, sum);
}

HWY_INLINE V3 add_pulls(const V3& sum, const SpringLinks& links, std::size_t lane, const Vec4* nodes) {
    const V3 node = to_lanes(load_rows(nodes, &links.neighbours[lane]));
    return {add_row(sum.x, links, 0, lane, node), add_row(sum.y, links, 1, lane, node),
            add_row(sum.z, links, 2, lane, node)};
}

HWY_INLINE void take(V force, V scale, float* velocity) {
    hn::StoreU(hn::NegMulAdd(scale, force, hn::LoadU(d, velocity)), d, velocity);
}

void accelerate(const SpringMatrix& matrix, const Vec4* nodes, float scale, bool backwards,
                float* velocity) noexcept {
    const Index* starts = matrix.slice_starts.data();
    const SpringLinks* first = matrix.links.data();
    const std::size_t slices = matrix.slice_starts.size() - 1;
    for (std::size_t turn = 0; turn < slices; ++turn) {
        const std::size_t slice = backwards ? slices - 1 - turn : turn;
        const SpringLinks* end = first + starts[slice + 1];
        for (std::size_t lane = 0; lane < slice_nodes; lane += lanes) {
            // Two sums, so that neither waits for its last addition.
            V3 even{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
            V3 odd = even;
            const SpringLinks* links = first + starts[slice];
            for (; end - links > 1; links += 2) {
                even = add_pulls(even, links[0], lane, nodes);
                odd = add_pulls(odd, links[1], lane, nodes);
            }
            if (links != end) even = add_pulls(even, *links, lane, nodes);
            float* own = velocity + slice * slice_floats + lane;
            take(even.x + odd.x, all(scale), own);
            take(even.y + odd.y, all(scale), own + slice_nodes);
            take(even.z + odd.z, all(scale), own + 2 * slice_nodes);
        }
    }
}

HWY_INLINE V advance_axis(float* position, float* velocity, float keep, float step, float lead) {
    const V speed = hn::LoadU(d, velocity) * all(keep);
    const V place = hn::MulAdd(all(step), speed, hn::LoadU(d, position) * all(keep));
    hn::StoreU(speed, d, velocity);
    hn::StoreU(place, d, position);
    return hn::MulAdd(all(lead), speed, place);
}

void advance(std::span<float> position, float* velocity, float keep, float step, float lead,
             Vec4* nodes) noexcept {
    for (std::size_t slice = 0; slice < position.size(); slice += slice_floats) {
        for (std::size_t x = slice; x < slice + slice_nodes; x += lanes, nodes += lanes) {
            const std::size_t y = x + slice_nodes;
            const std::size_t z = y + slice_nodes;
            const V3 led{advance_axis(&position[x], velocity + x, keep, step, lead),
                         advance_axis(&position[y], velocity + y, keep, step, lead),
                         advance_axis(&position[z], velocity + z, keep, step, lead)};
            for_each_node(to_rows(led), StoreInOrder{nodes});
        }
    }
}

/// So many rows times so many vectors, whose sums all stay in registers. A few sums would each wait for its
/// last addition, so they are kept in three parts.
template <std::size_t RowCount, std::size_t VectorCount>
HWY_INLINE void project_tile(const float* rows, const float* xs, std::size_t size, float* out,
                             std::size_t out_stride) {
    constexpr std::size_t count = RowCount * VectorCount;
    constexpr std::size_t parts = count <= 4 ? 3 : 1;
    std::array<V, parts * count> sums;
    for (V& sum : sums) sum = hn::Zero(d);
    for (std::size_t at = 0; at < size; at += parts * lanes) {
        HWY_UNROLL(12)
        for (std::size_t k = 0; k < sums.size(); ++k) {
            const std::size_t i = at + k / count * lanes;
            sums[k] = hn::MulAdd(hn::LoadU(d, rows + k % RowCount * size + i),
                                 hn::LoadU(d, xs + k % count / RowCount * size + i), sums[k]);
        }
    }
    HWY_UNROLL(12)
    for (std::size_t k = 0; k < count; ++k) {
        V sum = sums[k];
        for (std::size_t part = 1; part < parts; ++part) sum = sum + sums[part * count + k];
        out[k / RowCount * out_stride + k % RowCount] = hn::GetLane(hn::SumOfLanes(d, sum));
    }
}

template <std::size_t RowCount>
HWY_INLINE void project_rows(const float* rows, std::span<const float> xs, std::size_t size, float* out,
                             std::size_t out_stride) {
    constexpr std::size_t at_once = 3;
    std::size_t at = 0;
    for (; at + at_once * size <= xs.size(); at += at_once * size, out += at_once * out_stride)
        project_tile<RowCount, at_once>(rows, &xs[at], size, out, out_stride);
    for (; at < xs.size(); at += size, out += out_stride)
        project_tile<RowCount, 1>(rows, &xs[at], size, out, out_stride);
}

void project_each(const float* rows, std::size_t row_count, std::span<const float> xs, std::size_t size,
                  float* out) noexcept {
    constexpr std::size_t at_once = 4;
    std::size_t row = 0;
    for (; row + at_once <= row_count; row += at_once)
        project_rows<at_once>(rows + row * size, xs, size, out + row, row_count);
    for (; row < row_count; ++row) project_rows<1>(rows + row * size, xs, size, out + row, row_count);
}

void project(const float* rows, std::span<const float> x, std::span<float> out) noexcept {
    project_each(rows, out.size(), x, x.size(), out.data());
}

#if HWY_HAVE_FLOAT64

constexpr hn::CappedTag<double, 4> wide;
constexpr std::size_t wide_lanes = hn::MaxLanes(wide);

double inner(std::span<const double> a, const double* b) noexcept {
    std::array<hn::Vec<decltype(wide)>, 4> sums;
    for (auto& sum : sums) sum = hn::Zero(wide);
    std::size_t i = 0;
    while (i + sums.size() * wide_lanes <= a.size()) {
        for (auto& sum : sums) {
            sum = hn::MulAdd(hn::LoadU(wide, &a[i]), hn::LoadU(wide, b + i), sum);
            i += wide_lanes;
        }
    }
    for (; i + wide_lanes <= a.size(); i += wide_lanes)
        sums[0] = hn::MulAdd(hn::LoadU(wide, &a[i]), hn::LoadU(wide, b + i), sums[0]);
    double total = hn::GetLane(hn::SumOfLanes(wide, (sums[0] + sums[1]) + (sums[2] + sums[3])));
    for (; i < a.size(); ++i) total += a[i] * b[i];
    return total;
}

void add_multiple(std::span<double> to, double factor, const double* from) noexcept {
    std::size_t i = 0;
    HWY_UNROLL(4)
    for (; i + wide_lanes <= to.size(); i += wide_lanes)
        hn::StoreU(hn::MulAdd(hn::Set(wide, factor), hn::LoadU(wide, from + i), hn::LoadU(wide, &to[i])),
                   wide, &to[i]);
    for (; i < to.size(); ++i) to[i] += factor * from[i];
}

SoftKernels target_soft_kernels() {
    return {accelerate, advance, project, project_each, inner, add_multiple};
}

#else  // 32-bit Arm and WebAssembly

SoftKernels target_soft_kernels() {
    const SoftKernels plain = reference_soft_kernels();
    return {accelerate, advance, project, project_each, plain.inner, plain.add_multiple};
}

#endif

#else

SoftKernels target_soft_kernels() {
    return reference_soft_kernels();
}

#endif

}  // namespace

void find_soft_kernels(SoftKernels* kernels) {
    *kernels = target_soft_kernels();
}

}  // namespace tetrachord::sound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::sound {

HWY_EXPORT(find_soft_kernels);  // NOLINT(readability-identifier-naming): Highway names its own table

SoftKernels vector_soft_kernels() {
    SoftKernels kernels{};
    HWY_DYNAMIC_DISPATCH(find_soft_kernels)(&kernels);
    return kernels;
}

}  // namespace tetrachord::sound
#endif
