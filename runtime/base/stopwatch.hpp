#pragma once

#include <chrono>

namespace tetrachord {

/// For meters and statistics alone: nothing that is simulated or heard depends on it.
class Stopwatch {
public:
    [[nodiscard]] float milliseconds() const noexcept {
        return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace tetrachord
