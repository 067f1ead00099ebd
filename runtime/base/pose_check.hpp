// What every library accepts as a pose.
#pragma once

#include "formats/result.hpp"
#include "runtime/base/events.hpp"

namespace tetrachord {

/// Whether it lies within `farthest` metres along each axis, and its quaternion can safely be normalised,
/// which the caller must then do. Any thread.
[[nodiscard]] inline bool is_valid(const Pose& pose, float farthest) noexcept {
    const double squared = dot(pose.rotation, pose.rotation);
    return all(lessThanEqual(abs(pose.position), Vec3(farthest))) && squared >= 1e-6 && squared <= 1e6;
}

[[nodiscard]] inline Status check_pose(const Pose& pose, float farthest) {
    if (is_valid(pose, farthest)) return {};
    if (is_valid({pose.position}, farthest))
        return Error::of("the rotation is not a unit quaternion", "Normalise it");
    return Error::of("the position is too far away, or is not a number",
                     "Keep it within " + std::to_string(std::lround(farthest / 1000)) + " km of the origin");
}

}  // namespace tetrachord
