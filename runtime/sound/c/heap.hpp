// The library's memory. The shared library has an operator new of its own, in operators.cpp and own_heap.cpp.
// The static one cannot, since that would take over its host's, and has host_heap.cpp.
#pragma once

#include <atomic>
#include <cstddef>

namespace tetrachord::c_api {

struct HeapUse {
    std::size_t bytes = 0;
    std::size_t peak_bytes = 0;
};

[[nodiscard]] HeapUse heap_use() noexcept;

/// What operators.cpp is made of. Null if there is no memory, and always with host_heap.cpp.
[[nodiscard]] void* take_block(std::size_t bytes, std::size_t alignment) noexcept;
void give_back(void* block) noexcept;

template <class T>
void raise_to(std::atomic<T>& highest, T value) noexcept {
    T seen = highest.load(std::memory_order_relaxed);
    while (seen < value && !highest.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
}

}  // namespace tetrachord::c_api
