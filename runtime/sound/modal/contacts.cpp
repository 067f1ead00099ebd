#include "runtime/sound/modal/contacts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/support/elastic_impact.hpp"
#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/click_lags.hpp"

namespace tetrachord::sound {
namespace {

constexpr double shortest_impact_seconds = 1e-6;
constexpr double longest_impact_seconds = 0.1;
constexpr float liveliest_rebound = 0.95F;  // so that every train of bounces ends
constexpr float contact_ticks = 1.4F;       // a report outlasts its tick, in case the next is a little late

constexpr int followed_per_block = 48;  // impacts; in a greater flood, the rest are as between hard bodies

PointMobility mobility_of(const ModalVoice* voice, const VoiceTouch& touch) noexcept {
    return voice != nullptr ? voice->mobility(touch) : PointMobility{};
}

/// The share of the collision's energy that one side may take. The model's own figures are rough where they
/// are small, so a side that rings at all is allowed a tenth.
double energy_share(double own, double other) noexcept {
    if (own == 0 && other == 0) return 0.5;
    return other == 0 ? 0.9 : 0.1 + 0.8 * own / (own + other);
}

}  // namespace

ModalContacts::ModalContacts(const Settings& settings) noexcept
    : contact_frames_(
          std::lround(contact_ticks * settings.tick_seconds * static_cast<float>(settings.sample_rate))),
      friction_(settings.seed) {}

void ModalContacts::apply(RenderContext& context, const VoiceImpact& impact, Frame when) noexcept {
    auto* a = context.voices->wake<ModalVoice>(impact.a.body);
    auto* b = context.voices->wake<ModalVoice>(impact.b.body);
    const double mass = impact.impulse / ((1.0 + impact.restitution) * impact.speed);
    if (std::exchange(block_, context.start) != context.start) followed_ = 0;
    const bool in_full = followed_++ < followed_per_block;
    const ElasticImpact elastic =
        follow_impact(hertz_pair(impact.a, a, impact.b, b), mobility_of(in_full ? a : nullptr, impact.a),
                      mobility_of(in_full ? b : nullptr, impact.b), mass, impact.speed);
    const auto frames = [&](double seconds) {
        return std::clamp(seconds, shortest_impact_seconds, longest_impact_seconds) * context.sample_rate;
    };
    const double energy =
        mass * square(impact.speed) / 2 * (impact.modelled ? 1 - square(impact.restitution) : 1);
    const std::array lags = click_lags(context, impact, a, b, when);
    for (const auto& [body, touch] : {std::pair(a, &impact.a), std::pair(b, &impact.b)}) {
        if (body == nullptr) continue;
        const std::size_t side = touch == &impact.a ? 0 : 1;
        const double share = energy_share(elastic.ringing[side], elastic.ringing[1 - side]);
        const ContactPulse pulse{.point = body->locate(*touch),
                                 .force_local = touch->push_local + touch->drag_local,
                                 .start = static_cast<double>(when) + lags[side],
                                 .duration = frames(elastic.sharp_seconds),
                                 .impulse = impact.impulse,
                                 .energy = static_cast<float>(share * energy),
                                 .gap = impact.rebound_seconds * context.sample_rate,
                                 .restitution = std::min(impact.restitution, liveliest_rebound),
                                 .slow_share = static_cast<float>(1 - elastic.sharp_share),
                                 .slow_duration = elastic.sharp_share < 1 ? frames(elastic.seconds) : 0};
        if (!body->strike(pulse)) ++context.statistics.blows_simplified;
    }
}

void ModalContacts::apply(const RenderContext& context, const VoiceContact& contact, Frame when) noexcept {
    auto* a = context.voices->wake<ModalVoice>(contact.a.body);
    auto* b = context.voices->wake<ModalVoice>(contact.b.body);
    const Frame until = when + contact_frames_;
    const bool at_rest =
        contact.slip_speed == 0 && contact.travel_speed_a == 0 && contact.travel_speed_b == 0;
    if (a != nullptr)
        a->damping().touch(contact.a, b != nullptr ? contact.b.body : VoiceId{}, contact.load, at_rest,
                           until);
    if (b != nullptr)
        b->damping().touch(contact.b, a != nullptr ? contact.a.body : VoiceId{}, contact.load, at_rest,
                           until);
    friction_.report(context, contact, a, b, until);
}

}  // namespace tetrachord::sound
