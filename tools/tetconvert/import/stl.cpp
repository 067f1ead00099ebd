// STL, as text or binary. Its normals are not read: they repeat the winding, and are often wrong.
#include <fmt/core.h>

#include <bit>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;
constexpr std::size_t longest_stl_name = 1024;

std::uint32_t little_word(std::string_view bytes, std::size_t at) {
    std::uint32_t word = 0;
    for (std::size_t i = 4; i-- > 0;) word = word << 8 | static_cast<unsigned char>(bytes[at + i]);
    return word;
}

void add_stl_corner(Source& source, const DVec3& point) {
    source.corners.push_back({static_cast<Index>(source.positions.size())});
    source.positions.push_back(point);
}

Result<Source> read_binary_stl(std::string_view bytes) {
    if (bytes.size() < stl_header_bytes) return truncated("it ends inside its header");
    const std::size_t count = little_word(bytes, stl_header_bytes - 4);
    const std::size_t room = (bytes.size() - stl_header_bytes) / stl_facet_bytes;
    if (count > max_source_triangles) return too_many(count, max_source_triangles, "triangles");
    if (count > room) return truncated(fmt::format("it holds {} of {} triangles", room, count));
    if (count < room && !trimmed(bytes.substr(stl_header_bytes + count * stl_facet_bytes)).empty()) {
        return Error::of(fmt::format("the header counts {} triangles, but there is data for {}", count, room),
                         "Export the mesh again");
    }
    Source source;
    source.faces.resize(count, {3});
    source.positions.reserve(3 * count);
    for (std::size_t corner = 0; corner < 3 * count; ++corner) {
        const std::size_t at = stl_header_bytes + corner / 3 * stl_facet_bytes + 12 * (1 + corner % 3);
        DVec3 point;
        for (int i = 0; i < 3; ++i) point[i] = std::bit_cast<float>(little_word(bytes, at + 4 * i));
        add_stl_corner(source, point);
    }
    return source;
}

Result<Source> read_text_stl(std::string_view text) {
    Source source;
    Index size = 0;
    bool ended = false;
    for (std::string_view rest = text, word; !(word = take_word(rest)).empty();) {
        const std::string keyword = lower_case(word);
        if (keyword == "vertex") {
            DVec3 point;
            for (int i = 0; i < 3; ++i) {
                const std::optional<double> number = to_number(word = take_word(rest));
                if (word.empty()) return truncated("it ends inside a vertex");
                if (!number) return error_at(text, word, in_quotes(word) + " is not a number");
                point[i] = *number;
            }
            add_stl_corner(source, point);
            ++size;
        } else if (keyword == "endloop" || (keyword == "endfacet" && size != 0)) {
            if (size < 3) return error_at(text, word, fmt::format("a facet has {} vertices", size));
            source.faces.push_back({std::exchange(size, 0), 0, static_cast<Index>(source.names.size() - 1)});
        } else if (keyword.find("vertex") != std::string::npos && !pasted_character(word).empty()) {
            return error_at(text, word, in_quotes(word) + " is not an STL keyword");
        } else if (keyword == "solid" || keyword == "endsolid" || keyword == "end") {
            ended = keyword != "solid";
            std::string_view name = rest.substr(0, longest_stl_name);
            // A name follows, unless the whole file is on one line.
            if (take_line(name).find("facet normal") != std::string_view::npos) continue;
            name = trimmed(take_line(rest));
            if (!ended) source.names.push_back({.nodes = {std::string(name)}});
        }
    }
    if (!ended || size != 0) return truncated("it has no endsolid");
    return source;
}

}  // namespace

Result<Source> read_stl(std::string bytes) {
    // Many binary files begin with "solid" too, so the length decides first.
    const bool sized =
        bytes.size() >= stl_header_bytes &&
        bytes.size() == stl_header_bytes + stl_facet_bytes * little_word(bytes, stl_header_bytes - 4);
    const std::string start = to_utf8(bytes.substr(0, 256));
    const bool text =
        lower_case(trimmed(start)).starts_with("solid") && start.find('\0') == std::string::npos;
    Result<Source> source =
        text && !sized ? read_text_stl(to_plain_text(std::move(bytes))) : read_binary_stl(bytes);
    TETRACHORD_TRY(source);
    // The format cannot share vertices, so joining them is no repair.
    const std::vector<Index> same = first_at_same_point(source->positions);
    for (Source::Corner& corner : source->corners) corner.position = same[corner.position];
    return source;
}

}  // namespace tetrachord::convert
