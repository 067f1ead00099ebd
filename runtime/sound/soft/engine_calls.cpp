// The Engine's calls for soft bodies. They lie here so that the rest of it links without this library.
#include <cmath>

#include "runtime/sound/mix/engine_state.hpp"
#include "runtime/sound/mix/validation.hpp"
#include "runtime/sound/soft/soft_voice.hpp"

namespace tetrachord::sound {
namespace {

Status check_soft(const SoftDef& soft, int sample_rate) {
    if (!soft.model || !(soft.stiffness >= 1e-12 && soft.stiffness <= 1e12))
        return Error::of("a soft body has no model, or its stiffness is out of range",
                         "Give a model and a positive factor");
    TETRACHORD_TRY(check(soft.voice));
    const double speed = soft.voice.controls.pitch * std::sqrt(soft.stiffness);
    if (soft.sound != SoftSound::springs || can_step(*soft.model, speed, sample_rate)) return {};
    return Error::of("the body is too stiff to sound through its springs: they need " +
                         std::to_string(std::llround(soft.model->step_rate() * speed)) +
                         " steps a second, and the most is " + std::to_string(sample_rate),
                     "Let it sound through its modes, or make it softer, larger or lower in pitch");
}

}  // namespace

AddedVoice Engine::add(const SoftDef& soft) {
    TETRACHORD_TRY(check_soft(soft, state_->settings.sample_rate));
    return state_->adopt(
        std::make_unique<SoftVoice>(soft, state_->settings.sample_rate, state_->soft_seeds.next()));
}

bool Engine::post(VoiceId soft, const NodeForce& force) {
    return state_->send(is_usable(force), force.start, soft, force);
}

bool Engine::post(VoiceId soft, const Retune& retune) {
    auto* voice = state_->find<SoftVoice>(soft);
    if (voice == nullptr) return true;
    const std::optional<SetSprings> command = voice->prepare(retune);
    return state_->send(command.has_value(), retune.start, soft, command.value_or(SetSprings{}));
}

SoftPath Engine::soft_path(VoiceId voice) const noexcept {
    const auto* soft = state_->find<SoftVoice>(voice);
    return soft != nullptr ? soft->path() : SoftPath::modes;
}

}  // namespace tetrachord::sound
