// Live output. A device pulls samples from a callback, on a thread of its own, for as long as it exists.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/result.hpp"
#include "runtime/base/events.hpp"

namespace tetrachord::device {

enum class Backend {
    automatic,  // DirectSound on Windows and SFML elsewhere; silence where there is no sound device
    dsound,
    sfml,
    none,  // silence, pulled in real time
};

/// From "auto", "dsound", "sfml" or "none".
Result<Backend> backend_named(std::string_view name);

struct Settings {
    Backend backend = Backend::automatic;
    int sample_rate = default_sample_rate;
    int latency_ms = 60;  // how much sound is queued; 10 to 1000
};

/// Fills interleaved stereo. It runs on the device's thread, and must not block or throw.
using Pull = std::function<void(std::span<float> stereo)>;

class Device {
public:
    virtual ~Device() = default;

    /// False while there is no sound device, and the samples are pulled only to be dropped.
    [[nodiscard]] virtual bool audible() const = 0;

    /// How often the device has run dry.
    [[nodiscard]] virtual std::uint64_t underruns() const = 0;
};

/// What to tell the user when Device::audible has become `audible`.
[[nodiscard]] std::string describe_change(bool audible);

/// Starts pulling at once. A missing sound device is no error: see Device::audible.
Result<std::unique_ptr<Device>> open(const Settings& settings, Pull pull);

}  // namespace tetrachord::device
