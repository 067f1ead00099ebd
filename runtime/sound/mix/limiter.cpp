#include "runtime/sound/mix/limiter.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace tetrachord::sound {
namespace {

constexpr float release_seconds = 0.12F;  // slow enough not to ride the cycles of a 30 Hz tone
constexpr float no_cut = 1e-5F;

float peak_of(std::span<const float> left, std::span<const float> right) {
    float peak = 0;
    for (std::size_t i = 0; i < left.size(); ++i)
        peak = std::max({peak, std::abs(left[i]), std::abs(right[i])});
    return peak;
}

}  // namespace

Limiter::Limiter(int sample_rate, bool enabled) noexcept
    : enabled_(enabled), release_(std::exp(-1 / (release_seconds * static_cast<float>(sample_rate)))) {}

float Limiter::process(StereoBlock& block) noexcept {
    const auto delay = [](Span& line, Block& samples) {
        std::copy_n(line.end() - look_ahead, look_ahead, line.begin());
        std::ranges::copy(samples, line.begin() + look_ahead);
        std::copy_n(line.begin(), block_frames, samples.begin());
    };
    const float peak = peak_of(block.left, block.right);
    delay(left_, block.left);
    delay(right_, block.right);
    if (enabled_ && (peak > ceiling || cuts_[block_frames] > 0 || cuts_.back() > 0)) apply_gain(block);
    return peak;
}

void Limiter::apply_gain(StereoBlock& block) noexcept {
    std::copy_n(cuts_.end() - look_ahead, look_ahead, cuts_.begin());
    Span peaks;
    for (std::size_t i = 0; i < peaks.size(); ++i)
        peaks[i] = std::max({ceiling, std::abs(left_[i]), std::abs(right_[i])});
    for (int reach = 1; reach < look_ahead;
         reach *= 2) {  // each becomes the highest of look_ahead frames from it
        for (std::size_t i = 0; i + reach < peaks.size(); ++i)
            peaks[i] = std::max(peaks[i], peaks[i + reach]);
    }
    double window = 0;
    for (int i = 0; i < look_ahead; ++i) window += cuts_[i];
    for (int i = 0; i < block_frames; ++i) {
        const float eased = cuts_[look_ahead + i - 1] * release_;
        cuts_[look_ahead + i] =
            std::max(1 - ceiling / std::max(peaks[i], peaks[i + 1]), eased < no_cut ? 0 : eased);
        window += double{cuts_[look_ahead + i]} - cuts_[i];
        const auto gain = static_cast<float>(1 - window / look_ahead);
        block.left[i] =
            std::clamp(block.left[i] * gain, -ceiling, ceiling);  // the clamp takes up rounding only
        block.right[i] = std::clamp(block.right[i] * gain, -ceiling, ceiling);
    }
}

}  // namespace tetrachord::sound
