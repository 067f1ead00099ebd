#include "runtime/sound/resonator/bank.hpp"

#include <algorithm>
#include <cassert>
#include <complex>
#include <memory>

#include "formats/math.hpp"
#include "runtime/sound/resonator/spectrum_plan.hpp"

namespace tetrachord::sound {

ResonatorBank::ResonatorBank(std::size_t size, const Kernels& kernels) : kernels_(kernels) {
    const std::size_t pass = std::max<std::size_t>(kernels.pass, 2);  // so that the floats are aligned
    const std::size_t count = (size + pass - 1) / pass * pass;
    // The working set comes first: the places, and these up to `half_cos`.
    const std::array arrays{&modes_.re,         &modes_.im,       &modes_.weight,     &modes_.decay,
                            &modes_.gain,       &modes_.wanted,   &modes_.middle_cos, &modes_.middle_sin,
                            &modes_.bin_offset, &modes_.half_cos, &modes_.half_sin,   &modes_.stride_cos,
                            &modes_.stride_sin};
    const std::size_t bytes =
        count * (sizeof(std::uint16_t) + sizeof(float) * (arrays.size() + 2 * kernels.lanes));
    storage_.resize(bytes + alignof(Block));
    void* start = storage_.data();
    std::size_t room = storage_.size();
    modes_.bin_place = static_cast<std::uint16_t*>(std::align(alignof(Block), bytes, start, room));
    auto* next = reinterpret_cast<float*>(modes_.bin_place + count);
    for (float** array : arrays) {
        *array = next;
        next += count;
    }
    modes_.turns = next;
    modes_.size = size;
    modes_.count = count;
    static_cast<void>(spectrum_plan());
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
    for (std::size_t frames = lanes; frames < block_frames / 2; frames *= 2) turn *= turn;
    store(turn, modes_.middle_cos[mode], modes_.middle_sin[mode]);
    const SpectrumPlace place = place_in_spectrum(omega);
    modes_.bin_place[mode] = static_cast<std::uint16_t>(place.first);
    modes_.bin_offset[mode] = place.offset;
}

void ResonatorBank::wake() noexcept {
    for (std::size_t mode = 0; mode < size(); ++mode) {
        if (modes_.wanted[mode] == 0 || modes_.weight[mode] == 0) modes_.weight[mode] = modes_.gain[mode];
        modes_.wanted[mode] = 1;
    }
}

void ResonatorBank::skip(std::int64_t blocks) noexcept {
    const float frames = static_cast<float>(blocks) * block_frames;
    for (std::size_t mode = 0; mode < size(); ++mode) {
        const float left = left_after(modes_.decay[mode] * frames);
        modes_.re[mode] *= left;
        modes_.im[mode] *= left;
    }
}

void ResonatorBank::silence() noexcept {
    for (float* array : {modes_.re, modes_.im, modes_.weight, modes_.wanted})
        std::fill_n(array, modes_.count, 0.0F);
}

}  // namespace tetrachord::sound
