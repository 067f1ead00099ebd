#include "runtime/scene/view.hpp"

#include "runtime/sound/engine.hpp"

namespace tetrachord {

void Camera::aim(Vec3 position, Vec3 target) {
    pose = sound::looking_at(position, target);
    focus = std::max(distance(position, target), 0.01F);
}

void SceneView::fly_to(const Pose& pose) {
    if (pose == camera_.pose) return;
    camera_.pose = pose;
    listener_.reset();
}

void SceneView::post_listener(sound::Engine& engine, Frame at) {
    const Pose listener = listener_.value_or(camera_.pose);
    if (posted_listener_ != listener && engine.set_listener(listener, at)) posted_listener_ = listener;
    if (posted_gain_db_ != gain_db && engine.set_gain_db(host_gain_db + gain_db, at)) {
        posted_gain_db_ = gain_db;
    }
    if (posted_propagation_ != propagation && engine.set_propagation(propagation, at))
        posted_propagation_ = propagation;
}

}  // namespace tetrachord
