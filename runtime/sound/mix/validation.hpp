// The checks that keep bad numbers from the audio thread. Each is written so that NaN fails it.
#pragma once

#include "runtime/base/air_column.hpp"
#include "runtime/base/bubble.hpp"
#include "runtime/base/mode_load.hpp"
#include "runtime/base/soft_events.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

[[nodiscard]] bool is_usable(const Pose& pose) noexcept;
[[nodiscard]] bool is_usable(const VoiceImpact& impact) noexcept;
[[nodiscard]] bool is_usable(const VoiceContact& contact) noexcept;
[[nodiscard]] bool is_usable(const NodeForce& force) noexcept;
[[nodiscard]] bool is_usable(const Bubble& bubble) noexcept;
[[nodiscard]] bool is_usable(const FluidLoading& load) noexcept;
[[nodiscard]] bool is_usable(const VesselFill& fill) noexcept;
[[nodiscard]] bool is_usable(const AirColumn& column) noexcept;
[[nodiscard]] bool is_usable(const Controls& controls) noexcept;
[[nodiscard]] bool is_usable_gain(float decibels) noexcept;

Status check(const VoiceDef& voice);
Status check(const BodyDef& body);
Status check(const OscillatorDef& oscillator);
Status check(const PlayerDef& player);

}  // namespace tetrachord::sound
