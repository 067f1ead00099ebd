// A game's other work empties the cache between blocks, and much of a block's time is spent filling it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace tetrachord::sound {

/// Starts to fetch the front of what will soon be read, and returns the rest. More than a few dozen lines at
/// once only wait for each other.
[[gnu::always_inline]] inline std::span<const std::byte> prefetch_front(std::span<const std::byte> bytes,
                                                                        std::size_t most) noexcept {
    const std::size_t count = std::min(bytes.size(), most);
#ifdef __GNUC__
    constexpr std::size_t line = 64;
    for (std::size_t at = 0; at < count; at += line) __builtin_prefetch(&bytes[at]);
#endif
    return bytes.subspan(count);
}

}  // namespace tetrachord::sound
