// Writing a file piece by piece, so that it still appears whole or not at all.
#pragma once

#include <memory>

#include "formats/os/disk.hpp"

namespace tetrachord {

/// Until `commit` the bytes go to a draft, what stands at the path is untouched, and no folder is made. The
/// draft lies on the file's own disk; that of a pipe or a device lies in the temporary folder.
class OutputFile {
public:
    /// Finds out now whatever can be known to keep the file from being written.
    static Result<OutputFile> create(const Path& path);

    /// Bytes that are never written read as zeros.
    Status write(std::uint64_t offset, std::string_view bytes);
    Status resize(std::uint64_t bytes);

    /// As `resize`, but it also fails if the disk has no room for so many.
    Status reserve(std::uint64_t bytes);

    /// Makes the draft a copy of another file.
    Status copy(const Path& source);

    /// Gives up the file's descriptor until it is next written, as a process may hold only so many.
    Status park();

    /// Gives the file another path.
    Status redirect(const Path& path);

    /// Puts the file in place, unless the ledger has found it to be an input. Nothing may follow.
    Status commit();

private:
    OutputFile(Path path, std::unique_ptr<DraftFile> draft)
        : path_(std::move(path)), draft_(std::move(draft)) {}
    [[nodiscard]] Status failure_if(const std::error_code& why) const;

    Path path_;
    std::unique_ptr<DraftFile> draft_;
};

/// Whether an OutputFile could be created. It leaves no trace.
Status check_writable(const Path& path);

/// What a program does with each output before its work: claims it in the ledger, and checks that it is
/// writable.
Status prepare_output(const Path& path);

/// The error for a write that the system refused.
[[nodiscard]] Error write_failure(const Path& path, const std::error_code& why);

/// A random name that no other file has.
[[nodiscard]] std::string unique_name();

}  // namespace tetrachord
