#include "formats/air.hpp"

#include <cmath>

#include "formats/modes.hpp"

namespace tetrachord {
namespace {

constexpr Index max_mask_side = 1 << 16;
constexpr float lengthwise_share = 0.25F;  // of such a resonance's radiation; a crosswise mode has less

bool is_physical(const AirResonance& resonance) {
    return resonance.frequency_hz > 0 && resonance.boundary_rate > 0 && resonance.mouth_rate >= 0;
}

Fault hollow_fault(const Hollow& hollow) {
    if (!(hollow.volume > 0)) return "a hollow has no volume";
    const auto [x, y, z] = hollow.size;
    if (std::max({x, y, z}) > max_mask_side || hollow.mask.size() != (std::uint64_t{x} * y * z + 7) / 8)
        return "a hollow's mask does not match its grid";
    if (hollow.sealed()) return nullptr;
    if (!(hollow.cell > 0)) return "a vessel's grid has no size";
    if (hollow.columns.size() != Hollow::fill_steps * Hollow::column_modes ||
        !std::ranges::all_of(hollow.columns, is_physical)) {
        return "a vessel's resonances are missing or not positive";
    }
    return nullptr;
}

}  // namespace

bool Hollow::contains(Vec3 point_local) const noexcept {
    if (sealed()) return false;
    const Vec3 at = (point_local * axes - corner) / cell;
    if (!all(greaterThanEqual(at, Vec3(0))) || !all(lessThan(at, Vec3(size[0], size[1], size[2]))))
        return false;
    const glm::uvec3 whole(at);
    const std::size_t bit = whole.x + size[0] * (whole.y + std::size_t{size[1]} * whole.z);
    return (mask[bit / 8] >> (bit % 8) & 1) != 0;
}

std::array<ColumnMode, Hollow::column_modes> Hollow::column(float liquid) const noexcept {
    const float air = std::clamp(1 - liquid / volume, 0.0F, 1.0F);
    const float steps = std::min((1 - std::sqrt(air)) * fill_steps, fill_steps - 1.0F);
    const std::size_t step = std::min(static_cast<std::size_t>(steps), fill_steps - 2);
    const auto between = [t = steps - static_cast<float>(step)](float a, float b) {
        return std::lerp(a, b, t);
    };
    std::array<ColumnMode, column_modes> modes;
    for (std::size_t i = 0; i < column_modes; ++i) {
        const ColumnMode& a = columns[step * column_modes + i];
        const ColumnMode& b = columns[(step + 1) * column_modes + i];
        modes[i] = {{1 / between(1 / a.frequency_hz, 1 / b.frequency_hz),
                     between(a.boundary_rate, b.boundary_rate), between(a.mouth_rate, b.mouth_rate)},
                    between(a.transfer, b.transfer)};
    }
    return modes;
}

void Air::excitation(Vec3 point_local, Vec3 push_local, std::span<const float> solved,
                     std::span<float> out) const noexcept {
    const Vec3 moment = cross(point_local, push_local);
    for (std::size_t mode = 0; mode < count(); ++mode)
        out[mode] = dot(modes[mode].translation, push_local) + dot(modes[mode].rotation, moment);
    for (std::size_t i = 0; i < solved.size(); ++i) {
        for (std::size_t mode = 0; mode < count(); ++mode)
            out[mode] += solved[i] * wall_shares[i * count() + mode];
    }
}

void Air::radiation(Vec3 direction_local, std::span<float> out) const noexcept {
    const auto [nodes, weights] = pattern_grid().blend(direction_local);
    for (std::size_t mode = 0; mode < count(); ++mode) {
        out[mode] = 0;
        for (std::size_t i = 0; i < 4; ++i) out[mode] += weights[i] * patterns[nodes[i] * count() + mode];
    }
}

/// A mode that breathes through the mouth follows the nearest lengthwise resonance. One that runs across the
/// vessel does not feel the level.
std::pair<float, float> Air::filled(std::size_t mode, float liquid) const noexcept {
    const AirMode& own = modes[mode];
    const Hollow& hollow = hollows[own.hollow];
    if (hollow.sealed()) return {1, 1};
    const std::span dry = std::span(hollow.columns).first(Hollow::column_modes);
    const auto nearest = std::ranges::min_element(
        dry, {}, [&](const ColumnMode& other) { return std::abs(other.frequency_hz - own.frequency_hz); });
    if (own.mouth_rate < lengthwise_share * nearest->mouth_rate) return {1, 1};
    const ColumnMode wet = hollow.column(liquid)[nearest - dry.begin()];
    return {wet.frequency_hz / nearest->frequency_hz,
            (wet.boundary_rate + wet.mouth_rate) / (nearest->boundary_rate + nearest->mouth_rate)};
}

Fault Air::fault(const Surface& surface, const Modes& solved) const {
    if (count() > max_modes || hollows.size() > count()) return "there are too many modes or hollows";
    for (const Hollow& hollow : hollows) {
        if (const Fault fault = hollow_fault(hollow)) return fault;
    }
    for (const AirMode& mode : modes) {
        if (mode.hollow >= hollows.size()) return "a mode names a hollow that does not exist";
        if (!is_physical(mode) || mode.wall_rate < 0) return "a frequency or decay is not positive";
    }
    if (!std::ranges::is_sorted(modes, {}, &AirMode::frequency_hz)) return "the frequencies do not ascend";
    if (pressure_scales.size() != count() ||
        (!pressures.empty() && pressures.size() != surface.positions.size() * count()))
        return "the pressures do not match the surface";
    if (wall_shares.size() != solved.count() * count()) return "the walls' shares do not match their modes";
    for (const std::vector<float>* field : {&mouth_patterns, &patterns}) {
        if (field->size() != square(pattern_side) * count() || !none_negative(*field))
            return "the radiation patterns do not match the modes";
    }
    return nullptr;
}

}  // namespace tetrachord
