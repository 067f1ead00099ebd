// A stiff body: its modes, rung by impacts and friction, and its acceleration click.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "formats/support/hertz.hpp"
#include "formats/support/mobility.hpp"
#include "runtime/sound/mix/voice.hpp"
#include "runtime/sound/modal/click.hpp"
#include "runtime/sound/modal/contact_damping.hpp"
#include "runtime/sound/modal/thud.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/profile.hpp"
#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {

/// One body's side of an impact, with the quick bounces that may follow it. Times are in frames.
struct ContactPulse {
    SurfacePoint point;
    Vec3 force_local{0};  // the push plus the drag
    double start = 0;
    double duration = 0;
    float impulse = 0;  // N s; 0 for a free slot
    float energy = 0;   // J that the collision has to give
    double gap = 0;     // to the next bounce; 0 if there is none
    float restitution = 0;
    float share = 0;  // of the impulse that reaches the modes; 0 until the impact has begun
    // Where a body gives way, part of the impulse comes as a second, longer pulse from the same start.
    float slow_share = 0;
    double slow_duration = 0;
    bool absorbed = false;  // the modes have taken all of it as one kick, and only its click is left
};

class ModalVoice final : public Voice {
public:
    /// What a contact needs to know of either side.
    struct ContactSurface {
        double compliance;  // Material::contact_compliance
        float roughness;    // m
        std::shared_ptr<const Profile> profile;
        bool recorded;  // the profile is the user's own, and so is preferred to the other side's
    };

    explicit ModalVoice(const BodyDef& def);

    void apply(RenderContext& context, const Command& command) noexcept override;
    void enlist(Budget& budget) noexcept override;
    [[nodiscard]] std::span<const std::byte> working_set() const noexcept override {
        return bank_.working_set();
    }

    [[nodiscard]] SurfacePoint locate(const VoiceTouch& touch) const noexcept;
    [[nodiscard]] const ContactSurface& surface(const VoiceTouch& touch) const noexcept;
    [[nodiscard]] float curvature(const VoiceTouch& touch) const noexcept;
    [[nodiscard]] const Click& click() const noexcept { return click_; }
    [[nodiscard]] PointMobility mobility(const VoiceTouch& touch) const noexcept;
    [[nodiscard]] ContactDamping& damping() noexcept { return damping_; }

    /// Returns false if so many impacts are under way that the weakest was left out.
    bool strike(const ContactPulse& pulse) noexcept;

    /// Adds a force for the coming block. `rms` is about that of `impulses`.
    void add_friction(const RenderContext& context, const Block& impulses, float rms,
                      const VoiceTouch& touch) noexcept;

    // For the budget.
    [[nodiscard]] bool ringing() const noexcept { return ringing_; }

    /// Whether it gives silence until something acts on it.
    [[nodiscard]] bool idle() const noexcept {
        return (!ringing_ || virtual_) && pulse_count_ == 0 && friction_power_ == 0 && !click_.ringing() &&
               !thudding();
    }
    [[nodiscard]] bool being_struck() const noexcept { return being_struck_; }

    /// True once after each impact has reached the modes.
    [[nodiscard]] bool take_onset() noexcept { return std::exchange(just_struck_, false); }
    [[nodiscard]] ResonatorBank& bank() noexcept { return bank_; }
    [[nodiscard]] std::span<const std::uint8_t> bands() const noexcept { return bands_; }
    void stop_ringing() noexcept;

    /// A ringing voice is virtual, and costs nothing, once all its modes rest. Its bank is stale until
    /// `catch_up`.
    [[nodiscard]] bool is_virtual() const noexcept { return virtual_; }
    void catch_up(const RenderContext& context) noexcept;
    void make_virtual() noexcept;
    void make_real() noexcept { virtual_ = false; }

private:
    Channels render(RenderContext& context, StereoBlock& out) noexcept override;
    void reset() noexcept override;
    void skip(std::int64_t blocks) noexcept override { blocks_skipped_ += virtual_ ? blocks : 0; }

    void set_loading(const FluidLoading& loading) noexcept;
    void set_fill(const VesselFill& fill) noexcept;
    void audition(const RenderContext& context, std::size_t mode, float level) noexcept;
    void expire_contacts(const RenderContext& context) noexcept;
    void follow_controls(const RenderContext& context) noexcept;
    void retune(const RenderContext& context) noexcept;
    [[nodiscard]] bool thudding() const noexcept { return thud_ && thud_->ringing(); }
    void start_ringing() noexcept;
    void render_friction(const RenderContext& context, Block& out) noexcept;
    [[nodiscard]] std::span<float> find_kicks(const ContactPulse& pulse,
                                              std::span<float> room) const noexcept;
    [[nodiscard]] float share_for_modes(const ContactPulse& pulse,
                                        std::span<const float> kicks) const noexcept;
    void absorb_faint_pulses(const RenderContext& context) noexcept;
    void drop_ended_pulses() noexcept;
    void render_pulse(RenderContext& context, ContactPulse& pulse, Block& out) noexcept;
    void drive_modes(RenderContext& context, ContactPulse& pulse, const Block& impulses, int first,
                     Block& out) noexcept;

    // What every block reads lies together.
    bool ringing_ = false;
    bool virtual_ = false;
    bool just_struck_ = false;
    bool being_struck_ = false;  // an impact's first pulse goes on into the next block
    bool clicked_ = false;
    bool finding_friction_ = false;  // its inputs, for the coming block
    int pulse_count_ = 0;
    std::int64_t blocks_skipped_ = 0;
    float friction_power_ = 0;    // 0 when nothing scrapes or rolls in the coming block
    Controls tuned_{.pitch = 0};  // as the bank was last set
    float tuned_rate_ = 0;
    Vec3 heard_from_{0};
    Frame damping_due_ = 0;
    Frame friction_due_ = 0;  // when its inputs are next found
    Click click_;
    std::unique_ptr<Thud> thud_;  // only a suspended floor has one
    std::shared_ptr<const Model> model_;
    ResonatorBank bank_;  // the model's resonators, and one more for auditions
    ContactDamping damping_;

    // One value for each mode of the bank.
    std::vector<float> cycles_;  // in a frame
    std::vector<float> tilts_;   // brightness and the scale to full scale; 0 for a mode that cannot be played
    std::vector<std::uint8_t> bands_;
    std::vector<FluidLoading::Factors> loadings_;
    std::vector<float> inputs_;  // scratch
    std::vector<float>
        friction_inputs_;  // while they are being found, their squares times each contact's power

    // The last point and push, since an impact asks many times.
    mutable std::optional<std::pair<std::array<Vec3, 2>, SurfacePoint>> located_;
    std::vector<ContactSurface> surfaces_;
    std::optional<Mobility> mobility_;
    std::array<ContactPulse, 16> pulses_{};
    Block friction_{};
    Block click_impulses_{};
};

/// The two sides of a contact. A side with no voice is perfectly hard.
[[nodiscard]] HertzPair hertz_pair(const VoiceTouch& a, const ModalVoice* voice_a, const VoiceTouch& b,
                                   const ModalVoice* voice_b) noexcept;

}  // namespace tetrachord::sound
