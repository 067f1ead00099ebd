// A shoebox room whose surfaces all absorb alike, by Eyring's formula.
//
// The loudest sources add their own reflections off the floor. The other first and second reflections are
// image sources (Allen and Berkley, 1979) of one signal, the sum of all the sources, placed at their centre
// of power; so the room's work does not grow with their number. The reverberation follows, at the level of
// the images that it stands for: one in each room's volume.
#pragma once

#include "runtime/sound/dsp/reverb.hpp"
#include "runtime/sound/mix/room_input.hpp"
#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {

/// The share of the energy that each reflection loses.
[[nodiscard]] double absorption(const RoomDef& room) noexcept;

/// It renders after the voices that send to it.
class RoomVoice final : public Voice {
public:
    RoomVoice(const RoomDef& def, int sample_rate);

    [[nodiscard]] RoomInput& input() noexcept { return input_; }

private:
    struct Image {
        std::size_t delay = 0;  // frames after the direct sound
        Vec2 gains{0};
    };

    /// For one source and listener, in the room's space.
    struct Images {
        Vec3 source{0};
        Pose listener;
        Image floor;  // for the sources that have none of their own
        std::array<Image, 23> others{};
    };

    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override;

    [[nodiscard]] Images images_for(Vec3 source, const Pose& listener) const noexcept;
    void follow_sources(const RenderContext& context, bool at_once) noexcept;
    void add_early(const RenderContext& context, const Images& images, Ramp share,
                   StereoBlock& out) const noexcept;

    Vec3 size_;
    float sample_rate_;
    std::size_t longest_early_;  // frames
    RoomInput input_;
    Reverb reverb_;
    std::size_t late_delay_;
    float late_gain_;
    DelayLine sent_;
    DelayLine crowd_;

    Images images_;
    Images fading_;
    float faded_ = 1;  // the share of the way from those to these
    Frame last_input_ = -never / 2;
    Frame last_heard_ = 0;
    bool ringing_ = false;
};

}  // namespace tetrachord::sound
