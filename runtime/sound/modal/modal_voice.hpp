// A stiff body: its modes, rung by blows and rubbing, and its acceleration click.
#pragma once

#include <utility>

#include "runtime/base/mode_load.hpp"
#include "runtime/sound/mix/voice.hpp"
#include "runtime/sound/modal/click.hpp"
#include "runtime/sound/modal/contact_damping.hpp"
#include "runtime/sound/modal/hertz.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/profile.hpp"
#include "runtime/sound/resonator/bank.hpp"

namespace tetrachord::sound {

/// One body's side of an impact, with the quick bounces that may follow it. Times are in frames.
struct Blow {
    Vec3 point_local{0};
    Vec3 force_local{0};  // the push plus the drag
    double start = 0;
    double duration = 0;
    float impulse = 0;  // N s; 0 for a free slot
    float energy = 0;   // J that the collision has to give
    double gap = 0;     // to the next bounce; 0 if there is none
    float restitution = 0;
    float share = 0;  // of the impulse that reaches the modes; 0 until the blow has begun
};

class BodyVoice final : public Voice {
public:
    /// What a contact needs to know of either side.
    struct Skin {
        double compliance;  // Material::contact_compliance
        float roughness;    // m
        std::shared_ptr<const Profile> profile;
        bool recorded;  // the profile is the user's own, and so is preferred to the other side's
    };

    BodyVoice(const BodyDef& def, Skin skin);

    [[nodiscard]] BodyVoice* as_body() noexcept override { return this; }
    [[nodiscard]] const Skin& skin() const noexcept { return skin_; }
    [[nodiscard]] float curvature(const Touch& touch) const noexcept;
    [[nodiscard]] ContactDamping& damping() noexcept { return damping_; }

    /// Returns false if so many blows are under way that the weakest was left out.
    bool strike(const Blow& blow) noexcept;

    /// Adds a force for the coming block. `rms` is about that of `impulses`.
    void rub(const Stage& stage, const Block& impulses, float rms, Vec3 point_local,
             Vec3 force_local) noexcept;

    void load(const ModeLoad& load) noexcept;
    void audition(const Stage& stage, std::size_t mode, float level) noexcept;

    // For the budget.
    [[nodiscard]] bool ringing() const noexcept { return ringing_; }
    [[nodiscard]] bool being_struck() const noexcept { return being_struck_; }

    /// True once after each blow has woken the modes.
    [[nodiscard]] bool take_news() noexcept { return std::exchange(just_struck_, false); }
    [[nodiscard]] ResonatorBank& bank() noexcept { return bank_; }
    [[nodiscard]] std::span<const std::uint8_t> bands() const noexcept { return bands_; }
    void stop_ringing() noexcept;

    /// A ringing body dozes, at no cost, once all its modes rest. Its bank is then stale until `catch_up`.
    [[nodiscard]] bool dozing() const noexcept { return dozing_; }
    void catch_up(const Stage& stage) noexcept;
    void rest() noexcept;
    void rouse() noexcept { dozing_ = false; }

private:
    Channels render(Stage& stage, StereoBlock& out) noexcept override;
    void reset() noexcept override;

    void follow_controls(const Stage& stage) noexcept;
    void retune(const Stage& stage) noexcept;
    void start_ringing() noexcept;
    void render_blow(Stage& stage, Blow& blow, Block& out) noexcept;
    void drive_modes(Stage& stage, Blow& blow, const Block& impulses, int first, Block& out) noexcept;

    // What a silent or dozing body reads in every block lies together.
    bool ringing_ = false;
    bool dozing_ = false;
    bool just_struck_ = false;
    bool being_struck_ = false;  // a blow's first pulse goes on into the next block
    int blocks_dozed_ = 0;
    int blow_count_ = 0;
    float rub_power_ = 0;  // 0 when nothing rubs in the coming block
    Click click_;

    std::shared_ptr<const Model> model_;
    Skin skin_;
    ResonatorBank bank_;  // the model's resonators, and one more for auditions
    ContactDamping damping_;
    std::array<Blow, 16> blows_{};

    // One value for each mode of the bank.
    std::vector<float> tilts_;  // brightness and the scale to full scale; 0 for a mode that cannot be played
    std::vector<std::uint8_t> bands_;
    std::vector<ModeLoad::Factors> loads_;
    std::vector<float> inputs_;      // scratch
    std::vector<float> rub_powers_;  // squared inputs, weighted by each rub's power

    Block rub_{};
    Block jolts_{};
    bool jolted_ = false;

    Controls tuned_{.pitch = 0};  // as the bank was last set
    Vec3 heard_from_{0};
    Frame damping_due_ = 0;
};

/// The two sides of a contact. A side with no voice is perfectly hard.
[[nodiscard]] HertzPair hertz_pair(const Touch& a, const BodyVoice* voice_a, const Touch& b,
                                   const BodyVoice* voice_b) noexcept;

}  // namespace tetrachord::sound
