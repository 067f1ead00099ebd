#include "formats/os/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "formats/asset_stream.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/output_file.hpp"

namespace tetrachord {
namespace fs = std::filesystem;
namespace {

Error read_failure(const Path& path) {
    return {path.string(), "cannot be read: " + std::generic_category().message(errno),
            "Check its permissions, and that nothing is still writing it"};
}

/// Returns the size of what was opened, which another program may have replaced under the same name by now.
Result<std::uint64_t> open_file(const Path& path, std::uint64_t max_bytes, std::ifstream& in) {
    std::error_code why;
    if (fs::is_directory(path, why))
        return Error{path.string(), "this is a folder, not a file", "Name a file in it"};
    static_cast<void>(fs::file_size(path, why));  // refuses a pipe, which would block
    if (why) return Error{path.string(), "cannot be read: " + why.message(), "Check the name and the folder"};
    in.open(path, std::ios::binary | std::ios::ate);
    const std::uint64_t size = static_cast<std::streamoff>(in.tellg());
    if (!in.seekg(0)) return read_failure(path);
    if (size > max_bytes) {
        return Error{path.string(),
                     fmt::format("the file has {:.0f} MiB, over the limit of {:.0f} MiB", size / 0x1p20,
                                 max_bytes / 0x1p20),
                     "Check that it is the right file, or make it smaller"};
    }
    return size;
}

}  // namespace

Result<std::string> read_file(const Path& path, std::uint64_t max_bytes) {
    note_input(path);
    std::ifstream in;
    const Result<std::uint64_t> size = open_file(path, max_bytes, in);
    TETRACHORD_TRY(size);
    std::string bytes(*size, '\0');
    if (!in.read(bytes.data(), std::ssize(bytes))) return read_failure(path);
    return bytes;
}

Status write_file(const Path& path, std::string_view bytes) {
    std::error_code why;
    if (fs::is_other(path, why)) {  // a pipe or a device, for which whole bytes need no draft
        std::ofstream out(path, std::ios::binary);
        if (out.write(bytes.data(), std::ssize(bytes)).flush()) return {};
        return write_failure(path, {errno, std::generic_category()});
    }
    Result<OutputFile> file = OutputFile::create(path);
    TETRACHORD_TRY(file);
    TETRACHORD_TRY(file->write(0, bytes));
    return file->commit();
}

Result<Asset> load_asset(const Path& path) {
    note_input(path);
    return load_earlier_output(path);
}

Result<Asset> load_earlier_output(const Path& path) {
    std::ifstream in;
    const Result<std::uint64_t> size = open_file(path, max_asset_bytes, in);
    TETRACHORD_TRY(size);
    try {
        Result<Asset> asset = read_asset(*in.rdbuf(), *size);
        if (!asset) return asset.error().in(path.string());
        return asset;
    } catch (const std::ios::failure&) {  // how a file buffer reports a failing disk
        return read_failure(path);
    }
}

Status save_asset(const Path& path, const Asset& asset) {
    const Result<std::vector<std::byte>> bytes = encode_asset(asset);
    if (!bytes) return bytes.error().in(path.string());
    return write_file(path, {reinterpret_cast<const char*>(bytes->data()), bytes->size()});
}

Result<ScratchFolder> ScratchFolder::create() {
    std::error_code why;
    const Path path = fs::temp_directory_path(why) / unique_name();
    if (!why) fs::create_directory(path, why);
    if (!why) fs::permissions(path, fs::perms::owner_all, why);
    if (why) {
        return Error::of("no temporary folder can be made: " + why.message(),
                         "Set TMPDIR to a writable folder");
    }
    return ScratchFolder(path);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    if (path_.empty()) return;
    forget_inputs_in(path_);
    fs::remove_all(path_, ignored);
}

}  // namespace tetrachord
