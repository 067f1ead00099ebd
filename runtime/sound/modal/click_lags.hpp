// The two clicks of a collision are opposite, and only the difference in their travel times keeps them from
// cancelling. It is a fraction of a millisecond, so it is given even where whole travel times are not.
#pragma once

#include "runtime/sound/modal/modal_voice.hpp"

namespace tetrachord::sound {

/// The frames by which each side's pulse is held back; one of them is 0. Either voice may be null. Audio
/// thread.
[[nodiscard]] std::array<double, 2> click_lags(const RenderContext& context, const VoiceImpact& impact,
                                               const ModalVoice* a, const ModalVoice* b, Frame when) noexcept;

}  // namespace tetrachord::sound
