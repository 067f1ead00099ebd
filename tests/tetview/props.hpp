#pragma once

#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

inline constexpr std::string_view gripped_bar_settings =
    "# Quick to cook.\nmodes = 4\ntets = 24  # few\ntolerance = 0.2\n";

/// bar.obj and its bar.toml: a solid bar, 0.2 m along x, whose last quarter is the group "grip".
inline void put_gripped_bar(const Workspace& work, const Path& folder) {
    std::string obj;
    for (const char* x : {"-0.1", "0.05", "0.1"}) {
        for (const char* rest : {" -0.01 -0.015", " 0.01 -0.015", " 0.01 0.015", " -0.01 0.015"})
            obj += std::string("v ") + x + rest + '\n';
    }
    obj +=
        "g blade\nf 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
        "g grip\nf 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\nf 9 10 11 12\n";
    work.write(folder / "bar.obj", obj);
    work.write(folder / "bar.toml", gripped_bar_settings);
}

}  // namespace tetrachord::test
