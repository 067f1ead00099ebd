#include "tools/tetconvert/settings_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>

#include "formats/os/ledger.hpp"
#include "formats/os/settings_paths.hpp"
#include "formats/os/text.hpp"

namespace tetrachord::convert {
namespace {

std::optional<std::string> to_value(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
    if (node.is_number()) return fmt::format("{}", node.value_or(0.0));
    return std::nullopt;
}

/// A list of texts repeats its flag, as a table does with NAME=VALUE. A list of numbers is one value, X,Y,Z.
std::vector<std::string> to_values(const toml::node& node) {
    std::vector<std::pair<const toml::node*, std::string>> items;  // each with its prefix
    if (const toml::table* table = node.as_table()) {
        for (const auto& [key, item] : *table) items.emplace_back(&item, std::string(key.str()) + '=');
        std::ranges::sort(items, [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
    } else if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) items.emplace_back(&item, "");
    } else {
        items.emplace_back(&node, "");
    }
    std::vector<std::string> values;
    for (const auto& [item, prefix] : items) {
        const std::optional<std::string> value = to_value(*item);
        if (!value) return {};
        values.push_back(prefix + *value);
    }
    if (values.empty() || !node.is_array() || items[0].first->is_string()) return values;
    return {fmt::format("{}", fmt::join(values, ","))};
}

Status add_arguments(const std::string& key, const toml::node& node, const Path& folder, const CLI::App& app,
                     std::vector<std::string>& arguments) {
    const CLI::Option* flag = app.get_option_no_throw("--" + key);
    const std::string type = flag != nullptr ? flag->get_type_name() : "";
    if (node.is_table() && type.find('=') == std::string::npos) {
        return Error::of("[" + key + "] is a table, but settings stand at the top level",
                         "Remove the heading; if it is a material, give this file a name that no mesh has");
    }
    if (flag == nullptr) {
        std::vector<std::string> keys;
        for (const CLI::Option* known : app.get_options()) keys.push_back(known->get_lnames().back());
        return Error::of("'" + key + "' is not a setting", suggest(key, keys));
    }
    const std::vector<std::string> values = to_values(node);
    if (values.empty())
        return Error::of("'" + key + "' has no value that can be used", "Give a number, or text in quotes");
    for (const std::string& value : values) {
        if (value.empty()) return Error::of("'" + key + "' is empty", "Give it a value");
        const bool file = type.starts_with("FILE");
        arguments.push_back(fmt::format(
            "--{}={}", key, file ? (folder / std::u8string(value.begin(), value.end())).string() : value));
    }
    return {};
}

}  // namespace

std::vector<Path> settings_files(const Path& mesh, const Path& stand_in) {
    std::error_code ignored;
    std::vector<Path> files = settings_paths(mesh);
    if (!stand_in.empty()) std::erase(files, own_settings_path(mesh));
    std::ranges::for_each(files, note_input);
    std::erase_if(files, [&](const Path& file) { return !std::filesystem::is_regular_file(file, ignored); });
    if (!stand_in.empty()) files.push_back(stand_in);
    return files;
}

Status parse_settings_file(const Path& file, const Path& folder, CLI::App& app) {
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
    app.set_help_flag();
    std::vector<std::string> arguments;
    for (const auto& [key, node] : table) {
        const Status added = add_arguments(std::string(key.str()), node, folder, app, arguments);
        if (!added) return added.error().in(place(node.source()));
    }
    std::ranges::reverse(arguments);  // as CLI11 takes them
    try {
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        return Error{file.string(), error.what(), "Correct the setting; tetconvert --help describes each"};
    }
    return {};
}

}  // namespace tetrachord::convert
