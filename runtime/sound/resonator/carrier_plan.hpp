// Many modes are summed as in Ruiz-Antolin and Townsend, "A nonuniform fast Fourier transform based on low
// rank approximation" (2018). A mode is the nearest carrier times a slow remainder. Over one
// block, that remainder is a polynomial through its values at eight Chebyshev nodes, to -90 dB. So each mode
// adds eight values to its carrier, one inverse FFT for each node brings in the carriers, and the results are
// interpolated.
//
// We depart from the paper in letting the remainder grow or decay, and in using values where it uses
// coefficients.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/sound/dsp/block.hpp"

namespace tetrachord::sound {

/// Carrier c makes c turns in a block.
inline constexpr std::size_t carrier_count = block_frames / 2;
inline constexpr std::size_t node_count = 8;

inline constexpr float middle_frame = (block_frames - 1) / 2.0F;

/// In frames from the middle of the block: middle_frame * cos((n + 1/2) pi / 8).
alignas(32) inline constexpr std::array<float, node_count> node_offsets{125.05F, 106.01F, 70.84F,   24.87F,
                                                                        -24.87F, -70.84F, -106.01F, -125.05F};

/// A mode that grows or decays by more than this in half a block is rendered by itself.
inline constexpr float max_half_block_nepers = 0.75F;

struct CarrierPlan {
    /// Half of each node's Lagrange polynomial, at each frame.
    alignas(32) std::array<std::array<float, node_count>, block_frames> weights;
    std::array<float, block_frames> cosines, sines;    // round one circle
    std::array<std::uint8_t, carrier_count> reversed;  // each index with its bits in the other order
};

/// The first call builds the tables, so make it before the audio thread does.
[[nodiscard]] const CarrierPlan& carrier_plan() noexcept;

/// Returns the carrier of a mode of `omega` radians a frame, and writes its remainder's turn from the end of
/// the last block to each node: the cosines, and then the sines.
std::uint8_t tune_to_carrier(double omega, float* node_turns) noexcept;

}  // namespace tetrachord::sound
