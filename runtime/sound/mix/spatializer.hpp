// How one voice's sound reaches the listener: distance, pan, travel time, and what it sends to the room.
#pragma once

#include <optional>

#include "runtime/sound/mix/render_context.hpp"

namespace tetrachord::sound {

/// What a voice has put in its block.
enum class Channels {
    silent,
    mono,  // in the left alone
    stereo,

    /// Mono, in two parts that are heard as their sum. The right radiates into the half space above a floor,
    /// and so holds that reflection already: a room does not add it again.
    mono_and_half_space,
};

/// The gains from a source's level at 1 m to the left and right ears. Nearer than `radius`, it is no louder.
[[nodiscard]] Vec2 ear_gains(const Pose& listener, Vec3 position, float radius) noexcept;

/// Audio thread, once its voice has been handed over.
class Spatializer {
public:
    /// Nearer than `radius` metres, a placed voice grows no louder. A radius of 0 leaves it unplaced.
    Spatializer(const VoiceDef& def, float radius) noexcept;

    /// The voice takes time to reach the listener even with no propagation.
    void delay_always() noexcept { always_delayed_ = true; }

    /// For an unplaced voice that places its own sounds. The room takes them to be at `centre`, where they
    /// are `to_one_metre` times the sum of both channels as heard from 1 m.
    void send_from(Vec3 centre, float to_one_metre) noexcept;

    /// Null for none. A voice is not delayed further than its tap can hold.
    void set_tap(StereoBus* tap) noexcept { tap_ = tap; }

    /// `trajectory` leads to `position`.
    void move_to(Vec3 position, const Trajectory& trajectory) noexcept {
        position_ = position;
        trajectory_ = trajectory;
    }
    [[nodiscard]] const Trajectory& trajectory() const noexcept { return trajectory_; }
    [[nodiscard]] Vec3 position() const noexcept { return position_; }
    [[nodiscard]] float radius() const noexcept { return radius_; }

    [[nodiscard]] bool delayed(const RenderContext& context) const noexcept;
    [[nodiscard]] bool wants_delay(bool propagation) const noexcept {
        return always_delayed_ || (propagation && radius_ > 0 && !apart_);
    }
    [[nodiscard]] double travel_frames(const RenderContext& context, Frame when, bool fresh) const noexcept;

    struct Signal {
        const StereoBlock& block;
        Channels channels;
        float power;        // the sum of its channels' mean squares
        StereoBus& output;  // for its direct sound
    };
    struct Fade {
        float gain;    // the voice's own
        bool fresh;    // it was silent, so there is nothing to glide from
        bool closing;  // it glides to silence
    };

    /// Returns false once a closing voice has faded.
    bool mix(const RenderContext& context, const Signal& signal, Fade fade) noexcept;
    [[nodiscard]] bool closed() const noexcept { return closed_; }

private:
    /// All that glides from block to block.
    struct Gains {
        Vec2 ears{0};
        Vec2 floor{0};  // these two leave out the master gain, which the room's own voice applies
        float send = 0;
        float floor_delay = 0;  // frames after the direct sound
        float crowded = 0;      // the share of its floor reflection that comes from the room's common image
    };
    struct Pass {
        const RenderContext& context;
        const Signal& signal;
        Gains from;
        Gains to;
    };

    [[nodiscard]] TravelTime::Ends ends(const RenderContext& context) const noexcept;
    [[nodiscard]] Gains target(const RenderContext& context, float gain, bool delayed) const noexcept;
    void share_floor(RoomInput& room, float power, Gains& from, bool fresh) noexcept;
    void travel(const Pass& pass, bool delayed, bool fresh) noexcept;
    void send(const Pass& pass, const std::optional<TravelTime::Knots>& delays, Ramp share) noexcept;
    void deliver(const Pass& pass, Arrival left, std::span<const float> right, Ramp share,
                 bool half_space) noexcept;

    Vec3 position_;
    float radius_;
    float to_one_metre_;  // 0 for a voice that is not in the room
    bool apart_;          // the host places it, and it is left out of the mix
    bool always_delayed_ = false;
    bool was_delayed_ = false;
    bool closed_ = false;
    StereoBus* tap_ = nullptr;
    Gains gains_;  // at the end of the last block
    Trajectory trajectory_;
    TravelTime travel_;
    std::array<DopplerResampler, 2> resamplers_;
};

}  // namespace tetrachord::sound
