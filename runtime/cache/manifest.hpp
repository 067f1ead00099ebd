// The names under which the cache keeps things. A mesh's asset is named by the content of every file that its
// cook reads. Only tetconvert knows which those are, so its answer is kept as a manifest, as in ccache's
// direct mode. Both names are the same wherever the files lie.
#pragma once

#include "runtime/cache/recipe.hpp"

namespace tetrachord {

inline constexpr std::string_view manifest_extension = ".d";

class Fingerprint {
public:
    /// Reads the recipe's source, if that is a file.
    static Result<Fingerprint> of(const Recipe& recipe);

    /// The asset's name, given the other files that the cook looks for, there or not.
    [[nodiscard]] std::string key(std::span<const Path> companions = {}) const;

    /// Those files, if the folder has a manifest for this source.
    [[nodiscard]] std::optional<std::vector<Path>> read_manifest(const Path& folder) const;
    Status write_manifest(const Path& folder, std::span<const Path> companions) const;

private:
    [[nodiscard]] Path manifest_name() const;

    std::string stem_ = "mesh";
    std::string text_;  // the settings and the source's digest
    Path mesh_;         // in its real folder
};

}  // namespace tetrachord
