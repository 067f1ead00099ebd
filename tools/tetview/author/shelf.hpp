// The files that the viewer was given, and what each of them warns of.
#pragma once

#include <mutex>
#include <optional>

#include "formats/os/files.hpp"
#include "tools/tetview/author/task.hpp"

namespace tetrachord::view {

/// The assets in and below a folder or, if it has none, its meshes; or else the one file that is named.
Result<std::vector<Path>> viewable_files(const Path& path);

class Shelf {
public:
    explicit Shelf(std::vector<Path> paths) : files(std::move(paths)) {}

    struct Row {
        std::size_t index;
        std::string warnings;  // a line each; for a damaged asset, its error
    };

    /// The assets are read in the background, from the first call on. With `warned`, those with no warning
    /// are left out. `words` must be in the file's name or its warnings, in any case.
    [[nodiscard]] std::vector<Row> rows(bool warned, std::string_view words);

    /// How many have been read.
    [[nodiscard]] std::size_t read() const;

    const std::vector<Path> files;

private:
    void read_all(const Cancel& cancel);

    mutable std::mutex mutex_;
    std::vector<std::string> warnings_;
    std::optional<Task<void>> reader_;
};

}  // namespace tetrachord::view
