// The shared library's own operator new, which no one outside it sees. No block passes between it and the C++
// runtime's library: under C++20 the containers and strings that we use are all compiled into ours.
#include <cstdlib>
#include <memory>
#include <new>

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

void* take_block(std::size_t bytes, std::size_t alignment) noexcept {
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

void* take_or_throw(std::size_t bytes, std::size_t alignment) {
    if (void* block = take_block(bytes, alignment)) return block;
    throw std::bad_alloc();
}

void give_back(void* block) noexcept {
    if (block == nullptr) return;
    const Receipt receipt = static_cast<Receipt*>(block)[-1];
    bytes_held.fetch_sub(receipt.bytes, std::memory_order_relaxed);
    receipt.release(receipt.user, receipt.memory, receipt.bytes);
}

}  // namespace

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

void* operator new(std::size_t bytes) {
    return take_or_throw(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
    return take_block(bytes, alignof(std::max_align_t));
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return take_or_throw(bytes, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return take_block(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept {
    give_back(memory);
}
void operator delete(void* memory, std::size_t) noexcept {
    give_back(memory);
}
void operator delete(void* memory, std::align_val_t) noexcept {
    give_back(memory);
}
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    give_back(memory);
}
void operator delete(void* memory, const std::nothrow_t&) noexcept {
    give_back(memory);
}
void operator delete(void* memory, std::align_val_t, const std::nothrow_t&) noexcept {
    give_back(memory);
}
void* operator new[](std::size_t bytes) {
    return take_or_throw(bytes, alignof(std::max_align_t));
}
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept {
    return take_block(bytes, alignof(std::max_align_t));
}
void* operator new[](std::size_t bytes, std::align_val_t alignment) {
    return take_or_throw(bytes, static_cast<std::size_t>(alignment));
}
void* operator new[](std::size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return take_block(bytes, static_cast<std::size_t>(alignment));
}
void operator delete[](void* memory) noexcept {
    give_back(memory);
}
void operator delete[](void* memory, std::size_t) noexcept {
    give_back(memory);
}
void operator delete[](void* memory, std::align_val_t) noexcept {
    give_back(memory);
}
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept {
    give_back(memory);
}
void operator delete[](void* memory, const std::nothrow_t&) noexcept {
    give_back(memory);
}
void operator delete[](void* memory, std::align_val_t, const std::nothrow_t&) noexcept {
    give_back(memory);
}
