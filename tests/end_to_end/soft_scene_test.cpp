// Soft bodies through tetplay, as a user meets them.
#include <nlohmann/json.hpp>
#include <numeric>

#include "formats/math.hpp"
#include "runtime/sound/wav.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

constexpr const char* soft_stage = R"(
listener { position = { 0.3, 1.6, 0.3 }, look_at = { 0, 0, 0 } }
ground { sound = "none" }
function ball(keys)
    local all = { name = "ball", shape = "sphere", size = 0.2, kind = "soft", sound = "springs", tolerance = 0.05, position = { 0, 1.1, 0 },
                  material = { young = keys.young or 1e6, poisson = 0.3, density = 1000, loss = keys.loss or 0.02 } }
    keys.young, keys.loss = nil
    for key, value in pairs(keys) do all[key] = value end
    return body(all)
end
)";

const Workspace& soft_space() {
    static const Workspace space;
    return space;
}

Outcome try_soft_scene(const std::string& script, double seconds,
                       const std::vector<std::string>& flags = {}) {
    soft_space().write("scene.lua", soft_stage + script);
    std::vector<std::string> words{"tetplay",       "scene.lua",
                                   "--wav=out.wav", "--stats=out.json",
                                   "--cache=cache", "--seconds=" + std::to_string(seconds)};
    words.insert(words.end(), flags.begin(), flags.end());
    return soft_space().run(words);
}

struct Played {
    Played(const std::string& script, double seconds, const std::vector<std::string>& flags = {}) {
        const Outcome outcome = try_soft_scene(script, seconds, flags);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        sound = channel(must(sound::decode_wav(as_bytes(soft_space().read("out.wav")))).samples);
        stats = nlohmann::json::parse(soft_space().read("out.json"));
    }

    /// The strongest partial near `hz`, in flight after the first bounce.
    [[nodiscard]] double partial(double hz, double share = 0.12) const {
        return pitch_near(between(sound, 0.52, 1), hz, share);
    }

    std::vector<float> sound;
    nlohmann::json stats;
};

TEST_CASE("a dropped sphere sounds Lamb's note, which follows stiffness, size and pitch") {
    const double lamb = 2.646 * std::sqrt(1e6 / 2.6 / 1000) / (2 * pi * 0.1);
    const Played plain("ball {}", 1);
    const double hz = plain.partial(lamb);
    CHECK(hz == Approx(lamb).epsilon(0.05));
    CHECK(plain.stats["bodies"]["ball"]["sound"] == "springs");
    CHECK(plain.stats["bodies"]["ball"]["tets"] >= 300);
    CHECK(plain.stats["impacts"].size() == 1);
    CHECK(Played("ball { young = 4e6 }", 1).partial(2 * hz) == Approx(2 * hz).epsilon(0.03));
    CHECK(Played("ball { size = 0.4, position = { 0, 1.2, 0 } }", 1).partial(hz / 2) ==
          Approx(hz / 2).epsilon(0.03));
    const Played shifted("ball { pitch = 2 }", 1);
    CHECK(shifted.partial(2 * hz) == Approx(2 * hz).epsilon(0.01));
    CHECK(shifted.stats["bodies"]["ball"]["position"] == plain.stats["bodies"]["ball"]["position"]);
}

TEST_CASE("a block sags under its weight as theory says, on a coarse lattice as on a fine one") {
    const Played played(
        "for i, tets in ipairs { 600, 1500 } do ball { name = 'block' .. i, shape = 'box', young = 5e4,"
        "tets = tets, modes = 20, position = { i, 0.1, 1 }, damping = 30, friction = 0, sound = 'none' } end",
        1.4);
    const auto sag = [&](const char* name) {
        return 0.1 - played.stats["bodies"][name]["position"][1].get<double>();
    };
    CHECK(sag("block1") == Approx(sag("block2")).epsilon(0.1));
    CHECK(sag("block2") == Approx(1000 * 9.81 * square(0.2) / (3 * 5e4)).epsilon(0.05));
}

