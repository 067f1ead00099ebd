// The C API's calls for time, space and buses.
#include "tests/sound/game.hpp"

namespace tetrachord::test {
namespace {

/// A light, hard knock on the bar.
void knock(const Game& game, TcBody body = 0, float speed = 2) {
    TcImpact impact = game.under_bar(0);
    if (body != 0) impact.a = body;
    impact.speed = speed;
    impact.mass = 0.001F;
    REQUIRE(game.report(impact) == TC_OK);
}

TcBody second_bar(const Game& game, float z = -1) {
    const TcBodySettings settings{.model = game.model, .position = {0, 0, z}};
    TcBody body = 0;
    REQUIRE(tc_create_body(game.engine, &settings, &body) == TC_OK);
    return body;
}

std::vector<float> knocked(const Game& game, std::size_t frames) {
    knock(game);
    return game.listen(frames);
}

TEST_CASE("a pause fades, ignores what happens, and goes on from where it stood") {
    const bool by_bus = GENERATE(false, true);
    const Game game;
    REQUIRE(tc_set_controls(game.engine, game.bar, 1, 1, 20, 0) == TC_OK);  // it falls by 1/s
    const auto pause = [&](int paused) {
        const TcBus bus{.size = sizeof bus, .paused = paused};
        REQUIRE((by_bus ? tc_set_bus(game.engine, 0, &bus) : tc_set_paused(game.engine, paused)) == TC_OK);
    };
    const double before = amplitude_at(between(knocked(game, 9600), 0.1, 0.2), 500);
    pause(1);
    const std::vector<float> fading = game.listen(9600);
    CHECK(rms(between(fading, 0.01, 0.02)) > 0.2 * before);
    knock(game, 0, 20);
    CHECK(peak(game.listen(96000)) == 0);
    CHECK(game.statistics().voices_running == 0);
    pause(0);
    const std::vector<float> resumed = game.listen(9600);
    CHECK(peak(between(resumed, 0, 0.006)) < 0.5 * peak(resumed));
    CHECK(amplitude_at(between(resumed, 0.1, 0.2), 500) == Approx(before * std::exp(-0.3)).epsilon(0.05));
}

TEST_CASE("a time scale plays sounds and their spacing as a tape does") {
    const auto heard = [](float scale) {
        const Game game({.offline = 1});
        REQUIRE(tc_set_time_scale(game.engine, scale) == TC_OK);
        for (int tick = 0; tick < 3; ++tick) REQUIRE(tc_begin_tick(game.engine, 0.02) == TC_OK);
        TcImpact impact = game.under_bar(0);
        impact.point.x = 0.15F;  // off both modes' nodes
        impact.speed = 2;
        impact.mass = 0.001F;
        impact.time = 0.01F;
        REQUIRE(game.report(impact) == TC_OK);
        std::vector<float> all = game.listen(std::lround(12000 / scale));
        all.erase(all.begin(), all.begin() + game.statistics().latency_frames);
        return all;
    };
    const std::vector<float> plain = heard(1);
    const std::vector<float> slow = heard(0.25F);
    CHECK(peak(between(slow, 0, 0.199)) == 0);
    for (const double hz : {500.0, 2000.0}) {
        for (const double from : {0.06, 0.16}) {
            CHECK(amplitude_at(between(slow, 4 * from, 4 * from + 0.2), hz / 4) ==
                  Approx(amplitude_at(between(plain, from, from + 0.05), hz)).epsilon(0.01));
        }
    }
}

TEST_CASE("a bus has its own gain, and can be read apart from the mix") {
    const std::vector<float> plain = knocked(Game(), 4000);
    const Game game;
    const TcBus bus{.size = sizeof bus, .gain_db = -20, .apart = 1};
    REQUIRE(tc_set_bus(game.engine, 3, &bus) == TC_OK);
    const TcBody other = second_bar(game);
    REQUIRE(tc_set_body_bus(game.engine, other, 3) == TC_OK);
    knock(game, other);
    CHECK(knocked(game, 4000) == plain);

    std::vector<float> stereo(2 * 4000, 1);
    tc_read_bus(game.engine, 3, stereo.data(), 4000);
    CHECK(rms(channel(stereo)) == Approx(0.1 * rms(plain)).epsilon(1e-4));
    tc_read_bus(game.engine, 4, stereo.data(), 4000);
    CHECK(peak(stereo) == 0);
}

TEST_CASE("occlusion follows the mass law, and glides") {
    const std::vector<float> open = knocked(Game(), 4800);
    const Game game;
    REQUIRE(tc_set_occlusion(game.engine, game.bar, 1) == TC_OK);
    const std::vector<float> hidden = knocked(game, 4800);
    for (const double hz : {500.0, 2000.0}) {
        CHECK(to_db(amplitude_at(hidden, hz) / amplitude_at(open, hz)) ==
              Approx(-15 - 10 * std::log10(1 + square(hz / 500))).margin(0.2));
    }
    REQUIRE(tc_set_occlusion(game.engine, game.bar, 0) == TC_OK);
    CHECK(peak(game.listen(480)) < 1.1 * peak(between(hidden, 0.09, 0.1)));
}

TEST_CASE("a host can ask for a room and for travel time, and take them away") {
    const Game game;
    const TcRoom room{.size = sizeof room, .sides = {8, 3, 6}, .t60 = 1.5F, .position = {0, -1.5F, 0}};
    REQUIRE(tc_set_room(game.engine, &room) == TC_OK);
    const std::vector<float> wet = knocked(game, 48000);
    CHECK(to_db(rms(between(wet, 0.8, 1)) / peak(wet)) > -55);
    REQUIRE(tc_set_room(game.engine, nullptr) == TC_OK);
    CHECK(peak(between(game.listen(14400), 0.2, 0.3)) == 0);

    REQUIRE(tc_set_propagation(game.engine, 1) == TC_OK);
    REQUIRE(tc_set_listener(game.engine, {0, 0, 99}, {}) == TC_OK);
    const std::vector<float> far = knocked(game, 19200);
    CHECK(peak(between(far, 0, 100 / sound_speed)) == 0);
    CHECK(peak(between(far, 0, 100 / sound_speed + 0.01)) > 0);
}

TEST_CASE("the sounding bodies are listed loudest first, at their levels") {
    const Game game;
    const std::array bodies{second_bar(game), second_bar(game), second_bar(game)};
    knock(game, bodies[0], 1);
    knock(game, bodies[1], 4);
    knock(game, bodies[2], 2);
    const std::vector<float> heard = game.listen(2048);
    std::array<TcSoundingBody, 2> loudest{};
    std::size_t count = 0;
    REQUIRE(tc_get_sounding_bodies(game.engine, loudest.data(), loudest.size(), &count) == TC_OK);
    CHECK(count == 3);
    CHECK((loudest[0].body == bodies[1] && loudest[1].body == bodies[2]));
    CHECK(loudest[0].level == Approx(rms(std::span(heard).last(256)) * 4 / 7).epsilon(0.1));
    static_cast<void>(game.listen(48000));
    REQUIRE(tc_get_sounding_bodies(game.engine, nullptr, 0, &count) == TC_OK);
    CHECK(count == 0);
}

TEST_CASE("the gentlest impact can be set lower than two ticks of free fall") {
    const Game game;
    for (const float gentlest : {0.0F, 0.35F, 0.25F}) {
        REQUIRE(tc_set_gentlest_impact(game.engine, gentlest) == TC_OK);
        REQUIRE(tc_begin_tick(game.engine, 1.0 / 60) == TC_OK);
        knock(game, 0, 0.3F);
        CHECK(game.statistics().blows == (gentlest == 0.25F ? 1 : 0));
    }
}

TEST_CASE("a bad setting is refused by name, and a struct may be longer only by zeros") {
    const Game game;
    const auto refused = [](TcResult result, const char* name) {
        CHECK(result == TC_BAD_ARGUMENT);
        CHECK_THAT(tc_last_error(), Catch::Contains(name));
    };
    struct {
        TcBus bus;
        std::uint64_t later;
    } grown{};
    refused(tc_set_bus(game.engine, 0, &grown.bus), "settings->size");
    grown.bus.size = sizeof grown;
    CHECK(tc_set_bus(game.engine, 0, &grown.bus) == TC_OK);
    refused(tc_set_bus(game.engine, TC_BUS_COUNT, &grown.bus), "bus");
    grown.later = 1;
    refused(tc_set_bus(game.engine, 0, &grown.bus), "later library");
    refused(tc_set_body_bus(game.engine, game.bar, TC_BUS_COUNT), "bus");
    refused(tc_set_time_scale(game.engine, 0), "scale");
    refused(tc_set_occlusion(game.engine, game.bar, NAN), "occlusion");
    refused(tc_set_gentlest_impact(game.engine, -1), "speed");
    TcRoom room{.size = sizeof room, .sides = {5, 0, 4}, .t60 = 19};
    refused(tc_set_room(game.engine, &room), "room->sides.y");
    room.sides.y = 1;
    refused(tc_set_room(game.engine, &room), "room->t60");
}

}  // namespace
}  // namespace tetrachord::test
