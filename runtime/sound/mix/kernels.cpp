#include "runtime/sound/mix/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/sound/mix/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::sound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

bool is_within(const Block& block, float limit) noexcept {
    const hn::CappedTag<float, 16> d;
    auto within = hn::FirstN(d, hn::Lanes(d));
    for (std::size_t i = 0; i < block.size(); i += hn::Lanes(d)) {
        within = hn::And(within, hn::Lt(hn::Abs(hn::Load(d, &block[i])), hn::Set(d, limit)));
    }
    return hn::AllTrue(d, within);
}

float mean_square(const Block& block) noexcept {
    const hn::CappedTag<float, 16> d;
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < block.size(); i += hn::Lanes(d))
        sum = hn::MulAdd(hn::Load(d, &block[i]), hn::Load(d, &block[i]), sum);
    return hn::GetLane(hn::SumOfLanes(d, sum)) / block_frames;
}

void add_ramped(std::span<const float> in, float from, float to, float* out) noexcept {
    const hn::CappedTag<float, 16> d;
    const float slope = (to - from) / static_cast<float>(in.size());
    auto frames = hn::Iota(d, 1);
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= in.size(); i += hn::Lanes(d)) {
        const auto gain = hn::MulAdd(hn::Set(d, slope), frames, hn::Set(d, from));
        hn::StoreU(hn::MulAdd(gain, hn::LoadU(d, &in[i]), hn::LoadU(d, out + i)), d, out + i);
        frames = hn::Add(frames, hn::Set(d, static_cast<float>(hn::Lanes(d))));
    }
    for (; i < in.size(); ++i) out[i] += (from + slope * static_cast<float>(i + 1)) * in[i];
}

void interpolate(const Sinc& sinc, const float* samples, double start, double step,
                 std::span<float> out) noexcept {
    const hn::CappedTag<float, 8> d;
    static_assert(2 * Sinc::reach % 8 == 0);
    for (int frame = 0; frame < std::ssize(out); ++frame) {
        const double at = (start + frame * step) * Sinc::phases;
        const auto whole = static_cast<unsigned>(at);
        const auto between = hn::Set(d, static_cast<float>(at - whole));
        const Sinc::Weights& before = sinc.row(whole % Sinc::phases);
        const Sinc::Weights& after = sinc.row(whole % Sinc::phases + 1);
        const float* window = samples + whole / Sinc::phases + 1 - Sinc::reach;
        auto sum = hn::Zero(d);
        for (std::size_t i = 0; i < before.size(); i += hn::Lanes(d)) {
            const auto weight = hn::LoadU(d, &before[i]);
            sum = hn::MulAdd(hn::MulAdd(between, hn::Sub(hn::LoadU(d, &after[i]), weight), weight),
                             hn::LoadU(d, window + i), sum);
        }
        out[frame] = hn::GetLane(hn::SumOfLanes(d, sum));
    }
}

}  // namespace

void find_mix_kernels(MixKernels* kernels) {
    *kernels = {is_within, mean_square, add_ramped, interpolate};
}

}  // namespace tetrachord::sound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::sound {

HWY_EXPORT(find_mix_kernels);  // NOLINT(readability-identifier-naming): Highway names its own table

MixKernels mix_kernels() {
    MixKernels kernels{};
    HWY_DYNAMIC_DISPATCH(find_mix_kernels)(&kernels);
    return kernels;
}

}  // namespace tetrachord::sound
#endif
