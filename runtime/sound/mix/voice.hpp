// One source in the mix. A voice is made and freed on the control thread, and in between belongs to the audio
// thread.
//
// A new kind derives from Voice, as those in sources/ do, and has a Def in settings.hpp and an Engine::add.
// Events of its own are alternatives of Command::What, which it takes in `apply`.
#pragma once

#include <atomic>
#include <limits>
#include <span>
#include <vector>

#include "runtime/sound/mix/commands.hpp"
#include "runtime/sound/mix/occluder.hpp"
#include "runtime/sound/mix/spatializer.hpp"

namespace tetrachord::sound {

inline constexpr Frame never = std::numeric_limits<Frame>::max();

/// What a tapped voice gave lately, by frame.
class TapLine {
public:
    TapLine(Tap tap, std::size_t longest_delay);

    /// Once a block, after the voice has added to `input`.
    void advance(Frame start) noexcept;
    void read(Frame end, std::span<float> samples) const noexcept;

    StereoBus input;

private:
    std::size_t channels_;
    std::vector<float> samples_;
};

/// Where a voice is, and how it came there.
struct VoiceMotion {
    Pose pose;
    Frame last_moved = 0;
    Trajectory trajectory;

    void move_to(const RenderContext& context, const Pose& next, Frame when) noexcept;
};

/// What a voice's loudness depends on, besides where it is.
struct Attenuation {
    float gain = 1;  // its own, behind any wall
    std::optional<std::uint32_t> bus;
    float radius = 0;  // as a Voice's

    /// The gain from the voice's own samples to the listener, before panning.
    [[nodiscard]] float loudness(const RenderContext& context, Vec3 position) const noexcept;
};

class Voice {
public:
    /// Nearer than `radius` metres, a placed voice grows no louder. A radius of 0 leaves it unplaced.
    Voice(const VoiceDef& def, float radius);
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;
    virtual ~Voice() = default;

    /// Control thread, before the voice is handed over. `propagation` is whether that is on.
    void prepare_tap(bool propagation, int sample_rate);
    void set_id(VoiceId id) noexcept { id_ = id; }

    /// Renders a block, places it and adds it to the mix. A voice that gives a bad number is reset.
    void mix(RenderContext& context) noexcept;

    void move_to(const RenderContext& context, const Pose& pose, Frame when) noexcept;
    void set_controls(const Controls& controls) noexcept { controls_ = controls; }
    void set_occlusion(float occlusion) noexcept { occluder_.aim_at(occlusion); }
    void set_bus(std::uint32_t bus) noexcept {
        if (bus_) bus_ = bus;
    }

    /// The voice fades out from that frame.
    void end_at(Frame when) noexcept { end_ = when; }

    /// Whether `mix` has no work of its own while the voice gives silence. See VoiceTable.
    [[nodiscard]] bool can_sleep() const noexcept { return !running_ && !tap_line_ && end_ == never; }
    void wake(const VoiceMotion& motion, std::int64_t blocks_missed) noexcept;

    /// Any thread. See Engine::level.
    [[nodiscard]] float level() const noexcept { return level_.load(std::memory_order_relaxed); }

    [[nodiscard]] bool paused(const RenderContext& context) const noexcept {
        return bus_ && (context.paused || context.buses[*bus_].controls.paused);
    }
    [[nodiscard]] bool frozen() const noexcept { return frozen_; }
    [[nodiscard]] bool ended() const noexcept { return ended_; }
    [[nodiscard]] bool running() const noexcept { return running_; }
    [[nodiscard]] VoiceId id() const noexcept { return id_; }
    [[nodiscard]] VoiceMotion motion() const noexcept {
        return {pose_, last_moved_, spatializer_.trajectory()};
    }
    [[nodiscard]] const Pose& pose() const noexcept { return pose_; }
    [[nodiscard]] const TapLine* tap_line() const noexcept { return tap_line_.get(); }  // null if it has none

    /// How late a sound that it makes at `when`, in the coming block, is mixed. 0 with no propagation.
    [[nodiscard]] double travel_frames(const RenderContext& context, Frame when) const noexcept {
        return spatializer_.travel_frames(context, when, !running_);
    }

    [[nodiscard]] Attenuation attenuation() const noexcept {
        return {controls_.gain * occluder_.gain(), bus_, spatializer_.radius()};
    }
    [[nodiscard]] float loudness(const RenderContext& context) const noexcept {
        return attenuation().loudness(context, spatializer_.position());
    }

    /// What `render` will read from outside the voice itself, for the voice before it to fetch.
    [[nodiscard]] virtual std::span<const std::byte> working_set() const noexcept { return {}; }

    /// Takes a command that only some kinds of voice understand. The others ignore it.
    virtual void apply(RenderContext& /*context*/, const Command& /*command*/) noexcept {}

    /// After each block. A voice whose modes come under the budget says so here.
    virtual void enlist(Budget& /*budget*/) noexcept {}

protected:
    /// Gives a block as heard from 1 m, in units of full scale. `out` holds rubbish.
    virtual Channels render(RenderContext& context, StereoBlock& out) noexcept = 0;

    /// Forgets all that could hold a bad number.
    virtual void reset() noexcept = 0;

    /// As the voice wakes, with the blocks that it was not asked for.
    virtual void skip(std::int64_t /*blocks*/) noexcept {}

    [[nodiscard]] const Controls& controls() const noexcept { return controls_; }

    /// For a voice that carries on the sound of others, which their own buses have acted on.
    void leave_buses() noexcept { bus_.reset(); }

    [[nodiscard]] Spatializer& spatializer() noexcept { return spatializer_; }

    /// The unit direction of the listener, in the voice's own space.
    [[nodiscard]] Vec3 listener_direction(const RenderContext& context) const noexcept;

private:
    void set_motion(const VoiceMotion& motion) noexcept;
    bool place(RenderContext& context, StereoBlock& block, Channels channels, bool fresh,
               bool closing) noexcept;
    [[nodiscard]] Channels render_sanely(RenderContext& context, StereoBlock& out) noexcept;

    // What an idle voice reads in every block lies together.
    VoiceId id_;
    Frame end_ = never;
    bool running_ = false;
    bool frozen_ = false;  // paused, and no longer rendered
    bool faded_ = false;
    bool ended_ = false;  // faded, and with nothing still on its way to its tap
    std::optional<std::uint32_t> bus_ = 0;
    std::atomic<float> level_ = 0;
    Tap tap_;
    std::unique_ptr<TapLine> tap_line_;

    Pose pose_;
    Controls controls_;
    Frame last_moved_ = 0;
    Occluder occluder_;
    Spatializer spatializer_;
};

}  // namespace tetrachord::sound
