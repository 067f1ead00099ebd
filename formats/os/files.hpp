// Whole files in and out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "formats/result.hpp"

namespace tetrachord {

using Path = std::filesystem::path;
struct Asset;

/// A file longer than `max_bytes` is refused unread.
Result<std::string> read_file(const Path& path, std::uint64_t max_bytes);

/// The file appears whole or not at all, and what was there before survives a failure. Makes missing folders.
Status write_file(const Path& path, std::string_view bytes);

[[nodiscard]] inline std::span<const std::byte> as_bytes(std::string_view text) {
    return std::as_bytes(std::span(text));
}

inline constexpr std::uint64_t max_asset_bytes = std::uint64_t{2} << 30;

Result<Asset> load_asset(const Path& path);
Status save_asset(const Path& path, const Asset& asset);

/// A private folder that is removed, with all that it holds, when this goes.
class ScratchFolder {
public:
    static Result<ScratchFolder> create();
    ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
    ScratchFolder& operator=(ScratchFolder&&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    explicit ScratchFolder(Path path) : path_(std::move(path)) {}
    Path path_;
};

}  // namespace tetrachord
