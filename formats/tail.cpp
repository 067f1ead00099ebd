#include "formats/tail.hpp"

#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord {
namespace {

const std::array<float, 256> level_shares = [] {
    std::array<float, 256> shares{};
    for (int level = 1; level < 256; ++level)
        shares[level] = std::exp2(static_cast<float>(level - 255) / Tail::level_steps);
    return shares;
}();

bool is_possible(const TailResonator& r) {
    constexpr float huge = 1e12F;
    return r.frequency_hz > 0 && r.frequency_hz < huge && r.radiation_rate >= 0 &&
           r.decay_rate >= r.radiation_rate && r.decay_rate < huge && r.modes > 1 / huge && r.share >= 0 &&
           r.share < huge && r.normal_square >= 0 && length(r.wavevector) + std::abs(r.phase) < huge;
}

}  // namespace

Fault Coverage::fault(const Surface& surface) const {
    if (left_out_hz < 0 || !none_negative(complete_to_hz)) return "a frequency is negative";
    const bool matches = complete_to_hz.empty() || complete_to_hz.size() == surface.positions.size();
    return matches ? nullptr : "the limits do not match the surface";
}

float TailResonator::rms_pattern() const noexcept {
    return std::sqrt(static_cast<float>(air_density * sound_speed / (2 * pi)) * radiation_rate);
}

double Tail::mode_count() const noexcept {
    double count = 0;
    for (const TailResonator& r : resonators) count += r.modes;
    return count;
}

float Tail::strength(std::size_t vertex, std::size_t band, Vec3 direction_local) const noexcept {
    const std::uint8_t* level = &levels[(vertex * band_count() + band) * 2];
    const float along = square(dot(axes[vertex], direction_local));
    return top_strength * std::lerp(level_shares[level[1]], level_shares[level[0]], along);
}

Fault Tail::fault(const Surface& surface, const Acoustics& acoustics) const {
    if (edges_hz.size() < 2 || band_count() > max_bands || !all_positive(edges_hz) ||
        std::ranges::adjacent_find(edges_hz, std::greater_equal<>()) != edges_hz.end()) {
        return "the bands are not positive and ascending";
    }
    if (group_count > max_groups || resonators.size() > max_resonators) return "it is too large";
    const std::size_t vertices = surface.positions.size();
    if (vertices == 0 || groups.size() != vertices || axes.size() != vertices ||
        levels.size() != 2 * vertices * band_count()) {
        return "the strengths do not match the surface";
    }
    if (acoustics.empty() || patterns.size() != square(acoustics.pattern_side) * group_count * band_count())
        return "the patterns do not match the acoustics";
    const auto is_placed = [&](const TailResonator& r) {
        return r.group < group_count && r.band < band_count();
    };
    if (std::ranges::max(groups) >= group_count || !std::ranges::all_of(resonators, is_placed))
        return "a group or a band does not exist";
    const auto is_unit = [](const Vec3& axis) { return std::abs(length(axis) - 1) < 1e-3F; };
    if (top_strength < 0 || !std::ranges::all_of(axes, is_unit) ||
        !std::ranges::all_of(resonators, is_possible))
        return "a strength, an axis or a resonator is impossible";
    return nullptr;
}

double point_mobility(const Asset& asset, std::size_t vertex, Vec3 direction_local, double from_hz,
                      double to_hz) noexcept {
    double strength = 0;
    for (std::size_t mode = 0; mode < asset.modes.count(); ++mode) {
        const double hz = asset.modes.frequencies_hz[mode];
        if (hz >= from_hz && hz < to_hz)
            strength += square(dot(asset.modes.shape(mode, vertex), direction_local));
    }
    const Tail& tail = asset.tail;
    for (const TailResonator& r : tail.resonators) {
        if (r.group == tail.groups[vertex] && r.frequency_hz >= from_hz && r.frequency_hz < to_hz)
            strength += r.share * tail.strength(vertex, r.band, direction_local);
    }
    return strength / (4 * (to_hz - from_hz));
}

}  // namespace tetrachord
