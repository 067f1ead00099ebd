#pragma once

#include "runtime/sound/mix/voice.hpp"
#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {

/// A steady tone. Its harmonics are undamped modes of a resonator bank, so no wave shape aliases.
class OscillatorVoice final : public Voice {
public:
    explicit OscillatorVoice(const OscillatorDef& def);

private:
    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override { bank_.silence(); }
    void retune(double omega) noexcept;

    float frequency_hz_;
    Wave wave_;
    float level_;
    ResonatorBank bank_;
    double omega_ = 0;  // radians a frame
    double phase_ = 0;
};

}  // namespace tetrachord::sound
