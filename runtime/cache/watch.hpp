#pragma once

#include <algorithm>
#include <map>

#include "formats/os/files.hpp"

namespace tetrachord {

/// Notices when any of some files is saved, made or removed.
class FileWatch {
public:
    /// Call it before reading the file, so that a save during the read is noticed.
    void add(const Path& file) {
        if (!stamps_.contains(file)) stamps_.emplace(file, stamp(file));
    }
    void add(const FileWatch& other) { stamps_.insert(other.stamps_.begin(), other.stamps_.end()); }

    [[nodiscard]] bool changed() const {
        return std::ranges::any_of(stamps_,
                                   [](const auto& seen) { return stamp(seen.first) != seen.second; });
    }

    /// Takes the files as they now are.
    void refresh() {
        for (auto& [file, seen] : stamps_) seen = stamp(file);
    }

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    static Stamp stamp(const Path& file) {
        std::error_code ignored;
        return {std::filesystem::last_write_time(file, ignored), std::filesystem::file_size(file, ignored)};
    }

    std::map<Path, Stamp> stamps_;
};

}  // namespace tetrachord
