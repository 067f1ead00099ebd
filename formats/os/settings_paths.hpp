// Where a mesh's settings lie.
#pragma once

#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

inline constexpr std::uint64_t max_settings_bytes = 1 << 20;

/// Every file that may hold settings for the mesh, whether it exists or not, weakest first.
[[nodiscard]] std::vector<Path> settings_paths(const Path& mesh);

/// The one of them that tetview saves: bowl.obj.toml if there is one, and otherwise bowl.toml.
[[nodiscard]] Path own_settings_path(const Path& mesh);

}  // namespace tetrachord
