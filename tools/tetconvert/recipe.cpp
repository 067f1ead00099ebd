#include "tools/tetconvert/recipe.hpp"

#include "formats/container.hpp"
#include "formats/cook_version.hpp"
#include "tools/tetconvert/settings_files.hpp"

namespace tetrachord::convert {

Recipe::Recipe(CLI::App& app) : settings(app) {
    settings.begin_group("Shape");
    settings.add("--select", shape.select, "GLOB",
                 "Cook only the objects, groups or materials of this name. May be repeated");
    settings.add("--skip", shape.skip, "GLOB", "Leave out those of this name. May be repeated");
    settings.add_choice<unsigned>("--up", shape.up,
                                  "Turn this axis of the source's to Y, which is up in scenes",
                                  {{"x", 0}, {"y", 1}, {"z", 2}});
    CLI::Option* units = settings.add_choice<double>(
        "--units", shape.unit, "The source's unit (default: the one that it declares, or m)",
        {unit_lengths.begin(), unit_lengths.end()});
    settings.add("--size", shape.size, "METRES", "Scale so that the longest side is this long")
        ->check(between(1e-5, 1e5))
        ->excludes(units);
    settings
        .add("--thickness", shape.thickness, "METRES",
             "The wall given to open sheets (default: 1% of the longest side)")
        ->check(between(1e-9, 1e4));
    CLI::Option* wall = settings
                            .add("--wall", shape.wall, "METRES",
                                 "The real object's wall: a solid is hollowed, and a fat wall thinned")
                            ->check(between(1e-9, 1e4));
    settings.add("--mass", shape.mass, "KG", "Find the wall that gives this mass")
        ->check(between(1e-12, 1e12))
        ->excludes(wall);
    settings.add_choice<Interior>(
        "--interior", shape.interior,
        "Whether a wall makes it hollow or one sheet, or it is truly solid; default auto",
        {{"auto", Interior::automatic},
         {"hollow", Interior::hollow},
         {"sheet", Interior::sheet},
         {"solid", Interior::solid}});
    settings.add_function<std::vector<std::string>>(
        "--part,--parts", "NAME=MATERIAL",
        "The material of the source's objects, groups, nodes or materials of that name, or glob. May be "
        "repeated",
        [this](const std::vector<std::string>& pairs) { add_parts(pairs); });
    settings.add_choice<Openings>(
        "--openings", shape.openings,
        "Whether to cap openings (a solid) or keep them (a sheet); default auto",
        {{"auto", Openings::automatic}, {"cap", Openings::cap}, {"keep", Openings::keep}});
    settings
        .add("--tets", shape.tets, "N", fmt::format("The budget for the lattice (default {})", default_tets))
        ->check(between(least_tets, most_tets));
    settings
        .add_function<std::size_t>("--max-nodes", "N",
                                   "Refuse a lattice of more nodes, before anything is solved",
                                   [this](std::size_t most) { max_nodes = most; })
        ->check(between(4, 1e6));
    settings.add_switch("--mesh-only", mesh_only, "Stop before the springs and modes");
}

void Recipe::add_parts(const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
        const std::size_t sign = pair.rfind('=');
        if (sign == std::string::npos || sign == 0 || sign + 1 == pair.size())
            throw CLI::ValidationError("--part",
                                       "'" + pair + "' is not a name and a material, as in handle=wood");
        parts[pair.substr(0, sign)] = pair.substr(sign + 1);
    }
}

Status Recipe::find_materials() {
    Result<Material> rest = sound.material();
    TETRACHORD_TRY(rest);
    shape.material = *std::move(rest);
    const Result<springgen::Options> read = sound.read_options();
    TETRACHORD_TRY(read);
    sound.options = *read;
    if (parts.size() >= Parts::most) {
        return Error::of(
            fmt::format("{} parts are named, over the limit of {}", parts.size(), Parts::most - 1),
            "Name those of one material with a glob");
    }
    const Result<MaterialLibrary> library = sound.library();
    TETRACHORD_TRY(library);
    for (const auto& [pattern, name] : parts) {
        const Result<Material> material = library->find(name);
        TETRACHORD_TRY(material);
        shape.parts.push_back({pattern, *material});
    }
    return {};
}

bool Recipe::has_materials_of(const Asset& asset) const {
    // A matched asset has fitted ones, and those that it began with are in the hash.
    if (!asset.match.partials.empty()) return true;
    if (asset.parts.empty()) return asset.material == shape.material;
    return std::ranges::all_of(asset.parts.list, [&](const Parts::Part& part) {
        const auto choice = std::ranges::find(shape.parts, part.name, &PartChoice::pattern);
        return part.material == (choice == shape.parts.end() ? shape.material : choice->material);
    });
}

Status Recipe::read(const Path& mesh, const Recipe& command_line) {
    const auto overlay = [&](const Recipe& layer) {
        if (layer.shape.interior == Interior::solid) shape.wall = shape.mass = std::nullopt;
        settings.overlay(layer.settings);
    };
    const Path own = command_line.stand_in;
    for (const Path& file : settings_files(mesh, own)) {
        CLI::App app;
        const Recipe layer(app);
        TETRACHORD_TRY(parse_settings_file(file, (file == own ? mesh : file).parent_path(), app));
        overlay(layer);
    }
    overlay(command_line);
    return {};
}

std::uint64_t Recipe::hash(std::uint64_t source_hash, const std::string& name) const {
    std::string text = fmt::format("{} {} {} {} {} {}", TETRACHORD_VERSION, cook_version, name,
                                   settings.text("Shape"), parts, mesh_only ? "" : sound.options.recipe());
    const auto add = [&](const std::string& material, const auto&... numbers) {
        text += material;
        (text.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    };
    if (sound.options.object.match) {
        const auto add_material = [&](const Material& material) {
            Material::fields(material, add);
            add("", material.contact_loss.value_or(-1));
        };
        add_material(shape.material);
        for (const PartChoice& part : shape.parts) add_material(part.material);
    }
    return hash_bytes(as_bytes(text), source_hash + static_cast<std::uint64_t>(sound.use));
}

}  // namespace tetrachord::convert
