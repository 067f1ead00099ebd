#include "runtime/sound/modal/friction_exciter.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/mix/voice_table.hpp"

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

constexpr float creep_speed = 0.002F;           // m/s; anything slower is a solver's jitter
constexpr float fastest_slide = 100;            // m/s
constexpr float friction_lag_seconds = 0.012F;  // hides the steps between ticks
constexpr float faded_share = 1e-3F;
constexpr float eviction_margin = 2;

/// The side whose roughness is heard: one with a recording, or else the rougher.
const ModalVoice::ContactSurface& heard_surface(const VoiceContact& contact, const ModalVoice* a,
                                                const ModalVoice* b) {
    if (a == nullptr || b == nullptr) return a != nullptr ? a->surface(contact.a) : b->surface(contact.b);
    const auto rank = [](const ModalVoice::ContactSurface* surface) {
        return std::pair(surface->recorded, surface->roughness);
    };
    return *std::ranges::max(&a->surface(contact.a), &b->surface(contact.b), {}, rank);
}

}  // namespace

FrictionExciter::Source* FrictionExciter::place_for(const VoiceContact& contact, float loudness) noexcept {
    Source* quietest = nullptr;
    for (Source& source : sources_) {
        if (source.loudness > 0 && source.contact.a.body == contact.a.body &&
            source.contact.b.body == contact.b.body) {
            return source.evicted ? nullptr : &source;
        }
        if (!source.evicted && (quietest == nullptr || source.loudness < quietest->loudness))
            quietest = &source;
    }
    if (quietest == nullptr) return nullptr;
    if (quietest->loudness > 0) {  // it fades first; the newcomer asks again with each tick
        quietest->evicted = loudness > eviction_margin * quietest->loudness;
        return nullptr;
    }
    *quietest = {.sliding = {.cursor = {random_.uniform(0, 100)}},
                 .rolling = {.cursor = {random_.uniform(0, 100)}}};
    return quietest;
}

void FrictionExciter::report(const RenderContext& context, const VoiceContact& contact, ModalVoice* a,
                             ModalVoice* b, Frame until) noexcept {
    const float slip = std::clamp(contact.slip_speed - creep_speed, 0.0F, fastest_slide);
    const float roll = std::clamp(std::min(contact.travel_speed_a, contact.travel_speed_b) - creep_speed,
                                  0.0F, fastest_slide);
    if (slip + roll == 0) return;

    float roughness = 0;
    float nearest = 0;
    for (const auto& [body, touch] : {std::pair(a, &contact.a), std::pair(b, &contact.b)}) {
        if (body == nullptr) continue;
        roughness += body->surface(*touch).roughness;
        nearest = std::max(nearest, body->loudness(context));
    }
    const float texture = std::sqrt(std::sqrt(roughness / 1e-6F));
    const float sliding = contact.load * std::min(largest_share, sliding_share * texture * std::sqrt(slip));
    const float rolling = contact.load * std::min(largest_share, rolling_share * texture * std::sqrt(roll));
    const float loudness = (sliding + rolling) * nearest;
    Source* source = loudness > 0 ? place_for(contact, loudness) : nullptr;
    if (source == nullptr) return;

    const auto width =
        static_cast<float>(2 * hertz_pair(contact.a, a, contact.b, b).patch_radius(contact.load));
    source->contact = contact;
    source->sliding.reported = {slip, sliding, std::max(sliding_patch, width / 16)};
    source->rolling.reported = {roll, rolling, std::max(rolling_patch, width)};
    source->loudness = loudness;
    source->until = until;
}

void FrictionExciter::render_one(const RenderContext& context, Source& source) noexcept {
    auto* a = context.voices->wake<ModalVoice>(source.contact.a.body);
    auto* b = context.voices->wake<ModalVoice>(source.contact.b.body);
    if (a == nullptr && b == nullptr) {
        source = {};
        return;
    }
    const bool ended = source.evicted || context.start >= source.until;
    const float follow = block_frames / (block_frames + friction_lag_seconds * context.sample_rate);
    Block impulses{};
    float power = 0;
    for (Reading* reading : {&source.sliding, &source.rolling}) {
        const Motion from = reading->now.force > 0
                                ? reading->now
                                : Motion{reading->reported.speed, 0, reading->reported.patch};
        Motion to{std::lerp(from.speed, reading->reported.speed, follow),
                  std::lerp(from.force, ended ? 0 : reading->reported.force, follow),
                  std::lerp(from.patch, reading->reported.patch, follow)};
        if (to.force < faded_share * (source.sliding.reported.force + source.rolling.reported.force))
            to.force = 0;
        reading->now = to;
        if (from.force + to.force == 0) continue;
        const float frame = 1 / context.sample_rate;
        heard_surface(source.contact, a, b)
            .profile->read(
                {from.speed * frame, to.speed * frame, from.force * frame, to.force * frame, to.patch},
                reading->cursor, impulses);
        power += square(std::max(from.force, to.force));
    }
    const auto press = [&](ModalVoice* body, const VoiceTouch& touch) {
        if (body != nullptr) body->add_friction(context, impulses, std::sqrt(power), touch);
    };
    press(a, source.contact.a);
    press(b, source.contact.b);
    if (ended && power == 0) source = {};
}

void FrictionExciter::render(const RenderContext& context) noexcept {
    for (Source& source : sources_) {
        if (source.loudness > 0) render_one(context, source);
    }
}

}  // namespace tetrachord::sound
