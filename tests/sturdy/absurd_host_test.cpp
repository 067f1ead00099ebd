// What a game with a broken solver sends through the C API.
#include <map>

#include "runtime/base/random.hpp"
#include "tests/sound/game.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

/// Whatever has been reported is heard under the limiter's ceiling, and is over within three seconds.
void check_it_passes(const Game& game) {
    const std::vector<float> heard = game.listen(3 * 48000);
    CHECK(std::ranges::all_of(heard, [](float sample) { return std::abs(sample) < 0.8913F; }));
    CHECK(peak(between(heard, 2.9, 3)) == 0);
    CHECK(game.statistics().voices_running == 0);
}

/// Spoils each of `numbers` in turn.
void check_each_is_refused(std::initializer_list<float*> numbers, const std::function<TcResult()>& call) {
    for (int index = 0; float* number : numbers) {
        for (const float bad : {NAN, INFINITY, -INFINITY}) {
            CAPTURE(index, bad);
            const float good = std::exchange(*number, bad);
            CHECK(call() == TC_BAD_ARGUMENT);
            *number = good;
        }
        ++index;
    }
}

TEST_CASE("a NaN or an infinity in any argument is refused, and leaves no trace in the sound") {
    const Game game({.offline = 1});
    const Game twin({.offline = 1});
    for (const Game* each : {&game, &twin}) REQUIRE(tc_begin_tick(each->engine, 0.02) == TC_OK);
    TcEngine* engine = game.engine;

    TcImpact impact = game.under_bar(2);
    check_each_is_refused({&impact.point.x, &impact.normal.y, &impact.impulse, &impact.speed, &impact.mass,
                           &impact.restitution, &impact.time},
                          [&] { return game.report(impact); });
    TcContact contact{.a = game.bar, .normal = {0, 1, 0}, .load = 1, .slip_speed = 1};
    check_each_is_refused(
        {&contact.point.z, &contact.normal.x, &contact.load, &contact.slip_speed, &contact.roll_speed},
        [&] { return tc_report_contact(engine, &contact); });
    TcBubble bubble{.radius = 0.003F};
    check_each_is_refused({&bubble.position.y, &bubble.radius, &bubble.depth, &bubble.speed, &bubble.time},
                          [&] { return tc_report_bubble(engine, &bubble); });
    TcBodySettings body{};
    TcBody made = 0;
    check_each_is_refused({&body.position.x, &body.rotation.w, &body.young, &body.roughness, &body.mass},
                          [&] { return tc_create_body(engine, &body, &made); });
    check_each_is_refused({&body.position.x, &body.rotation.y},
                          [&] { return tc_set_pose(engine, game.bar, body.position, body.rotation); });
    check_each_is_refused({&body.position.x, &body.rotation.y},
                          [&] { return tc_set_listener(engine, body.position, body.rotation); });
    float gain = 1;
    float pitch = 1;
    float decay = 1;
    float brightness = 0;
    check_each_is_refused({&gain, &pitch, &decay, &brightness},
                          [&] { return tc_set_controls(engine, game.bar, gain, pitch, decay, brightness); });
    check_each_is_refused({&gain}, [&] { return tc_set_gain(engine, gain); });
    check_each_is_refused({&gain}, [&] { return tc_begin_tick(engine, gain); });

    for (const Game* each : {&game, &twin}) REQUIRE(each->report(each->under_bar(2)) == TC_OK);
    const std::vector<float> heard = game.listen(4800);
    CHECK(peak(heard) > 0);
    CHECK((heard == twin.listen(4800)));
}

TEST_CASE(
    "an impact at 1,000 m/s, or by a mass a million times greater or smaller, is limited and dies away") {
    const Game game;
    TcImpact impact = game.under_bar(0);
    std::tie(impact.speed, impact.mass) =
        GENERATE(table<float, float>({{1000, 1}, {1, 2.5e6F}, {1, 2.5e-6F}}));
    CAPTURE(impact.speed, impact.mass);
    REQUIRE(game.report(impact) == TC_OK);
    check_it_passes(game);
    CHECK(game.statistics().peak > 0);
}

TEST_CASE(
    "an impact far beyond any that a body could bear is dropped, and the body sounds again afterwards") {
    const Game game;
    REQUIRE(game.report({.a = game.bar, .normal = {0, 1, 0}, .speed = 1000, .mass = 2.5e6F}) == TC_OK);
    check_it_passes(game);
    REQUIRE(game.report(game.under_bar(1)) == TC_OK);
    CHECK(peak(game.listen(4800)) > 0);
}

TEST_CASE("a scrape at 1,000 m/s under a thousand tonnes, with the listener inside the body, is limited") {
    const Game game;
    REQUIRE(tc_set_listener(game.engine, {0, 0, -1}, {}) == TC_OK);
    const TcContact contact{.a = game.bar, .normal = {0, 1, 0}, .load = 1e7F, .slip_speed = 1000};
    REQUIRE(tc_report_contact(game.engine, &contact) == TC_OK);
    check_it_passes(game);
    CHECK(game.statistics().peak > 0);
}

TEST_CASE("a crowd of impacts in one tick is heard, or refused once the queue is full") {
    const auto [bodies, impacts] = GENERATE(table<int, int>({{1, 10'000}, {1000, 10'000}, {100, 20'000}}));
    CAPTURE(bodies, impacts);
    const Game game({.offline = 1});
    std::vector<TcBody> crowd(bodies);
    const TcBodySettings settings{.model = game.model, .position = {0, 0, -1}};
    for (TcBody& body : crowd) tc_create_body(game.engine, &settings, &body);
    REQUIRE(tc_begin_tick(game.engine, 1.0 / 60) == TC_OK);

    Random random(1);
    std::map<TcResult, int> results;
    for (int i = 0; i < impacts; ++i) {
        ++results[game.report({.a = crowd[i % bodies],
                               .point = {0.4F * random.uniform() - 0.2F, -0.01F, -1},
                               .normal = {0, 1, 0},
                               .speed = 1 + random.uniform(),
                               .mass = 0.01F})];
    }
    CHECK(results[TC_OK] == std::min(impacts, 16384));
    CHECK(results[TC_FULL] == impacts - results[TC_OK]);
    CHECK(std::cmp_equal(game.statistics().events_dropped, results[TC_FULL]));
    check_it_passes(game);
    CHECK(game.statistics().peak > 0.01F);
}

}  // namespace
}  // namespace tetrachord::test
