// Checks on what a host passes in, and the reasons that tc_last_error gives.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <initializer_list>
#include <limits>
#include <utility>

#include "formats/result.hpp"
#include "runtime/base/events.hpp"
#include "runtime/sound/c/tetrachord.h"

namespace tetrachord::c_api {

/// The calling thread's.
std::array<char, 512>& last_error() noexcept;

TcResult fail(TcResult result, const char* why) noexcept;

template <class... Values>
TcResult fail(TcResult result, const char* format, Values... values) noexcept {
    std::snprintf(last_error().data(), last_error().size(), format, values...);
    return result;
}

/// Runs `call` if none of the named pointers is null. Only a lack of memory can throw beneath it.
TcResult guarded(std::initializer_list<std::pair<const char*, const void*>> pointers, auto&& call) noexcept {
    for (const auto& [name, pointer] : pointers) {
        if (pointer == nullptr) return fail(TC_BAD_ARGUMENT, "%s is null.", name);
    }
    try {
        return call();
    } catch (...) {
        return fail(TC_OUT_OF_MEMORY, "out of memory.");
    }
}

struct Range {
    double low = 0;
    double high = std::numeric_limits<float>::max();
    const char* unit = "";
};

// Each of these is false for a bad argument, and then leaves a reason that names it.
[[nodiscard]] bool in_range(const char* name, double value, const Range& range = {}) noexcept;
[[nodiscard]] bool zero_or_in_range(const char* name, double value, const Range& range) noexcept;
[[nodiscard]] bool is_position(const char* name, TcVec3 position) noexcept;
[[nodiscard]] bool is_direction(const char* name, TcVec3 direction) noexcept;
[[nodiscard]] bool is_rotation(const char* name, TcQuat rotation) noexcept;

/// For a struct that begins with its size. One from a later header will do if it leaves the new fields at
/// zero.
template <class Sized>
[[nodiscard]] bool has_known_size(const char* name, const Sized& given) noexcept {
    constexpr std::size_t largest = 4096;
    if (given.size < sizeof given || given.size > largest) {
        fail(TC_BAD_ARGUMENT, "%s->size cannot be %zu. Set it to the struct's sizeof.", name, given.size);
        return false;
    }
    const auto* bytes = reinterpret_cast<const char*>(&given);
    if (std::all_of(bytes + sizeof given, bytes + given.size, [](char byte) { return byte == 0; }))
        return true;
    fail(TC_BAD_ARGUMENT, "%s has fields that this version does not know. Use a later library.", name);
    return false;
}

TcResult fail_on(TcResult result, const char* name, const Error& error);

[[nodiscard]] inline Vec3 to_vec(TcVec3 v) noexcept {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline TcVec3 from_vec(Vec3 v) noexcept {
    return {v.x, v.y, v.z};
}

/// Of unit length, from any that passes `is_direction`.
[[nodiscard]] Vec3 to_direction(TcVec3 direction) noexcept;
[[nodiscard]] Pose to_pose(TcVec3 position, TcQuat rotation) noexcept;

/// A field that is left at zero takes its default.
template <class T>
[[nodiscard]] T or_default(T value, T fallback) noexcept {
    return value == 0 ? fallback : value;
}

}  // namespace tetrachord::c_api
