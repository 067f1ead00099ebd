#include <regex>
#include <set>
#include <sstream>

#include "formats/math.hpp"
#include "tests/end_to_end/recording.hpp"
#include "tests/support/catch.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

namespace {

/// Its stems go in the workspace's stems/.
Recording play_demo(const Workspace& work, const std::string& name, double seconds, bool stems = false) {
    Recording take(work, name, seconds,
                   stems ? std::vector<std::string>{"--stems", "stems"} : std::vector<std::string>{});
    INFO(name);
    CHECK(to_db(peak(between(take.left, 0, 2))) > -40);
    CHECK(to_db(peak(take.stereo)) > -12);
    CHECK(take.stats["peak_before_limiter_dbfs"].get<double>() < -1);
    CHECK(take.stats["events_dropped"] == 0);
    return take;
}

std::vector<float> stem_of(const Workspace& work, const std::string& name) {
    return channel(read_samples(work / "stems" / (name + ".wav")));
}

}  // namespace

TEST_CASE("--list prints each demo's name, and then what it is") {
    std::istringstream lines(Workspace().run_ok({"tetplay", "--list"}));
    std::set<std::string> names;
    for (std::string name, summary; lines >> name && std::getline(lines, summary);) {
        CHECK(summary.size() > 20);
        names.insert(name);
    }
    for (const char* name : {"bowl", "cubes", "marbles", "rain", "scrape", "table", "tones", "xylophone"}) {
        CHECK(names.contains(name));
    }
}

TEST_CASE("the bowl bounces, and comes to rest upright and silent") {
    const Recording take = play_demo({}, "bowl", 10);
    CHECK(take.stats["impacts"].size() >= 3);
    CHECK(take.stats["bodies"]["bowl"]["position"][1].get<double>() < 0.035);
    CHECK(to_db(peak(between(take.left, 9.5, 10))) < -90);
    CHECK(take.stats["voices"]["at_end"] == 0);
}

TEST_CASE("the dice play The Entertainer on bars that are within 10 cents") {
    play_demo({}, "xylophone", 21);

    // So short a stretch cannot part a note from the last one's reverberation, so pitch is measured in the
    // open.
    const std::string script =
        must(read_file(source_folder() / "assets/source/scenes/xylophone.lua", 1 << 20));
    const Recording take = record_script(
        std::regex_replace(script, std::regex(R"(\.\./)"), "tetrachord:") + "find('room'):remove()", 21);
    CHECK(take.stats["impacts"].size() > 350);

    const std::map<std::string, int> semitones_from_a4{
        {"G4", -2}, {"A4", 0},  {"B4", 2},  {"C5", 3},  {"D5", 5},  {"D#5", 6}, {"E5", 7},   {"F5", 8},
        {"F#5", 9}, {"G5", 10}, {"A5", 12}, {"B5", 14}, {"C6", 15}, {"D6", 17}, {"D#6", 18}, {"E6", 19}};
    std::map<std::string, double> first_struck;
    std::string heard;
    for (const nlohmann::json& impact : take.stats["impacts"]) {
        const std::string bar = semitones_from_a4.contains(impact["a"]) ? impact["a"] : impact["b"];
        if (!semitones_from_a4.contains(bar)) continue;
        first_struck.emplace(bar, impact["time_s"]);
        if (impact["speed_m_s"] > 2.4) heard += bar + " ";
    }
    CHECK_THAT(heard,
               Catch::StartsWith("D5 D#5 E5 C6 E5 C6 E5 C6 C6 D6 D#6 E6 C6 D6 E6 B5 D6 C6 D5 D#5 E5 "));
    for (const auto& [bar, semitones] : semitones_from_a4) {
        const double hz = 440 * std::exp2(semitones / 12.0);
        const double start = first_struck.at(bar);
        const double played = pitch_near(between(take.left, start + 0.01, start + 0.15), hz, 0.03);
        INFO(bar);
        CHECK(std::abs(1200 * std::log2(played / hz)) < 10);
    }
}

