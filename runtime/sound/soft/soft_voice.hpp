// A soft body's oscillator: its springs, stepped by symplectic Euler, or else their lowest modes.
//
// The network runs on a clock of its own. Pitch and stiffness only change how fast that clock runs, so
// neither gives it energy. The rate of its steps depends on the springs alone, never on the time to spare.
#pragma once

#include <deque>
#include <optional>

#include "runtime/base/random.hpp"
#include "runtime/sound/dsp/hermite.hpp"
#include "runtime/sound/mix/voice.hpp"
#include "runtime/sound/soft/displaced_air.hpp"
#include "runtime/sound/soft/modal_oscillator.hpp"
#include "runtime/sound/soft/runaway_guard.hpp"
#include "runtime/sound/soft/spring_oscillator.hpp"

namespace tetrachord::sound {

class SoftVoice final : public Voice {
public:
    SoftVoice(const SoftDef& def, int sample_rate, std::uint64_t seed);

    void apply(RenderContext& context, const Command& command) noexcept override;

    /// Control thread. Builds what the event needs, and frees what the audio thread has finished with.
    /// Nothing if the event is unusable, or too many are waiting.
    [[nodiscard]] std::optional<SetSprings> prepare(const Retune& retune);

    /// Any thread.
    [[nodiscard]] SoftPath path() const noexcept { return path_.load(std::memory_order_relaxed); }

private:
    struct Pulse {
        NodeForce force;
        double frames = 0;  // its length; 0 until it has begun
        double given = 0;   // the share of its impulse, so far
        float noise = 0;    // of a scrape
        SoftModes kicks{};
        std::vector<float> field;  // the change in velocity that the whole of it gives
        float size = 0;            // the norm of that
    };
    /// A step that is yet to be radiated.
    struct Step {
        Multipoles velocities{};  // all but the springs'
        float springs_share = 0;  // 0 unless they recorded it
        float factor = 1;         // by which the state was scaled
        double length = 0;        // in times that sound takes to travel the radius
        std::span<float> out;     // the frames until the next step
        float phase = 0;          // of the first of those
        float stride = 0;
    };
    struct Owned {
        std::uint64_t serial;
        std::unique_ptr<const SoftTuning> tuning;
    };

    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override;

    void retune(const SetSprings& command) noexcept;

    /// Returns false if so many impacts are under way that this one was left out.
    bool strike(const NodeForce& force, Frame when) noexcept;

    [[nodiscard]] bool on_springs() const noexcept { return !on_modes_ || handover_steps_ > 0; }
    [[nodiscard]] double root_at(float share) const noexcept;
    [[nodiscard]] SoftModes omegas_at(float share) const noexcept;
    [[nodiscard]] double top_omega() const noexcept;
    [[nodiscard]] double step_for(double root, double pitch, double top_omega) const noexcept;
    void choose_path(RenderContext& context) noexcept;
    void wake(const RenderContext& context) noexcept;
    void begin_pulse(Pulse& pulse) noexcept;
    [[nodiscard]] float scrape(Pulse& pulse, double progress) noexcept;
    void drive(double frame) noexcept;
    void glide() noexcept;
    void set_dampers() noexcept;
    [[nodiscard]] float ease_radiation(float before) noexcept;
    [[nodiscard]] float step_springs(float before) noexcept;
    void rescale(float factor) noexcept;
    void step(double frame, Step& taken) noexcept;
    void radiate(std::span<Step> steps) noexcept;
    [[nodiscard]] double steps_per_frame() const noexcept;
    void oscillate(Frame start, std::span<float> out) noexcept;

    std::shared_ptr<const SoftModel> model_;
    SoftKernels kernels_ = vector_soft_kernels();
    SoftSound choice_;
    double sample_rate_;
    double longest_step_;

    // The control thread's. The audio thread says which tunings it may still use.
    std::deque<Owned> owned_;
    std::uint64_t serials_ = 0;
    std::atomic<std::uint64_t> oldest_in_use_ = 0;
    std::atomic<SoftPath> path_ = SoftPath::springs;

    // One tuning fades into the next, while the latest waits.
    SetSprings from_;
    SetSprings to_;
    SetSprings latest_;
    int retune_length_ = 1;  // steps
    int retune_steps_ = 0;   // that are left
    float share_ = 1;        // of the way from one to the other
    float eased_until_ = 0;  // the share up to which `easing_` holds
    float easing_ = 0;       // nepers by which the state shrinks, for each unit of the share

    double step_ = 0;   // s on the network's clock
    double root_ = 1;   // of the stiffness factor: the body's seconds run so much faster than the network's
    double pitch_ = 1;  // and the listener's so much faster again
    double phase_ = 0;  // of the next frame, in steps since the last
    bool settled_ = false;  // whether those three have reached their aims, and the dampers been set for them

    SpringOscillator springs_;
    ModalOscillator modes_;
    DisplacedAir air_;
    RunawayGuard guard_;
    bool on_modes_ = false;
    int handover_steps_ = 0;  // for which the springs still run beside the modes

    std::array<Pulse, 6> pulses_;
    std::size_t pulse_count_ = 0;
    Random random_;
    Vec3 drift_{0};  // m/s that impacts have given the whole body

    std::array<Multipoles, 3> facing_{};  // the listener's harmonics, and the same smoothed once and twice
    float facing_share_ = 0;
    MultipoleFilter radiation_;
    HermiteUpsampler upsampler_;
    AudibleBand band_;
    Controls heard_{};
    bool ringing_ = false;
    int quiet_frames_ = 0;
};

/// Whether a network's springs can be stepped at all, at this rate of output.
[[nodiscard]] inline bool can_step(const SoftModel& model, double speed, double sample_rate) {
    return model.step_rate() * speed <= sample_rate;
}

}  // namespace tetrachord::sound
