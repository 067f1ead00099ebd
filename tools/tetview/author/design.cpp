#include "tools/tetview/author/design.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include "formats/os/ledger.hpp"
#include "formats/os/settings_paths.hpp"
#include "formats/os/text.hpp"
#include "tools/tetview/author/settings_text.hpp"

namespace tetrachord::view {
namespace {

constexpr std::array<std::pair<const char*, double Match::Edit::*>, 2> edit_tables{
    {{"retune", &Match::Edit::pitch}, {"lengthen", &Match::Edit::t60}}};

std::vector<std::string> replaced_by(const std::string& key, const Keys::Value& value) {
    if (std::holds_alternative<std::monostate>(value)) return {};
    if (key == "material") return {"young", "poisson", "density", "loss"};
    if (key == "interior" && value == Keys::Value("solid")) return {"wall", "mass"};
    for (const auto& [one, other] : {std::pair{"size", "units"}, {"wall", "mass"}}) {
        if (key == one || key == other) return {key == one ? other : one};
    }
    return {};
}

std::vector<Index> muted_numbers(std::span<const Match::Edit> edits) {
    std::vector<Index> numbers;
    for (const Match::Edit& edit : edits) {
        if (edit.gain == 0) numbers.push_back(edit.mode + 1);
    }
    return numbers;
}

/// Relative, so that the folder can be moved.
std::string file_text(const Path& file, const Path& settings) {
    const Path folder = real_path(std::filesystem::absolute(settings).parent_path());
    const std::u8string name =
        (real_path(file.parent_path()) / file.filename()).lexically_proximate(folder).generic_u8string();
    return toml_text(std::string(name.begin(), name.end()));
}

void write_edits(std::span<const Match::Edit> edits, SettingsText& text) {
    for (const auto& [table, factor] : edit_tables) {
        text.erase(table);
        for (const Match::Edit& edit : edits) {
            if (edit.*factor != 1)
                text.set_entry(table, std::to_string(edit.mode + 1), fmt::format("{}", edit.*factor));
        }
    }
    const std::vector<Index> muted = muted_numbers(edits);
    if (muted.empty()) return text.erase("mute");
    text.set("mute", fmt::format("{}", muted));
}

void add_layer(MeshSettings& settings, const toml::table& table, const Path& folder) {
    const auto file_of = [&](const toml::node& node) {
        const std::string name = node.value_or(std::string());
        return std::filesystem::absolute(folder / std::u8string(name.begin(), name.end()));
    };
    // A material comes first, since the same file may change it.
    if (const auto* material = table.get_as<std::string>("material"))
        settings.keys.set("material", material->get());
    for (const auto& [name, node] : table) {
        const std::string key(name.str());
        if (key == "materials" && node.is_array()) {
            for (const toml::node& item : *node.as_array()) settings.material_files.push_back(file_of(item));
        } else if (key == "materials") {
            settings.material_files.push_back(file_of(node));
        } else if (key == "match" && file_of(node).filename() != "none") {
            settings.keys.set(key, file_of(node).string());
        } else if (node.is_number()) {
            settings.keys.set(key, node.value_or(0.0));
        } else if (key != "material") {
            settings.keys.set(key, node.value_or(std::string()));
        }
    }
}

}  // namespace

void Keys::set(const std::string& key, Value value) {
    for (const std::string& other : replaced_by(key, value)) values_[other] = {};
    values_[key] = std::move(value);
}

std::optional<double> Keys::number(const std::string& key) const {
    const auto found = values_.find(key);
    const double* number = found == values_.end() ? nullptr : std::get_if<double>(&found->second);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

std::optional<std::string> Keys::text(const std::string& key) const {
    const auto found = values_.find(key);
    const std::string* text = found == values_.end() ? nullptr : std::get_if<std::string>(&found->second);
    return text != nullptr ? std::optional(*text) : std::nullopt;
}

double rounded(double value) {
    return std::stod(fmt::format("{:.3e}", value));
}

Result<std::string> settings_with(const Design& design, const std::string& bytes, const Path& file) {
    Result<SettingsText> text = SettingsText::parse(bytes, file.string());
    TETRACHORD_TRY(text);
    try {
        for (const Path& materials : design.material_files)
            text->append("materials", file_text(materials, file));
        for (const auto& [key, value] : design.keys.all()) {
            if (const double* number = std::get_if<double>(&value)) {
                text->set(key, fmt::format("{}", *number));
            } else if (const std::string* words = std::get_if<std::string>(&value)) {
                text->set(key,
                          key == "match" && *words != "none" ? file_text(*words, file) : toml_text(*words));
            } else {
                text->erase(key);
            }
        }
        for (const auto& [name, material] : design.parts) text->set_entry("parts", name, toml_text(material));
        if (design.edits) write_edits(*design.edits, *text);
        std::ignore = toml::parse(to_plain_text(text->bytes()));
    } catch (const toml::parse_error& error) {
        return Error{file.string(),
                     fmt::format("the change cannot be written as TOML ({})", error.description()),
                     "Give files and parts names in UTF-8"};
    }
    return text->bytes();
}

std::vector<std::string> springgen_flags(const Design& design) {
    std::vector<std::string> flags;
    flags.reserve(design.material_files.size());
    for (const Path& file : design.material_files) flags.push_back("--materials=" + file.string());
    for (const auto& [key, value] : design.keys.all()) {
        if (const double* number = std::get_if<double>(&value))
            flags.push_back(fmt::format("--{}={}", key, *number));
        if (const std::string* text = std::get_if<std::string>(&value))
            flags.push_back(fmt::format("--{}={}", key, *text));
    }
    if (!design.edits) return flags;
    const std::vector<Index> muted = muted_numbers(*design.edits);
    flags.push_back(muted.empty() ? "--mute=none" : fmt::format("--mute={}", fmt::join(muted, ",")));
    for (const Match::Edit& edit : *design.edits) {
        for (const auto& [flag, factor] : edit_tables)
            flags.push_back(fmt::format("--{}={}={}", flag, edit.mode + 1, edit.*factor));
    }
    return flags;
}

Result<MeshSettings> MeshSettings::read(const Path& mesh, const std::string& own) {
    MeshSettings settings;
    for (const Path& file : settings_paths(mesh)) {
        std::error_code ignored;
        const bool is_own = file == own_settings_path(mesh);
        if (!is_own && !is_regular_file(file, ignored)) continue;
        const Result<std::string> bytes = is_own ? own : read_file(file, max_settings_bytes);
        TETRACHORD_TRY(bytes);
        TETRACHORD_TRY(SettingsText::parse(*bytes, file.string()));
        add_layer(settings, toml::parse(to_plain_text(*bytes)), file.parent_path());
    }
    return settings;
}

}  // namespace tetrachord::view
