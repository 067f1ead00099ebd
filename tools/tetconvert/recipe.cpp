#include "tools/tetconvert/recipe.hpp"

#include "formats/container.hpp"
#include "formats/cook_version.hpp"
#include "tools/tetconvert/settings_files.hpp"

namespace tetrachord::convert {

Recipe::Recipe(CLI::App& app) : settings(app) {
    settings.begin_group("Shape");
    CLI::Option* units =
        settings.add_choice<double>("--units", shape.unit, "The source's unit: m (default), cm, mm, in or ft",
                                    {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}});
    settings.add("--size", shape.size, "METRES", "Scale so that the longest side is this long")
        ->check(between(1e-5, 1e5))
        ->excludes(units);
    settings
        .add("--thickness", shape.thickness, "METRES",
             "The wall given to open sheets (default: 1% of the longest side)")
        ->check(between(1e-9, 1e4));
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

Status Recipe::read(const Path& mesh, const Recipe& command_line) {
    for (const Path& file : settings_files(mesh)) {
        CLI::App app;
        const Recipe layer(app);
        TETRACHORD_TRY(parse_settings_file(file, app));
        settings.overlay(layer.settings);
    }
    settings.overlay(command_line.settings);
    return {};
}

std::uint64_t Recipe::hash(std::uint64_t source_hash, const std::string& name) const {
    const std::string text = fmt::format("{} {} {} {} {}", TETRACHORD_VERSION, cook_version, name,
                                         settings.text("Shape"), mesh_only ? "" : sound.options.recipe());
    return hash_bytes(as_bytes(text), source_hash);
}

}  // namespace tetrachord::convert
