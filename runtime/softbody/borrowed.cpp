// The shared library has its own copy of the engine's code, but libtetrachord's errors, handles and memory.
#include "runtime/sound/c/arguments.hpp"
#include "runtime/sound/c/handle_table.hpp"
#include "runtime/sound/c/services.hpp"

namespace tetrachord::c_api {

std::array<char, 512>& last_error() noexcept {
    return tc_private_services()->last_error();
}

std::uint64_t next_serial() noexcept {
    return tc_private_services()->next_serial();
}

void* take_block(std::size_t bytes, std::size_t alignment) noexcept {
    return tc_private_services()->take_block(bytes, alignment);
}

void give_back(void* block) noexcept {
    tc_private_services()->give_back(block);
}

}  // namespace tetrachord::c_api
