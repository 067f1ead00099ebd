// glTF, FBX and the other scene formats, through Assimp. It can crash or hang on a damaged file, so it runs
// in a child: this same program, started with `import_flag`.
#pragma once

#include <atomic>

#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

inline constexpr std::string_view import_flag = "--import-for-parent";

/// The parent's half.
Result<Source> read_with_assimp(const Path& file, const std::atomic<bool>* cancel);

/// The child's half: writes the mesh to `dump`, or a fault to standard output. Returns the exit status.
[[nodiscard]] int import_for_parent(const Path& file, const Path& dump);

}  // namespace tetrachord::convert
