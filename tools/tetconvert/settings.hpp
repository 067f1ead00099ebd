// The settings of one mesh, from the TOML files that apply to it. They are kept as words, so that the command
// line's own parser can check and read them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord::convert {

inline constexpr std::string_view folder_settings_name = "tetconvert.toml";

/// Values by the name of their flag, without its dashes.
using Settings = std::map<std::string, std::vector<std::string>>;

/// The files that exist for a mesh, weakest first: those of the folders above it, then its own.
[[nodiscard]] std::vector<Path> settings_files(const Path& mesh);

/// Refuses a key that is not among the `allowed`.
Result<Settings> read_settings(const Path& file, std::span<const std::string> allowed);

/// Lays stronger settings over weaker ones.
void overlay(Settings& settings, const Settings& stronger);

}  // namespace tetrachord::convert
