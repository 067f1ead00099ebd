#include "runtime/sound/wav.hpp"
#include "tests/end_to_end/recording.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

const std::string bar_on_ground = R"(
    gain { db = -30 }
    ground {}
    body { name = "a/bar", mesh = "art/bar.obj", size = 0.3, modes = 4, tolerance = 0.1, material = "aluminium",
           position = { 0, 0.05 + 0.05 * math.random(), 0 }, rotation = { 0, 0, 5 } }
    oscillator { name = "hum", frequency = 330, position = { -2, 0, 0 } }
)";

const std::string hum_ahead = R"(
    listener { position = { 0, 0, 0 }, look_at = { 0, 0, -1 } }
    oscillator { frequency = 440, position = { 0, 0, -1 } }
)";

}  // namespace

TEST_CASE("a scene's mesh is cooked on first use, and its render repeats to the byte") {
    const Workspace work;
    work.write("d\u00E9cor/scene.lua", bar_on_ground);
    work.write("d\u00E9cor/art/bar.obj", to_obj(box_surface({20, 1, 2})));
    const auto play = [&](const std::string& wav, const std::string& seed) {
        const Outcome outcome =
            work.run({"tetplay", "d\u00E9cor/scene.lua", "--wav", wav, "--seconds", "1", "--seed", seed,
                      "--cache", shared_cache(), "--stems", wav + ".stems"});
        INFO(outcome.err);
        REQUIRE(outcome.succeeded());
        CHECK(outcome.out.empty());
        return outcome.err;
    };
    CHECK_THAT(play("first.wav", "1"), Contains("cooking bar.obj in aluminium"));
    CHECK_THAT(play("again.wav", "1"), !Contains("cooking"));
    play("other.wav", "2");
    CHECK(bool(work.read("first.wav") == work.read("again.wav")));
    CHECK(bool(work.read("first.wav") != work.read("other.wav")));

    std::vector<float> rest = read_samples(work / "first.wav");
    REQUIRE(rest.size() == 96000);
    for (const char* name : {"a_bar.wav", "ground.wav", "hum.wav"}) {
        const std::vector<float> stem = read_samples(work / "first.wav.stems" / name);
        REQUIRE(stem.size() == rest.size());
        CHECK(to_db(peak(stem)) > -60);
        std::ranges::transform(rest, stem, rest.begin(), std::minus());
    }
    CHECK(to_db(peak(rest)) < -120);
}

TEST_CASE("a stem's file has a plain name on any system, whatever its body is called") {
    const Workspace work;
    work.write("names.lua", R"(
        for _, name in ipairs { "../up", "what?", "NUL", "com1.x", "a" .. string.rep("\u{E9}", 100) } do
            oscillator { name = name, frequency = 440 }
        end)");
    work.run_ok({"tetplay", "names.lua", "--stems", "stems", "--seconds", "0.1"});
    std::string cut_short = "a";
    while (cut_short.size() < 199) cut_short += "\u00E9";
    for (const std::string name : {"_._up", "what_", "_NUL", "_com1.x", cut_short.c_str()}) {
        INFO(name);
        CHECK(exists(work / "stems" / (name + ".wav")));
    }
}

TEST_CASE("--gain adds to the scene's, and --rate sets the file's") {
    const Recording plain = record_script(hum_ahead, 0.3);
    const Recording lowered = record_script(hum_ahead + "gain { db = -14 }", 0.3, {"--gain", "-6"});
    CHECK(peak(lowered.stereo) == Approx(peak(plain.stereo) / 10).epsilon(0.01));
    CHECK(pitch_near(plain.left, 440) == Approx(440).epsilon(1e-3));

    const Recording slower = record_script(hum_ahead, 0.5, {"--rate", "44100"});
    CHECK(slower.left.size() == 22050);
    CHECK(pitch_near(slower.left, 480) == Approx(440 * 48000.0 / 44100).epsilon(1e-3));
}

TEST_CASE("a source that a script moves crosses from left to right") {
    const Recording take = record_script(R"(
        listener { position = { 0, 0, 0 }, look_at = { 0, 0, -1 } }
        oscillator { move = function(t) return { 8 * t - 4, 0, -1 } end })",
                                         1);
    const std::vector<float> right = channel(take.stereo, 1);
    CHECK(rms(between(take.left, 0.05, 0.2)) > 2 * rms(between(right, 0.05, 0.2)));
    CHECK(rms(between(right, 0.8, 0.95)) > 2 * rms(between(take.left, 0.8, 0.95)));
}

