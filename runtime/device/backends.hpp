// The back ends behind device::open.
#pragma once

#include "runtime/device/device.hpp"

namespace tetrachord::device {

std::unique_ptr<Device> open_silence(const Settings& settings, Pull pull);

// Each of these pulls in silence while there is no sound device, and plays again once there is one.
std::unique_ptr<Device> open_direct_sound(const Settings& settings, Pull pull);
std::unique_ptr<Device> open_sfml(const Settings& settings, Pull pull);

}  // namespace tetrachord::device
