#include "tools/batch/figures.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tetrachord::batch {

Figures::Figures(const Asset& asset, const Path& file)
    : material(asset.material.name),
      size(asset.facts.upper - asset.facts.lower),
      mass(asset.mass()),
      sounds(asset.can_sound()) {
    if (asset.modes.count() > 0) lowest_hz = asset.modes.frequencies_hz.front();
    const Acoustics& heard = asset.acoustics;
    for (std::size_t i = 0; i < heard.resonator_count(); ++i)
        ring_seconds = std::max(ring_seconds,
                                t60_times_decay / heard.decay_rates[heard.members[heard.member_starts[i]]]);
    std::error_code why;
    const std::uint64_t length = std::filesystem::file_size(file, why);
    bytes = why ? 0 : length;
}

std::string Figures::summary() const {
    std::string text =
        fmt::format("{}, {:.3g} x {:.3g} x {:.3g} m, {} kg", material, size.x, size.y, size.z, rounded(mass));
    if (lowest_hz > 0) text += fmt::format(", lowest mode {:.1f} Hz", lowest_hz);
    if (ring_seconds > 0) text += fmt::format(", rings {} s", rounded(ring_seconds));
    return text +
           (bytes < 1'000'000 ? ", " + rounded(bytes / 1e3) + " kB" : ", " + rounded(bytes / 1e6) + " MB");
}

std::string rounded(double value) {
    if (!std::isnormal(value)) return fmt::format("{}", value);
    return fmt::format("{:.{}f}", value,
                       std::max(0, 2 - static_cast<int>(std::floor(std::log10(std::abs(value))))));
}

}  // namespace tetrachord::batch
