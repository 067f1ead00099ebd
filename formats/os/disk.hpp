// What differs between operating systems in telling files apart, and in getting bytes safely onto a disk.
#pragma once

#include <cstdint>
#include <optional>
#include <system_error>
#include <utility>

#include "formats/os/files.hpp"

namespace tetrachord {

/// The volume, and the file's number on it. A number is given out again once its file has been removed.
using FileId = std::pair<std::uint64_t, std::uint64_t>;

[[nodiscard]] std::optional<FileId> file_id(const Path& path);

/// A file that is being written. Where the file system allows, it has no name until it is first closed, so
/// that even a kill leaves no part of it. Whatever stands at its path is removed when this goes.
class DraftFile {
public:
    explicit DraftFile(Path path) : path_(std::move(path)) {}
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;
    ~DraftFile();

    /// Creates the file, or opens it again after `close`. Does nothing if it is open.
    [[nodiscard]] std::error_code open();

    /// These three need it open. Bytes that are never written read as zeros.
    [[nodiscard]] std::error_code write(std::uint64_t offset, std::string_view bytes) const;
    [[nodiscard]] std::error_code resize(std::uint64_t bytes) const;
    [[nodiscard]] std::error_code sync() const;

    /// Leaves the file at its path.
    [[nodiscard]] std::error_code close();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    static constexpr std::intptr_t closed = -1;

    Path path_;
    std::intptr_t handle_ = closed;
    bool named_ = false;
};

}  // namespace tetrachord
