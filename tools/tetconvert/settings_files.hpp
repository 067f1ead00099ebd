// The TOML files that hold a mesh's settings.
#pragma once

#include <CLI/CLI.hpp>

#include "formats/os/files.hpp"

namespace tetrachord::convert {

/// The files that exist for a mesh, weakest first: those of the folders above it, then its own.
/// A `stand_in` takes the place of the mesh's own.
[[nodiscard]] std::vector<Path> settings_files(const Path& mesh, const Path& stand_in);

/// Gives each key's value to the flag of that name, which checks it.
/// The files that it names are relative to `folder`.
Status parse_settings_file(const Path& file, const Path& folder, CLI::App& app);

}  // namespace tetrachord::convert
