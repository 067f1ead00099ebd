#include "runtime/sound/sources/vessel_air.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {
namespace {

// A stream opens and closes a dent where it lands, and so pumps the air. We take that flow as noise, flat up
// to the rate at which the stream would break into drops and falling by 6 dB an octave above it, so the
// pressure is flat there. Its size and its upper limit are our own estimates.
constexpr float pumped_share = 0.5F;  // rms, of the stream's own flow
constexpr float drop_spacing = 4.5F;  // in diameters of the stream (Rayleigh, 1878)
constexpr float highest_hiss_hz = 3000;

constexpr float stream_hold_seconds = 0.1F;
constexpr float vessel_glide_seconds = 0.015F;  // about a tick
constexpr float vessel_died_away = 1e-7F;       // of full scale

/// Open water sends its power into half of space, and a mouth into all of it.
constexpr float mouth_spreading = 1 / std::numbers::sqrt2_v<float>;

float glide_share(float sample_rate) {
    return block_frames / (block_frames + vessel_glide_seconds * sample_rate);
}

}  // namespace

void VesselAir::set(const AirColumn& column) noexcept {
    column_ = column;
    stream_age_ = 0;
    for (std::size_t i = 0; i < filters_.size() && !sounding_; ++i) filters_[i].tuning = column.resonances[i];
    is_set_ = true;
    sounding_ = sounding_ || column.flow > 0;
}

void VesselAir::add_stream(float sample_rate, Vec2 gains, StereoBlock& out) noexcept {
    constexpr auto pi_f = static_cast<float>(pi);
    stream_age_ += block_frames / sample_rate;
    const float flow = stream_age_ < stream_hold_seconds ? column_.flow : 0;
    const float speed = std::max(column_.speed, 0.01F);
    const float diameter = std::max(std::sqrt(4 * column_.flow / (pi_f * speed)), 1e-3F);
    const float corner_hz = speed / (drop_spacing * diameter);

    // In Pa at 1 m for each root of a hertz. Noise from -1 to 1 has the root of 2 / (3 sample_rate).
    const float density =
        static_cast<float>(air_density) * pumped_share * flow * std::sqrt(2 * corner_hz / pi_f);
    const Vec2 from = densities_;
    densities_ += (gains * density * std::sqrt(1.5F * sample_rate) - from) * glide_share(sample_rate);
    if (flow == 0 && length(densities_) < vessel_died_away) densities_ = Vec2(0);
    if (from == Vec2(0) && densities_ == Vec2(0)) return;

    const float rumble_rate = 1 - std::exp(-2 * pi_f * corner_hz / sample_rate);
    const float hiss_rate = 1 - std::exp(-2 * pi_f * highest_hiss_hz / sample_rate);
    for (int frame = 0; frame < block_frames; ++frame) {
        hiss_ += hiss_rate * (random_.uniform(-1, 1) - hiss_);
        rumble_ += rumble_rate * (hiss_ - rumble_);
        const Vec2 sample =
            mix(from, densities_, static_cast<float>(frame + 1) / block_frames) * (hiss_ - rumble_);
        out.left[frame] += sample.x;
        out.right[frame] += sample.y;
    }
}

void VesselAir::Filter::add_resonance(float sample_rate, float pitch, const StereoBlock& in,
                                      StereoBlock& out) noexcept {
    const float omega = static_cast<float>(2 * pi) * tuning.frequency_hz;
    const float turn = omega * pitch / sample_rate;
    const float g = std::tan(std::min(turn, static_cast<float>(highest_omega)) / 2);
    const float damping = std::min(2 * tuning.decay_rate / omega, 2.0F);  // 1 / Q
    const float scale = 1 / (1 + g * (g + damping));
    // What passes straight through is 1 of the gain.
    const float weight = turn < highest_omega ? std::max(tuning.gain - 1, 0.0F) * damping : 0;
    for (int frame = 0; frame < block_frames; ++frame) {
        const Vec2 passed = scale * (band + g * (Vec2(in.left[frame], in.right[frame]) - low));
        band = 2.0F * passed - band;
        low += 2 * g * passed;
        out.left[frame] += weight * passed.x;
        out.right[frame] += weight * passed.y;
    }
}

void VesselAir::render(float sample_rate, float pitch, Vec2 gains, StereoBlock& out) noexcept {
    if (!is_set_) return;
    add_stream(sample_rate, gains, out);
    for (Block* ear : {&out.left, &out.right}) {
        for (float& sample : *ear) sample *= mouth_spreading;
    }
    const StereoBlock in = out;
    const float share = glide_share(sample_rate);
    sounding_ = densities_ != Vec2(0);
    for (std::size_t i = 0; i < filters_.size(); ++i) {
        Filter& filter = filters_[i];
        const auto [hz, rate, gain] = column_.resonances[i];
        filter.tuning = {std::lerp(filter.tuning.frequency_hz, hz, share),
                         std::lerp(filter.tuning.decay_rate, rate, share),
                         std::lerp(filter.tuning.gain, gain, share)};
        filter.add_resonance(sample_rate, pitch, in, out);
        if (length(filter.band) + length(filter.low) < vessel_died_away) filter.band = filter.low = Vec2(0);
        sounding_ = sounding_ || filter.low != Vec2(0);
    }
}

void VesselAir::reset() noexcept {
    for (Filter& filter : filters_) filter.band = filter.low = Vec2(0);
    densities_ = Vec2(0);
    column_.flow = 0;
    sounding_ = false;
}

}  // namespace tetrachord::sound
