// A soft body's springs on Highway, compiled once for each instruction set. soft_reference.cpp defines the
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

template <std::size_t Count>
HWY_INLINE void project_rows(const float* rows, std::span<const float> x, float* out) {
    std::array<V, Count> sums;
    for (V& sum : sums) sum = hn::Zero(d);
    for (std::size_t i = 0; i < x.size(); i += lanes) {
        const V values = hn::LoadU(d, &x[i]);
        HWY_UNROLL(8)
        for (std::size_t row = 0; row < Count; ++row)
            sums[row] = hn::MulAdd(hn::LoadU(d, rows + row * x.size() + i), values, sums[row]);
    }
    for (std::size_t row = 0; row < Count; ++row) out[row] = hn::GetLane(hn::SumOfLanes(d, sums[row]));
}

void project(const float* rows, std::span<const float> x, std::span<float> out) noexcept {
    constexpr std::size_t at_once = 5;
    std::size_t row = 0;
    for (; row + at_once <= out.size(); row += at_once)
        project_rows<at_once>(rows + row * x.size(), x, &out[row]);
    for (; row < out.size(); ++row) project_rows<1>(rows + row * x.size(), x, &out[row]);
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
    return {accelerate, advance, project, inner, add_multiple};
}

#else  // 32-bit Arm and WebAssembly

SoftKernels target_soft_kernels() {
    const SoftKernels plain = reference_soft_kernels();
    return {accelerate, advance, project, plain.inner, plain.add_multiple};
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
