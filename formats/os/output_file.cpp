#include "formats/os/output_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <random>

#include "formats/os/ledger.hpp"

namespace tetrachord {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t copy_block_bytes = 1 << 20;

std::error_code stream_error() {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

/// Where the draft of a file goes: the nearest folder above it that exists.
Result<Path> draft_folder(const Path& path) {
    std::error_code why;
    if (fs::is_other(path, why)) {  // a pipe or a device, which a rename would replace
        Path temporary = fs::temp_directory_path(why);
        if (why) return write_failure(path, why);
        return temporary;
    }
    const Path target = real_path(path);
    if (fs::is_directory(target, why) || !target.has_filename())
        return Error{path.string(), "cannot be written: this is a folder", "Name a file in it"};
    Path folder = target.parent_path();
    while (folder.has_relative_path() && fs::status(folder, why).type() == fs::file_type::not_found)
        folder = folder.parent_path();
    // The file system is asked about each name that is yet to be made, as one may be too long for it.
    for (const Path& name : target.lexically_relative(folder)) {
        if (!fs::status_known(fs::status(folder / name, why))) return write_failure(path, why);
    }
    return folder;
}

/// Hands the file to `take` a block at a time, each with its offset.
std::error_code for_each_block(const Path& file, const auto& take) {
    std::ifstream in(file, std::ios::binary);
    std::string block(copy_block_bytes, '\0');
    for (std::uint64_t offset = 0; in; offset += block.size()) {
        in.read(block.data(), std::ssize(block));
        if (const std::error_code why = take(offset, std::string_view(block.data(), in.gcount()))) return why;
    }
    return in.eof() && !in.bad() ? std::error_code() : stream_error();
}

std::error_code pour_into_device(const Path& draft, const Path& device) {
    std::ofstream out(device, std::ios::binary);
    return for_each_block(draft, [&](std::uint64_t /*offset*/, std::string_view bytes) {
        return out.write(bytes.data(), std::ssize(bytes)).flush() ? std::error_code() : stream_error();
    });
}

}  // namespace

Error write_failure(const Path& path, const std::error_code& why) {
    const char* remedy = why == std::errc::file_too_large
                             ? "Raise the limit on a file's size (ulimit -f), or choose another disk"
                         : why == std::errc::no_space_on_device
                             ? "Free some space on that disk, or choose another"
                             : "Check the folder's permissions and free space, or choose another place";
    return {path.string(), "cannot be written: " + why.message(), remedy};
}

std::string unique_name() {
    std::random_device random;
    return fmt::format("tetrachord-{:08x}{:08x}", random(), random());
}

Result<OutputFile> OutputFile::create(const Path& path) {
    const Result<Path> folder = draft_folder(path);
    TETRACHORD_TRY(folder);
    auto draft = std::make_unique<DraftFile>(*folder / ("." + unique_name() + ".part"));
    if (const std::error_code why = draft->open()) return write_failure(path, why);
    return OutputFile(path, std::move(draft));
}

Status OutputFile::failure_if(const std::error_code& why) const {
    return why ? write_failure(path_, why) : Status();
}

Status OutputFile::write(std::uint64_t offset, std::string_view bytes) {
    TETRACHORD_TRY(failure_if(draft_->open()));
    return failure_if(draft_->write(offset, bytes));
}

Status OutputFile::resize(std::uint64_t bytes) {
    TETRACHORD_TRY(failure_if(draft_->open()));
    return failure_if(draft_->resize(bytes));
}

Status OutputFile::reserve(std::uint64_t bytes) {
    std::error_code why;
    const fs::space_info space = fs::space(draft_->path().parent_path(), why);
    // Some file systems give no figures. The blocks that are kept for the administrator may be ours to use.
    if (!why && space.capacity != 0 && bytes > space.free)
        return failure_if(std::make_error_code(std::errc::no_space_on_device));
    return resize(bytes);
}

Status OutputFile::copy(const Path& source) {
    TETRACHORD_TRY(resize(0));
    return failure_if(for_each_block(
        source, [&](std::uint64_t offset, std::string_view bytes) { return draft_->write(offset, bytes); }));
}

Status OutputFile::park() {
    return failure_if(draft_->close());
}

Status OutputFile::redirect(const Path& path) {
    const Result<Path> folder = draft_folder(path);
    TETRACHORD_TRY(folder);
    if (*folder == draft_->path().parent_path()) {
        path_ = path;
        return {};
    }
    Result<OutputFile> moved = create(path);  // perhaps on another disk
    TETRACHORD_TRY(moved);
    TETRACHORD_TRY(park());
    TETRACHORD_TRY(moved->copy(draft_->path()));
    *this = *std::move(moved);
    return {};
}

Status OutputFile::commit() {
    std::error_code why;
    if (fs::is_other(path_, why)) {
        TETRACHORD_TRY(park());
        return failure_if(pour_into_device(draft_->path(), path_));
    }
    TETRACHORD_TRY(check_claim(path_));
    TETRACHORD_TRY(failure_if(draft_->open()));
    TETRACHORD_TRY(failure_if(draft_->sync()));
    TETRACHORD_TRY(park());
    const Path target = real_path(path_);
    fs::create_directories(target.parent_path(), why);
    if (!why) fs::rename(draft_->path(), target, why);
    return failure_if(why);
}

Status check_writable(const Path& path) {
    std::error_code ignored;
    if (fs::is_other(path, ignored)) return {};  // opening a pipe would wait for its reader
    Result<OutputFile> file = OutputFile::create(path);
    TETRACHORD_TRY(file);
    return file->write(0, "\n");  // a full disk still has room for an empty file
}

Status prepare_output(const Path& path) {
    TETRACHORD_TRY(claim_output(path));
    return check_writable(path);
}

}  // namespace tetrachord
