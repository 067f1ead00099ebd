// One reader for each family of files. Errors leave the file's name to the caller. A reader checks its own
// syntax; read_source checks what all have in common, such as indices and finite positions.
#pragma once

#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

/// `folder` is where the files that the mesh names are looked for.
Result<Source> read_obj(std::string bytes, const Path& folder);
Result<Source> read_ply(std::string bytes, const Path& folder);
Result<Source> read_stl(std::string bytes);
Result<Source> read_off(std::string bytes);

/// The scene formats. These may throw, and are run in a child: see child.hpp.
Result<Source> read_gltf(const Path& file);
Result<Source> read_3mf(const Path& file);
Result<Source> read_with_assimp(const Path& file);

}  // namespace tetrachord::convert
