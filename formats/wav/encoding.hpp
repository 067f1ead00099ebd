#pragma once

#include <cstdint>

namespace tetrachord::wav_encoding {

/// The format chunk's first field.
enum Tag : std::uint16_t { pcm = 1, ieee_float = 3, a_law = 6, mu_law = 7, extensible = 0xFFFE };

}  // namespace tetrachord::wav_encoding
