// The state of which a process has one copy, whichever of the two libraries asks.
#include "runtime/sound/c/services.hpp"

#include "runtime/sound/c/heap.hpp"
#include "runtime/sound/c/host_engine.hpp"

using namespace tetrachord;

std::array<char, 512>& c_api::last_error() noexcept {
    thread_local std::array<char, 512> text{};
    return text;
}

std::uint64_t c_api::next_serial() noexcept {
    static std::atomic<std::uint64_t> serials = 0;
    return serials.fetch_add(1, std::memory_order_relaxed) + 1;
}

const c_api::Services* tc_private_services() noexcept {
    static constexpr c_api::Services services{sizeof(TcEngine), c_api::last_error, c_api::next_serial,
                                              c_api::take_block, c_api::give_back};
    return &services;
}
