#include "formats/os/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tetrachord {
namespace {

void append_utf8(std::string& out, char32_t code) {
    const int extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const unsigned lead = extra == 0 ? 0 : 0xFF80U >> extra;
    out += static_cast<char>(lead | code >> (6 * extra));
    for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string out;
    out.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(out, code >> 11 == 0x1B ? U'\uFFFD' : code);
    }
    return out;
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
