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
#include "runtime/sound/mix/kernels.hpp"

namespace tetrachord::sound {

class Budget;
class VoiceTable;

inline constexpr Frame never = std::numeric_limits<Frame>::max();

/// What all voices share during one block.
struct RenderContext {
    Frame start = 0;
    float sample_rate = default_sample_rate;
    Pose listener;
    float gain = 1;  // the master's
    MixKernels kernels = mix_kernels();
    const VoiceTable* voices = nullptr;
    Statistics statistics;

    // Work that is left in this block.
    int pulse_passes_left = 0;
    int kicks_left = 0;
    double spring_updates_left = 0;  // a second
};

enum class Channels { silent, mono, stereo };

/// The gains from a source's level at 1 m to the left and right ears. Nearer than `radius`, it is no louder.
[[nodiscard]] Vec2 ear_gains(const Pose& listener, Vec3 position, float radius) noexcept;

/// What a tapped voice gave lately, by frame.
class TapLine {
public:
    explicit TapLine(Tap tap);
    void write(Frame start, const StereoBlock& block) noexcept;
    void read(Frame end, std::span<float> samples) const noexcept;

private:
    std::size_t channels_;
    std::vector<float> samples_;
};

class Voice {
public:
    /// Nearer than `radius` metres, a placed voice grows no louder. A radius of 0 leaves it unplaced.
    Voice(const VoiceDef& def, float radius);
    Voice(const Voice&) = delete;
    Voice& operator=(const Voice&) = delete;
    virtual ~Voice() = default;

    /// Renders a block, places it and adds it to `mix`. A voice that gives a bad number is reset.
    void mix_into(RenderContext& context, StereoBlock& mix) noexcept;

    void move_to(const Pose& pose, Frame when) noexcept;
    void set_controls(const Controls& controls) noexcept { controls_ = controls; }

    /// Any thread. The voice fades out from that frame.
    void end_at(Frame when) noexcept { end_.store(when, std::memory_order_relaxed); }

    [[nodiscard]] bool ended() const noexcept { return ended_; }
    [[nodiscard]] bool running() const noexcept { return running_; }
    [[nodiscard]] Frame last_moved() const noexcept { return last_moved_; }
    [[nodiscard]] const TapLine& tap_line() const noexcept { return tap_line_; }

    /// The gain from the voice's own samples to the listener, before panning.
    [[nodiscard]] float loudness(const RenderContext& context) const noexcept;

    /// Takes a command that only some kinds of voice understand. The others ignore it.
    virtual void apply(RenderContext& /*context*/, const Command& /*command*/) noexcept {}

    /// After each block. A voice whose modes come under the budget says so here.
    virtual void enlist(Budget& /*budget*/) noexcept {}

protected:
    /// Gives a block as heard from 1 m, in units of full scale. `out` holds rubbish; mono fills the left
    /// alone.
    virtual Channels render(RenderContext& context, StereoBlock& out) noexcept = 0;

    /// Forgets all that could hold a bad number.
    virtual void reset() noexcept = 0;

    [[nodiscard]] const Controls& controls() const noexcept { return controls_; }

    /// The unit direction of the listener, in the voice's own space.
    [[nodiscard]] Vec3 listener_direction(const RenderContext& context) const noexcept;
    [[nodiscard]] float listener_distance(const RenderContext& context) const noexcept {
        return distance(pose_.position, context.listener.position);
    }

private:
    [[nodiscard]] Vec2 target_gains(const RenderContext& context) const noexcept;

    Pose pose_;
    Controls controls_;
    float radius_;
    Tap tap_;
    TapLine tap_line_;
    Vec2 gains_{0};  // left and right, at the end of the last block
    Frame last_moved_ = 0;
    std::atomic<Frame> end_ = never;
    bool running_ = false;
    bool ended_ = false;
};

}  // namespace tetrachord::sound
