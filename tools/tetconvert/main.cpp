// tetconvert: cooks source meshes into assets.
#include "formats/os/ledger.hpp"
#include "formats/os/system.hpp"
#include "formats/os/text.hpp"
#include "tools/batch/flags.hpp"
#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/import/child.hpp"
#include "tools/tetconvert/import/import.hpp"
#include "tools/tetconvert/import/selection.hpp"
#include "tools/tetconvert/recipe.hpp"
#include "tools/tetconvert/report.hpp"
#include "tools/tetconvert/split.hpp"

namespace tetrachord::convert {
namespace {

constexpr const char* examples = R"(Examples:
  tetconvert bowl.obj --material ceramic --size 0.15
  tetconvert barrel.obj --material wood --wall 0.02
  tetconvert knife.obj --part handle=wood
  tetconvert bracket.stl --units mm --material aluminium -o bracket.tetc
  tetconvert lampshade.glb --thickness 0.002 --material glass
  tetconvert kitchen.glb --list
  tetconvert kitchen.glb --split --skip 'Floor*'
  tetconvert art/ -o cooked/ -j 8 --report review.html

Every flag under Material, Modes and Shape can also be set in TOML, as in: size = 0.15
bowl.toml applies to bowl.obj, and tetconvert.toml to every mesh in and below its folder.
The command line overrides both.)";

/// What the command line asks of the whole batch.
struct Run {
    explicit Run(CLI::App& app) : command_line(app) {}

    Recipe command_line;
    bool force = false;
    bool list = false;
    std::optional<std::array<double, 3>> pick;
    bool split = false;
    std::string report_file;
    ReportPage report;
    LatestSource latest;
};

/// All that a cook reads from files.
struct Inputs {
    CLI::App app;
    Recipe recipe{app};
    Source source;

