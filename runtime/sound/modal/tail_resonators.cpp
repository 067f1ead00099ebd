#include "runtime/sound/modal/tail_resonators.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tetrachord::sound {
namespace {

using Slots = std::array<float, Tail::max_groups * Tail::max_bands>;

constexpr float parabolas_rms = 0.7303F;  // sqrt(8 / 15)

/// A sine of so many turns, made of parabolas. Only a random shape's mean square and wavelength matter.
float parabolas(float turns) {
    constexpr float rounder = 0x1.8p23F;
    const float part = turns - ((turns + rounder) - rounder);
    return 8 * part * std::max(1 - 2 * std::abs(part), 0.0F);
}

}  // namespace

TailResonators::TailResonators(const Asset& asset) : tail_(asset.tail) {
    constexpr auto turn = static_cast<float>(2 * pi);
    for (const TailResonator& r : tail_.resonators) {
        for (int axis = 0; axis < 3; ++axis) turns_[axis].push_back(r.wavevector[axis] / turn);
        phases_.push_back(r.phase / turn + 0.25F);
        weights_.push_back(std::sqrt(r.share) / parabolas_rms);
        gains_.push_back(r.rms_pattern() / Tail::pattern_unit);
        slots_.push_back(static_cast<std::uint8_t>(r.group * tail_.band_count() + r.band));
    }
}

void TailResonators::excitation(const SurfacePoint& at, Vec3 point_local, Vec3 force_local,
                                std::span<float> out) const noexcept {
    assert(out.size() == slots_.size());
    if (out.empty()) return;
    const float force = length(force_local);
    const Vec3 direction = force > 0 ? force_local / force : Vec3(0);
    const float scale = std::copysign(force, dot(direction, tail_.axes[at.corners[0]]));
    Slots amplitudes{};
    const std::size_t first = tail_.groups[at.corners[0]] * tail_.band_count();
    for (std::size_t band = 0; band < tail_.band_count(); ++band) {
        float strength = 0;
        for (int i = 0; i < 3; ++i)
            strength += at.weights[i] * tail_.strength(at.corners[i], band, direction);
        amplitudes[first + band] = scale * std::sqrt(std::max(strength, 0.0F));
    }
    const auto& [x, y, z] = turns_;
    for (std::size_t r = 0; r < out.size(); ++r)
        out[r] = weights_[r] *
                 parabolas(x[r] * point_local.x + y[r] * point_local.y + z[r] * point_local.z + phases_[r]);
    for (std::size_t r = 0; r < out.size(); ++r) out[r] *= amplitudes[slots_[r]];
}

void TailResonators::radiation(const Acoustics::Blend& direction, std::span<float> out) const noexcept {
    assert(out.size() == slots_.size());
    if (out.empty()) return;
    const std::size_t count = tail_.group_count * tail_.band_count();
    Slots patterns{};
    for (std::size_t i = 0; i < 4; ++i) {
        const std::uint8_t* row = &tail_.patterns[direction.nodes[i] * count];
        for (std::size_t slot = 0; slot < count; ++slot) patterns[slot] += direction.weights[i] * row[slot];
    }
    for (std::size_t r = 0; r < out.size(); ++r) out[r] = gains_[r] * patterns[slots_[r]];
}

}  // namespace tetrachord::sound
