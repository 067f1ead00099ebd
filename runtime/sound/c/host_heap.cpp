#include "runtime/sound/c/arguments.hpp"
#include "runtime/sound/c/heap.hpp"

using namespace tetrachord;

c_api::HeapUse c_api::heap_use() noexcept {
    return {};
}

void* c_api::take_block(std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept {
    return nullptr;
}

void c_api::give_back(void* /*block*/) noexcept {}

TcResult tc_set_allocator(const TcAllocator* /*allocator*/) {
    return c_api::fail(TC_UNSUPPORTED,
                       "this build allocates with your program's operator new. Replace that.");
}
