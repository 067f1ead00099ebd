#include "formats/os/text.hpp"

#include <algorithm>
#include <locale>
#include <numeric>
#include <vector>

namespace tetrachord {
namespace {

/// Half of a surrogate pair becomes the replacement character.
std::string from_utf16(std::string_view bytes, bool big_endian) {
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t at = 0; at < 2 * units.size(); ++at)
        units[at / 2] |= static_cast<unsigned char>(bytes[at]) << ((at % 2 == 0) == big_endian ? 8 : 0);
    const auto& utf8 =
        std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
    std::u8string text(3 * units.size(), 0);
    char8_t* to = text.data();
    const char16_t* const end = units.data() + units.size();
    for (const char16_t* from = units.data(); from != end;) {
        std::mbstate_t state{};
        utf8.out(state, from, end, from, to, text.data() + text.size(), to);
        if (from != end) units[from - units.data()] = u'\uFFFD';
    }
    return {text.data(), to};
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string to_utf8(std::string bytes) {
    const std::string_view view = bytes;
    if (view.starts_with("\xFF\xFE")) return from_utf16(view.substr(2), false);
    if (view.starts_with("\xFE\xFF")) return from_utf16(view.substr(2), true);
    if (view.size() >= 4 && (view[0] == 0) != (view[1] == 0) && (view[0] == 0) == (view[2] == 0) &&
        (view[1] == 0) == (view[3] == 0)) {
        return from_utf16(view, view[0] == 0);
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    return bytes;
}

std::string to_plain_text(std::string bytes) {
    std::string text = to_utf8(std::move(bytes));
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lower;
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
    return text;
}

std::string suggest(std::string_view word, std::span<const std::string> allowed) {
    const std::string typed = lower_case(word.substr(0, 64));
    std::size_t best = std::max<std::size_t>(2, typed.size() / 3) + 1;
    std::string guess;
    std::string list;
    for (const std::string& choice : allowed) {
        list += (list.empty() ? "" : ", ") + choice;
        if (const std::size_t distance = edit_distance(typed, lower_case(choice)); distance < best) {
            best = distance;
            guess = "Did you mean '" + choice + "'? ";
        }
    }
    return guess + "Choose from: " + list;
}

}  // namespace tetrachord
