// Physics and sound together, heard through tetplay. The shapes are those of the demos, which the build has
// cooked.

#include "formats/math.hpp"
#include "tests/end_to_end/recording.hpp"
#include "tests/support/catch.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

namespace {

const std::string quiet_floor = R"(
    gain { db = -25 }
    ground { material = "stone" }
    function ball(t) t.shape, t.size, t.material, t.restitution = "sphere", 0.035, "wood", 0.5 return body(t) end
    function block(t) t.shape, t.size, t.material = "box", { 0.07, 0.025, 0.045 }, "brass" return body(t) end
)";

/// The first time after `from` at which the signal passes a tenth of its peak in the next 20 ms.
double onset_after(Signal signal, double from) {
    const Signal part = between(signal, from, from + 0.02);
    const double level = peak(part) / 10;
    return from + (std::ranges::find_if(part, [&](float x) { return std::abs(x) > level; }) - part.begin()) /
                      48000.0;
}

}  // namespace

TEST_CASE("onsets lie at the true times of contact, wherever those fall in the tick") {
    const Recording take = record_script(quiet_floor + R"(
        for i = 0, 7 do
            at(0.3013 * i, function() ball { position = { 0, 0.2175, 0 }, lifetime = 0.25 } end)
        end)",
                                         2.5);
    REQUIRE(take.stats["impacts"].size() == 8);
    for (int i = 0; i < 8; ++i) {
        const double contact = 0.3013 * i + std::sqrt(2 * 0.2 / 9.81);
        const nlohmann::json& impact = take.stats["impacts"][i];
        CHECK(impact["time_s"].get<double>() == Approx(contact).margin(2e-4));
        CHECK(onset_after(take.left, contact - 0.01) == Approx(contact).margin(5e-4));
        CHECK((impact["a"] == "sphere" && impact["b"] == "ground"));
        const double mass = 750 * pi / 6 * std::pow(0.035, 3);
        CHECK(impact["impulse_ns"].get<double>() ==
              Approx(1.5 * mass * std::sqrt(2 * 9.81 * 0.2)).epsilon(0.03));
    }
}

TEST_CASE("a scene that comes to rest falls silent, with no voice running") {
    const std::string sleeping = GENERATE("true", "false");
    const Recording take = record_script(quiet_floor + "physics { sleeping = " + sleeping + R"( }
        for i = 0, 3 do block { position = { 0, 0.02 + 0.04 * i, 0 }, rotation = { 0, 20 * i, i } } end
        ball { name = "ball", position = { 0.2, 0.1, 0 } })",
                                         4, {"--gain", "25"});
    CHECK(to_db(peak(take.stereo)) > -30);
    CHECK(to_db(peak(between(take.left, 3.5, 4))) < -90);
    CHECK(take.stats["voices"]["at_end"] == 0);
    CHECK(take.stats["bodies"]["ball"]["position"][1].get<double>() == Approx(0.0175).margin(3e-4));
}

TEST_CASE("a rebound follows from the bodies, unless the body, its material or the other side states one") {
    const auto [marble, ground, restitution] = GENERATE(table<std::string, std::string, double>(
        {{R"(material = "glass")", "", 0.92},
         {R"(material = "glass", restitution = 0.32)", "", 0.4},
         {R"(material = { base = "glass", restitution = 0.32 })", "", 0.4},
         {R"(material = "glass")", "restitution = 0.7", 0.7}}));
    CAPTURE(marble, ground);
    const Recording take = record_script(R"(ground { sound = "none", )" + ground + R"( }
        body { shape = "box", material = "steel", sound = "none", position = { 1, 0.1, 0 }, at_rest = true }
        body { shape = "sphere", size = 0.016, sound = "none", position = { 0, 0.1, 0 }, )" +
                                             marble + " }",
                                         0.45);
    const nlohmann::json& impacts = take.stats["impacts"];
    REQUIRE(impacts.size() > 1);
    CHECK(impacts[1]["speed_m_s"].get<double>() / impacts[0]["speed_m_s"].get<double>() ==
          Approx(restitution).margin(0.02));
}

TEST_CASE("the measure of buzz finds impacts that are locked to the tick") {
    std::vector<float> locked(96000);
    for (std::size_t i = 0; i < locked.size(); i += 800)
        locked[i] = std::sin(static_cast<float>(i * i % 1009));
    CHECK(buzz_db(locked) > 12);
}

TEST_CASE("rolling is darker than sliding, a faster scrape is louder and brighter, and none of them buzzes") {
    // Gravity leans just enough to keep the speed up.
    const auto slide = [](const std::string& speed) {
        return record_script(quiet_floor + "local v = " + speed + R"(
            gravity { 9.81 * 0.3, -9.81, 0 }
            listener { position = { v, 4, 0.1 }, look_at = { v, 0, 0 } }
            block { position = { 0, 0.0125, 0 }, velocity = { v, 0, 0 }, friction = 0.15 })",
                             2, {"--gain", "45"});
    };
    const Recording slow = slide("0.15");
    const Recording fast = slide("0.6");
    const Recording rolling = record_script(quiet_floor + R"(
        listener { position = { 0.6, 4, 0.1 }, look_at = { 0.6, 0, 0 } }
        ball { position = { 0, 0.0175, 0 }, velocity = { 0.6, 0, 0 }, spin = { 0, 0, -0.6 / 0.0175 } })",
                                            2, {"--gain", "45"});
    CHECK(to_db(rms(fast.left)) > to_db(rms(slow.left)) + 3);
    CHECK(centroid_hz(fast.left) > 1.2 * centroid_hz(slow.left));
    CHECK(centroid_hz(rolling.left) < 0.8 * centroid_hz(fast.left));
    for (const Recording* take : {&slow, &fast, &rolling}) {
        CHECK(take->stats["impacts"].empty());
        CHECK(to_db(rms(take->left)) > -80);
        CHECK(buzz_db(between(take->left, 0.1, 2)) < 10);
    }
}

TEST_CASE("a shower does not buzz, even if a timer drops it all from one height") {
    const Recording take = record_script(quiet_floor + R"(
        for i = 0, 299 do
            at(2 * math.random(), function()
                ball { position = { i % 20 * 0.05 - 0.5, 0.1, i // 20 * -0.05 }, lifetime = 0.3 }
            end)
        end)",
                                         2.2);
    CHECK(take.stats["impacts"].size() > 500);
    CHECK(buzz_db(take.left) < 10);
}

TEST_CASE("steel on steel is brighter than rubber on steel") {
    const auto struck_by = [](const std::string& material) {
        return centroid_hz(record_script(R"(
            gain { db = -30 }
            body { shape = "box", size = { 0.6, 0.005, 0.12 }, material = { base = "steel", roughness = 1.5e-5, loss = 2e-3 },
                   modes = 80, tolerance = 0.03, fixed = true }
            body { shape = "sphere", size = 0.02, position = { 0.11, 0.1, 0.02 }, sound = "none", material = ")" +
                                             material + "\" }",
                                         0.3)
                               .left);
    };
    CHECK(struck_by("steel") > 3 * struck_by("rubber"));
}
