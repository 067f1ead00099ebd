#include "runtime/cache/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "formats/cook_version.hpp"
#include "formats/os/system.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr std::uint64_t max_source_bytes = std::uint64_t{4} << 30;
constexpr std::size_t max_companions = 256;

/// Raise it when primitive_surface changes, as a primitive's key holds its description and not its mesh.
constexpr int primitive_version = 1;

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const bool plain = letter != '"' && letter != '\\' && letter != 0x7F && (letter & 0xE0) != 0;
        quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", letter);
    }
    return quoted + "\"";
}

/// The properties that the asset's sound depends on, as a table for --materials.
std::string material_table(const Material& m) {
    return fmt::format(
        "[{}]\ndensity = {:e}\nyoung = {:e}\npoisson = {:e}\ncross_young_ratio = {:e}\nshear_ratio = {:e}\n"
        "loss = {:e}\nalpha = {:e}\nbeta = {:e}\nroughness = {:e}\nroughness_slope = {:e}\n",
        toml_string(m.name), m.density, m.young, m.poisson, m.cross_young_ratio, m.shear_ratio, m.loss,
        m.alpha, m.beta, m.roughness, m.roughness_slope);
}

/// The text in the first quotes, single or double, or in each of them if a list opens first.
std::vector<std::string_view> quoted_value(std::string_view rest) {
    std::vector<std::string_view> texts;
    bool list = false;
    for (std::size_t at = rest.find_first_of(":="); at < rest.size() && rest[at] != ']'; ++at) {
        list = list || rest[at] == '[';
        if (rest[at] != '"' && rest[at] != '\'') continue;
        const std::size_t end = std::min(rest.find(rest[at], at + 1), rest.size());
        texts.push_back(rest.substr(at + 1, end - at - 1));
        if (!list) break;
        at = end;
    }
    return texts;
}

/// The files that a source names after `keyword`. A name may hold spaces or follow options, so each line
/// gives every likely reading; one that is no file adds nothing to the hash.
void add_named_files(std::string_view text, std::string_view keyword, bool quoted, const Path& folder,
                     std::vector<Path>& files) {
    const auto add = [&](std::string_view name) {
        std::string forward(trimmed(name).substr(0, 1024));
        std::erase(forward, '"');
        std::ranges::replace(forward, '\\', '/');
        for (const Path& file : {folder / forward, folder / Path(forward).filename()}) {
            const bool known = std::ranges::find(files, file) != files.end();
            if (!forward.empty() && !known && files.size() < max_companions) files.push_back(file);
        }
    };
    // The readers ignore the case of a keyword.
    const std::string lower = lower_case(text);
    for (std::size_t at = lower.find(keyword); at != std::string::npos && files.size() < max_companions;
         at = lower.find(keyword, at + 1)) {
        std::string_view rest = text.substr(at + keyword.size(), 1024);
        if (quoted) {
            for (const std::string_view name : quoted_value(rest)) {
                if (!name.starts_with("data:")) add(name);
            }
            continue;
        }
        rest = trimmed(rest.substr(0, rest.find_first_of("\r\n")));
        for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
            end = rest.find_first_of(" \t", start);
            const std::string_view word = rest.substr(start, end - start);
            if (start != 0 && word.find_first_not_of("0123456789.-") == std::string_view::npos) continue;
            add(rest.substr(start));
            add(word);
        }
    }
}

/// For formats that only Assimp parses: the files of all names that end as an image's or a buffer's does.
std::vector<Path> files_mentioned(std::string_view bytes, const Path& folder) {
    constexpr std::size_t longest_name = 1024;
    constexpr std::array endings{".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tga", ".bin"};
    const auto in_name = [](unsigned char letter) {
        return letter >= ' ' && letter != '"' && letter != '<' && letter != '>';
    };
    std::vector<Path> files;
    for (std::size_t dot = bytes.find('.'); dot != std::string_view::npos; dot = bytes.find('.', dot + 1)) {
        const std::string rest = lower_case(bytes.substr(dot, 5));
        const auto* ending =
            std::ranges::find_if(endings, [&](const char* end) { return rest.starts_with(end); });
        if (ending == endings.end()) continue;
        std::size_t start = dot;
        while (start > 0 && dot - start < longest_name && in_name(bytes[start - 1])) --start;
        std::string name(trimmed(bytes.substr(start, dot - start + std::strlen(*ending))));
        std::ranges::replace(name, '\\', '/');
        if (name.starts_with("file://")) name.erase(0, std::strlen("file://"));
        for (std::size_t at = 0; (at = name.find("%20", at)) != std::string::npos;) name.replace(at, 3, " ");
        for (const Path& file : {folder / name, folder / Path(name).filename()}) {
            std::error_code ignored;
            if (std::filesystem::is_regular_file(file, ignored) && std::ranges::count(files, file) == 0)
                files.push_back(file);
        }
    }
    return files;
}

std::vector<Path> companions_of(const Path& file, const std::string& bytes) {
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".glb" || extension == ".fbx" || extension == ".dae" || extension == ".3ds")
        return files_mentioned(bytes, file.parent_path());
    const char* keyword = extension == ".obj"    ? "mtllib"
                          : extension == ".mtl"  ? "map_kd"
                          : extension == ".ply"  ? "texturefile"
                          : extension == ".gltf" ? "\"uri\""
                          : extension == ".toml" ? "materials"
                                                 : nullptr;
    const bool quoted = extension == ".gltf" || extension == ".toml";
    std::vector<Path> files;
    if (keyword != nullptr) add_named_files(to_utf8(bytes), keyword, quoted, file.parent_path(), files);
    return files;
}

