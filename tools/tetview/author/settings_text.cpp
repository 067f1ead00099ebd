// toml++ drops comments when it writes, but it tells where each value lay, so the text is spliced there.
#include "tools/tetview/author/settings_text.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>

#include "formats/os/text.hpp"

namespace tetrachord::view {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Lines and columns count from 1, and columns count code points.
std::size_t offset_of(const std::string& text, toml::source_position position) {
    std::size_t at = 0;
    for (toml::source_index line = 1; line < position.line; ++line) at = text.find('\n', at) + 1;
    for (toml::source_index column = 1; column < position.column && at < text.size(); ++column) {
        ++at;
        while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
    }
    return at;
}

struct Extent {
    Extent(const std::string& text, const toml::node& node)
        : begin(offset_of(text, node.source().begin)), size(offset_of(text, node.source().end) - begin) {}

    std::size_t begin;
    std::size_t size;
};

std::size_t line_start(const std::string& text, std::size_t at) {
    return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

/// Whether it is a table that stands under a [heading], as against an inline one or dotted keys.
bool has_heading(const std::string& text, const toml::node& node) {
    return node.is_table() &&
           text[text.find_first_not_of(" \t", line_start(text, Extent(text, node).begin))] == '[';
}

void replace_value(std::string& text, const toml::node& node, const std::string& value) {
    const Extent extent(text, node);
    text.replace(extent.begin, extent.size, value);
}

void erase_pair(std::string& text, const toml::node& value) {
    const Extent extent(text, value);
    const std::size_t from = line_start(text, extent.begin);
    const std::size_t next = text.find_first_not_of(" \t", extent.begin + extent.size);
    text.erase(from, next - from + (text[next] == '\n' ? 1 : 0));
}

std::string toml_key(const std::string& key) {
    const auto bare = [](unsigned char letter) {
        return letter < 0x80 && (std::isalnum(letter) != 0 || letter == '_');
    };
    return !key.empty() && std::ranges::all_of(key, bare) ? key : toml_text(key);
}

/// The entries of an inline table, or of the texts "NAME=VALUE" that may stand for one.
std::map<std::string, std::string> entries_of(const std::string& text, const toml::node* node) {
    std::map<std::string, std::string> entries;
    const auto add_text = [&](const toml::node& item) {
        const std::string pair = item.value_or(std::string());
        const std::size_t sign = pair.rfind('=');
        if (sign != std::string::npos) entries[pair.substr(0, sign)] = toml_text(pair.substr(sign + 1));
    };
    if (node == nullptr) return entries;
    if (const toml::table* table = node->as_table()) {
        for (const auto& [key, value] : *table) {
            const Extent extent(text, value);
            entries[std::string(key.str())] = text.substr(extent.begin, extent.size);
        }
    } else if (const toml::array* list = node->as_array()) {
        std::for_each(list->begin(), list->end(), add_text);
    } else {
        add_text(*node);
    }
    return entries;
}

}  // namespace

std::string toml_text(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const bool plain = letter != '"' && letter != '\\' && letter != 0x7F && (letter & 0xE0) != 0;
        quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", letter);
    }
    return quoted + '"';
}

Result<SettingsText> SettingsText::parse(const std::string& bytes, const std::string& file) {
    SettingsText settings;
    settings.marked_ = bytes.starts_with(utf8_mark);
    settings.returns_ = to_utf8(bytes).find("\r\n") != std::string::npos;
    settings.text_ = to_plain_text(bytes);
    if (!settings.text_.empty() && !settings.text_.ends_with('\n')) settings.text_ += '\n';
    try {
        std::ignore = toml::parse(settings.text_);
    } catch (const toml::parse_error& error) {
        return Error{fmt::format("{}:{}", file, error.source().begin.line),
                     fmt::format("this is not valid TOML ({})", error.description()),
                     "Correct it, and save it"};
    }
    return settings;
}

void SettingsText::add_line(const std::string& line) {
    std::size_t at = text_.size();
    for (const toml::table root = toml::parse(text_); const auto& [key, node] : root) {
        if (has_heading(text_, node)) at = std::min(at, line_start(text_, Extent(text_, node).begin));
    }
    for (const char lead : {'#', '\n'}) {
        while (at > 0 && at < text_.size() && text_[line_start(text_, at - 1)] == lead)
            at = line_start(text_, at - 1);
    }
    text_.insert(at, line + '\n');
}

void SettingsText::set(const std::string& key, const std::string& value) {
    const toml::table root = toml::parse(text_);
    const toml::node* node = root.get(key);
    if (node == nullptr) return add_line(key + " = " + value);
    replace_value(text_, *node, value);
}

void SettingsText::append(const std::string& key, const std::string& value) {
    const toml::table root = toml::parse(text_);
    const toml::node* node = root.get(key);
    if (node == nullptr) return add_line(key + " = " + value);
    const toml::array* list = node->as_array();
    if (list != nullptr && list->empty()) return replace_value(text_, *node, value);
    const Extent last(text_, list != nullptr ? list->back() : *node);
    text_.insert(last.begin + last.size, ", " + value + (list != nullptr ? "" : "]"));
    if (list == nullptr) text_.insert(last.begin, "[");
}

void SettingsText::set_entry(const std::string& table, const std::string& key, const std::string& value) {
    const toml::table root = toml::parse(text_);
    const toml::node* node = root.get(table);
    if (node != nullptr && node->is_table() && !node->as_table()->is_inline()) {
        if (const toml::node* entry = node->as_table()->get(key))
            return value.empty() ? erase_pair(text_, *entry) : replace_value(text_, *entry, value);
        if (value.empty()) return;
        const std::string pair = toml_key(key) + " = " + value;
        if (!has_heading(text_, *node)) return add_line(table + '.' + pair);
        text_.insert(text_.find('\n', Extent(text_, *node).begin) + 1, pair + '\n');
        return;
    }
    std::map<std::string, std::string> entries = entries_of(text_, node);
    if (std::exchange(entries[key], value) == value) return;
    std::vector<std::string> pairs;
    for (const auto& [name, each] : entries) {
        if (!each.empty()) pairs.push_back(toml_key(name) + " = " + each);
    }
    if (pairs.empty()) return erase(table);
    set(table, fmt::format("{{ {} }}", fmt::join(pairs, ", ")));
}

void SettingsText::erase(const std::string& key) {
    const toml::table root = toml::parse(text_);
    const toml::node* node = root.get(key);
    if (node == nullptr) return;
    const toml::table* table = node->as_table();
    if (table == nullptr || table->is_inline()) return erase_pair(text_, *node);
    if (table->empty()) {
        const std::size_t from = line_start(text_, Extent(text_, *node).begin);
        text_.erase(from, text_.find_first_of("#\n", from) - from);
        return;
    }
    erase_pair(text_, table->cbegin()->second);
    erase(key);
}

std::string SettingsText::bytes() const {
    std::string bytes(marked_ ? utf8_mark : "");
    for (const char letter : text_) {
        if (letter == '\n' && returns_) bytes += '\r';
        bytes += letter;
    }
    return bytes;
}

}  // namespace tetrachord::view
