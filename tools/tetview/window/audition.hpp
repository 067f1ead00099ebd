// The asset, hung free in a sound engine, and the ball that taps it.
#pragma once

#include "runtime/sound/modal/strike.hpp"
#include "tools/tetview/window/speaker.hpp"

namespace tetrachord::view {

class Audition {
public:
    Audition();

    /// Replaces the body. An asset with no modes leaves silence.
    void hang(const std::shared_ptr<const Asset>& asset);

    /// The ear is half a metre from the body's surface, on the camera's side.
    void listen_from(const Pose& camera);

    void strike(Vec3 point_local);
    void ring_alone(std::size_t mode);

    /// Straight into the mix, in place of any that is still playing.
    void play(const Clip& clip);

    /// What a strike sounds like from the ear, in stereo. Nothing is played.
    [[nodiscard]] Clip record(Vec3 point_local, double seconds) const;

    void set_gain_db(float decibels);

    /// Null if the asset cannot sound.
    [[nodiscard]] const sound::Model* model() const { return model_.get(); }
    [[nodiscard]] Speaker& speaker() { return speaker_; }

    /// N s, of the latest impact.
    [[nodiscard]] float impulse() const { return impulse_; }

    sound::Striker striker;

private:
    sound::Engine engine_;
    Speaker speaker_{engine_};
    std::shared_ptr<const sound::Model> model_;
    VoiceId body_;
    VoiceId player_;
    Material ball_material_;  // of the engine's ball
    Pose ear_;
    float impulse_ = 0;
};

}  // namespace tetrachord::view
