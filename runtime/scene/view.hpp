// Where a scene is seen and heard from, and what is shown besides its entities.
#pragma once

#include "runtime/scene/entity.hpp"

namespace tetrachord {

namespace sound {
class Engine;
}

class SceneView {
public:
    SceneView() { camera_.aim({0, 0.5F, 1}, Vec3(0)); }

    [[nodiscard]] const Camera& camera() const { return camera_; }
    void set_camera(const Camera& camera) { camera_ = camera; }

    /// With no pose, the listener rides on the camera.
    void set_listener(const std::optional<Pose>& pose) { listener_ = pose; }

    /// Moves the camera as the user flies. The listener rides on it from then on.
    void fly_to(const Pose& pose);

    Vec3 aim_direction{0};      // of the ray under the pointer; zero for straight ahead
    std::vector<Light> lights;  // none leaves the lighting to the renderer
    std::string caption;        // a line that the script shows to the user
    float gain_db = 0;          // the master gain is the sum of these two
    float host_gain_db = 0;
    bool propagation = false;  // travel time and Doppler's shift

protected:
    /// Tells the engine of the listener, the gain and propagation, if they have changed.
    void post_listener(sound::Engine& engine, Frame at);

private:
    Camera camera_;
    std::optional<Pose> listener_;
    std::optional<Pose> posted_listener_;
    std::optional<float> posted_gain_db_;
    std::optional<bool> posted_propagation_;
};

}  // namespace tetrachord