TEST_CASE("the table sounds otherwise at its edge, and sounds with the cylinder that rolls on it") {
    const Workspace work;
    play_demo(work, "table", 7, true);
    const std::vector<float> table = stem_of(work, "table");
    const std::vector<double> middle = third_octave_powers(between(table, 0.2, 0.8));
    const std::vector<double> edge = third_octave_powers(between(table, 1.8, 2.4));
    std::set<double> changes_db;
    for (int band = 8; band <= 20; ++band)
        changes_db.insert(10 * std::log10(edge.at(band) / middle.at(band)));
    CHECK(*changes_db.rbegin() - *changes_db.begin() > 10);
    CHECK(to_db(rms(between(table, 4.5, 5.5))) > -60);
    CHECK(to_db(rms(between(stem_of(work, "cylinder"), 4.5, 5.5))) > -60);
}

TEST_CASE("the marbles stay in their bowl") {
    const Recording take = play_demo({}, "marbles", 10);
    CHECK(take.stats["bodies"].size() == 8);
    for (const nlohmann::json& body : take.stats["bodies"]) {
        CHECK(std::hypot(body["position"][0].get<double>(), body["position"][2].get<double>()) < 0.07);
    }
    CHECK(buzz_db(between(take.left, 0.5, 3)) < 10);
}

TEST_CASE("the drops bounce longest on stone, and hardly on the tray") {
    const Recording take = play_demo({}, "drops", 17);
    std::map<std::string, int> counts;
    for (const nlohmann::json& impact : take.stats["impacts"]) {
        const std::string name = impact["a"];  // a second marble is marble_2
        ++counts[name.substr(0, name.find('_')) + " on " + impact["b"].get<std::string>()];
    }
    CHECK(counts["ping-pong ball on ground"] > 40);
    CHECK(counts["marble on ground"] > 2 * counts["marble on board"]);
    CHECK(counts["marble on board"] > counts["marble on tray"]);
    CHECK(counts["marble on tray"] > 0);
}

TEST_CASE("the larger a cube, the lower it sounds") {
    const Workspace work;
    play_demo(work, "cubes", 8, true);
    CHECK(centroid_hz(stem_of(work, "cube 4")) ==
          Approx(2 * centroid_hz(stem_of(work, "cube 1"))).epsilon(0.2));
}

TEST_CASE("the soft demos are heard untransposed, and no body is reset") {
    for (const char* name : {"balls", "jelly", "pressure", "spheres", "toys"}) {
        INFO(name);
        CHECK(play_demo({}, name, 2).stats["resets"] == 0);
    }
}

TEST_CASE("everything in the warehouse is struck, and the door rings over the whole band") {
    const Workspace work;
    play_demo(work, "warehouse", 9, true);
    for (const char* name : {"door", "drum", "barrel", "bottle_1", "bottle_2", "bottle_3", "tin"}) {
        INFO(name);
        CHECK(to_db(peak(stem_of(work, name))) > -30);
    }
    CHECK(centroid_hz(between(stem_of(work, "door"), 0.2, 0.5)) > 300);  // its solved modes end under 100 Hz
}

TEST_CASE("the scrapes and the rain do not buzz") {
    CHECK(buzz_db(play_demo({}, "scrape", 9).left) < 10);
    const Recording rain = play_demo({}, "rain", 4);
    CHECK(rain.stats["bodies"].size() > 100);
    CHECK(buzz_db(rain.left) < 10);
}

TEST_CASE("large objects hum low and small ones high, over the players") {
    const Workspace work;
    play_demo(work, "tones", 5, true);
    CHECK(pitch_near(between(stem_of(work, "hum 1"), 1, 2), 110) == Approx(110).epsilon(1e-3));
    CHECK(pitch_near(between(stem_of(work, "hum 7"), 1, 2), 660) == Approx(660).epsilon(1e-3));
    for (const char* player : {"wind", "chime"}) CHECK(to_db(rms(stem_of(work, player))) > -50);
}
