// The shared libraries' blocks, from the host's allocator or from malloc.
#include <cstdlib>
#include <memory>

#include "runtime/sound/c/arguments.hpp"
#include "runtime/sound/c/heap.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

namespace {

constexpr TcAllocator system_allocator{
    .allocate = [](void* /*user*/, std::size_t bytes) { return std::malloc(bytes); },
    .release = [](void* /*user*/, void* memory, std::size_t /*bytes*/) { std::free(memory); }};

constinit TcAllocator current_allocator = system_allocator;
constinit std::atomic<std::size_t> bytes_held = 0;
constinit std::atomic<std::size_t> most_bytes_held = 0;

/// It lies just before each block.
struct Receipt {
    decltype(TcAllocator::release) release;
    void* user;
    void* memory;
    std::size_t bytes;
};

}  // namespace

void* c_api::take_block(std::size_t bytes, std::size_t alignment) noexcept {
    alignment = std::max(alignment, alignof(Receipt));
    const std::size_t whole = sizeof(Receipt) + alignment + bytes;
    void* memory = whole > bytes ? current_allocator.allocate(current_allocator.user, whole) : nullptr;
    if (memory == nullptr) return nullptr;
    void* block = static_cast<Receipt*>(memory) + 1;
    std::size_t room = alignment + bytes;
    std::align(alignment, bytes, block, room);
    static_cast<Receipt*>(block)[-1] = {current_allocator.release, current_allocator.user, memory, whole};
    raise_to(most_bytes_held, bytes_held.fetch_add(whole, std::memory_order_relaxed) + whole);
    return block;
}

void c_api::give_back(void* block) noexcept {
    if (block == nullptr) return;
    const Receipt receipt = static_cast<Receipt*>(block)[-1];
    bytes_held.fetch_sub(receipt.bytes, std::memory_order_relaxed);
    receipt.release(receipt.user, receipt.memory, receipt.bytes);
}

HeapUse c_api::heap_use() noexcept {
    return {bytes_held, most_bytes_held};
}

TcResult tc_set_allocator(const TcAllocator* allocator) {
    if (allocator != nullptr && !has_known_size("allocator", *allocator)) return TC_BAD_ARGUMENT;
    if (allocator != nullptr && (allocator->allocate == nullptr || allocator->release == nullptr))
        return fail(TC_BAD_ARGUMENT, "allocator->allocate or allocator->release is null.");
    current_allocator = allocator != nullptr ? *allocator : system_allocator;
    return TC_OK;
}
