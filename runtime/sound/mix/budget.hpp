// Which modes are worth rendering: mode truncation and quality scaling, after Raghuvanshi and Lin,
// "Interactive Sound Synthesis for Large Scale Environments" (2006). They share time among bodies by
// loudness. We share a count of modes, so that the result does not depend on the machine. Bodies and modes
// are ranked by their share of each third-octave band at the listener, and those that play make up for those
// that rest, so the spectrum keeps its shape.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/sound/settings.hpp"

namespace tetrachord::sound {

class ModalVoice;
class BubbleVoice;
struct RenderContext;

inline constexpr std::size_t band_count = 32;

/// The third-octave band of a frequency.
[[nodiscard]] std::uint8_t band_of(float hz) noexcept;

class Budget {
public:
    explicit Budget(const Settings& settings);

    // Audio thread. After each block the voices that ring enlist, and then their modes are chosen.
    void enlist(ModalVoice& body) noexcept { bodies_.push_back(&body); }
    void enlist(BubbleVoice& water) noexcept { waters_.push_back(&water); }
    void update(RenderContext& context) noexcept;

private:
    using Bands = std::array<float, band_count>;
    struct Candidate {
        ModalVoice* body = nullptr;
        Bands powers{};             // at the listener
        std::uint32_t audible = 0;  // modes
    };
    struct Claim {
        float score;
        std::uint32_t candidate;
    };

    void review(const RenderContext& context) noexcept;
    [[nodiscard]] Candidate survey(const RenderContext& context, ModalVoice& body) const noexcept;
    [[nodiscard]] float score(const Bands& powers) const noexcept;
    void choose_bodies() noexcept;
    [[nodiscard]] Bands set_thresholds(const RenderContext& context) noexcept;
    std::uint32_t choose_modes(const RenderContext& context, ModalVoice& body,
                               const Bands& make_up) const noexcept;

    std::uint32_t budget_;
    float floor_;  // the squared amplitude of a mode that has died away
    std::vector<ModalVoice*> bodies_;
    std::vector<BubbleVoice*> waters_;
    std::vector<Candidate> candidates_;
    std::vector<Claim> claims_;  // of the bodies that may play

    // From the last review.
    Bands per_power_{};      // one over each band's power
    float least_score_ = 0;  // that earns a body a place
    Bands thresholds_{};     // the squared amplitude at the listener that earns a mode a place
    std::uint32_t resting_ = 0;
    int blocks_since_review_ = 0;
};

}  // namespace tetrachord::sound
