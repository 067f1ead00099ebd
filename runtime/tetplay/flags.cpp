#include "runtime/tetplay/flags.hpp"

#include <cmath>

#include "formats/os/text.hpp"
#include "runtime/tetplay/play.hpp"

namespace tetrachord {
namespace {

constexpr const char* play_examples = R"(Examples:
  tetplay                                     a menu of the demos
  tetplay marbles                             a window, with sound
  tetplay playground --mesh mine.obj          throw things at an object of your own
  tetplay scene.lua --wav out.wav --seconds 5 --stats out.json
  tetplay xylophone --video clip.mp4 --seconds 20
  tetplay strike bell.tetc --wav bell.wav     one tap on a cooked asset)";

constexpr const char* strike_examples = R"(Examples:
  tetplay strike bell.tetc
  tetplay strike bar.tetc --at 0.15,0,0 --speed 3 --with wood --wav knock.wav
  tetplay strike bowl.tetc --variations 12 --bits 16 -o bowl_hits
  tetplay strike bowl.tetc --loops --on wood -o bowl_loops
  tetplay strike cooked/ -o hits/)";

constexpr double farthest_point = 1e8;  // m; beyond any map's coordinates
constexpr double max_strike_seconds = 600;

CLI::Option* add_path(CLI::App& app, const char* flag, Path& path, const char* type, const char* help) {
    const auto named = [](const std::string& text) { return text.empty() ? "the name is empty" : ""; };
    return app
        .add_option_function<std::string>(
            flag, [&path](const std::string& text) { path = text; }, help)
        ->type_name(type)
        ->check(named);
}

CLI::Option* add_point(CLI::App& app, const char* flag, std::optional<DVec3>& point, const char* help) {
    const auto set = [&point, flag](const std::string& text) {
        const std::vector<std::string> words = CLI::detail::split(text, ',');
        bool read = words.size() == 3;
        point.emplace(0);
        for (int i = 0; read && i < 3; ++i) {
            read = CLI::detail::lexical_cast(CLI::detail::trim_copy(words[i]), (*point)[i]) &&
                   std::abs((*point)[i]) <= farthest_point;
        }
        if (!read) throw CLI::ValidationError(flag, "'" + text + "' is not a point such as 0.1,0,-0.05");
    };
    return app.add_option_function<std::string>(flag, set, help)->type_name("X,Y,Z");
}

/// Another format's extension would give a file that its players refuse.
std::string check_wav_name(const std::string& name) {
    const std::string extension = lower_case(Path(name).extension().string());
    for (const char* other : {".aac", ".aif", ".aiff", ".flac", ".m4a", ".mp3", ".mp4", ".ogg", ".opus"}) {
        if (extension == other) return "only WAV is written. End the name with .wav";
    }
    return "";
}

/// The flags that a scene and a strike share.
void add_sound_flags(CLI::App& app, PlayOptions& options) {
    const auto add = [&](const char* flag, auto& value, const char* type, const char* help) {
        return app.add_option(flag, value, help)->type_name(type)->group("Sound");
    };
    add_path(app, "--wav", options.wav, "FILE", "Write the sound, with no window or device")
        ->check(check_wav_name)
        ->group("Sound");
    add("--seconds", options.seconds, "S", "How long to play")->check(between(1e-3, max_offline_seconds));
    add("--rate", options.rate, "HZ", "Samples a second (default 48000)")->check(between(8000, 192000));
    add("--seed", options.seed, "N", "For all that is random (default 0)")->check(between(0, 0x1p64));
    add("--gain", options.gain_db, "DB", "Master gain ahead of the limiter; adds to the scene's")
        ->check(between(-120, 100));
    add("--backend", options.backend, "NAME", "Live output: auto, dsound, sfml or none")
        ->check(CLI::IsMember({"auto", "dsound", "sfml", "none"}).description(""));
    add("--latency", options.latency_ms, "MS", "Sound queued for the device (default 60)")
        ->check(between(10, 1000));
}

void add_cache_flags(CLI::App& app, PlayOptions& options) {
    add_path(app, "--cache", options.cache, "DIR", "Keep cooked meshes here, not in the user's cache folder");
    add_path(app, "--mesh", options.mesh, "FILE", "A mesh for the scene to add, as the playground does");
    app.add_flag("-q,--quiet", options.quiet, "Print no progress");
}

