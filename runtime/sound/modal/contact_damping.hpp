// Whatever a body rests on, or carries, takes energy from each mode by how far that mode moves the point of
// contact. So a glass on its foot rings on, and the same glass on its side does not.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/sound/modal/surface_grid.hpp"
#include "runtime/sound/voice_id.hpp"

namespace tetrachord::sound {

class Model;

class ContactDamping {
public:
    /// Notes a reported contact, which lasts until `until`. One at rest lasts for as long as neither body
    /// moves.
    void touch(const VoiceTouch& touch, VoiceId other, float load, bool at_rest, Frame until) noexcept;

    /// Forgets the contacts that have ended. `motion_of` gives the VoiceMotion of an id, if it has one.
    void expire(Frame now, VoiceId self, auto&& motion_of) noexcept {
        for (Support& support : supports_) {
            if (support.load == 0 || now < support.until) continue;
            const auto still = [&](VoiceId id) {
                const auto motion = motion_of(id);
                return motion ? motion->last_moved <= support.until : !id;
            };
            if (support.at_rest && still(self) && still(support.other)) continue;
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
        std::optional<SurfacePoint> located;  // that point, once it has been needed
        Vec3 push{0};
        float load = 0;  // N; 0 for a free slot
        Frame until = 0;
        bool at_rest = false;
    };
    std::array<Support, 4> supports_{};  // the most heavily loaded
    bool changed_ = false;
};

}  // namespace tetrachord::sound
