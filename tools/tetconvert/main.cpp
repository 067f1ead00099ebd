// tetconvert: cooks source meshes into assets.
#include "formats/os/ledger.hpp"
#include "formats/os/system.hpp"
#include "tools/batch/flags.hpp"
#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/import/assimp.hpp"
#include "tools/tetconvert/import/import.hpp"
#include "tools/tetconvert/recipe.hpp"

namespace tetrachord::convert {
namespace {

constexpr const char* examples = R"(Examples:
  tetconvert bowl.obj --material ceramic --size 0.15
  tetconvert barrel.obj --material wood --wall 0.02
  tetconvert knife.obj --part handle=wood
  tetconvert bracket.stl --units mm --material aluminium -o bracket.tetc
  tetconvert lampshade.glb --thickness 0.002 --material glass
  tetconvert art/ -o cooked/ -j 8

Every flag under Material, Modes and Shape can also be set in TOML, as in: size = 0.15
bowl.toml applies to bowl.obj, and tetconvert.toml to every mesh in and below its folder.
The command line overrides both.)";

/// All that a cook reads from files.
struct Inputs {
    CLI::App app;
    Recipe recipe{app};
    Source source;

    Status read(const Path& mesh, const Recipe& command_line) {
        TETRACHORD_TRY(recipe.read(mesh, command_line));
        // Both are read whatever is wrong with the other, so that the ledger knows of all their files.
        const Status named = recipe.find_materials();
        Result<Source> imported = read_source(mesh, &batch::interrupted());
        TETRACHORD_TRY(named);
        TETRACHORD_TRY(imported);
        source = *std::move(imported);
        return {};
    }
};

std::vector<std::string> warnings_of(const Asset& asset) {
    std::vector<std::string> warnings = asset.facts.warnings;
    warnings.insert(warnings.end(), asset.modes.warnings.begin(), asset.modes.warnings.end());
    return warnings;
}

std::string summary_of(const Asset& asset) {
    const DVec3 size = asset.facts.upper - asset.facts.lower;
    return fmt::format(
        "{}, {:.3g} x {:.3g} x {:.3g} m, {:.4g} kg, {} tets in the solid and {} in the lattice",
        asset.material.name, size.x, size.y, size.z, asset.mass(), asset.facts.solid_tets,
        asset.lattice.mesh.tets.size());
}

Status check_nodes(const Asset& asset, const Recipe& recipe) {
    const std::size_t nodes = asset.lattice.mesh.nodes.size();
    if (nodes <= recipe.max_nodes.value_or(nodes)) return {};
    return Error::of(
        fmt::format("the lattice has {} nodes, and cannot have more than {}", nodes, *recipe.max_nodes),
        fmt::format("Ask for fewer than {} tets",
                    asset.lattice.mesh.tets.size() * *recipe.max_nodes / nodes));
}

Result<batch::Done> cook_job(const batch::Job& job, const Recipe& command_line, bool force,
                             const batch::Progress& progress) {
    progress("reading", 0);
    Inputs inputs;
    TETRACHORD_TRY(inputs.read(job.input, command_line));
    const Recipe& recipe = inputs.recipe;
    const std::string name = job.input.filename().string();
    const std::uint64_t hash = recipe.hash(inputs.source.hash, name);
    if (!force) {
        const Result<Asset> old = load_earlier_output(job.output);
        if (old && old->facts.recipe_hash == hash && recipe.has_materials_of(*old)) {
            TETRACHORD_TRY(check_nodes(*old, recipe));
            return batch::Done{.up_to_date = true, .warnings = warnings_of(*old)};
        }
    }
    TETRACHORD_TRY(batch::prepare_output(job));

    batch::Done done{.lines = inputs.source.notes};
    const double meshing = recipe.mesh_only ? 1 : 0.3;  // its share of the time
    Result<Asset> asset =
        convert(std::move(inputs.source), recipe.shape,
                {find_program("tetgen"), &batch::interrupted(),
                 [&](std::string_view stage, double share) { progress(stage, meshing * share); }});
    TETRACHORD_TRY(asset);
    TETRACHORD_TRY(check_nodes(*asset, recipe));
    asset->facts.source_name = name;
    asset->facts.recipe_hash = hash;
    done.lines.insert(done.lines.end(), asset->facts.repairs.begin(), asset->facts.repairs.end());
    if (!recipe.mesh_only) {
        springgen::Options options = recipe.sound.options;
        options.object.shell_thickness = recipe.shape.thickness;
        const Result<springgen::Report> report = springgen::cook(
            *asset, options,
            [&](std::string_view stage, double share) { progress(stage, std::lerp(meshing, 1, share)); });
        TETRACHORD_TRY(report);
        done.lines.insert(done.lines.end(), report->lines.begin(), report->lines.end());
    }
    // A child that was stopped has changed the course of the cook.
    if (batch::interrupted()) return Error::of("the cook was interrupted");
    TETRACHORD_TRY(save_asset(job.output, *asset));
    done.summary = summary_of(*asset);
    done.warnings = warnings_of(*asset);
    return done;
}

}  // namespace
}  // namespace tetrachord::convert

int main(int argc, char** argv) {
    using namespace tetrachord;
    using namespace tetrachord::convert;
    if (argc == 4 && argv[1] == import_flag) return import_for_parent(argv[2], argv[3]);

    CLI::App app("Cooks meshes into assets that move and sound, repairing them as needed.", "tetconvert");
    app.footer(examples);
    batch::Flags jobs(app, "OBJ, PLY, STL, OFF, glTF, FBX, COLLADA, 3DS or 3MF files, or folders of them",
                      "The asset, or a folder for the assets (default: beside each input)");
    jobs.offer_depfile();
    bool force = false;
    app.add_flag("--force", force, "Cook even what is up to date");
    Recipe command_line(app);
    return run_program(app, argc, argv, [&] {
        return jobs.run(
            mesh_extensions(),
            [&](const batch::Job& job, const batch::Progress& progress) {
                return cook_job(job, command_line, force, progress);
            },
            [&](const batch::Job& job) { return Inputs().read(job.input, command_line); });
    });
}
