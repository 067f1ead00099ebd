#pragma once

#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

/// The .tetc files at every depth of a folder, in order, but for hidden ones; or else the one file that is
/// named.
Result<std::vector<Path>> asset_files(const Path& path);

}  // namespace tetrachord
