// How the sound engine names its voices, and the contact events as it takes them.
//
// Release 0.1.0 called a voice a BodyId too. Whatever lets one pass for the other is deprecated, so that with
// warnings as errors a forgotten translation does not compile.
#pragma once

#include <bit>

#include "runtime/base/events.hpp"

#define TETRACHORD_MIXES_IDS [[deprecated("the sound engine takes a VoiceId, and the physics a BodyId")]]

namespace tetrachord {

/// A Handle to a voice.
struct VoiceId {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;  // 0 names nothing

    VoiceId() = default;
    VoiceId(std::uint32_t its_slot, std::uint32_t its_generation) noexcept
        : slot(its_slot), generation(its_generation) {}

    explicit operator bool() const noexcept { return generation != 0; }
    bool operator==(const VoiceId&) const = default;
    auto operator<=>(const VoiceId&) const = default;

    // Out of and into a released field that is a BodyId but holds a voice.
    [[nodiscard]] static VoiceId unpack(BodyId field) noexcept { return {field.slot, field.generation}; }
    [[nodiscard]] BodyId packed() const noexcept { return {slot, generation}; }

    TETRACHORD_MIXES_IDS VoiceId(BodyId id) noexcept : VoiceId(unpack(id)) {}
    TETRACHORD_MIXES_IDS operator BodyId() const noexcept { return packed(); }
    TETRACHORD_MIXES_IDS bool operator==(const BodyId& id) const noexcept { return packed() == id; }
};

using VoiceTouch = BasicTouch<VoiceId>;
using VoiceImpact = BasicImpact<VoiceId>;
using VoiceContact = BasicContact<VoiceId>;

/// The physics' touch, on the voice that stands for its body.
[[nodiscard]] inline VoiceTouch on_voice(Touch touch, VoiceId voice) noexcept {
    touch.body = voice.packed();
    return std::bit_cast<VoiceTouch>(touch);
}

/// The physics' Impact or Contact, with its two sides translated.
template <template <class> class Event>
[[nodiscard]] Event<VoiceId> between(const Event<BodyId>& event, const VoiceTouch& a,
                                     const VoiceTouch& b) noexcept {
    auto translated = std::bit_cast<Event<VoiceId>>(event);
    translated.a = a;
    translated.b = b;
    return translated;
}

}  // namespace tetrachord