TEST_CASE("a player starts on its timer's own sample, plays to its end, and goes") {
    const Workspace work;
    work.write("step.wav", must(sound::encode_wav({48000, 1, std::vector<float>(4800, 0.25F)})));
    work.write("scene.lua",
               "at(0.1234, function() played = player { file = 'step.wav' } end)"
               "at(0.4, function() assert(not played.exists) end)");
    const Recording take(work, "scene.lua", 0.5);
    const auto loud = [](float sample) { return sample > 0.05F; };
    CHECK(std::ranges::find_if(take.left, loud) - take.left.begin() == Approx(0.1234 * 48000).margin(24));
    CHECK(std::ranges::count_if(take.left, loud) == Approx(4800).margin(48));
}

TEST_CASE("live play with no window ends on time, and writes its statistics") {
    const Workspace work;
    work.write("scene.lua", hum_ahead + "body { name = 'stone', shape = 'box', sound = 'none' }");
    work.run_ok({"tetplay", "scene.lua", "--no-window", "--backend", "none", "--seconds", "0.5", "--stats",
                 "live.json"});
    const nlohmann::json stats = nlohmann::json::parse(work.read("live.json"));
    CHECK(stats["bodies"]["stone"]["velocity"][1].get<double>() == Approx(-9.81 / 2).epsilon(1e-3));
    CHECK(stats["bodies"]["stone"]["volume_m3"].get<double>() == Approx(1e-3));
    CHECK(stats["peak_before_limiter_dbfs"].get<double>() > -30);
    for (const char* key : {"bubbles", "underruns"}) CHECK(stats[key].is_number());
    for (const char* key : {"collision", "oscillation", "audio", "render"}) {
        CHECK(stats["ms_per_frame"][key]["p99"].get<double>() >=
              stats["ms_per_frame"][key]["median"].get<double>());
    }
}

TEST_CASE("a failed run says why, with the right status, and writes nothing") {
    const Workspace work;
    work.write("late.lua", hum_ahead + "at(0.5, function() error('on purpose') end)");
    work.write("broken.lua", "\nbody { mesh = 'broken.obj' }");
    work.write("broken.obj", "v 0 0 0\n");
    work.write("out.wav", "precious");
    using Words = std::vector<std::string>;
    const auto [words, status, message] = GENERATE(table<Words, int, std::string>({
        {{"late.lua"}, 1, "late.lua:4: on purpose"},
        {{"broken.lua"}, 1, "broken.lua:2: broken.obj cannot be cooked"},
        {{"absent.lua"}, 1, "absent.lua: cannot be read"},
        {{"marbels"}, 1, "Did you mean 'marbles'"},
        {{"bell.tetc"}, 1, "tetplay strike"},
        {{"strike", "absent.tetc"}, 1, "absent.tetc"},
        {{}, 2, "no scene"},
        {{"tones", "--seconds", "nan"}, 2, "--seconds"},
        {{"tones", "--backend", "alsa"}, 2, "--backend"},
        {{"--stats", "s.json", "strike", "bell.tetc"}, 2, "strike takes no --stats"},
        {{"--wav", "out.mp3", "strike", "bell.tetc"}, 2, "only WAV"},
        {{"tones", "--stats", "./out.wav"}, 2, "named twice"},
        {{"strike", "bell.tetc", "--at", "1,2"}, 2, "--at"},
        {{"strike", "bell.tetc", "--at", "1e30,0,0"}, 2, "--at"},
        {{"strike", "bell.tetc", "--seconds", "1000"}, 2, "--seconds"},
    }));
    Words command{"tetplay"};
    command.insert(command.end(), words.begin(), words.end());
    command.insert(command.end(), {"--wav", "out.wav"});
    const Outcome outcome = work.run(command);
    CHECK_THAT(outcome.err, Contains(message));
    CHECK(outcome.status == status);
    CHECK(work.read("out.wav") == "precious");
}

TEST_CASE("an installed tetplay finds its demos beside it") {
    const Workspace work;
    work.write("prefix/share/tetrachord/scenes/only.lua", "-- The only one\n" + hum_ahead);
    std::filesystem::create_directories(work / "prefix/bin");
    std::filesystem::copy_file(program_path("tetplay"), work / "prefix/bin/tetplay");
    const std::string installed = (work / "prefix/bin/tetplay").string();
    CHECK(work.run_ok({installed, "--list"}) == "only         The only one\n");
    work.run_ok({installed, "only", "--wav", "only.wav", "--seconds", "0.1"});
    CHECK(peak(read_samples(work / "only.wav")) > 0.1);
}
