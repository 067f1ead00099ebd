// Whatever a body rests on, or carries, takes energy from each mode by how far that mode moves the point of
// contact. So a glass on its foot rings on, and the same glass on its side does not.
#pragma once

#include <array>
#include <span>

#include "runtime/sound/voice_id.hpp"

namespace tetrachord::sound {

class Model;
class Voice;

class ContactDamping {
public:
    /// Notes a reported contact, which lasts until `until`. One at rest lasts for as long as neither body
    /// moves.
    void touch(const VoiceTouch& touch, VoiceId other, float load, bool at_rest, Frame until) noexcept;

    /// Forgets the contacts that have ended. `find` gives the voice of an id, or null.
    void expire(Frame now, const Voice& self, auto&& find) noexcept {
        for (Support& support : supports_) {
            if (support.load == 0 || now < support.until) continue;
            const auto* other = find(support.other);
            const auto still = [&](const auto& voice) { return voice.last_moved() <= support.until; };
            if (support.at_rest && still(self) && (other != nullptr ? still(*other) : !support.other))
                continue;
            support = {};
            changed_ = true;
        }
    }

    /// Whether the rates have changed enough to matter since `rates` was last called.
    [[nodiscard]] bool changed() const noexcept { return changed_; }

    /// Each resonator's added decay, in 1/s.
    void rates(const Model& model, std::span<float> out) noexcept;

private:
    struct Support {
        VoiceId other;
        Vec3 point{0};
        Vec3 push{0};
        float load = 0;  // N; 0 for a free slot
        Frame until = 0;
        bool at_rest = false;
    };
    std::array<Support, 4> supports_{};  // the most heavily loaded
    bool changed_ = false;
};

}  // namespace tetrachord::sound
