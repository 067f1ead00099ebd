// springgen: cooks an asset's springs, modes and acoustics again, from the meshes that it holds.
#include <atomic>

#include "formats/container.hpp"
#include "tools/batch/figures.hpp"
#include "tools/batch/flags.hpp"
#include "tools/springgen/flags.hpp"

namespace tetrachord::springgen {
namespace {

constexpr const char* examples = R"(Examples:
  springgen bowl.tetc --material glass -o glass_bowl.tetc
  springgen bell.tetc --size 0.6 --fix top:5%
  springgen plank.tetc --material wood --grain 1,0,0 --model particles
  springgen mug.tetc --match mug_hit.wav
  springgen cooked/ --for sound -o shipping/ -j 8

An asset keeps its material, --model, --thickness, --grain, --fix and --imperfection unless they are given.
A change of size, density or Young's modulus rescales the modes that it has, with no new eigensolve.)";

/// Whether --for is given, and nothing that would change the object or its cook.
bool only_use_is_given(const CLI::App& app) {
    return app.count("--for") > 0 && std::ranges::none_of(app.get_options(), [](const CLI::Option* option) {
               const std::string& group = option->get_group();
               return option->count() > 0 && !option->check_lname("for") &&
                      (group == "Material" || group == "Modes" || group == "Shape");
           });
}

Result<batch::Done> write_result(const batch::Job& job, const Options& options, Use use, Asset& asset,
                                 const Report& report) {
    // tetconvert must not take this for what it would have made itself.
    asset.facts.recipe_hash = hash_bytes(as_bytes(options.recipe()), asset.facts.recipe_hash);
    TETRACHORD_TRY(save_for(use, job.output, asset));
    return batch::Done{.summary = batch::Figures(asset, job.output).summary(),
                       .lines = report.match,
                       .warnings = asset.modes.warnings,
                       .details = report.lines};
}

/// Sets `misused` if the flags do not suit the asset.
Result<batch::Done> recook(const batch::Job& job, const Flags& flags, std::optional<double> size,
                           bool use_alone, const batch::Progress& progress, std::atomic<bool>& misused) {
    Result<Asset> asset = load_asset(job.input);
    TETRACHORD_TRY(asset);
    if (use_alone && asset->can_sound()) {
        TETRACHORD_TRY(batch::prepare_output(job));
        return write_result(job, flags.options, flags.use, *asset, {});
    }
    if (is_compact(*asset)) {
        return Error::of("the asset was cooked --for one use, and lacks the meshes that a cook needs",
                         "Start from one that was cooked --for all, or from its source");
    }
    const Amendments& given = flags.options.object;
    if (given.shell_thickness && given.model.value_or(description_of(*asset).model) != Model::shell) {
        misused = true;
        return Error::of("--thickness is for --model shell",
                         "To thicken the solid, cook the source again with tetconvert");
    }
    const Result<Material> material = flags.material(base_material(*asset));
    TETRACHORD_TRY(material);
    const Result<Options> options = flags.read_options();
    TETRACHORD_TRY(options);
    TETRACHORD_TRY(batch::prepare_output(job));
    TETRACHORD_TRY(set_material(*asset, *material));
    if (size) resize(*asset, *size);
    const Result<Report> report = cook(*asset, *options, progress);
    TETRACHORD_TRY(report);
    return write_result(job, *options, flags.use, *asset, *report);
}

}  // namespace
}  // namespace tetrachord::springgen

int main(int argc, char** argv) {
    using namespace tetrachord;
    CLI::App app("Cooks an asset's springs, modes and acoustics again, without remeshing its source.",
                 "springgen");
    app.footer(springgen::examples);
    batch::Flags jobs(app, "Assets from tetconvert, or folders of them",
                      "The new asset, or a folder for the new assets (default: replace each input)");
    batch::Settings settings(app);
    springgen::Flags flags(settings);
    std::optional<double> size;
    settings.begin_group("Shape");
    settings.add("--size", size, "METRES", "Scale so that the longest side is this long")
        ->check(between(1e-5, 1e5));
    settings
        .add("--thickness", flags.options.object.shell_thickness, "METRES",
             "The wall of --model shell (default: the asset's own)")
        ->check(between(1e-9, 1e4));
    return run_program(app, argc, argv, [&] {
        std::atomic<bool> misused = false;
        constexpr std::array<std::string_view, 1> extensions{".tetc"};
        const int status = jobs.run(extensions, [&](const batch::Job& job, const batch::Progress& progress) {
            return springgen::recook(job, flags, size, springgen::only_use_is_given(app), progress, misused);
        });
        return misused ? exit_usage : status;
    });
}
