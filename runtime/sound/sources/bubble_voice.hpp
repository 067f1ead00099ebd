// The bubbles of one body of water. Each is a mode in two resonator banks, one for each ear, and so has a
// place of its own.
#pragma once

#include <complex>

#include "runtime/base/bubble.hpp"
#include "runtime/sound/mix/voice.hpp"
#include "runtime/sound/resonator/bank.hpp"
#include "runtime/sound/sources/vessel_air.hpp"

namespace tetrachord::sound {

class BubbleVoice final : public Voice {
public:
    static constexpr std::size_t capacity = 768;  // ringing at once; past it, new ones are dropped

    explicit BubbleVoice(const WaterDef& def = {}, std::uint64_t seed = 0);

    void apply(RenderContext& context, const Command& command) noexcept override;
    void enlist(Budget& budget) noexcept override;

    // For the budget.
    [[nodiscard]] std::span<ResonatorBank> banks() noexcept { return std::span(banks_).first(ears_); }
    [[nodiscard]] std::span<const std::uint8_t> bands() const noexcept { return bands_; }

    /// Rests the bubbles whose squared amplitude is under their band's threshold, and returns how many modes
    /// that spares.
    std::uint32_t choose(const RenderContext& context, std::span<const float> thresholds) noexcept;

private:
    struct LiveBubble {
        Bubble bubble;               // with its start on the audio clock
        double omega = 0;            // radians a frame, as the banks are tuned
        std::complex<float> phasor;  // until the banks take it over
        bool begun = false;          // they have
    };

    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override;

    /// Returns false if there is no room.
    bool start(const Bubble& bubble, Frame when) noexcept;
    void follow(const RenderContext& context, Index slot) noexcept;
    void begin(const RenderContext& context, Index slot, StereoBlock& out) noexcept;
    void place_in_room(const RenderContext& context) noexcept;
    void release_faded(const RenderContext& context) noexcept;
    [[nodiscard]] Vec2 gains_at(const RenderContext& context, Vec3 position) const noexcept;

    std::size_t ears_;  // 1 when the host does the placing
    std::array<ResonatorBank, 2> banks_;
    std::vector<LiveBubble> bubbles_;  // by slot, which is the mode's number in both banks
    std::vector<std::uint8_t> bands_;
    std::vector<Index> live_;
    std::vector<Index> free_;
    VesselAir vessel_;
};

}  // namespace tetrachord::sound
