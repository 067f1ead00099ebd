// Text as people save and type it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tetrachord {

/// Drops a byte-order mark, and turns UTF-16 (with a mark or without) into UTF-8. Other bytes pass unchanged.
[[nodiscard]] std::string to_utf8(std::string bytes);

/// As to_utf8, with every line ending made a single '\n'.
[[nodiscard]] std::string to_plain_text(std::string bytes);

[[nodiscard]] std::string lower_case(std::string_view text);

/// With '?' for each control character, so that names and quotations from files cannot steer a terminal.
[[nodiscard]] std::string printable(std::string text);

/// A remedy for a misspelt word: "Did you mean 'x'? Choose from: a, b, x".
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string> allowed);

}  // namespace tetrachord
