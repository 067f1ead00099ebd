#include "tools/tetview/window/audition.hpp"

#include "formats/materials/materials.hpp"

namespace tetrachord::view {

Audition::Audition() : engine_({.max_voices = 64, .max_events = 1024}) {
    striker.material = *MaterialLibrary().find(default_material);
    striker.diameter = 0.008F;
}

void Audition::hang(const std::shared_ptr<const Asset>& asset) {
    engine_.remove(std::exchange(body_, {}));
    const Result<std::shared_ptr<const sound::Model>> model = sound::Model::create(asset);
    model_ = model ? *model : nullptr;
    if (!model_) return;
    if (const Result<VoiceId> body = engine_.add(sound::BodyDef{.model = model_})) body_ = *body;
}

void Audition::listen_from(const Pose& camera) {
    constexpr float clearance = 0.5F;  // m
    if (!model_) return;
    const Pose ear{camera.rotation * Vec3(0, 0, model_->radius() + clearance), camera.rotation};
    if (ear != ear_ && engine_.set_listener(ear)) ear_ = ear;
}

void Audition::strike(Vec3 point_local) {
    if (!model_) return;
    if (ball_material_ != striker.material) {
        engine_.remove(striker.body);
        const Result<VoiceId> ball = engine_.add(sound::BodyDef{.material = striker.material});
        striker.body = ball ? *ball : VoiceId{};
        ball_material_ = striker.material;
    }
    const VoiceImpact impact = sound::strike(*model_, body_, point_local, striker);
    impulse_ = impact.impulse;
    engine_.post(impact);
}

void Audition::ring_alone(std::size_t mode) {
    if (!model_) return;
    // A fresh body, so that nothing else still rings.
    engine_.remove(body_);
    const Result<VoiceId> body = engine_.add(sound::BodyDef{.model = model_});
    body_ = body ? *body : VoiceId{};
    engine_.audition(body_, mode);
}

void Audition::play(const Clip& clip) {
    engine_.remove(player_);
    const Result<VoiceId> player =
        engine_.add(sound::PlayerDef{.clip = std::make_shared<const Clip>(clip), .placed = false});
    player_ = player ? *player : VoiceId{};
}

Clip Audition::record(Vec3 point_local, double seconds) const {
    Clip clip{default_sample_rate, 2, std::vector<float>(2 * std::lround(seconds * default_sample_rate))};
    if (!model_) return clip;
    sound::Engine engine({.limiter = false, .max_voices = 2, .max_events = 16});
    const Result<VoiceId> body = engine.add(sound::BodyDef{.model = model_});
    const Result<VoiceId> ball = engine.add(sound::BodyDef{.material = striker.material});
    if (!body || !ball) return clip;
    engine.set_listener(ear_);
    engine.post(sound::strike(*model_, *body, point_local,
                              {*ball, striker.material, striker.diameter, striker.speed}));
    engine.render(clip.samples);
    return clip;
}

void Audition::set_gain_db(float decibels) {
    engine_.set_gain_db(decibels);
}

}  // namespace tetrachord::view
