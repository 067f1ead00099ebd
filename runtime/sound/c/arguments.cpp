#include "runtime/sound/c/arguments.hpp"

#include <cmath>

#include "runtime/sound/mix/validation.hpp"

namespace tetrachord::c_api {

TcResult fail(TcResult result, const char* why) noexcept {
    return fail(result, "%s", why);
}

TcResult fail_on(TcResult result, const char* name, const Error& error) {
    return fail(result, "%s: %s", name, error.message().c_str());
}

bool in_range(const char* name, double value, const Range& range) noexcept {
    if (value >= range.low && value <= range.high) return true;
    if (range.high == Range{}.high) {
        fail(TC_BAD_ARGUMENT, "%s cannot be %g. Give a finite number, %g or more.", name, value, range.low);
    } else {
        fail(TC_BAD_ARGUMENT, "%s cannot be %.7g. Give %.7g to %.7g%s.", name, value, range.low, range.high,
             range.unit);
    }
    return false;
}

bool zero_or_in_range(const char* name, double value, const Range& range) noexcept {
    return value == 0 || in_range(name, value, range);
}

bool is_position(const char* name, TcVec3 position) noexcept {
    if (sound::is_usable(Pose{to_vec(position)})) return true;
    fail(TC_BAD_ARGUMENT, "%s cannot be (%g, %g, %g). Keep within 1e9 m along each axis.", name, position.x,
         position.y, position.z);
    return false;
}

bool is_direction(const char* name, TcVec3 direction) noexcept {
    if (std::isnormal(length(DVec3(to_vec(direction))))) return true;
    fail(TC_BAD_ARGUMENT, "%s cannot be (%g, %g, %g). Give a finite direction that is not zero.", name,
         direction.x, direction.y, direction.z);
    return false;
}

bool is_rotation(const char* name, TcQuat rotation) noexcept {
    if (sound::is_usable(to_pose({}, rotation))) return true;
    fail(TC_BAD_ARGUMENT, "%s cannot be (%g, %g, %g, %g). Give a unit quaternion, or all zero for none.",
         name, rotation.x, rotation.y, rotation.z, rotation.w);
    return false;
}

Vec3 to_direction(TcVec3 direction) noexcept {
    const Vec3 given = to_vec(direction);
    return std::isnormal(dot(given, given)) ? normalize(given) : Vec3(normalize(DVec3(given)));
}

Pose to_pose(TcVec3 position, TcQuat rotation) noexcept {
    const Quat given(rotation.w, rotation.x, rotation.y, rotation.z);
    return {to_vec(position), given == Quat(0, 0, 0, 0) ? no_rotation : given / length(given)};
}

}  // namespace tetrachord::c_api
