#include "runtime/sound/resonator/bank.hpp"

#include <algorithm>
#include <cassert>
#include <complex>
#include <memory>

#include "formats/math.hpp"
#include "runtime/sound/resonator/carrier_plan.hpp"

namespace tetrachord::sound {

ResonatorBank::ResonatorBank(std::size_t size, const Kernels& kernels) : size_(size), kernels_(kernels) {
    const std::size_t count = (size + kernels.pass - 1) / kernels.pass * kernels.pass;
    const std::array arrays{&modes_.re,         &modes_.im,         &modes_.weight,    &modes_.decay,
                            &modes_.gain,       &modes_.wanted,     &modes_.half_cos,  &modes_.half_sin,
                            &modes_.stride_cos, &modes_.stride_sin, &modes_.block_cos, &modes_.block_sin};
    const std::size_t floats = count * (arrays.size() + 2 * kernels.lanes + 2 * node_count);
    storage_.resize(floats + alignof(Block));
    void* start = storage_.data();
    std::size_t room = storage_.size() * sizeof(float);
    auto* next = static_cast<float*>(std::align(alignof(Block), floats * sizeof(float), start, room));
    for (float** array : arrays) {
        *array = next;
        next += count;
    }
    modes_.turns = next;
    modes_.node_turns = next + 2 * kernels.lanes * count;
    carriers_.resize(count);
    modes_.carrier = carriers_.data();
    modes_.count = count;
    static_cast<void>(carrier_plan());
    for (std::size_t mode = 0; mode < count; ++mode) tune(mode, pi / 2);
}

void ResonatorBank::tune(std::size_t mode, double omega) noexcept {
    assert(mode < modes_.count && omega >= 0 && omega <= highest_omega);
    const auto store = [](std::complex<double> turn, float& cosine, float& sine) {
        cosine = static_cast<float>(turn.real());
        sine = static_cast<float>(turn.imag());
    };
    const std::complex<double> half = std::polar(1.0, omega / 2);
    store(half, modes_.half_cos[mode], modes_.half_sin[mode]);

    const std::size_t lanes = kernels_.lanes;
    float* turns = modes_.turns + 2 * lanes * mode;
    std::complex<double> turn = 1;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        turn *= half * half;
        store(turn, turns[lane], turns[lanes + lane]);
    }
    store(turn, modes_.stride_cos[mode], modes_.stride_sin[mode]);
    for (std::size_t frames = lanes; frames < block_frames; frames *= 2) turn *= turn;
    store(turn, modes_.block_cos[mode], modes_.block_sin[mode]);
    modes_.carrier[mode] = tune_to_carrier(omega, modes_.node_turns + 2 * node_count * mode);
}

void ResonatorBank::wake() noexcept {
    for (std::size_t mode = 0; mode < size_; ++mode) {
        if (modes_.wanted[mode] == 0 || modes_.weight[mode] == 0) modes_.weight[mode] = modes_.gain[mode];
        modes_.wanted[mode] = 1;
    }
}

void ResonatorBank::skip(int blocks) noexcept {
    const float frames = static_cast<float>(blocks) * block_frames;
    for (std::size_t mode = 0; mode < size_; ++mode) {
        // exp(-x) as the eighth power of a rational form, which the compiler can vectorise. It is within 0.3%
        // for a fall of 20 dB.
        const float x = modes_.decay[mode] * frames / 8;
        const float left = square(square(square(1 / (1 + x * (1 + x * (0.5F + x / 6))))));
        modes_.re[mode] *= left;
        modes_.im[mode] *= left;
    }
}

void ResonatorBank::silence() noexcept {
    for (float* array : {modes_.re, modes_.im, modes_.weight, modes_.wanted})
        std::fill_n(array, modes_.count, 0.0F);
}

}  // namespace tetrachord::sound
