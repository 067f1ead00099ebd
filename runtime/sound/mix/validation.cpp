#include "runtime/sound/mix/validation.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/mix/room_voice.hpp"
#include "runtime/sound/wav.hpp"

#include "runtime/base/pose_check.hpp"

namespace tetrachord::sound {
namespace {

constexpr float farthest = 1e9F;  // m; a squared distance must not overflow
constexpr float hardest = 1e12F;  // N, or N s
constexpr float fastest = 1e6F;   // m/s

bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

bool is_bounded(Vec3 v, float limit) {
    return all(lessThanEqual(abs(v), Vec3(limit)));
}

bool is_usable(const VoiceTouch& touch) {
    return is_bounded(touch.point_local, farthest) && is_bounded(touch.push_local, 2) &&
           is_bounded(touch.drag_local, 20) && within(touch.curvature, -farthest, farthest);
}

}  // namespace

bool is_usable(const Pose& pose) noexcept {
    return is_valid(pose, farthest);
}

bool is_usable(const VoiceImpact& impact) noexcept {
    return is_usable(impact.a) && is_usable(impact.b) && within(impact.impulse, 1e-20, hardest) &&
           within(impact.speed, 1e-9, fastest) && within(impact.restitution, 0, 1) &&
           within(impact.rebound_seconds, 0, 10);
}

bool is_usable(const VoiceContact& contact) noexcept {
    return is_usable(contact.a) && is_usable(contact.b) && within(contact.load, 0, hardest) &&
           within(contact.slip_speed, 0, fastest) && within(contact.travel_speed_a, 0, fastest) &&
           within(contact.travel_speed_b, 0, fastest);
}

bool is_usable(const Bubble& bubble) noexcept {
    return is_bounded(bubble.position, farthest) && within(bubble.depth, 0, farthest) &&
           within(bubble.radius, min_bubble_radius, max_bubble_radius) && within(bubble.wall_speed, 0, 100);
}

bool is_usable(const NodeForce& force) noexcept {
    const ContactPatch& patch = force.patch;
    return within(patch.radius, 0, 1e4) && within(patch.flattening, 0, 2) && within(patch.speed, 0, 1e4) &&
           within(patch.restitution, 0, 1) && within(patch.pressure, -1e9, 1e9) &&
           within(patch.swelling, 1e-3, 1e3) && within(force.duration, 0, 10) &&
           within(force.energy, 0, square(hardest)) && is_bounded(force.impulse_local, hardest) &&
           std::ranges::all_of(force.shares, [](float share) { return within(share, -2, 2); });
}

bool is_usable(const FluidLoading& load) noexcept {
    return std::ranges::all_of(load.factors, [](const FluidLoading::Factors& factors) {
        return within(factors.pitch, 1.0 / 64, 1) && within(factors.decay, 0.000999, 1);
    });
}

bool is_usable(const VesselFill& fill) noexcept {
    return within(fill.liquid, 0, farthest);
}

bool is_usable(const AirColumn& column) noexcept {
    return is_bounded(column.position, farthest) && within(column.flow, 0, 1000) &&
           within(column.speed, 0, 1000) &&
           std::ranges::all_of(column.resonances, [](const AirColumn::Resonance& resonance) {
               return within(resonance.frequency_hz, 0.01, 1e9) && within(resonance.decay_rate, 1e-6, 1e20) &&
                      within(resonance.gain, 0, 1e4);
           });
}

bool is_usable(const Controls& controls) noexcept {
    return within(controls.gain, 0, 1000) && within(controls.pitch, 1.0 / 64, 64) &&
           within(controls.decay, 0.000999, 1000) && within(controls.brightness, -24, 24);
}

bool is_usable_gain(float decibels) noexcept {
    return within(decibels, -200, 120);
}

Status check(const Settings& settings) {
    if (!within(settings.sample_rate, 8000, 192000)) {
        return Error::of("the sample rate cannot be " + std::to_string(settings.sample_rate) + " Hz",
                         "Use 8000 to 192000, such as 44100, 48000 or 96000");
    }
    if (!is_usable_gain(settings.gain_db)) return Error::of("the gain is out of range", "Use -200 to 120 dB");
    if (!within(settings.tick_seconds, 1e-4, 1))
        return Error::of("the tick is out of range", "Use 0.0001 to 1 s");
    if (!within(settings.max_voices, 1, 1 << 20) || !within(settings.max_events, 16, 1 << 22)) {
        return Error::of("a capacity is out of range", "Use 1 to 1048576 voices and 16 to 4194304 events");
    }
    return {};
}

Status check(const VoiceDef& voice) {
    TETRACHORD_TRY(check_pose(voice.pose, farthest));
    if (!is_usable(voice.controls)) {
        return Error::of(
            "a sound control is out of range",
            "Use gain 0 to 1000, pitch 1/64 to 64, decay 0.001 to 1000 and brightness -24 to 24");
    }
    return {};
}

Status check(const BodyDef& body) {
    const Material& material = body.material;
    if (!body.model && !(within(material.young, 1, 1e15) && within(material.poisson, -0.999, 0.5) &&
                         within(material.roughness, 0, 1) && within(material.roughness_slope, 0, 8))) {
        return Error::of("a body has neither a model nor a usable material", "Give it one or the other");
    }
    return check(body.voice);
}

Status check(const OscillatorDef& oscillator) {
    if (!within(oscillator.frequency_hz, 1, 24000))
        return Error::of("the frequency is out of range", "Use 1 to 24000 Hz");
    if (!within(oscillator.level, 0, 1000)) return Error::of("the level is out of range", "Use 0 to 1000");
    return check(oscillator.voice);
}

Status check(const RoomDef& room) {
    constexpr double least_absorption = 0.005;  // half that of polished stone
    if (!all(greaterThanEqual(room.size, Vec3(1))) || !is_bounded(room.size, 200))
        return Error::of("the room's size is out of range", "Give each side in metres, from 1 to 200");
    if (!within(room.t60, 0.05, 20)) return Error::of("the room's t60 is out of range", "Use 0.05 to 20 s");
    if (!within(room.treble, 0.5, 1)) return Error::of("the room's treble is out of range", "Use 0.5 to 1");
    if (absorption(room) < least_absorption) {
        const auto longest = static_cast<int>(room.t60 * absorption(room) / least_absorption);
        return Error::of("no room so small rings for so long: its walls would absorb under 0.5%",
                         "Make it larger, or use a t60 of at most " + std::to_string(longest) + " s");
    }
    if (room.voice.tap == Tap::mono) return Error::of("a room has no mono tap", "Use a stereo tap, or none");
    return check(room.voice);
}

Status check(const PlayerDef& player) {
    const Clip* clip = player.clip.get();
    if (clip == nullptr || !within(clip->channels, 1, 2) || !within(clip->sample_rate, 1000, 768000) ||
        clip->frames() == 0) {
        return Error::of("the clip cannot be played", "Give mono or stereo samples at 1 to 768 kHz");
    }
    return check(player.voice);
}

}  // namespace tetrachord::sound
