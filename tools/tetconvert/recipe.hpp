// How one mesh is cooked: tetconvert's settings, each of them a flag and a TOML key. A new one is a field of
// Options, a line in recipe.cpp and, for scenes, a row in runtime/script/cook_keys.cpp.
#pragma once

#include <map>

#include "tools/springgen/flags.hpp"
#include "tools/tetconvert/options.hpp"

namespace tetrachord::convert {

/// Must outlive the parse, which writes into it.
struct Recipe {
    explicit Recipe(CLI::App& app);

    /// Lays the mesh's TOML files, and then the command line, over the defaults.
    Status read(const Path& mesh, const Recipe& command_line);

    /// Looks up the materials that were named, and puts them in `shape`.
    Status find_materials();

    [[nodiscard]] bool has_materials_of(const Asset& asset) const;

    /// Differs whenever the cooked result would, but for the materials, which an asset holds in full.
    [[nodiscard]] std::uint64_t hash(std::uint64_t source_hash, const std::string& name) const;

    batch::Settings settings;
    springgen::Flags sound{settings};
    Options shape;
    std::optional<std::size_t> max_nodes;
    bool mesh_only = false;
    std::string stand_in;  // for the mesh's own settings file; only the command line has one
    std::map<std::string, std::string> parts;  // each pattern's material

private:
    void add_parts(const std::vector<std::string>& pairs);
};

}  // namespace tetrachord::convert
