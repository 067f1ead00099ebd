// Lines, words and numbers of a text mesh.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/result.hpp"

namespace tetrachord::convert {

/// Spaces of every kind, and the padding that old programs leave at the end of a file.
[[nodiscard]] inline bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\0' || letter == '\x1A';
}

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// Each removes what it returns from the front of `text`. The word is empty once nothing is left.
std::string_view take_word(std::string_view& text);
std::string_view take_line(std::string_view& text);

/// Accepts a decimal comma, as programs write in much of the world. "nan" and "inf" count as numbers.
[[nodiscard]] std::optional<double> to_number(std::string_view word);
[[nodiscard]] std::optional<std::int64_t> to_integer(std::string_view word);

/// A word from a file, cut short and made safe to print, in quotes.
[[nodiscard]] std::string in_quotes(std::string_view word);

/// Names a character of `text` that passes for a space or a minus sign, as web pages and word processors
/// have them. Empty if there is none.
[[nodiscard]] std::string_view pasted_character(std::string_view text);

/// An error on the line of `text` that holds `word`, which must point into it. The place is ":LINE".
[[nodiscard]] Error error_at(std::string_view text, std::string_view word, const std::string& fault,
                             const std::string& remedy = "Correct that line, or export the mesh again");

}  // namespace tetrachord::convert
