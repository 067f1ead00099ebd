// Scraping and rolling, after van den Doel, Kry and Pai, "FoleyAutomatic" (2001). A sliding contact reads the
// roughness at its slip speed, with a force that grows as the load and the root of the speed. A rolling one
// reads it at the speed of travel, through a wider patch, which is what makes it darker.
#pragma once

#include <array>

#include "runtime/base/random.hpp"
#include "runtime/sound/modal/modal_voice.hpp"

namespace tetrachord::sound {

class FrictionExciter {
public:
    static constexpr std::size_t capacity = 48;  // past it, a louder contact takes the place of the quietest

    explicit FrictionExciter(std::uint64_t seed) noexcept : random_(seed) {}

    /// Starts or continues the contact's sound, until `until`. Either voice may be null.
    void report(const RenderContext& context, const VoiceContact& contact, ModalVoice* a, ModalVoice* b,
                Frame until) noexcept;

    /// Hands each body its force for the coming block.
    void render(const RenderContext& context) noexcept;

private:
    struct Motion {
        float speed = 0;  // m/s
        float force = 0;  // N rms
        float patch = 0;  // m
    };
    struct Reading {
        Motion now;
        Motion reported;
        Profile::Cursor cursor;
    };
    struct Source {
        VoiceContact contact;
        Reading sliding;
        Reading rolling;
        float loudness = 0;  // 0 for a free slot
        Frame until = 0;
        bool evicted = false;
    };

    [[nodiscard]] Source* place_for(const VoiceContact& contact, float loudness) noexcept;
    static void render_one(const RenderContext& context, Source& source) noexcept;

    std::array<Source, capacity> sources_{};
    Random random_;
};

}  // namespace tetrachord::sound
