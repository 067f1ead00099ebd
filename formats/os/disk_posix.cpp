#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "formats/os/disk.hpp"

namespace tetrachord {
namespace {

std::error_code errno_unless(bool succeeded) {
    return {succeeded ? 0 : errno, std::generic_category()};
}

std::string descriptor_path(std::intptr_t descriptor) {
    return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

std::optional<FileId> file_id(const Path& path) {
    struct stat facts {};
    if (stat(path.c_str(), &facts) != 0) return std::nullopt;
    return FileId{facts.st_dev, facts.st_ino};
}

DraftFile::~DraftFile() {
    if (handle_ != closed) ::close(static_cast<int>(handle_));
    if (named_) unlink(path_.c_str());
}

std::error_code DraftFile::open() {
    if (handle_ != closed) return {};
    if (!named_) {
        handle_ = ::open(path_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        if (access(descriptor_path(handle_).c_str(), F_OK) == 0) return {};
        if (handle_ != closed) ::close(static_cast<int>(handle_));  // with no /proc it could never be named
    }
    handle_ = ::open(path_.c_str(), (named_ ? 0 : O_CREAT | O_EXCL) | O_WRONLY | O_CLOEXEC, 0666);
    named_ = named_ || handle_ != closed;
    return errno_unless(handle_ != closed);
}

std::error_code DraftFile::write(std::uint64_t offset, std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pwrite(static_cast<int>(handle_), bytes.data() + done, bytes.size() - done,
                                     static_cast<off_t>(offset + done));
        if (count < 0 && errno != EINTR) return errno_unless(false);
        if (count > 0) done += count;
    }
    return {};
}

std::error_code DraftFile::resize(std::uint64_t bytes) const {
    return errno_unless(ftruncate(static_cast<int>(handle_), static_cast<off_t>(bytes)) == 0);
}

std::error_code DraftFile::sync() const {
    return errno_unless(fsync(static_cast<int>(handle_)) == 0 || errno == EINVAL);
}

std::error_code DraftFile::close() {
    if (handle_ == closed) return {};
    named_ = named_ || linkat(AT_FDCWD, descriptor_path(handle_).c_str(), AT_FDCWD, path_.c_str(),
                              AT_SYMLINK_FOLLOW) == 0;
    return errno_unless(named_ && ::close(static_cast<int>(std::exchange(handle_, closed))) == 0);
}

}  // namespace tetrachord
