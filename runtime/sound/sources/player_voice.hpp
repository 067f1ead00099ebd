#pragma once

#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {

/// Plays a clip at any rate, through a windowed sinc.
class PlayerVoice final : public Voice {
public:
    explicit PlayerVoice(const PlayerDef& def);

private:
    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override {}

    /// Copies the clip from frame `first`: one channel, or their mean if `channel` is negative.
    void fetch(std::int64_t first, int channel, std::span<float> out) const noexcept;
    void resample(const RenderContext& context, double step, int channel, Block& out) const noexcept;

    std::shared_ptr<const Clip> clip_;
    bool loop_;
    bool stereo_;
    Frame start_;       // `never` once it has started
    double place_ = 0;  // in the clip's frames; negative before it begins
};

}  // namespace tetrachord::sound
