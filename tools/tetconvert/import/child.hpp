// The scene formats are read by libraries that can crash or hang on a damaged file, and a small file can
// unpack to any size. So they are read in a child with limits: this same program, started with `import_flag`.
#pragma once

#include <atomic>

#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

inline constexpr std::string_view import_flag = "--import-for-parent";

/// The parent's half.
Result<Source> read_in_child(const Path& file, const std::atomic<bool>* cancel);

/// The child's half: writes the mesh to `dump`, or an error to standard output. Returns the exit status.
[[nodiscard]] int import_for_parent(const Path& file, const Path& dump);

}  // namespace tetrachord::convert