/// Where tetconvert looks for a mesh's settings.
void add_settings_files(const Path& mesh, std::vector<Path>& files) {
    std::error_code ignored;
    Path folder;
    for (const Path& name :
         std::filesystem::weakly_canonical(std::filesystem::absolute(mesh).parent_path(), ignored)) {
        files.push_back((folder /= name) / "tetconvert.toml");
    }
    files.push_back(Path(mesh).replace_extension(".toml"));
    files.push_back(Path(mesh) += ".toml");
}

std::string digest(std::string_view bytes) {
    return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

/// The tool's last message, as an error about the recipe's source.
Error cook_failure(const Recipe& recipe, const std::string& tool, const std::string& input,
                   const Outcome& outcome) {
    const std::string what = recipe.title() + " cannot be cooked";
    if (outcome.end != Outcome::End::exited) {
        return Error::of(what + ": " + tool + " was stopped", "Run " + tool + " on it to see why");
    }
    const std::size_t start = outcome.err.rfind(tool + ": ");
    std::string why(trimmed(outcome.err.substr(start == std::string::npos ? 0 : start + tool.size() + 2)));
    why.resize(std::min(why.find('\n'), why.size()));
    if (why.starts_with(input + ": ")) why.erase(0, input.size() + 2);
    if (why.ends_with('.')) why.pop_back();
    return Error::of(what + ": " + why);
}

}  // namespace

std::string Recipe::title() const {
    const Path* file = std::get_if<Path>(&source);
    const std::string what =
        file != nullptr ? file->filename().string() : std::get<Primitive>(source).description();
    return material ? what + " in " + material->name : what;
}

std::string Recipe::settings() const {
    std::string text = fmt::format("{} {}\n", TETRACHORD_VERSION, cook_version);
    if (const Primitive* primitive = std::get_if<Primitive>(&source)) {
        text += fmt::format("{} {}\n", primitive->description(), primitive_version);
    }
    if (max_nodes > 0) text += fmt::format("at most {} nodes\n", max_nodes);
    return text + fmt::format("{}\n{}", fmt::join(flags, "\n"), material ? material_table(*material) : "");
}

const Path* Recipe::cooked_source() const {
    const Path* file = std::get_if<Path>(&source);
    return file != nullptr && lower_case(file->extension().string()) == ".tetc" ? file : nullptr;
}

Result<Fingerprint> fingerprint(const Recipe& recipe) {
    Fingerprint print;
    std::string whole = recipe.settings();
    std::string stem;
    if (const Path* file = std::get_if<Path>(&recipe.source)) {
        const Result<std::string> bytes = read_file(*file, max_source_bytes);
        TETRACHORD_TRY(bytes);
        stem = "mesh";
        whole += lower_case(file->extension().string()) + digest(*bytes);
        if (recipe.cooked_source() == nullptr) add_settings_files(*file, print.companions);
        std::ranges::move(companions_of(*file, *bytes), std::back_inserter(print.companions));
    } else {
        stem = Primitive::form_names.at(static_cast<std::size_t>(std::get<Primitive>(recipe.source).form));
    }
    for (std::size_t i = 0; i < print.companions.size() && i < max_companions; ++i) {
        const Path companion = print.companions[i];
        const Result<std::string> bytes = read_file(companion, max_source_bytes);
        if (!bytes) continue;
        whole += digest(*bytes);
        std::ranges::move(companions_of(companion, *bytes), std::back_inserter(print.companions));
    }
    print.key = stem + "-" + digest(whole);
    return print;
}

Status check_lattice(const Asset& asset, const Recipe& recipe) {
    const std::size_t nodes = asset.lattice.mesh.nodes.size();
    if (recipe.max_nodes == 0 || nodes <= recipe.max_nodes) return {};
    return Error::of(fmt::format("the lattice of {} has {} nodes, and cannot have more than {}",
                                 recipe.title(), nodes, recipe.max_nodes),
                     "Cook it with fewer --tets");
}

bool satisfies(const Asset& asset, const Recipe& recipe) {
    return asset.can_sound() && recipe.flags.empty() &&
           (!recipe.material || material_table(*recipe.material) == material_table(asset.material));
}

Status cook_recipe(const Recipe& recipe, const Path& tools, const Path& scratch, const Path& output,
                   const std::atomic<bool>& cancel) {
    const std::string tool = recipe.cooked_source() != nullptr ? "springgen" : "tetconvert";
    const std::optional<Path> program =
        tools.empty() ? find_program(tool) : tools / (tool + own_program().extension().string());
    if (!program) {
        return Error::of(recipe.title() + " needs cooking, and the program " + tool + " is not to be found",
                         "Put it beside this program or on PATH");
    }
    Path input = scratch / "primitive.obj";
    if (const Path* file = std::get_if<Path>(&recipe.source)) {
        input = std::filesystem::absolute(*file);
    } else {
        TETRACHORD_TRY(write_file(input, obj_text(primitive_surface(std::get<Primitive>(recipe.source)))));
    }

    Command command{
        .program = *program, .arguments = {input.string(), "-o", output.string()}, .cancel = &cancel};
    std::ranges::copy(recipe.flags, std::back_inserter(command.arguments));
    if (recipe.max_nodes > 0 && recipe.cooked_source() == nullptr)
        command.arguments.push_back(fmt::format("--max-nodes={}", recipe.max_nodes));
    if (recipe.material) {
        const Path table = scratch / "material.toml";
        TETRACHORD_TRY(write_file(table, material_table(*recipe.material)));
        command.arguments.push_back("--materials=" + table.string());
        command.arguments.push_back("--material=" + recipe.material->name);
    }
    const Result<Outcome> outcome = run(command);
    TETRACHORD_TRY(outcome);
    if (!outcome->succeeded()) return cook_failure(recipe, tool, input.string(), *outcome);
    return {};
}

}  // namespace tetrachord
