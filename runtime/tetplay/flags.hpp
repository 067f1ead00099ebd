// tetplay's command line.
#pragma once

#include "formats/os/program.hpp"
#include "runtime/tetplay/options.hpp"
#include "runtime/tetplay/strike.hpp"

namespace tetrachord {

struct StrikeFlags {
    tetplay::StrikeOptions options;
    std::optional<std::string> with;
    std::optional<std::string> on;
    Path materials;
};

/// Must outlive the parse, which writes into it.
struct Flags {
    explicit Flags(CLI::App& app);
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;

    PlayOptions options;
    bool list = false;
    bool check_sound = false;
    StrikeFlags strike;
    std::vector<std::string> scenes;  // to cook
    const CLI::App* strike_command = nullptr;
    const CLI::App* cook_command = nullptr;
};

}  // namespace tetrachord
