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

void add_ramped(const Block& in, float from, float to, Block& out) noexcept {
    const hn::CappedTag<float, 16> d;
    const auto slope = hn::Set(d, (to - from) / block_frames);
    auto frames = hn::Iota(d, 1);
    for (std::size_t i = 0; i < in.size(); i += hn::Lanes(d)) {
        const auto gain = hn::MulAdd(slope, frames, hn::Set(d, from));
        hn::Store(hn::MulAdd(gain, hn::Load(d, &in[i]), hn::Load(d, &out[i])), d, &out[i]);
        frames = hn::Add(frames, hn::Set(d, static_cast<float>(hn::Lanes(d))));
    }
}

void interpolate(const Sinc& sinc, const float* samples, double start, double step, Block& out) noexcept {
    const hn::CappedTag<float, 8> d;
    static_assert(2 * Sinc::reach % 8 == 0);
    for (int frame = 0; frame < block_frames; ++frame) {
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
    *kernels = {is_within, add_ramped, interpolate};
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
