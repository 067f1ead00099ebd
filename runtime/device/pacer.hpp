#pragma once

#include <algorithm>
#include <chrono>

#include "runtime/device/device.hpp"

namespace tetrachord::device {

inline constexpr double retry_seconds = 1;  // between attempts to open a missing device

[[nodiscard]] inline double steady_seconds() noexcept {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Stands in for a missing device: it pulls samples at the pace of a clock and drops them, so all else goes
/// on as usual.
class Pacer {
public:
    explicit Pacer(int sample_rate) noexcept : rate_(sample_rate) {}

    void skip_to(double now) noexcept { drained_ = static_cast<Frame>(now * rate_); }

    void drain_until(double now, const Pull& pull, std::span<float> scratch) {
        const auto due = static_cast<Frame>(now * rate_);
        if (drained_ < due - rate_ / 4) drained_ = due;  // a long stall is not made up for
        while (drained_ < due) {
            const Frame frames = std::min<Frame>(due - drained_, std::ssize(scratch) / 2);
            pull(scratch.first(2 * frames));
            drained_ += frames;
        }
    }

private:
    int rate_;
    Frame drained_ = 0;
};

}  // namespace tetrachord::device
