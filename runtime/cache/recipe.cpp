#include "runtime/cache/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/cook_version.hpp"
#include "formats/os/depfile.hpp"
#include "formats/os/system.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

/// Raise it when primitive_surface changes, as a primitive's key holds its description and not its mesh.
constexpr int primitive_version = 1;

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

/// The tool's last message, as an error about the recipe's source.
Error cook_failure(const Recipe& recipe, const std::string& tool, const std::string& input,
                   const Outcome& outcome) {
    const std::string what = recipe.title() + " cannot be cooked";
    if (outcome.end != Outcome::End::exited) {
        return Error::of(what + ": " + tool + " was stopped", "Run " + tool + " on it to see why");
    }
    const std::size_t start = outcome.err.rfind(tool + ": ");
    std::string why = outcome.err.substr(start == std::string::npos ? 0 : start + tool.size() + 2);
    why.resize(std::min(why.find_first_of("\r\n"), why.size()));
    if (why.starts_with(input + ": ")) why.erase(0, input.size() + 2);
    if (why.ends_with('.')) why.pop_back();
    return Error::of(what + ": " + why);
}

/// The asset goes to cooked.tetc in `scratch`.
Status run_cook(const CookTools& tools, const Recipe& recipe, const Path& scratch,
                std::vector<std::string> flags) {
    const std::string tool = recipe.cooked_source() != nullptr ? "springgen" : "tetconvert";
    const std::optional<Path> program = tools.folder.empty()
                                            ? find_program(tool)
                                            : tools.folder / (tool + own_program().extension().string());
    if (!program) {
        return Error::of(recipe.title() + " needs cooking, and the program " + tool + " is not to be found",
                         "Put it beside this program or on PATH");
    }
    Path input = scratch / "primitive.obj";
    if (const Path* file = std::get_if<Path>(&recipe.source)) {
        input = std::filesystem::absolute(*file);
    } else {
        TETRACHORD_TRY(write_file(input, obj_text(primitive_surface(std::get<Primitive>(recipe.source)))));
        // A shape is solid by intent, or else hollow: never a sheet, unless it is said to be.
        const auto has = [&](const char* flag) {
            return std::ranges::any_of(recipe.flags,
                                       [&](const std::string& given) { return given.starts_with(flag); });
        };
        if (!has("--interior="))
            flags.emplace_back(has("--wall=") || has("--mass=") ? "--interior=hollow" : "--interior=solid");
    }

    Command command{.program = *program,
                    .arguments = {input.string(), "-o", (scratch / "cooked.tetc").string()},
                    .cancel = &tools.cancel};
    std::ranges::move(flags, std::back_inserter(command.arguments));
    std::ranges::copy(recipe.flags, std::back_inserter(command.arguments));
    command.arguments.emplace_back("--jobs=1");  // the cache shares out the cores, by how many cooks it runs
    if (recipe.max_nodes > 0 && recipe.cooked_source() == nullptr)
        command.arguments.push_back(fmt::format("--max-nodes={}", recipe.max_nodes));
    if (!recipe.recording.empty())
        command.arguments.push_back("--match=" + std::filesystem::absolute(recipe.recording).string());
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

Status check_lattice(const Asset& asset, const Recipe& recipe) {
    const std::size_t nodes = asset.lattice.mesh.nodes.size();
    if (recipe.max_nodes == 0 || nodes <= recipe.max_nodes) return {};
    return Error::of(fmt::format("the lattice of {} has {} nodes, and cannot have more than {}",
                                 recipe.title(), nodes, recipe.max_nodes),
                     "Cook it with fewer --tets");
}

bool satisfies(const Asset& asset, const Recipe& recipe) {
    return asset.can_sound() && recipe.flags.empty() && recipe.recording.empty() &&
           (!recipe.material || material_table(*recipe.material) == material_table(base_material(asset)));
}

Result<std::string> CookTools::cook(const Recipe& recipe) const {
    const Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    TETRACHORD_TRY(run_cook(*this, recipe, scratch->path(), {}));
    return read_file(scratch->path() / "cooked.tetc", max_asset_bytes);
}

Status CookTools::scan(const Recipe& recipe, std::vector<Path>& companions) const {
    const Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    const Path depfile = scratch->path() / "cooked.d";
    Status status = run_cook(*this, recipe, scratch->path(), {"--scan", "--depfile", depfile.string()});
    const Result<std::string> text = read_file(depfile, max_asset_bytes);
    if (!text) return status ? text.error() : status;
    companions = depfile_inputs(*text);
    std::erase(companions, std::filesystem::absolute(std::get<Path>(recipe.source)));
    if (!recipe.recording.empty()) std::erase(companions, std::filesystem::absolute(recipe.recording));
    std::erase(companions, scratch->path() / "material.toml");
    return status;
}

}  // namespace tetrachord
