#include "runtime/softbody/voice.hpp"

namespace tetrachord::c_api {

BodyVoice::BodyVoice(TcEngine& engine, const TcSoftModel& model)
    : engine_(engine), model_(model.sound), skin_material_(model.material) {}

BodyVoice::~BodyVoice() {
    for (const VoiceId id : {voice_, skin_}) engine_.sound.remove(id, engine_.frame_at(engine_.tick_seconds));
}

TcResult BodyVoice::start(const physics::soft::Measures& measures, float stiffness, sound::Tap tap) {
    if (const TcResult made = make_skin(measures.contact_young, 0); made != TC_OK) return made;
    const Result<VoiceId> added = engine_.sound.add(sound::SoftDef{
        .voice = {.pose = measures.pose, .tap = tap}, .model = model_, .stiffness = stiffness});
    if (!added) return TC_FULL;
    voice_ = *added;
    handle_ = engine_.body_handles.issue(voice_);
    engine_.bodies[voice_.slot] = {.pose = measures.pose, .id = voice_, .handle = handle_};
    posted_.stiffness = stiffness;
    return TC_OK;
}

/// libtetrachord makes it, as that has the tables of roughness. Its mute bodies have a Poisson's ratio of
/// 0.3.
TcResult BodyVoice::make_skin(float young, Frame when) {
    const double modulus = young * (1 - square(0.3)) / (1 - square(skin_material_.poisson));
    const TcBodySettings settings{.young = static_cast<float>(std::clamp(modulus, 1.0, 1e14)),
                                  .roughness = static_cast<float>(std::min(skin_material_.roughness, 1.0))};
    TcBody skin = 0;
    if (const TcResult made = tc_create_body(&engine_, &settings, &skin); made != TC_OK) return made;
    engine_.sound.remove(std::exchange(skin_, engine_.body_handles.find(skin)), when);
    skin_material_.young = young;
    return TC_OK;
}

void BodyVoice::follow(const physics::soft::Measures& measures, Retune springs, double seconds) {
    springs.start = engine_.frame_at(seconds);
    if (is_noticeable_young(skin_material_.young, measures.contact_young))
        make_skin(measures.contact_young, springs.start);  // in a full engine, the old one serves
    if (!engine_.sound.contains(voice_)) return;           // the host may destroy it
    Pose& pose = engine_.bodies[voice_.slot].pose;
    if (pose != measures.pose && engine_.sound.set_pose(voice_, measures.pose, springs.start))
        pose = measures.pose;
    if (!is_noticeable(model_->network, posted_, springs) || !engine_.sound.post(voice_, springs)) return;
    posted_tensions_.assign(springs.tensions.begin(), springs.tensions.end());
    posted_ = springs;
    posted_.tensions = posted_tensions_;
}

void BodyVoice::strike(NodeForce force, double seconds) {
    force.start = engine_.frame_at(seconds);
    if (force.energy > 0) engine_.sound.post(voice_, force);
}

}  // namespace tetrachord::c_api
