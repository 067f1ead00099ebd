// From all that a file holds to what is cooked: the chosen objects, stood upright.
#pragma once

#include "tools/tetconvert/import/source.hpp"
#include "tools/tetconvert/options.hpp"

namespace tetrachord::convert {

/// The names of the top-level objects that have something to cook, in the file's order.
[[nodiscard]] std::vector<std::string> top_level_names(const Source& source, const Options& options);

/// Keeps what is to be cooked, of the whole file or of one of those objects, and turns it to its axis. Adds
/// notes on what was left out, and a warning if the unit that was given is not the file's.
Status apply_selection(Source& source, const Options& options, std::optional<std::size_t> top_level = {});

/// The name by which --part best picks out the face nearest to a point. Fails if all faces share every name.
Result<std::string> part_name_at(const Source& source, const DVec3& point);

/// A table of the file's objects, for --list.
[[nodiscard]] std::string object_table(const Source& source, const Options& options);

}  // namespace tetrachord::convert
