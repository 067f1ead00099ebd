// Geomview's Object File Format, as text, with its colours of vertices.
#include <fmt/core.h>

#include <algorithm>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

/// The next line that holds more than a comment, or an empty one at the end.
std::string_view take_record(std::string_view& rest) {
    std::string_view line;
    while (line.empty() && !rest.empty()) {
        line = take_line(rest);
        line = trimmed(line.substr(0, line.find('#')));
    }
    return line;
}

bool read_off_vertex(std::string_view line, const std::string& prefix, Source& source) {
    std::array<double, 10> numbers{};
    std::size_t count = 0;
    for (std::string_view word; count < numbers.size() && !(word = take_word(line)).empty(); ++count) {
        const std::optional<double> number = to_number(word);
        if (!number) return false;
        numbers[count] = *number;
    }
    source.positions.emplace_back(numbers[0], numbers[1], numbers[2]);
    const std::size_t at = prefix.find('n') == std::string::npos ? 3 : 6;
    if (prefix.find('c') != std::string::npos && count >= at + 3) {
        source.colour_last({numbers[at], numbers[at + 1], numbers[at + 2], 1});
    }
    return count >= 3;
}

bool read_off_face(std::string_view line, Source& source) {
    const std::int64_t size = to_integer(take_word(line)).value_or(-1);
    for (std::int64_t i = 0; i < size; ++i) {
        const std::optional<std::int64_t> index = to_integer(take_word(line));
        if (!index) return false;
        source.corners.push_back({*index >= 0 && *index < none ? static_cast<Index>(*index) : none});
    }
    source.faces.push_back({static_cast<Index>(size)});
    return size >= 0;
}

struct OffHeader {
    std::string prefix;
    std::int64_t vertices;
    std::int64_t faces;
};

Result<Source> read_records(std::string_view text, std::string_view rest, const OffHeader& header) {
    const auto& [prefix, vertices, faces] = header;
    Source source;
    for (std::int64_t i = 0; i < vertices + faces; ++i) {
        const bool vertex = i < vertices;
        const std::string_view line = take_record(rest);
        if (!line.empty() && (vertex ? read_off_vertex(line, prefix, source) : read_off_face(line, source)))
            continue;
        if (!trimmed(rest).empty()) {
            return error_at(text, line, in_quotes(line) + (vertex ? " is not a vertex" : " is not a face"));
        }
        return truncated(vertex ? fmt::format("it holds {} of {} vertices", i, vertices)
                                : fmt::format("it holds {} of {} faces", i - vertices, faces));
    }
    if (const std::string_view line = take_record(rest); !line.empty()) {
        return error_at(text, line, "the file holds more data than its header describes");
    }
    return source;
}

/// The format lets lines break anywhere, except that a face's colour runs to the end of its line. So faces
/// that do not each have a line are taken to have no colours.
std::string one_record_a_line(const std::string& after_counts, std::string_view rest,
                              const OffHeader& header) {
    std::string_view line = after_counts;
    take_word(line);  // the number of edges
    std::string lines;
    const auto copy = [&](std::int64_t count) {
        std::string_view word;
        for (; count > 0 && !(trimmed(line).empty() && (line = take_record(rest)).empty()); --count)
            (lines += word = take_word(line)) += ' ';
        return word;
    };
    const auto has = [&](char letter) { return header.prefix.find(letter) != std::string::npos ? 1 : 0; };
    for (std::int64_t i = 0;
         i < header.vertices && !copy(3 + 3 * has('n') + 4 * has('c') + 2 * has('t')).empty(); ++i)
        lines += '\n';
    std::int64_t lines_left = trimmed(line).empty() ? 0 : 1;
    for (std::string_view ahead = rest; !take_record(ahead).empty();) ++lines_left;
    if (lines_left == header.faces) return lines.append(line).append("\n").append(rest);
    for (std::string_view size; !(size = copy(1)).empty(); lines += '\n') copy(to_integer(size).value_or(0));
    return lines;
}

}  // namespace

Result<Source> read_off(std::string bytes) {
    const std::string text = to_plain_text(std::move(bytes));
    std::string_view rest = text;
    std::string_view counts = take_record(rest);
    std::string prefix;
    if (const std::size_t mark = lower_case(counts).find("off"); mark != std::string::npos) {
        prefix = lower_case(counts.substr(0, mark));
        counts.remove_prefix(mark + 3);  // the counts may follow at once, even with no space
        if (counts.empty()) counts = take_record(rest);
    }
    const std::int64_t vertices = to_integer(take_word(counts)).value_or(-1);
    const std::int64_t faces = to_integer(take_word(counts)).value_or(-1);
    if (vertices < 0 || faces < 0 || prefix.find_first_not_of("stcn") != std::string::npos) {
        return Error::of("the file does not start with OFF and its counts",
                         "Export it as text OFF in three dimensions");
    }
    if (std::cmp_greater(vertices, max_source_vertices))
        return too_many(vertices, max_source_vertices, "vertices");
    if (std::cmp_greater(faces, max_source_triangles)) return too_many(faces, max_source_triangles, "faces");

    const OffHeader header{prefix, vertices, faces};
    Result<Source> source = read_records(text, rest, header);
    if (source) return source;
    const std::string lines = one_record_a_line(std::string(counts), rest, header);
    Result<Source> reflowed = read_records(lines, lines, header);
    return reflowed ? std::move(reflowed) : std::move(source);
}

}  // namespace tetrachord::convert
