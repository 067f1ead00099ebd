// The resonator bank on Highway, compiled once for each instruction set. reference.cpp defines the
// result.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/sound/dsp/prefetch.hpp"
#include "runtime/sound/resonator/bank.hpp"
#include "runtime/sound/resonator/spectrum_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/sound/resonator/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::sound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Vectors are kept in arrays, which those of unknown length do not allow; such targets take the plain loops.
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || HWY_TARGET == HWY_SVE2_128 || HWY_TARGET == HWY_SCALAR

Kernels target_kernels() {
    return reference_kernels();
}

#else

#include "runtime/sound/resonator/lanes-inl.hpp"
// These use what is above them.
#include "runtime/sound/resonator/drive-inl.hpp"
#include "runtime/sound/resonator/spread-inl.hpp"
#include "runtime/sound/resonator/transform-inl.hpp"
// And this uses the last two.
#include "runtime/sound/resonator/ring-inl.hpp"

Kernels target_kernels() {
    return {.lanes = lanes,
            .pass = drive_width / 2 * lanes,
            .ring = ring,
            .drive = drive_block,
            .add_drive = run_drive<false>};
}

#endif

}  // namespace

void find_kernels(Kernels* kernels) {
    *kernels = target_kernels();
}

}  // namespace tetrachord::sound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::sound {

HWY_EXPORT(find_kernels);  // NOLINT(readability-identifier-naming): Highway names its own table

Kernels vector_kernels() {
    Kernels kernels{};
    HWY_DYNAMIC_DISPATCH(find_kernels)(&kernels);
    return kernels;
}

}  // namespace tetrachord::sound
#endif
