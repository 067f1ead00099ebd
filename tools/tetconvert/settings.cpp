#include "tools/tetconvert/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "formats/os/text.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::uint64_t max_settings_bytes = 1 << 20;

std::optional<std::string> to_word(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
    if (node.is_number()) return fmt::format("{}", node.value_or(0.0));
    return std::nullopt;
}

/// A list of texts repeats its flag, and a list of numbers is one value, as in X,Y,Z.
std::vector<std::string> to_words(const toml::node& node) {
    const toml::array* list = node.as_array();
    if (list == nullptr) return to_word(node) ? std::vector{*to_word(node)} : std::vector<std::string>();
    std::vector<std::string> words;
    for (const toml::node& item : *list) {
        if (!to_word(item)) return {};
        words.push_back(*to_word(item));
    }
    if (words.empty() || list->front().is_string()) return words;
    return {fmt::format("{}", fmt::join(words, ","))};
}

}  // namespace

std::vector<Path> settings_files(const Path& mesh) {
    std::error_code ignored;
    std::vector<Path> files;
    Path folder;
    for (const Path& name :
         std::filesystem::weakly_canonical(std::filesystem::absolute(mesh, ignored).parent_path(), ignored)) {
        files.push_back((folder /= name) / folder_settings_name);
    }
    files.push_back(Path(mesh).replace_extension(".toml"));
    files.push_back(Path(mesh) += ".toml");
    std::erase_if(files, [&](const Path& file) { return !std::filesystem::is_regular_file(file, ignored); });
    return files;
}

Result<Settings> read_settings(const Path& file, std::span<const std::string> allowed) {
    Result<std::string> text = read_file(file, max_settings_bytes);
    TETRACHORD_TRY(text);
    const auto place = [&](const toml::source_region& region) {
        return fmt::format("{}:{}", file.string(), region.begin.line);
    };
    toml::table table;
    try {
        table = toml::parse(to_plain_text(*std::move(text)));
    } catch (const toml::parse_error& error) {
        return Error{place(error.source()), fmt::format("this is not valid TOML ({})", error.description()),
                     "Write each setting as in: material = \"glass\", or size = 0.3"};
    }
    Settings settings;
    for (const auto& [key, node] : table) {
        const std::string name(key.str());
        if (node.is_table()) {
            return Error{place(node.source()),
                         "[" + name + "] is a table, but settings stand at the top level",
                         "Remove the heading; if it is a material, give this file a name that no mesh has"};
        }
        if (std::ranges::count(allowed, name) == 0) {
            return Error{place(node.source()), "'" + name + "' is not a setting", suggest(name, allowed)};
        }
        std::vector<std::string>& words = settings[name] = to_words(node);
        if (words.empty())
            return Error{place(node.source()), "'" + name + "' has no value that can be used",
                         "Give a number, or text in quotes"};
        if (name != "materials") continue;
        for (std::string& word : words)
            word = (file.parent_path() / std::u8string(word.begin(), word.end())).string();
    }
    return settings;
}

void overlay(Settings& settings, const Settings& stronger) {
    // Either way of giving the scale replaces the other, and a new material drops the changes to the old one.
    if (stronger.contains("size") || stronger.contains("units")) {
        for (const char* name : {"size", "units"}) settings.erase(name);
    }
    if (stronger.contains("material")) {
        for (const char* name : {"young", "poisson", "density", "loss", "grain"}) settings.erase(name);
    }
    for (const auto& [name, words] : stronger) {
        if (name != "materials") settings[name].clear();
        settings[name].insert(settings[name].end(), words.begin(), words.end());
    }
}

}  // namespace tetrachord::convert
