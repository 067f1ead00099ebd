// tetplay's flags and statistics, and the scene words. The scenes also check themselves as they run.
#include <filesystem>

#include "tests/compatibility/released.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

Json play_scene(const Released& here, const std::string& words) {
    here.ok("tetplay " + words + " --wav out.wav --stats out.json --cache cache");
    return Json::parse(here.read("out.json"));
}

TEST_CASE("the words for the stage, entities, sources and callbacks keep their meaning") {
    const Released here;
    here.ok("tetplay strike whole.tetc --wav hit.wav --seconds 0.2");
    const Json stats = play_scene(here,
                                  "stage.lua --seconds 1 --seed 5 --mesh whole.tetc --rate 44100 --gain -3 "
                                  "--budget 100 --stems stems -q");
    CHECK(stats.at("bodies").contains("finished"));
    const Wav mix = here.wav("out.wav");
    CHECK((mix.rate == 44100 && mix.channels == 2 && mix.bits == 32 && mix.frames == 44100));
    CHECK(here.wav("stems/hum.wav").rings_at(660));
}

TEST_CASE("the words for rigid bodies keep their meaning, and the statistics their keys") {
    const Released here;
    here.ok("tetplay strike whole.tetc --wav hit.wav --seconds 0.2");
    here.ok("tetplay cook rigid.lua --cache cache --mesh whole.tetc --quiet");
    const Json stats = play_scene(here, "rigid.lua --seconds 1 --stems stems");
    check_shape(stats, R"({
        "seconds": 1.0, "impacts_unlisted": 1, "bubbles": 1, "underruns": 1, "events_dropped": 1,
        "impacts": [{"time_s": 1.0, "a": "", "b": "", "impulse_ns": 1.0, "speed_m_s": 1.0}],
        "bodies": {"finished": {}, "ball": {"position": [1.0, 1.0, 1.0], "rotation": [1.0, 1.0, 1.0],
                   "velocity": [1.0, 1.0, 1.0], "spin": [1.0, 1.0, 1.0], "volume_m3": 1.0, "mass_kg": 1.0}},
        "ms_per_frame": {"collision": {"median": 1.0, "p99": 1.0}, "oscillation": {"median": 1.0, "p99": 1.0},
                         "audio": {"median": 1.0, "p99": 1.0}, "render": {"median": 1.0, "p99": 1.0}},
        "voices": {"most": 1, "at_end": 1}, "modes": {"most": 1, "at_end": 1}, "peak_before_limiter_dbfs": 1.0
    })"_json);
    CHECK(stats.at("seconds") == 1);
    CHECK(stats.at("bodies").at("bar").at("mass_kg").get<double>() == Approx(0.108));
    CHECK(here.wav("stems/bar.wav").rings_at(bar_hz / 2));
    CHECK(here.has("stems/ground.wav"));
}

TEST_CASE("the words for soft bodies keep their meaning") {
    const Released here;
    const Json stats = play_scene(here, "soft.lua --seconds 1 --csv spring.csv");
    check_shape(stats.at("bodies"), R"({
        "finished": {},
        "ball": {"sound": "", "modes_because": "", "energy_j": 1.0, "nodes": 1, "springs": 1, "tets": 1, "volume_m3": 1.0}
    })"_json);
    CHECK(stats.at("bodies").at("ball").at("sound") == "modes");
    CHECK(stats.at("bodies").at("ball").at("modes_because") == "asked");
    CHECK(stats.at("bodies").at("pendulum").at("sound") == "springs");
    CHECK(here.read("spring.csv").starts_with("time_s,length_m,stretch_m,rate_m_s,tension_n"));
}

TEST_CASE("the words for water keep their meaning") {
    const Released here;
    const Json stats = play_scene(here, "water.lua --seconds 0.3");
    CHECK(stats.at("bodies").contains("finished"));
    CHECK(stats.at("bodies").at("puddle").at("particles") == 64);
    CHECK(stats.at("bubbles") >= 1);
}

TEST_CASE("tetplay strike keeps its flags") {
    const Released here;
    here.write("own.toml", "[own]\nbase = 'glass'\n");
    here.ok(
        "tetplay strike whole.tetc --wav hit.wav --seconds 0.5 --rate 32000 --seed 2 --gain 6 --at "
        "0.2,0.01,0.01"
        " --listener 0.1,0.5,0.1 --speed 2 --ball 0.01 --materials own.toml --with own --bits 32");
    CHECK(here.wav("hit.wav").rate == 32000);
    CHECK(here.wav("hit.wav").rings_at(bar_hz));
    for (const auto& [flags, bits] : {std::pair{"-o hits", 24}, {"--output hits --bits 16", 16}}) {
        here.ok(std::string("tetplay strike whole.tetc --seconds 0.2 --variations 2 ") + flags);
        int count = 0;
        for (const auto& entry : std::filesystem::directory_iterator(here / "hits")) {
            const Wav hit = here.wav(entry.path().string());
            count += static_cast<int>(hit.channels == 1 && hit.bits == bits);
        }
        CHECK(count == 2);
    }
}

TEST_CASE("tetplay keeps its flags for pictures and live play, and its demos") {
    const Released here;
    here.write("hum.lua", "oscillator {} body { shape = 'box', sound = 'none' }");
    here.ok(
        "tetplay hum.lua --seconds 0.1 --screenshot out.png --video out.mp4 --width 96 --height 64 --cache "
        "cache");
    CHECK(here.read("out.png").substr(1, 3) == "PNG");
    CHECK(here.read("out.mp4").substr(4, 4) == "ftyp");
    CHECK(here.status(
              "tetplay hum.lua --seconds 0.1 --no-window --backend none --latency 40 --cache cache") == 0);
    CHECK(here.status("tetplay strike whole.tetc --seconds 0.1 --backend none --latency 40") == 0);
    for (const std::string backend : {"auto", "dsound", "sfml", "none"})
        CHECK(here.status("tetplay --check-sound --backend " + backend) != 2);

    const std::string list = "\n" + here.ok("tetplay --list");
    for (const std::string demo :
         {"playground", "bowl", "xylophone", "table", "marbles", "scrape", "rain", "cubes", "spheres",
          "pressure", "cube", "jelly", "pour", "splash", "tones"}) {
        CHECK(list.find("\n" + demo + " ") != std::string::npos);
    }
}

}  // namespace
}  // namespace tetrachord::test
