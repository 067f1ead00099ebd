#include "formats/materials/materials.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/output_file.hpp"
#include "formats/os/program.hpp"
#include "runtime/tetplay/demos.hpp"
#include "runtime/tetplay/flags.hpp"
#include "runtime/tetplay/launch.hpp"
#include "runtime/tetplay/play.hpp"
#include "runtime/tetplay/strike.hpp"
#include "runtime/tetplay/window/window.hpp"

namespace tetrachord {
namespace {

Status strike_asset(const PlayOptions& shared, StrikeFlags flags) {
    tetplay::StrikeOptions& options = flags.options;
    MaterialLibrary materials;
    if (!flags.materials.empty()) TETRACHORD_TRY(materials.load(flags.materials));
    for (const auto& [flag, name, chosen] :
         {std::tuple{"--with", &flags.with, &options.with}, {"--on", &flags.on, &options.on}}) {
        if (!*name) continue;
        const Result<Material> material = materials.find(**name);
        if (!material) return material.error().in(flag);
        *chosen = *material;
    }
    const Result<device::Settings> output = device_settings(shared);
    TETRACHORD_TRY(output);
    options.output = *output;
    options.wav = shared.wav;
    options.seconds = shared.seconds;
    options.gain_db = shared.gain_db;
    options.seed = shared.seed;
    return tetplay::run_strike(options);
}

Status cook_scenes(PlayOptions options, const std::vector<std::string>& scenes) {
    for (const std::string& scene : scenes) {
        options.scene = scene;
        TETRACHORD_TRY(launch(options, false));
    }
    return {};
}

/// The single files that the command line asks for. With --variations or a folder to strike, --wav only
/// names a folder.
std::vector<Path> output_files(const Flags& flags) {
    std::error_code ignored;
    if (flags.strike.options.variations > 0 ||
        std::filesystem::is_directory(flags.strike.options.asset, ignored))
        return {};
    const PlayOptions& options = flags.options;
    std::vector<Path> files{options.wav, options.stats, options.csv, options.screenshot, options.video};
    std::erase(files, Path());
    return files;
}

/// Refuses a command line on which one file would be written over another, or over an input.
Status claim_outputs(const Flags& flags) {
    const Result<Path> script = find_scene(flags.options.scene);
    if (script) note_input(*script);
    for (const Path& input : {flags.options.mesh, flags.strike.options.asset, flags.strike.materials})
        note_input(input);
    for (const Path& file : output_files(flags)) TETRACHORD_TRY(claim_output(file));
    return {};
}

/// A flag that comes before a command is parsed as a scene's, and the command may have no use for it.
Status check_command_flags(const CLI::App& app) {
    for (const CLI::App* command : app.get_subcommands()) {
        for (const CLI::Option* flag : app.parse_order()) {
            if (command->get_option_no_throw(flag->get_name()) != nullptr) continue;
            return Error::of(
                fmt::format("{} takes no {}", command->get_name(), flag->get_name()),
                fmt::format("Leave it out; tetplay {} --help lists what it takes", command->get_name()));
        }
    }
    return {};
}

int play_scene(const CLI::App& app, const PlayOptions& options) {
    if (options.scene.empty() && (options.offline() || !options.window)) {
        return report(app, Error::of("no scene is named", "Give a demo or a script; --list prints the demos"),
                      exit_usage);
    }
    const auto play = options.offline() ? play_offline
                      : options.window  ? play_in_window
                                        : play_without_window;
    const Status status = play(options);
    return status ? 0 : report(app, status.error());
}

int run_tetplay(int argc, char** argv) {
    CLI::App app("Plays scenes of objects that move and sound, live or into files.", "tetplay");
    Flags flags(app);
    const PlayOptions& options = flags.options;
    return run_program(app, argc, argv, [&] {
        if (flags.list) {
            for (const Demo& demo : list_demos()) fmt::print("{:<12} {}\n", demo.name, demo.summary);
            return 0;
        }
        if (flags.check_sound) {
            const auto speaker =
                device::open({}, [](std::span<float> stereo) { std::ranges::fill(stereo, 0.0F); });
            const bool audible = speaker && (*speaker)->audible();
            fmt::print(stderr, "There is {} sound device.\n", audible ? "a" : "no");
            return audible ? 0 : exit_failed;
        }
        if (const Status taken = check_command_flags(app); !taken)
            return report(app, taken.error(), exit_usage);
        if (const Status distinct = claim_outputs(flags); !distinct)
            return report(app, distinct.error(), exit_usage);
        for (const Path& file : output_files(flags)) {
            if (const Status writable = check_writable(file); !writable) return report(app, writable.error());
        }
        if (!*flags.strike_command && !*flags.cook_command) return play_scene(app, options);
        const Status status =
            *flags.strike_command ? strike_asset(options, flags.strike) : cook_scenes(options, flags.scenes);
        return status ? 0 : report(app, status.error());
    });
}

}  // namespace
}  // namespace tetrachord

int main(int argc, char** argv) {
    return tetrachord::run_tetplay(argc, argv);
}
