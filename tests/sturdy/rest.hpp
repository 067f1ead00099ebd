// Soft bodies that are dropped and left to lie, which must fall silent.
#pragma once

#include <filesystem>
#include <string>

#include "runtime/base/random.hpp"

namespace tetrachord::test {

struct RestReport {
    double last_sound_seconds = 0;
    float peak = 0;  // of full scale, ahead of the limiter
    std::uint64_t resets = 0;
    bool silent = false;  // for the last second, to the last bit
};

/// The keys of a scene's `body`, in Lua, for a strap, a sheet or a rod of any kind that has springs.
std::string thin_soft_body(Random& random);

/// Plays the whole time, since a fault may take long to be heard. The keys may use `options.mesh`.
RestReport leave_to_rest(const std::string& keys, double seconds, const std::filesystem::path& mesh = {});

}  // namespace tetrachord::test
