// The engine works in blocks of one fixed length, whatever its host asks for, so its output is the same at
// any size.
#pragma once

#include <array>

namespace tetrachord::sound {

inline constexpr int block_frames = 256;

struct alignas(64) Block : std::array<float, block_frames> {};

struct StereoBlock {
    Block left;
    Block right;
};

}  // namespace tetrachord::sound
