// Dependency files in Make's syntax, as compilers write them for Make and Ninja.
#pragma once

#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

/// "target: inputs", and an empty rule for each input, so that Make carries on when one is deleted.
[[nodiscard]] std::string depfile_rule(const Path& target, std::span<const Path> inputs);

/// The inputs of the first rule in what depfile_rule wrote.
[[nodiscard]] std::vector<Path> depfile_inputs(std::string_view text);

}  // namespace tetrachord
