#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// A signal's past, a block at a time. It allocates only when it is made.
class DelayLine {
public:
    explicit DelayLine(std::size_t longest = 0)
        : size_((longest / block_frames + 2) * block_frames), samples_(size_ + block_frames) {}

    void write(const Block& block) noexcept {
        head_ = (head_ + block_frames) % size_;
        std::ranges::copy(block, &samples_[head_]);
        if (head_ == 0) std::ranges::copy(block, &samples_[size_]);  // so that no read wraps
    }

    /// The block that was last written, as it was `delay` frames earlier.
    [[nodiscard]] std::span<const float> read(std::size_t delay) const noexcept {
        assert(delay + block_frames <= size_);
        return {&samples_[(head_ + size_ - delay) % size_], block_frames};
    }

    void clear() noexcept { std::ranges::fill(samples_, 0.0F); }

private:
    std::size_t size_;
    std::size_t head_ = 0;
    std::vector<float> samples_;
};

}  // namespace tetrachord::sound
