// What libtetrachord lends to libtetrachord_softbody. It is no part of the API, and may change with any
// version.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/sound/c/tetrachord.h"

namespace tetrachord::c_api {

struct Services {
    std::size_t engine_bytes;  // sizeof(TcEngine), as a check that the two were built alike
    std::array<char, 512>& (*last_error)() noexcept;
    std::uint64_t (*next_serial)() noexcept;
    void* (*take_block)(std::size_t bytes, std::size_t alignment) noexcept;
    void (*give_back)(void* block) noexcept;
};

}  // namespace tetrachord::c_api

extern "C" TC_API const tetrachord::c_api::Services* tc_private_services() noexcept;
