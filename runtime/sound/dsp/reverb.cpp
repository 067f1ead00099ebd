#include "runtime/sound/dsp/reverb.hpp"

#include <cmath>

#include "formats/math.hpp"
#include "runtime/base/random.hpp"

namespace tetrachord::sound {
namespace {

// A network has as many modes in a hertz as it has seconds of delay, and each is 2.2 / T60 Hz wide. With as
// much delay as T60 they overlap twofold, and none rings out alone.
constexpr double least_total_delay = 0.3;  // s
constexpr double most_total_delay = 4;     // s; more would be heard as separate echoes

// The diffusers' spreads, in mean delays. Their sum fills the time before the loop's first return.
constexpr std::array diffuser_spreads{0.75, 0.5, 0.1};
constexpr float diffuser_share = 0.96F;  // the root of the mean delays that they stand in for

constexpr double treble_hz = 8000;

/// The pole of the low-pass that keeps `kept` of the amplitude at `omega`.
float pole_keeping(double kept, double omega) {
    if (kept > 0.9999) return 0;
    const double half_sum = (1 - square(kept) * std::cos(omega)) / (1 - square(kept));
    return static_cast<float>(half_sum - std::sqrt(square(half_sum) - 1));
}

/// Multiplies by Hadamard's matrix, which makes each channel four times as large.
void hadamard_mix(std::array<Block, 16>& blocks) {
    for (const std::size_t stride : {1, 4}) {
        for (std::size_t group = 0; group < 4; ++group) {
            Block* first = &blocks[stride == 1 ? 4 * group : group];
            for (int i = 0; i < block_frames; ++i) {
                const float a = first[0][i] + first[stride][i];
                const float b = first[0][i] - first[stride][i];
                const float c = first[2 * stride][i] + first[3 * stride][i];
                const float d = first[2 * stride][i] - first[3 * stride][i];
                first[0][i] = a + c;
                first[stride][i] = b + d;
                first[2 * stride][i] = a - c;
                first[3 * stride][i] = b - d;
            }
        }
    }
}

void copy_scaled(std::span<const float> from, float gain, Block& to) {
    for (int i = 0; i < block_frames; ++i) to[i] = gain * from[i];
}

}  // namespace

Reverb::Reverb(double t60, double treble, double sample_rate)
    : mean_delay_(std::max(std::clamp(t60, least_total_delay, most_total_delay) * sample_rate / channel_count,
                           2.0 * block_frames)) {
    const double decay = t60_times_decay / (t60 * sample_rate);  // nepers a frame
    Random random(1);
    // One delay falls in each sixteenth of the spread, in shuffled order and with any sign.
    const auto lay_out = [&](Lines& lines, double least, double spread) {
        for (std::size_t i = 0; i < channel_count; ++i) {
            const double share = (static_cast<double>(i) + random.uniform(0.1F, 0.9F)) / channel_count;
            const auto delay = static_cast<std::size_t>(least + share * spread);
            const double sign = random.next() % 2 == 0 ? 1 : -1;
            lines[i] = {DelayLine(delay), delay,
                        static_cast<float>(sign * std::exp(-decay * static_cast<double>(delay)) / 4)};
            std::swap(lines[i], lines[random.next() % (i + 1)]);
        }
    };
    for (std::size_t i = 0; i < diffusers_.size(); ++i)
        lay_out(diffusers_[i], 0, diffuser_spreads[i] * mean_delay_);
    lay_out(loop_, mean_delay_ / 2, mean_delay_);

    const double omega = 2 * pi * std::min(treble_hz / sample_rate, 0.4);
    for (std::size_t i = 0; i < channel_count; ++i)
        poles_[i] = pole_keeping(std::pow(4 * std::abs(loop_[i].gain), 1 / treble - 1), omega);
}

void Reverb::absorb_treble(Blocks& blocks) noexcept {
    std::array lows = lows_;
    for (int i = 0; i < block_frames; ++i) {
        for (std::size_t k = 0; k < channel_count; ++k)
            blocks[k][i] = lows[k] = blocks[k][i] + poles_[k] * (lows[k] - blocks[k][i]);
    }
    lows_ = lows;
}

void Reverb::process(std::span<const float> in, StereoBlock& out) noexcept {
    // The impulse's energy ends up spread over all the frames of the loop.
    Blocks diffused;
    for (Block& block : diffused) copy_scaled(in, static_cast<float>(std::sqrt(mean_delay_)), block);
    for (Lines& lines : diffusers_) {
        for (std::size_t k = 0; k < channel_count; ++k) {
            lines[k].past.write(diffused[k]);
            copy_scaled(lines[k].past.read(lines[k].delay), lines[k].gain, diffused[k]);
        }
        hadamard_mix(diffused);
    }

    Blocks returned;
    for (std::size_t k = 0; k < channel_count; ++k)
        copy_scaled(loop_[k].past.read(loop_[k].delay - block_frames), loop_[k].gain, returned[k]);
    if (poles_[0] > 0) absorb_treble(returned);
    copy_scaled(diffused[2], diffuser_share, out.left);
    copy_scaled(diffused[11], diffuser_share, out.right);
    for (std::size_t k = 0; k < channel_count; ++k) {
        // These signs are a bent function, equally unlike every row of the matrix, so no line's echo stands
        // out.
        const float left = (k & k >> 1 & 1) == (k >> 2 & k >> 3 & 1) ? 1 : -1;
        const float right = k % 2 == 0 ? left : -left;
        for (int i = 0; i < block_frames; ++i) {
            out.left[i] += left * returned[k][i];
            out.right[i] += right * returned[k][i];
        }
    }
    hadamard_mix(returned);
    for (std::size_t k = 0; k < channel_count; ++k) {
        for (int i = 0; i < block_frames; ++i) returned[k][i] += diffused[k][i];
        loop_[k].past.write(returned[k]);
    }
}

void Reverb::clear() noexcept {
    for (Lines& lines : diffusers_) {
        for (Line& line : lines) line.past.clear();
    }
    for (Line& line : loop_) line.past.clear();
    lows_ = {};
}

}  // namespace tetrachord::sound
