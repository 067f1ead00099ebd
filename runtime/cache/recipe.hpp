// What a body's asset is made from, and the making of it by the tools.
#pragma once

#include <atomic>
#include <string>
#include <variant>
#include <vector>

#include "formats/os/files.hpp"
#include "runtime/cache/primitive.hpp"

namespace tetrachord {

struct Recipe {
    std::variant<Primitive, Path> source;  // a path names a source mesh or a .tetc
    std::optional<Material> material;      // none for a .tetc's own, or that of a mesh's settings
    std::vector<std::string> flags;        // for the cook, each as --name=value
    bool silent = false;                   // a regular primitive then needs no cooking
    std::size_t max_nodes = 0;  // a lattice with more is refused before anything is solved; 0 for no limit
    Path recording;             // for --match. It is no flag, so that its content counts and not its place

    /// "bowl.obj in ceramic"
    [[nodiscard]] std::string title() const;

    /// Everything that the cook depends on but the contents of files. Friction and looks are left out, so
    /// bodies that differ only in those share an asset.
    [[nodiscard]] std::string settings() const;

    /// The source, if it is a .tetc.
    [[nodiscard]] const Path* cooked_source() const;
};

/// Whether a loaded .tetc is within the recipe's `max_nodes`.
Status check_lattice(const Asset& asset, const Recipe& recipe);

/// Whether a loaded .tetc already is what the recipe asks for.
[[nodiscard]] bool satisfies(const Asset& asset, const Recipe& recipe);

/// Runs tetconvert, or springgen for a .tetc, on one recipe. Any thread.
struct CookTools {
    Path folder;  // where the programs are; empty to look as find_program does
    const std::atomic<bool>& cancel;

    /// The bytes of the asset.
    [[nodiscard]] Result<std::string> cook(const Recipe& recipe) const;

    /// Finds the files that the cook of a source mesh looks for besides the mesh itself, there or not. After
    /// a failure they are those that it came to.
    Status scan(const Recipe& recipe, std::vector<Path>& companions) const;
};

}  // namespace tetrachord
