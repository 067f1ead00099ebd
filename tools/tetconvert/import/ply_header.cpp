#include "tools/tetconvert/import/ply_header.hpp"

#include <algorithm>
#include <array>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/source.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

std::optional<PlyHeader::Type> ply_type(const std::string& word) {
    using enum PlyHeader::Type::Kind;
    struct Named {
        std::string_view name;
        std::string_view sized_name;
        PlyHeader::Type type;
    };
    static constexpr std::array<Named, 10> types{{{"char", "int8", {signed_integer, 1}},
                                                  {"uchar", "uint8", {unsigned_integer, 1}},
                                                  {"short", "int16", {signed_integer, 2}},
                                                  {"ushort", "uint16", {unsigned_integer, 2}},
                                                  {"int", "int32", {signed_integer, 4}},
                                                  {"uint", "uint32", {unsigned_integer, 4}},
                                                  {"int64", "int64", {signed_integer, 8}},
                                                  {"uint64", "uint64", {unsigned_integer, 8}},
                                                  {"float", "float32", {real, 4}},
                                                  {"double", "float64", {real, 8}}}};
    for (const Named& named : types) {
        if (word == named.name || word == named.sized_name) return named.type;
    }
    return std::nullopt;
}

/// False if the line is not one that a header may have.
bool read_header_line(std::string_view line, PlyHeader& header) {
    const auto next = [&] { return lower_case(take_word(line)); };
    const std::string keyword = next();
    if (keyword == "format") {
        using enum PlyHeader::Format;
        const std::string name = next();
        header.format = name == "ascii"                  ? ascii
                        : name == "binary_little_endian" ? little_endian
                        : name == "binary_big_endian"    ? big_endian
                                                         : unstated;
        return header.format != unstated;
    }
    if (keyword == "element") {
        const std::string name = next();
        const std::int64_t count = to_integer(next()).value_or(-1);
        header.elements.push_back({name, static_cast<std::uint64_t>(count)});
        return count >= 0;
    }
    if (keyword == "property") {
        const std::string first = next();
        const bool list = first == "list";
        const std::optional<PlyHeader::Type> count_type = list ? ply_type(next()) : std::nullopt;
        const std::optional<PlyHeader::Type> type = ply_type(list ? next() : first);
        if (!type || (list && !count_type) || header.elements.empty()) return false;
        header.elements.back().properties.push_back({next(), *type, count_type});
        return true;
    }
    if (keyword == "comment" && next() == "texturefile" && header.texture.empty())
        header.texture = trimmed(line);
    // Early versions of Blender wrote "Created by" with no "comment" before it.
    return keyword.empty() || keyword == "comment" || keyword == "obj_info" || keyword == "created";
}

}  // namespace

Result<PlyHeader> read_ply_header(std::string_view file) {
    std::string_view rest = file;
    if (lower_case(take_word(rest)) != "ply") {
        return Error::of("the file does not start with 'ply'", "Check that it is a PLY mesh");
    }
    // Binary data may begin with any byte, so the last line is taken to end exactly as the first does.
    const bool two_byte_endings =
        rest.substr(std::min(rest.find_first_of("\r\n"), rest.size())).starts_with("\r\n");
    PlyHeader header;
    while (!rest.empty()) {
        const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
        rest.remove_prefix(line.size());
        rest.remove_prefix(
            two_byte_endings && rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
        if (lower_case(trimmed(line)) == "end_header") {
            if (header.format == PlyHeader::Format::unstated) {
                return Error::of("the header has no 'format' line", "Add one, or export the mesh again");
            }
            header.size = file.size() - rest.size();
            return header;
        }
        if (!read_header_line(line, header) && !rest.empty()) {
            return error_at(file, line, in_quotes(trimmed(line)) + " is not a line of a PLY header");
        }
    }
    return truncated("the header has no end_header");
}

}  // namespace tetrachord::convert