    Status read(const Path& mesh, Run& run) {
        TETRACHORD_TRY(recipe.read(mesh, run.command_line));
        // Both are read whatever is wrong with the other, so that the ledger knows of all their files.
        const Status named = recipe.find_materials();
        Result<Source> imported = run.split ? run.latest.read(mesh, &batch::interrupted())
                                            : read_source(mesh, &batch::interrupted());
        TETRACHORD_TRY(named);
        TETRACHORD_TRY(imported);
        source = *std::move(imported);
        return {};
    }
};

/// Completes what is said of an asset that is on the disk.
batch::Done describe(batch::Done done, const Asset& asset, const batch::Job& job, Run& run) {
    const batch::Figures figures(asset, job.output);
    done.summary = figures.summary();
    done.lines.insert(done.lines.end(), asset.facts.repairs.begin(), asset.facts.repairs.end());
    done.warnings = asset.facts.warnings;
    done.warnings.insert(done.warnings.end(), asset.modes.warnings.begin(), asset.modes.warnings.end());
    done.details.insert(done.details.begin(),
                        fmt::format("{} tets in the solid and {} in the lattice.", asset.facts.solid_tets,
                                    asset.lattice.mesh.tets.size()));
    if (!run.report_file.empty()) run.report.add_asset(job, figures);
    return done;
}

Status check_nodes(const Asset& asset, const Recipe& recipe) {
    const std::size_t nodes = asset.lattice.mesh.nodes.size();
    if (nodes <= recipe.max_nodes.value_or(nodes)) return {};
    return Error::of(
        fmt::format("the lattice has {} nodes, and cannot have more than {}", nodes, *recipe.max_nodes),
        fmt::format("Ask for fewer than {} tets",
                    asset.lattice.mesh.tets.size() * *recipe.max_nodes / nodes));
}

Result<batch::Done> cook_job(const batch::Job& job, Run& run, const batch::Progress& progress) {
    progress("reading", 0);
    Inputs inputs;
    TETRACHORD_TRY(inputs.read(job.input, run));
    const Recipe& recipe = inputs.recipe;
    TETRACHORD_TRY(apply_selection(inputs.source, recipe.shape, job.piece));
    batch::Done done{.lines = inputs.source.notes};
    const Upright upright{inputs.source.up};
    const std::string name = job.input.filename().string();
    const std::uint64_t hash =
        recipe.hash(inputs.source.hash, job.piece ? fmt::format("{} {}", name, *job.piece) : name);
    if (!run.force) {
        const Result<Asset> old = load_earlier_output(job.output);
        if (old && old->facts.recipe_hash == hash && recipe.has_materials_of(*old)) {
            TETRACHORD_TRY(check_nodes(*old, recipe));
            done.up_to_date = true;
            return describe(done, *old, job, run);
        }
    }
    if (recipe.mesh_only && recipe.sound.use != springgen::Use::all)
        return Error::of("--for keeps an asset's modes, and --mesh-only solves none",
                         "Give only one of them");
    TETRACHORD_TRY(batch::prepare_output(job));

    const double meshing = recipe.mesh_only ? 1 : 0.3;  // its share of the time
    Result<Asset> asset =
        convert(std::move(inputs.source), recipe.shape,
                {find_program("tetgen"), &batch::interrupted(),
                 [&](std::string_view stage, double share) { progress(stage, meshing * share); }});
    TETRACHORD_TRY(asset);
    TETRACHORD_TRY(check_nodes(*asset, recipe));
    asset->facts.source_name = name;
    asset->facts.recipe_hash = hash;
    asset->upright = upright;
    if (!recipe.mesh_only) {
        springgen::Options options = recipe.sound.options;
        options.object.shell_thickness = recipe.shape.thickness;
        const Result<springgen::Report> report = springgen::cook(
            *asset, options,
            [&](std::string_view stage, double share) { progress(stage, std::lerp(meshing, 1, share)); });
        TETRACHORD_TRY(report);
        done.details = report->lines;
        done.lines.insert(done.lines.end(), report->match.begin(), report->match.end());
    }
    // A child that was stopped has changed the course of the cook.
    if (batch::interrupted()) return Error::of("the cook was interrupted");
    TETRACHORD_TRY(save_for(recipe.sound.use, job.output, *asset));
    return describe(done, *asset, job, run);
}

Result<batch::Done> list_job(const batch::Job& job, Run& run) {
    Inputs inputs;
    TETRACHORD_TRY(inputs.read(job.input, run));
    if (run.pick) {
        TETRACHORD_TRY(apply_selection(inputs.source, inputs.recipe.shape));
        const auto [x, y, z] = *run.pick;
        const Result<std::string> name = part_name_at(inputs.source, {x, y, z});
        TETRACHORD_TRY(name);
        return batch::Done{.printed = printable(*name) + '\n'};
    }
    return batch::Done{.printed = printable(job.input.string()) + ": " +
                                  object_table(inputs.source, inputs.recipe.shape)};
}

/// A file that cannot be split keeps its one job, which then reports why.
std::vector<batch::Job> expand_job(const batch::Job& job, Run& run) {
    if (run.list) return {{.input = job.input}};
    Inputs inputs;
    if (!run.split || !inputs.read(job.input, run)) return {job};
    const std::vector<std::string> names = top_level_names(inputs.source, inputs.recipe.shape);
    return names.empty() || names == std::vector<std::string>(1) ? std::vector{job}
                                                                 : jobs_by_object(job, names);
}

int run_batch(const CLI::App& app, batch::Flags& jobs, Run& run) {
    const bool reporting = !run.report_file.empty();
    const Status claimed = run.list    ? claim_standard_output()
                           : reporting ? prepare_output(run.report_file)
                                       : Status();
    if (!claimed) return report(app, claimed.error(), exit_usage);
    if (run.list) jobs.options().quiet = true;
    if (reporting) jobs.options().finished = std::bind_front(&ReportPage::add_result, &run.report);
    const int status = jobs.run(
        mesh_extensions(),
        [&](const batch::Job& job, const batch::Progress& progress) {
            return run.list ? list_job(job, run) : cook_job(job, run, progress);
        },
        [&](const batch::Job& job) { return Inputs().read(job.input, run); },
        [&](const batch::Job& job) { return expand_job(job, run); });
    if (!reporting || status == exit_usage) return status;
    const Status written = write_file(run.report_file, run.report.html());
    return written ? status : report(app, written.error());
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
    Run run(app);
    app.add_flag("--force", run.force, "Cook even what is up to date");
    app.add_flag("--split", run.split, "Make an asset of each top-level object");
    CLI::Option* page =
        app.add_option("--report", run.report_file, "Write a page on which to see and hear the batch")
            ->type_name("FILE.html")
            ->excludes("--scan");
    app.add_flag("--list", run.list, "Print each file's objects, and cook nothing")
        ->excludes(page, "--json", "--depfile");
    app.add_option_function<std::array<double, 3>>(
           "--at", [&](const auto& point) { run.pick = point; },
           "With --list: print only the name of the part nearest to this point")
        ->type_name("X,Y,Z")
        ->delimiter(',')
        ->check(between(-1e30, 1e30))
        ->needs("--list");
    app.add_option("--settings", run.command_line.stand_in, "Read this in place of each mesh's own TOML file")
        ->type_name("FILE.toml");
    return run_program(app, argc, argv, [&] { return run_batch(app, jobs, run); });
}
