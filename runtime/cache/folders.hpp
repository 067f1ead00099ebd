// Where the programs find what comes with them, in a checkout or installed, whatever the working folder.
#pragma once

#include "formats/os/files.hpp"

namespace tetrachord {

/// Holds scenes/, meshes/, sounds/ and textures/: share/tetrachord beside the program's folder, or else the
/// checkout's assets/source.
[[nodiscard]] Path source_assets_folder();

/// The demos' cooked assets: cooked/ in the installed folder, or else the checkout's assets/cooked.
[[nodiscard]] Path cooked_assets_folder();

/// Where meshes are cooked on first use: $TETRACHORD_CACHE, or tetrachord/ in the user's cache folder. Empty
/// if the environment names neither.
[[nodiscard]] Path user_cache_folder();

}  // namespace tetrachord
