#include "runtime/sound/modal/friction_exciter.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/hertz.hpp"

namespace tetrachord::sound {
namespace {

// The rms force as a share of the load, at 1 m/s on a surface with 1 micrometre of roughness. It grows as the
// fourth root of the roughness, and is capped: a force near the load itself would lift the body off.
constexpr float sliding_share = 0.08F;
constexpr float rolling_share = 0.12F;
constexpr float largest_share = 0.7F;

// The finest features that are felt. At 0.5 m/s they pass at 10 kHz when sliding and 1.7 kHz when rolling.
constexpr float sliding_patch = Profile::finest_patch;
constexpr float rolling_patch = 150e-6F;

constexpr float creep_speed = 0.002F;      // m/s; anything slower is a solver's jitter
constexpr float fastest_rub = 100;         // m/s
constexpr float rub_lag_seconds = 0.012F;  // hides the steps between ticks
constexpr float faded_share = 1e-3F;
constexpr float eviction_margin = 2;

/// The side whose roughness is heard: one with a recording, or else the rougher.
const BodyVoice::Skin& heard_skin(const BodyVoice* a, const BodyVoice* b) {
    if (a == nullptr || b == nullptr) return (a != nullptr ? a : b)->skin();
    const auto rank = [](const BodyVoice* body) {
        return std::pair(body->skin().recorded, body->skin().roughness);
    };
    return (rank(a) >= rank(b) ? a : b)->skin();
}

}  // namespace

Rubs::Rub* Rubs::place_for(const Contact& contact, float loudness) noexcept {
    Rub* quietest = nullptr;
    for (Rub& rub : rubs_) {
        if (rub.loudness > 0 && rub.contact.a.body == contact.a.body &&
            rub.contact.b.body == contact.b.body) {
            return rub.evicted ? nullptr : &rub;
        }
        if (!rub.evicted && (quietest == nullptr || rub.loudness < quietest->loudness)) quietest = &rub;
    }
    if (quietest == nullptr) return nullptr;
    if (quietest->loudness > 0) {  // it fades first; the newcomer asks again with each tick
        quietest->evicted = loudness > eviction_margin * quietest->loudness;
        return nullptr;
    }
    *quietest = {.point_a = contact.a.point_local,
                 .point_b = contact.b.point_local,
                 .sliding = {.cursor = {random_.uniform(0, 100)}},
                 .rolling = {.cursor = {random_.uniform(0, 100)}}};
    return quietest;
}

void Rubs::report(const Stage& stage, const Contact& contact, BodyVoice* a, BodyVoice* b,
                  Frame until) noexcept {
    const float slip = std::clamp(contact.slip_speed - creep_speed, 0.0F, fastest_rub);
    const float roll =
        std::clamp(std::min(contact.travel_speed_a, contact.travel_speed_b) - creep_speed, 0.0F, fastest_rub);
    if (slip + roll == 0) return;

    float roughness = 0;
    float nearest = 0;
    for (const BodyVoice* body : {a, b}) {
        if (body == nullptr) continue;
        roughness += body->skin().roughness;
        nearest = std::max(nearest, body->loudness(stage));
    }
    const float texture = std::sqrt(std::sqrt(roughness / 1e-6F));
    const float sliding = contact.load * std::min(largest_share, sliding_share * texture * std::sqrt(slip));
    const float rolling = contact.load * std::min(largest_share, rolling_share * texture * std::sqrt(roll));
    const float loudness = (sliding + rolling) * nearest;
    Rub* rub = loudness > 0 ? place_for(contact, loudness) : nullptr;
    if (rub == nullptr) return;

    const auto width =
        static_cast<float>(2 * hertz_pair(contact.a, a, contact.b, b).patch_radius(contact.load));
    rub->contact = contact;
    rub->sliding.reported = {slip, sliding, std::max(sliding_patch, width / 16)};
    rub->rolling.reported = {roll, rolling, std::max(rolling_patch, width)};
    rub->loudness = loudness;
    rub->until = until;
}

void Rubs::render_one(const Stage& stage, Rub& rub, const VoiceTable& voices) noexcept {
    BodyVoice* a = voices.body(rub.contact.a.body);
    BodyVoice* b = voices.body(rub.contact.b.body);
    if (a == nullptr && b == nullptr) {
        rub = {};
        return;
    }
    const bool ended = rub.evicted || stage.start >= rub.until;
    const float follow = block_frames / (block_frames + rub_lag_seconds * stage.sample_rate);
    Block impulses{};
    float power = 0;
    for (Reading* reading : {&rub.sliding, &rub.rolling}) {
        const Motion from = reading->now.force > 0
                                ? reading->now
                                : Motion{reading->reported.speed, 0, reading->reported.patch};
        Motion to{std::lerp(from.speed, reading->reported.speed, follow),
                  std::lerp(from.force, ended ? 0 : reading->reported.force, follow),
                  std::lerp(from.patch, reading->reported.patch, follow)};
        if (to.force < faded_share * (rub.sliding.reported.force + rub.rolling.reported.force)) to.force = 0;
        reading->now = to;
        if (from.force + to.force == 0) continue;
        const float frame = 1 / stage.sample_rate;
        heard_skin(a, b).profile->read(
            {from.speed * frame, to.speed * frame, from.force * frame, to.force * frame, to.patch},
            reading->cursor, impulses);
        power += square(std::max(from.force, to.force));
    }
    const auto press = [&](BodyVoice* body, const Touch& touch, Vec3& point) {
        point = mix(point, touch.point_local, follow);
        if (body != nullptr)
            body->rub(stage, impulses, std::sqrt(power), point, touch.push_local + touch.drag_local);
    };
    press(a, rub.contact.a, rub.point_a);
    press(b, rub.contact.b, rub.point_b);
    if (ended && power == 0) rub = {};
}

void Rubs::render(const Stage& stage, const VoiceTable& voices) noexcept {
    for (Rub& rub : rubs_) {
        if (rub.loudness > 0) render_one(stage, rub, voices);
    }
}

}  // namespace tetrachord::sound
