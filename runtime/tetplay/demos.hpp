#pragma once

#include <string>
#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

struct Demo {
    std::string name;
    std::string summary;  // the script's opening comment
    Path script;
};

/// The scenes that come with the program, by name.
[[nodiscard]] std::vector<Demo> list_demos();

/// The script that a word on the command line names: a demo, or else a file.
Result<Path> find_scene(const std::string& name);

}  // namespace tetrachord
