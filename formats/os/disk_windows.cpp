#include <windows.h>
// windows.h comes first.
#include <algorithm>

#include "formats/os/disk.hpp"

namespace tetrachord {
namespace {

std::error_code error_unless(BOOL succeeded) {
    return {succeeded != 0 ? 0 : static_cast<int>(GetLastError()), std::system_category()};
}

HANDLE as_handle(std::intptr_t handle) {
    return reinterpret_cast<HANDLE>(handle);
}

BOOL seek_to(HANDLE file, std::uint64_t offset) {
    LARGE_INTEGER position;
    position.QuadPart = static_cast<LONGLONG>(offset);
    return SetFilePointerEx(file, position, nullptr, FILE_BEGIN);
}

}  // namespace

std::optional<FileId> file_id(const Path& path) {
    HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) return std::nullopt;
    BY_HANDLE_FILE_INFORMATION facts{};
    const BOOL known = GetFileInformationByHandle(file, &facts);
    CloseHandle(file);
    if (known == 0) return std::nullopt;
    return FileId{facts.dwVolumeSerialNumber,
                  std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow};
}

DraftFile::~DraftFile() {
    if (handle_ != closed) CloseHandle(as_handle(handle_));
    if (named_) DeleteFileW(path_.c_str());
}

std::error_code DraftFile::open() {
    if (handle_ != closed) return {};
    handle_ = reinterpret_cast<std::intptr_t>(CreateFileW(path_.c_str(), GENERIC_WRITE, 0, nullptr,
                                                          named_ ? OPEN_EXISTING : CREATE_NEW,
                                                          FILE_ATTRIBUTE_NORMAL, nullptr));
    named_ = named_ || handle_ != closed;  // which is INVALID_HANDLE_VALUE
    return error_unless(handle_ != closed);
}

std::error_code DraftFile::write(std::uint64_t offset, std::string_view bytes) const {
    BOOL written = seek_to(as_handle(handle_), offset);
    for (DWORD count = 0; written != 0 && !bytes.empty(); bytes.remove_prefix(count)) {
        written = WriteFile(as_handle(handle_), bytes.data(), std::min<std::size_t>(bytes.size(), 1 << 30),
                            &count, nullptr);
    }
    return error_unless(written);
}

std::error_code DraftFile::resize(std::uint64_t bytes) const {
    return error_unless(seek_to(as_handle(handle_), bytes) != 0 && SetEndOfFile(as_handle(handle_)) != 0);
}

std::error_code DraftFile::sync() const {
    return error_unless(FlushFileBuffers(as_handle(handle_)));
}

std::error_code DraftFile::close() {
    if (handle_ == closed) return {};
    return error_unless(CloseHandle(as_handle(std::exchange(handle_, closed))));
}

}  // namespace tetrachord
