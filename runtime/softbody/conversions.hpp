// Between the header's structs and the physics'.
#pragma once

#include "runtime/physics/world.hpp"
#include "runtime/softbody/tetrachord_softbody.h"
#include "runtime/sound/c/arguments.hpp"

namespace tetrachord::c_api {

struct Movement {
    Pose pose;
    physics::Velocity velocity;

    [[nodiscard]] bool still() const { return velocity.linear == Vec3(0) && velocity.angular == Vec3(0); }
};

[[nodiscard]] inline Movement to_movement(const TcMotion& motion) {
    return {to_pose(motion.position, motion.rotation), {to_vec(motion.velocity), to_vec(motion.spin)}};
}

[[nodiscard]] inline TcMotion from_movement(const Movement& movement) {
    const Quat& turn = movement.pose.rotation;
    return {from_vec(movement.pose.position),
            {turn.x, turn.y, turn.z, turn.w},
            from_vec(movement.velocity.linear),
            from_vec(movement.velocity.angular)};
}

/// As the checks of arguments.hpp. `name` ends with "->" or ".".
[[nodiscard]] inline bool is_motion(const char* name, const TcMotion& motion) {
    std::array<char, 64> text{};
    const auto field = [&](const char* own) {
        std::snprintf(text.data(), text.size(), "%s%s", name, own);
        return text.data();
    };
    constexpr Range place{-physics::max_distance, physics::max_distance, " m"};
    return in_range(field("position.x"), motion.position.x, place) &&
           in_range(field("position.y"), motion.position.y, place) &&
           in_range(field("position.z"), motion.position.z, place) &&
           is_rotation(field("rotation"), motion.rotation) &&
           in_range(field("velocity"), length(to_vec(motion.velocity)), {0, physics::max_speed, " m/s"}) &&
           in_range(field("spin"), length(to_vec(motion.spin)), {0, physics::max_spin, " rad/s"});
}

}  // namespace tetrachord::c_api
