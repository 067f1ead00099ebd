#include "runtime/sound/modal/click_lags.hpp"

#include <algorithm>

namespace tetrachord::sound {
namespace {

constexpr double longest_click_lag = 0.05;  // s: 17 m. Larger bodies' clicks have nothing in common to cancel

/// How much later the body's click arrives than a sound from the point of contact, less the delay that the
/// mixer gives it. Only directions are taken from its pose, which may be a tick old.
double owed_frames(const RenderContext& context, const ModalVoice& body, const VoiceTouch& touch,
                   Frame when) {
    const DVec3 listener = body.pose().to_local(context.listener.position);
    const double further =
        length(listener) - body.click().radius() - distance(listener, DVec3(touch.point_local));
    return further / sound_speed * context.sample_rate - body.travel_frames(context, when);
}

}  // namespace

std::array<double, 2> click_lags(const RenderContext& context, const VoiceImpact& impact, const ModalVoice* a,
                                 const ModalVoice* b, Frame when) noexcept {
    if (a == nullptr || b == nullptr || a->click().radius() == 0 || b->click().radius() == 0) return {};
    const double longest = longest_click_lag * context.sample_rate;
    const double lag = owed_frames(context, *a, impact.a, when) - owed_frames(context, *b, impact.b, when);
    return {std::clamp(lag, 0.0, longest), std::clamp(-lag, 0.0, longest)};
}

}  // namespace tetrachord::sound