TEST_CASE("a hollow ball's pitch and volume rise with pressure") {
    double hz = 0;
    double volume = 0;
    for (const int pressure : {0, 20000, 50000}) {
        const Played played("ball { young = 4e6, wall = 0.015, pressure = " + std::to_string(pressure) + " }",
                            1);
        const double now = played.partial(hz == 0 ? 85 : 1.1 * hz, 0.15);
        CAPTURE(pressure);
        CHECK(now > 1.02 * std::exchange(hz, now));
        const double swollen = played.stats["bodies"]["ball"]["volume_m3"];
        CHECK(swollen > 1.05 * std::exchange(volume, swollen));
    }
}

TEST_CASE("a basketball thumps as the closed form says, rings within, and is quieter at each bounce") {
    const Played played(
        "gain { db = -20 } listener { position = { 0, 0.6, 0.9 }, look_at = { 0, 0.1, 0 } }"
        "body { shape = 'sphere', size = 0.24, wall = 0.003, kind = 'soft', pressure = 55000, modes = 20, "
        "position = { 0, 1.12, 0 },"
        "material = { base = 'rubber', young = 6e7, poisson = 0.4, density = 1130, loss = 0.1 } }",
        3);
    REQUIRE(played.stats["impacts"].size() == 4);
    double last = 1;
    for (const nlohmann::json& impact : played.stats["impacts"]) {
        const double start = impact["time_s"];
        const double loudest = peak(between(played.sound, start - 0.01, start + 0.05));
        const double pascals =
            air_density * 0.12 * square(impact["speed_m_s"].get<double>()) / std::hypot(0.48, 0.9);
        CHECK(to_db(loudest * 20 / pascals) == Approx(0).margin(2));
        CHECK(loudest < std::exchange(last, loudest));
    }
    // Each octave's share of the first 50 ms, from 63 Hz up, against the range in dB of three recordings.
    const std::array<Vec2, 8> recorded{
        {{-13, -4}, {-10, -2}, {-8, -4}, {-13, -11}, {-15, -7}, {-16, -10}, {-21, -13}, {-28, -14}}};
    const double first = played.stats["impacts"][0]["time_s"];
    std::vector<float> bounce(played.sound.size());  // long enough that the window leaves it whole
    std::ranges::copy(between(played.sound, first, first + 0.05), bounce.begin());
    const std::vector<double> thirds = third_octave_powers(bounce);
    for (std::size_t octave = 0; octave < recorded.size(); ++octave) {
        const double power = thirds[4 + 3 * octave] + thirds[5 + 3 * octave] + thirds[6 + 3 * octave];
        const double share = 10 * std::log10(power / std::reduce(thirds.begin(), thirds.end()));
        CAPTURE(octave, share);
        CHECK(std::abs(share - std::clamp<double>(share, recorded[octave].x, recorded[octave].y)) < 6);
    }
    const Signal ring = between(played.sound, 0.47, 0.7);
    for (const double root : {2.082, 3.342}) {
        const double hz = root * sound_speed / (2 * pi * 0.117);
        CHECK(pitch_near(ring, hz, 0.1) == Approx(hz).epsilon(0.03));
    }
    CHECK(played.stats["resets"] == 0);
}

TEST_CASE("two soft balls both sound when they meet, and a body at rest is silent") {
    for (const std::string mute : {"a", "b"}) {
        const Played played(
            "gravity { 0, 0, 0 } a = ball { position = { -0.3, 1, 0 }, velocity = { 3, 0, 0 } }"
            "b = ball { position = { 0.1, 1, 0 } } " +
                mute + ".gain = -200",
            0.3);
        CHECK(to_db(peak(played.sound)) > -60);
    }
    const Played settled("ball { loss = 0.3, position = { 0, 0.2, 0 } }", 3);
    CHECK(to_db(peak(settled.sound)) > -60);
    CHECK(to_db(peak(between(settled.sound, 2.5, 3))) < -90);
}

