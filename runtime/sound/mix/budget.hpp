// Which modes are worth rendering: mode truncation and quality scaling, after Raghuvanshi and Lin,
// "Interactive Sound Synthesis for Large Scale Environments" (2006). They share time among bodies by
// loudness. We share a count of modes, so that the result does not depend on the machine. Bodies and modes
// are ranked by their share of each third-octave band at the listener, and those that play make up for those
// that rest, so the spectrum keeps its shape.
//
// A body that is left out is put to sleep. It is judged from a survey of its bands, which dies away as they
// do, and is taken afresh from time to time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {

class ModalVoice;
class BubbleVoice;

inline constexpr std::size_t band_count = 32;

/// The third-octave band of a frequency.
[[nodiscard]] std::uint8_t band_of(float hz) noexcept;

class Budget {
public:
    explicit Budget(const Settings& settings);

    // Audio thread. After each block the voices that are awake enlist, and then their modes are chosen.
    void enlist(ModalVoice& body) noexcept { bodies_.push_back(&body); }
    void enlist(BubbleVoice& water) noexcept { waters_.push_back(&water); }
    void update(RenderContext& context) noexcept;

    /// Whether more bodies ring than there are places for.
    [[nodiscard]] bool full() const noexcept { return least_score_ > 0; }

    /// Whether a body would play if its modes' velocities were to jump by `kicks`.
    [[nodiscard]] bool earns_place(const RenderContext& context, ModalVoice& body,
                                   std::span<const float> kicks) const noexcept;

private:
    using Bands = std::array<float, band_count>;
    struct Survey {
        VoiceId body;  // null unless it rings
        Frame when = 0;
        Attenuation attenuation;
        float to_listener = 0;      // on power
        std::uint32_t audible = 0;  // modes
        Bands powers{};             // in the body's own samples
        Bands decays{};             // of those, in nepers a frame
    };
    struct Claim {
        float score;
        VoiceId body;
    };

    [[nodiscard]] Survey& survey_of(VoiceId body) noexcept;
    const Survey& survey(const RenderContext& context, ModalVoice& body) noexcept;
    static void extrapolate(const RenderContext& context, Survey& survey) noexcept;
    [[nodiscard]] float score(const Survey& survey) const noexcept;
    void rouse_some(const RenderContext& context) noexcept;
    void review(const RenderContext& context) noexcept;
    void judge_onset(const RenderContext& context, ModalVoice& body) noexcept;
    void choose_bodies(const RenderContext& context) noexcept;
    [[nodiscard]] Bands set_thresholds(const RenderContext& context) noexcept;
    std::uint32_t choose_modes(const RenderContext& context, ModalVoice& body,
                               const Bands& make_up) const noexcept;

    std::uint32_t budget_;
    float floor_;  // the squared amplitude of a mode that has died away
    std::vector<ModalVoice*> bodies_;
    std::vector<BubbleVoice*> waters_;
    std::vector<Survey> surveys_;  // by slot
    std::size_t next_roused_ = 0;
    std::vector<Claim> claims_;        // of the bodies that ring
    std::vector<ModalVoice*> placed_;  // those that may play

    // From the last review.
    Bands per_power_{};      // one over each band's power
    float least_score_ = 0;  // that earns a body a place
    Bands thresholds_{};     // the squared amplitude at the listener that earns a mode a place
    Bands unheard_{};  // the power at the listener that impacts have since given to bodies with no place
    std::uint32_t resting_ = 0;
    int blocks_since_review_ = 0;
};

}  // namespace tetrachord::sound
