// Reading a mesh of any format. A new format is a reader in readers.hpp and a row of `import_formats` in
// import.cpp.
#pragma once

#include <atomic>

#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

/// Those of the formats that can be read: lower case, with the dot.
[[nodiscard]] std::vector<std::string_view> mesh_extensions();

/// On success there is at least one face, every face is a triangle, every index is in range or `none`, and
/// every number is finite.
Result<Source> read_source(const Path& file, const std::atomic<bool>* cancel = nullptr);

/// Only the reader of the file's format, in this process, with nothing checked.
Result<Source> run_reader(const Path& file);

}  // namespace tetrachord::convert
