// A large heap's pairs and patches do not fit the cache, and are visited in an order that the processor
// cannot guess.
#pragma once

#include <cstddef>

namespace tetrachord::physics {

/// Starts to fetch the first `Bytes` of an object that will soon be used.
template <class T, std::size_t Bytes = sizeof(T)>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const T* object) noexcept {
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    for (std::size_t at = 0; at < Bytes; at += line)
        __builtin_prefetch(reinterpret_cast<const char*>(object) + at);
#endif
}

}  // namespace tetrachord::physics
