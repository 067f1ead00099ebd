#pragma once

namespace tetrachord {

struct Asset;

/// Where a body's solved modes and tail end, in Hz.
[[nodiscard]] double covered_to_hz(const Asset& asset);

/// For a body whose pitch has been lowered: carries its tail on to the top of hearing, after the pattern of
/// its highest modes. One with no modes stays as it is.
void extend_tail(Asset& asset);

}  // namespace tetrachord
