#pragma once

namespace tetrachord {

/// Raise this with any change to what a cook writes, a new format version included. Old assets are then no
/// longer up to date for tetconvert, and the mesh cache no longer finds its old entries.
inline constexpr int cook_version = 4;

}  // namespace tetrachord
