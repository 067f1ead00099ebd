#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

std::vector<float> hear_scene(const std::string& script, int ticks) {
    Rehearsal rehearsal;
    must(rehearsal.open("listener { position = { 0, 1, 0 }, look_at = { 0, 1, -1 } } " + script));
    std::vector<float> stereo(2 * 800 * ticks);
    for (int tick = 0; tick < ticks; ++tick) {
        must(rehearsal.run(1));
        rehearsal.session->engine().render(std::span(stereo).subspan(2 * 800 * tick, 2 * 800));
    }
    return channel(stereo);
}

TEST_CASE("a scene's room rings on after its source, until it is replaced or removed") {
    const auto tail_db = [](const std::string& rooms) {
        const std::string tone = " oscillator { position = { 0, 1, -1 }, wave = 'saw', lifetime = 0.1 }";
        return to_db(rms(between(hear_scene(rooms + tone, 36), 0.5, 0.6)) + 1e-12);
    };
    const std::string hall = "local hall = room { size = { 9, 4, 7 }, t60 = 1.5 } ";
    CHECK(tail_db("") < -200);
    CHECK(tail_db(hall) > -50);
    CHECK(tail_db(hall + "hall.gain = -20") == Approx(tail_db(hall) - 20).margin(0.01));
    CHECK(tail_db(hall + "room { size = { 9, 4, 7 }, t60 = 0.2 }") < -90);
    CHECK(tail_db(hall + "at(0.2, function() hall:remove() end)") < -200);
}

TEST_CASE("propagation gives a scene's moving source its travel time and Doppler's shift") {
    const std::string siren =
        "oscillator { frequency = 1000, move = function(t) return { 0, 1, 30 * t - 40 } end }";
    const std::vector<float> heard = hear_scene("propagation { delay = true } " + siren, 40);
    CHECK(peak(between(heard, 0, 0.11)) == 0);
    CHECK(pitch_near(between(heard, 0.3, 0.66), 1096) == Approx(1000 / (1 - 30 / sound_speed)).epsilon(5e-4));
    CHECK(pitch_near(between(hear_scene(siren, 20), 0.1, 0.33), 1000) == Approx(1000).epsilon(5e-4));
}

TEST_CASE("an absurd room is refused at its line") {
    const auto [script, cause] = GENERATE(table<std::string, std::string>({
        {"room { size = { 5, 2.6, 4 } }", "t60"},
        {"room { size = { 500, 260, 400 }, t60 = 1 }", "200"},
        {"room { size = { 5, 2.6, 4 }, t60 = 400 }", "20"},
        {"room { size = { 1, 1, 1 }, t60 = 19 }", "at most 5 s"},
        {"propagation { dealy = true }", "delay"},
    }));
    Rehearsal rehearsal;
    const Status opened = rehearsal.open("\n" + script);
    REQUIRE_FALSE(opened);
    CHECK_THAT(opened.error().message(), Catch::Contains("scene.lua:2") && Catch::Contains(cause));
}

}  // namespace
}  // namespace tetrachord::test
