#pragma once

#include "runtime/base/retuning.hpp"
#include "runtime/physics/soft/world.hpp"
#include "runtime/softbody/model.hpp"
#include "runtime/sound/c/host_engine.hpp"

namespace tetrachord::c_api {

/// A soft body in a host's engine: its own voice, and a mute body whose material softens what it strikes.
/// Both fade out when this goes.
class BodyVoice {
public:
    BodyVoice(TcEngine& engine, const TcSoftModel& model);
    BodyVoice(const BodyVoice&) = delete;
    BodyVoice& operator=(const BodyVoice&) = delete;
    ~BodyVoice();

    [[nodiscard]] TcResult start(const physics::soft::Measures& measures, float stiffness, sound::Tap tap);

    /// Tells the engine what has changed, as of `seconds` into its tick.
    void follow(const physics::soft::Measures& measures, Retune springs, double seconds);

    void strike(NodeForce force, double seconds);

    [[nodiscard]] TcBody handle() const { return handle_; }
    [[nodiscard]] VoiceId skin() const { return skin_; }

private:
    TcResult make_skin(float young, Frame when);

    TcEngine& engine_;
    std::shared_ptr<const sound::SoftModel> model_;
    Material skin_material_;
    VoiceId voice_;
    VoiceId skin_;
    TcBody handle_ = 0;
    Retune posted_;
    std::vector<float> posted_tensions_;
};

}  // namespace tetrachord::c_api