void add_scene_flags(CLI::App& app, PlayOptions& options) {
    app.add_option("scene", options.scene, "A demo's name or a Lua script")->type_name("DEMO|SCENE.lua");
    add_cache_flags(app, options);
    add_sound_flags(app, options);
    add_path(app, "--stems", options.stems, "DIR", "Write one WAV file for each body")->group("Sound");
    app.add_option("--budget", options.mode_budget, "Modes that may ring at once; 0 for no limit")
        ->type_name("MODES")
        ->check(between(0, 1e9))
        ->group("Sound");
    app.add_flag_callback(
           "--no-window", [&options] { options.window = false; }, "Play live sound alone")
        ->group("Sound");
    add_path(app, "--stats", options.stats, "FILE.json", "Write the impacts, the bodies and the timings");
    add_path(app, "--csv", options.csv, "FILE.csv", "Write the motion of the spring that has trace = true");

    add_path(app, "--screenshot", options.screenshot, "FILE.png", "Write the last frame")->group("Picture");
    add_path(app, "--video", options.video, "FILE.mp4", "Write picture and sound, through ffmpeg")
        ->group("Picture");
    for (const auto& [flag, side] : {std::pair{"--width", &options.width}, {"--height", &options.height}}) {
        app.add_option(flag, *side, fmt::format("Default {}", *side))
            ->type_name("PIXELS")
            ->check(between(16, 8192))
            ->group("Picture");
    }
}

CLI::App* add_strike_command(CLI::App& app, PlayOptions& shared, StrikeFlags& flags) {
    CLI::App& strike = *app.add_subcommand("strike", "Hang a cooked asset free, and tap it");
    strike.footer(strike_examples);
    tetplay::StrikeOptions& options = flags.options;
    add_path(strike, "asset", options.asset, "ASSET.tetc|DIR", "From tetconvert, or a folder of them")
        ->required();
    add_point(strike, "--at", options.at, "Tap the surface nearest here, in metres from the source's origin");
    add_point(strike, "--listener", options.listener, "Listen from here (default: 0.5 m outside the object)");
    strike.add_option("--speed", options.speed, "Of the ball (default 1)")
        ->type_name("M_S")
        ->check(between(1e-4, 500));
    strike.add_option("--ball", options.ball, "The ball's diameter (default 0.005)")
        ->type_name("METRES")
        ->check(between(1e-4, 10));
    strike.add_option("--with", flags.with, "The ball's material (default steel)")->type_name("MATERIAL");
    add_path(strike, "--materials", flags.materials, "FILE.toml",
             "Materials of your own, for --with and --on");
    add_sound_flags(strike, shared);
    strike.get_option("--seconds")->check(between(0.01, max_strike_seconds));
    strike.add_option("--bits", options.bits, "16, 24, or 32 for float")
        ->type_name("N")
        ->check(CLI::IsMember({16, 24, 32}).description(""))
        ->group("Sound");
    strike.add_option("--variations", options.variations, "Write a folder of different hits")
        ->type_name("N")
        ->check(between(1, 1000));
    CLI::Option* loops =
        strike.add_flag("--loops", options.loops, "Write seamless loops of scraping and rolling");
    strike.add_option("--speeds", options.loop_speeds, "Of the loops (default 0.1,0.25,0.6,1.5)")
        ->type_name("M_S,...")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(between(0.01, 9.9))
        ->needs(loops);
    strike.add_option("--on", flags.on, "The floor under the loops (default stone)")
        ->type_name("MATERIAL")
        ->needs(loops);
    add_path(strike, "-o,--output", options.folder, "DIR",
             "The folder for --variations and --loops, or for a folder's hits");
    strike.final_callback([&options] {
        constexpr std::size_t most_speeds = 16;
        if (options.loop_speeds.size() > most_speeds)
            throw CLI::ValidationError("--speeds", fmt::format("there can be at most {}", most_speeds));
        std::error_code ignored;
        if (!options.folder.empty() && !options.bank() &&
            !std::filesystem::is_directory(options.asset, ignored))
            throw CLI::RequiresError("--output", "--variations, --loops, or a folder of assets");
    });
    return &strike;
}

CLI::App* add_cook_command(CLI::App& app, PlayOptions& options, std::vector<std::string>& scenes) {
    CLI::App* cook = app.add_subcommand("cook", "Cook the meshes of scenes into the cache, and play nothing");
    cook->footer("Example:\n  tetplay cook level1.lua level2.lua --cache cooked");
    cook->add_option("scenes", scenes, "Demos or scripts")->type_name("DEMO|SCENE.lua")->required();
    add_cache_flags(*cook, options);
    return cook;
}

}  // namespace

Flags::Flags(CLI::App& app) {
    app.footer(play_examples);
    app.add_flag("--list", list, "Print the demos");
    app.add_flag("--check-sound", check_sound,
                 "Say whether there is a sound device; the exit status is 1 if not");
    add_scene_flags(app, options);
    strike_command = add_strike_command(app, options, strike);
    cook_command = add_cook_command(app, options, scenes);
    app.require_subcommand(0, 1);
}

}  // namespace tetrachord