TEST_CASE("a ball that is retuned or removed as it lands still lands softly") {
    const auto landing_db = [](const std::string& meddling) {
        const Played played(
            "body { shape = 'box', size = { 0.3, 0.02, 0.3 }, material = 'stone', fixed = true, modes = 16, "
            "tets = 100,"
            "tolerance = 0.05, position = { 0, 0.2, 0 } } b = ball { position = { 0, 0.523, 0 }, gain = -200 "
            "} " +
                meddling,
            0.35);
        return to_db(peak(played.sound));
    };
    const double stiffest = landing_db("b.stiffness = 4");
    CHECK(landing_db("on_tick(function() b.stiffness = 5 - b.stiffness end)") < stiffest + 6);
    CHECK(landing_db("b.stiffness = 4 on_impact(function() b:remove() end)") < stiffest + 6);
}

TEST_CASE("a block sounds as it slides, and falls silent when it stops") {
    const Played slid(
        "ball { shape = 'box', loss = 0.1, position = { -0.5, 0.1, 0 }, velocity = { 2, 0, 0 }, friction = "
        "0.1 }",
        2.5);
    CHECK(to_db(rms(between(slid.sound, 0.3, 0.6))) > -70);
    CHECK(to_db(peak(between(slid.sound, 2.2, 2.5))) < -90);
}

TEST_CASE("the other two kinds bounce and sound too") {
    for (const std::string kind : {"shape_matched", "particles"}) {
        const Played played("ball { kind = '" + kind + "' }", 0.8);
        CAPTURE(kind);
        CHECK(to_db(rms(between(played.sound, 0.52, 0.7))) > -80);
        CHECK(played.stats["bodies"]["ball"]["position"][1] > 0.4);
    }
}

TEST_CASE("a scripted spring is traced to a CSV file") {
    const Played played(
        "gravity { 0, 0, 0 } local a = particle { position = { 0, 1, 0 }, pinned = true }"
        "local b = particle { name = 'bob', position = { 0, 0.75, 0 }, mass = 1 }"
        "spring { from = a, to = b, stiffness = (2 * math.pi) ^ 2, length = 0.2, trace = true }",
        0.5, {"--csv=spring.csv"});
    CHECK(played.stats["bodies"]["bob"]["position"][1].get<double>() == Approx(0.85).margin(1e-4));
    CHECK(played.stats["bodies"]["bob"]["mass_kg"] == 1);
    CHECK(played.stats["bodies"]["network"]["nodes"].dump() == "2");
    const std::string csv = soft_space().read("spring.csv");
    CHECK(csv.starts_with("time_s,length_m,stretch_m,rate_m_s,tension_n\n0.0000000,0.25,"));
    CHECK(std::ranges::count(csv, '\n') == 181);
}

TEST_CASE("a soft scene that cannot be is refused with its line and a remedy") {
    for (const auto& [script, words] :
         {std::pair{"ball { stiffness = 1e4 }", "too stiff"},
          {"ball { fixed = true }", "pins"},
          {"ball { wall = 0.1 }", "no cavity"},
          {"ball { pins = { 0, 1, 0 } }", "two pairs of braces"},
          {"ball { pins = { { min = { 5, 5, 5 }, max = { 6, 6, 6 } } } }", "holds none"},
          {"spring { from = ball {}, to = 'ground' }", "particles alone"}}) {
        const Outcome outcome = try_soft_scene(script, 0.1);
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.err, Catch::Contains("scene.lua:") && Catch::Contains(words));
    }
}

TEST_CASE("the middleware example bounces a ball") {
    CHECK_THAT(soft_space().run_ok({(build_folder() / "examples" / "soft_ball").string()}),
               Catch::Contains("impact at 0.4"));
}

}  // namespace
}  // namespace tetrachord::test
