#include "formats/container.hpp"

#define XXH_INLINE_ALL  // so that the sound library links to nothing more
#include <xxhash.h>

#include <algorithm>
#include <string_view>

#include "formats/chunk_reader.hpp"

namespace tetrachord {
namespace {

// As in PNG, the line endings and the high bit show when a transfer has treated the file as text.
constexpr std::string_view magic = "TETC\r\n\x1a\x89";
constexpr std::size_t header_bytes = 32;
constexpr std::size_t hash_offset = 24;
constexpr std::size_t entry_bytes = 32;
constexpr std::uint16_t required_flag = 1;

template <class T>
void put(std::vector<std::byte>& out, std::size_t offset, T value) {
    for (std::size_t i = 0; i < sizeof(T); ++i) out[offset + i] = static_cast<std::byte>(value >> (8 * i));
}

template <class T>
T get(std::span<const std::byte> in, std::size_t offset) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i)
        value |= std::to_integer<std::uint64_t>(in[offset + i]) << (8 * i);
    return static_cast<T>(value);
}

std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Covers the header and the directory, and so, through the directory's sums, the whole file.
std::uint64_t directory_hash(std::span<const std::byte> file, std::size_t count) {
    return hash_bytes(file.subspan(header_bytes, count * entry_bytes), hash_bytes(file.first(hash_offset)));
}

/// Appends up to `count` bytes.
void read_more(std::streambuf& file, std::size_t count, std::vector<std::byte>& bytes) {
    const std::size_t held = bytes.size();
    bytes.resize(held + count);
    bytes.resize(held + file.sgetn(reinterpret_cast<char*>(bytes.data()) + held, count));
}

Status check_header(std::span<const std::byte> header, std::uint64_t file_size,
                    std::uint32_t newest_version) {
    const std::string_view text = as_text(header);
    const std::string recopy = "Copy it again, or cook it again with tetconvert";
    if (text.empty()) return Error::of("the file is empty", recopy);
    if (text.starts_with("version https://git-lfs")) {
        return Error::of("this is a Git LFS pointer, not a cooked asset", "Run `git lfs pull`");
    }
    if (!text.starts_with(magic.substr(0, std::min<std::size_t>(4, text.size())))) {
        return Error::of("this is not a cooked Tetrachord asset",
                         "Cook a mesh into a .tetc file with tetconvert");
    }
    if (header.size() < header_bytes) return Error::of("the file is truncated within its header", recopy);
    if (!text.starts_with(magic)) {
        return Error::of("the file is damaged: it has been converted as if it were text",
                         "Mark .tetc files as binary in version control, and cook it again");
    }
    const auto version = get<std::uint32_t>(header, 8);
    if (version > newest_version) {
        return too_new_asset("it has format version " + std::to_string(version) +
                             ", and this program reads up to " + std::to_string(newest_version));
    }
    const auto size = get<std::uint64_t>(header, 16);
    if (file_size < size) {
        return Error::of(
            "the file is truncated (" + std::to_string(file_size) + " of " + std::to_string(size) + " bytes)",
            recopy);
    }
    if (file_size > size) return damaged_asset("it is longer than its header says");
    return {};
}

ChunkEntry read_entry(std::span<const std::byte> bytes) {
    std::string tag(as_text(bytes.first(4)));
    std::ranges::replace_if(
        tag, [](char c) { return c < ' ' || c > '~'; }, '?');
    return {.tag = tag,
            .version = get<std::uint16_t>(bytes, 4),
            .required = (get<std::uint16_t>(bytes, 6) & required_flag) != 0,
            .offset = get<std::uint64_t>(bytes, 8),
            .size = get<std::uint64_t>(bytes, 16),
            .sum = get<std::uint64_t>(bytes, 24)};
}

}  // namespace

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Error damaged_asset(const std::string& detail) {
    return Error::of("the file is damaged: " + detail,
                     "Restore it from a copy, or cook it again with tetconvert");
}

Error too_new_asset(const std::string& detail) {
    return Error::of("the file is from a newer Tetrachord: " + detail,
                     "Update Tetrachord, or cook it again with this version");
}

std::vector<std::byte> pack_chunks(std::span<const Chunk> chunks, std::uint32_t version) {
    std::vector<std::byte> file(header_bytes + chunks.size() * entry_bytes);
    std::ranges::copy(std::as_bytes(std::span(magic)), file.begin());
    std::size_t entry = header_bytes;
    for (const Chunk& chunk : chunks) {
        for (std::size_t i = 0; i < 4; ++i) file[entry + i] = static_cast<std::byte>(chunk.tag.at(i));
        put<std::uint16_t>(file, entry + 4, chunk.version);
        put<std::uint16_t>(file, entry + 6, chunk.required ? required_flag : 0);
        put<std::uint64_t>(file, entry + 8, file.size());
        put<std::uint64_t>(file, entry + 16, chunk.payload.size());
        put<std::uint64_t>(file, entry + 24, hash_bytes(chunk.payload));
        file.insert(file.end(), chunk.payload.begin(), chunk.payload.end());
        entry += entry_bytes;
    }
    put<std::uint32_t>(file, 8, version);
    put<std::uint32_t>(file, 12, chunks.size());
    put<std::uint64_t>(file, 16, file.size());
    put<std::uint64_t>(file, hash_offset, directory_hash(file, chunks.size()));
    return file;
}

Status ChunkEntry::check_sum(std::uint64_t found) const {
    if (found == sum) return {};
    return damaged_asset("chunk " + tag + " fails its checksum");
}

Result<Directory> read_directory(std::streambuf& file, std::uint64_t size, std::uint32_t newest_version) {
    std::vector<std::byte> head;
    read_more(file, std::min<std::uint64_t>(header_bytes, size), head);
    TETRACHORD_TRY(check_header(head, size, newest_version));
    const std::uint64_t count = get<std::uint32_t>(head, 12);
    Directory directory{.end = header_bytes + count * entry_bytes};
    if (directory.end <= size) read_more(file, count * entry_bytes, head);
    if (get<std::uint32_t>(head, 8) == 0 || head.size() != directory.end ||
        directory_hash(head, count) != get<std::uint64_t>(head, hash_offset)) {
        return damaged_asset("its directory fails its checksum");
    }
    // Chunks may not overlap, so the work of checking them is bounded by the size of the file.
    std::uint64_t end = directory.end;
    for (std::size_t at = header_bytes; at < head.size(); at += entry_bytes) {
        const ChunkEntry& entry = directory.entries.emplace_back(read_entry(std::span(head).subspan(at)));
        if (entry.offset < end || entry.offset > size || entry.size > size - entry.offset) {
            return damaged_asset("chunk " + entry.tag + " lies outside its place");
        }
        end = entry.offset + entry.size;
    }
    return directory;
}

Result<std::vector<Chunk>> unpack_chunks(std::span<const std::byte> file, std::uint32_t newest_version) {
    MemoryStream stream(file);
    const Result<Directory> directory = read_directory(stream, file.size(), newest_version);
    TETRACHORD_TRY(directory);
    std::vector<Chunk> chunks;
    for (const ChunkEntry& entry : directory->entries) {
        chunks.push_back({entry.tag, entry.version, entry.required, file.subspan(entry.offset, entry.size)});
        TETRACHORD_TRY(entry.check_sum(hash_bytes(chunks.back().payload)));
    }
    return chunks;
}

}  // namespace tetrachord
