#include "runtime/sound/modal/contacts.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/click_lags.hpp"

namespace tetrachord::sound {
namespace {

constexpr double shortest_impact_seconds = 1e-6;
constexpr double longest_impact_seconds = 0.1;
constexpr float liveliest_rebound = 0.95F;  // so that every train of bounces ends
constexpr float contact_ticks = 1.4F;       // a report outlasts its tick, in case the next is a little late

}  // namespace

ModalContacts::ModalContacts(const Settings& settings) noexcept
    : contact_frames_(
          std::lround(contact_ticks * settings.tick_seconds * static_cast<float>(settings.sample_rate))),
      friction_(settings.seed) {}

void ModalContacts::apply(RenderContext& context, const VoiceImpact& impact, Frame when) noexcept {
    auto* a = context.voices->find<ModalVoice>(impact.a.body);
    auto* b = context.voices->find<ModalVoice>(impact.b.body);
    const double mass = impact.impulse / ((1.0 + impact.restitution) * impact.speed);
    const double seconds =
        std::clamp(hertz_pair(impact.a, a, impact.b, b).contact_seconds(mass, impact.speed),
                   shortest_impact_seconds, longest_impact_seconds);
    const std::array lags = click_lags(context, impact, a, b, when);
    for (const auto& [body, touch] : {std::pair(a, &impact.a), std::pair(b, &impact.b)}) {
        if (body == nullptr) continue;
        const ContactPulse pulse{.point_local = touch->point_local,
                                 .force_local = touch->push_local + touch->drag_local,
                                 .start = static_cast<double>(when) + lags[touch == &impact.a ? 0 : 1],
                                 .duration = seconds * context.sample_rate,
                                 .impulse = impact.impulse,
                                 .energy = static_cast<float>(mass * square(impact.speed) / 2),
                                 .gap = impact.rebound_seconds * context.sample_rate,
                                 .restitution = std::min(impact.restitution, liveliest_rebound)};
        if (!body->strike(pulse)) ++context.statistics.blows_simplified;
    }
}

void ModalContacts::apply(const RenderContext& context, const VoiceContact& contact, Frame when) noexcept {
    auto* a = context.voices->find<ModalVoice>(contact.a.body);
    auto* b = context.voices->find<ModalVoice>(contact.b.body);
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
