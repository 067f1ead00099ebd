#include "tools/tetconvert/import/tokens.hpp"

#include <algorithm>
#include <charconv>

namespace tetrachord::convert {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    Number value{};
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (fault != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_word(std::string_view& text) {
    std::size_t start = 0;
    while (start < text.size() && is_blank(text[start])) ++start;
    std::size_t end = start;
    while (end < text.size() && !is_blank(text[end])) ++end;
    const std::string_view word = text.substr(start, end - start);
    text.remove_prefix(end);
    return word;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::optional<double> to_number(std::string_view word) {
    if (const std::optional<double> value = parse_whole<double>(word)) return value;
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos || comma + 1 == word.size()) return std::nullopt;
    std::string with_point(word);
    with_point[comma] = '.';
    return parse_whole<double>(with_point);
}

std::optional<std::int64_t> to_integer(std::string_view word) {
    return parse_whole<std::int64_t>(word);
}

std::string in_quotes(std::string_view word) {
    constexpr std::size_t longest = 32;
    std::string text(word.substr(0, longest));
    std::ranges::replace_if(
        text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return "'" + text + (word.size() > longest ? "...'" : "'");
}

std::string_view pasted_character(std::string_view text) {
    for (const char* space : {"\xC2\xA0", "\xE2\x80\x89", "\xE2\x80\xAF", "\xE3\x80\x80"}) {
        if (text.find(space) != std::string_view::npos) return "the no-break or typographic space";
    }
    for (const char* dash : {"\xE2\x88\x92", "\xE2\x80\x93"}) {
        if (text.find(dash) != std::string_view::npos) return "the typographic minus sign";
    }
    return {};
}

Error error_at(std::string_view text, std::string_view word, const std::string& fault,
               const std::string& remedy) {
    const std::string_view before(text.data(), word.data());
    std::string_view from_line = text.substr(before.rfind('\n') + 1);
    const std::string_view pasted = pasted_character(take_line(from_line));
    return {":" + std::to_string(1 + std::ranges::count(before, '\n')), fault,
            pasted.empty() ? remedy : "Replace " + std::string(pasted) + " on that line with a plain one"};
}

}  // namespace tetrachord::convert
