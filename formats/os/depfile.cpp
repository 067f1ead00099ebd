#include "formats/os/depfile.hpp"

#include <algorithm>
#include <array>

namespace tetrachord {
namespace {

constexpr std::string_view make_specials = " \t#:|";

/// What no backslash protects. A line break has no spelling at all, but as an unset variable it starts no
/// rule.
constexpr std::array<std::pair<char, std::string_view>, 4> make_spellings{
    {{'$', "$$"}, {'=', "$(strip =)"}, {';', "$(strip \\;)"}, {'\n', "$(newline)"}}};

/// Backslashes stand for themselves, unless they come before a special character: then they are doubled.
std::string make_word(const Path& path, bool target) {
    std::string word;
    std::size_t slashes = 0;
    for (const char letter : path.generic_string()) {
        const bool special = make_specials.find(letter) != std::string::npos && !(target && letter == '|');
        if (special || (target && letter == '%')) word.append(slashes + 1, '\\');
        const auto spelt =
            std::ranges::find(make_spellings, letter, [](const auto& each) { return each.first; });
        word += spelt != make_spellings.end() ? spelt->second : std::string_view(&letter, 1);
        slashes = letter == '\\' ? slashes + 1 : 0;
    }
    return word.append(slashes, '\\');
}

}  // namespace

std::string depfile_rule(const Path& target, std::span<const Path> inputs) {
    std::string text = make_word(target, true) + ':';
    for (const Path& input : inputs) text += ' ' + make_word(input, false);
    text += '\n';
    for (const Path& input : inputs) text += make_word(input, true) + ":\n";
    return text;
}

std::vector<Path> depfile_inputs(std::string_view text) {
    std::vector<Path> inputs;
    std::string word;
    bool after_colon = false;
    while (!text.empty()) {
        const std::size_t slashes = std::min(text.find_first_not_of('\\'), text.size() - 1);
        const char letter = text[slashes];
        const bool special = make_specials.find(letter) != std::string::npos || letter == '\n';
        word.append(special ? slashes / 2 : slashes, '\\');
        text.remove_prefix(slashes);
        const auto spelt = std::ranges::find_if(
            make_spellings, [&](const auto& each) { return text.starts_with(each.second); });
        text.remove_prefix(spelt != make_spellings.end() ? spelt->second.size() : 1);
        if (!special || slashes % 2 == 1) {
            word += spelt != make_spellings.end() ? spelt->first : letter;
            continue;
        }
        if (after_colon && !word.empty()) inputs.emplace_back(word);
        if (letter == '\n') break;
        after_colon = after_colon || letter == ':';
        word.clear();
    }
    return inputs;
}

}  // namespace tetrachord
