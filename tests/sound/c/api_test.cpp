#include "runtime/base/random.hpp"
#include "tests/sound/game.hpp"
#include "tests/sound/studio.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

TEST_CASE("an impact by speed and mass sounds as the same one by impulse") {
    const Game by_impulse;
    TcImpact impact = by_impulse.under_bar(0.003F);
    impact.mass = 0.001F;
    impact.restitution = 0.5F;
    REQUIRE(by_impulse.report(impact) == TC_OK);
    const Game by_speed;
    impact.a = by_speed.bar;
    impact.impulse = 0;
    impact.speed = 2;
    REQUIRE(by_speed.report(impact) == TC_OK);

    const std::vector<float> heard = by_impulse.listen(4800);
    CHECK(pitch_near(heard, 500) == Approx(by_impulse.info.lowest_hz).epsilon(1e-3));
    CHECK(rms(by_speed.listen(4800)) == Approx(rms(heard)).epsilon(1e-4));
}

TEST_CASE("events in world space follow the body's pose") {
    const Game game;
    REQUIRE(tc_set_pose(game.engine, game.bar, {5, 0, 0}, {0, 0, 1, 1}) ==
            TC_OK);  // on end, with its top to the left
    REQUIRE(game.report({.a = game.bar, .point = {4.99F, 0.1F, 0}, .normal = {1, 0, 0}, .impulse = 1}) ==
            TC_OK);
    const std::vector<float> heard = game.listen(9600);
    CHECK(amplitude_at(heard, 500) < 0.01 * amplitude_at(heard, 2000));  // it lands on the first mode's node
}

TEST_CASE("a mono body is left out of the mix, and is what the mix would have had") {
    const Game mixed;
    const Game alone({}, 1);
    for (const Game* game : {&mixed, &alone}) REQUIRE(game->report(game->under_bar(0.01F)) == TC_OK);
    const std::vector<float> expected = mixed.listen(2000);
    CHECK(peak(alone.listen(2000)) == 0);
    std::vector<float> mono(2000);
    tc_read_body(alone.engine, alone.bar, mono.data(), mono.size());
    CHECK(peak(expected) > 0);
    for (std::size_t i = 0; i < mono.size(); ++i) mono[i] -= expected[i];
    CHECK(peak(mono) < 1e-5 * peak(expected));
}

TEST_CASE("a jittery solver at any tick rate gives one impact for each landing, and silence at rest") {
    const int rate = GENERATE(20, 30, 60, 144, 500);
    const int stacked = GENERATE(1, 10);
    const Game game;
    Random random(rate);
    const float weight = game.info.mass * 9.81F / static_cast<float>(rate);
    std::vector<float> heard;
    float owed = 0;
    for (int tick = 0; tick < 6 * rate; ++tick) {
        REQUIRE(tc_begin_tick(game.engine, 1.0 / rate) == TC_OK);
        // The load comes in uneven shares over four points, and now and then a tick late.
        owed += weight * static_cast<float>(stacked) * random.uniform(0.75F, 1.25F);
        if (tick == 0 || tick == 2 * rate) owed += game.info.mass * 4 * static_cast<float>(stacked);
        const bool misses = tick % 7 == 5 && tick != 2 * rate;
        for (int point = 0; point < 4 && !misses; ++point) {
            const float share = point == 3 ? owed : owed * random.uniform(0.1F, 0.5F);
            owed -= share;
            REQUIRE(game.report(game.under_bar(share)) == TC_OK);
        }
        const TcContact resting{.a = game.bar,
                                .point = {0, -0.01F, -1},
                                .normal = {0, 1, 0},
                                .load = weight * rate,
                                .slip_speed = random.uniform(0, 0.008F)};
        REQUIRE(tc_report_contact(game.engine, &resting) == TC_OK);
        heard = game.listen(48000 / rate);
        if (tick == 2 * rate - 1) CHECK(game.statistics().blows == 1);
    }
    CHECK(game.statistics().blows == 2);
    CHECK(peak(heard) == 0);
    CHECK(game.statistics().voices_running == 0);
}

TEST_CASE("a scrape reported at a slow tick has no gaps") {
    const Game game({.offline = 1});
    for (int tick = 0; tick < 10; ++tick) {
        tc_begin_tick(game.engine, 0.1);
        const TcContact scrape{.a = game.bar,
                               .point = {0.2F, -0.01F, -1},
                               .normal = {0, 1, 0},
                               .load = 2000,
                               .slip_speed = 0.3F};
        REQUIRE(tc_report_contact(game.engine, &scrape) == TC_OK);
    }
    const std::vector<float> heard = game.listen(48000);
    double early = 0;
    double late = 0;
    for (int tick = 1; tick < 10; ++tick) {
        early += rms(between(heard, 0.1 * tick + 0.02, 0.1 * tick + 0.04));
        late += rms(between(heard, 0.1 * tick + 0.08, 0.1 * tick + 0.1));
    }
    CHECK(to_db(late / early) == Approx(0).margin(3));
}

TEST_CASE("a reported bubble rings at Minnaert's frequency") {
    const Game game;
    TcBubble bubble{.position = {0, 0, -1}, .radius = 0.003F, .depth = 0.3F};
    REQUIRE(tc_report_bubble(game.engine, &bubble) == TC_OK);
    CHECK(pitch_near(game.listen(2400), 1000, 0.3) == Approx(3.287 / 0.003).epsilon(0.02));
    bubble.radius = 0;
    CHECK(tc_report_bubble(game.engine, &bubble) == TC_BAD_ARGUMENT);
}

TEST_CASE("stale handles, bad numbers and full pools are refused, with a reason") {
    const Game game({.max_models = 1, .max_bodies = 1, .max_events = 16});
    TcModel model = 1;
    CHECK(tc_load_model(game.engine, "v 0 0 0", 7, &model) == TC_BAD_MODEL);
    CHECK_THAT(tc_last_error(), Contains("not a cooked"));
    CHECK(model == 0);

    CHECK(game.report(game.under_bar(NAN)) == TC_BAD_ARGUMENT);
    CHECK(game.report({.a = game.bar, .impulse = 1}) == TC_BAD_ARGUMENT);
    CHECK(tc_set_pose(game.engine, game.bar, {INFINITY, 0, 0}, {}) == TC_BAD_ARGUMENT);
    CHECK(tc_set_controls(game.engine, game.bar, 1, 0, 1, 0) == TC_BAD_ARGUMENT);
    CHECK(tc_report_impact(game.engine, nullptr) == TC_BAD_ARGUMENT);
    CHECK(tc_begin_tick(nullptr, 0.01) == TC_BAD_ARGUMENT);
    for (int i = 0; i < 16; ++i) REQUIRE(game.report(game.under_bar(1)) == TC_OK);
    CHECK(game.report(game.under_bar(1)) == TC_FULL);

    const TcBodySettings mute{};
    TcBody second = 0;
    CHECK(tc_create_body(game.engine, &mute, &second) == TC_FULL);
    CHECK(tc_release_model(game.engine, game.model) == TC_OK);
    CHECK(tc_release_model(game.engine, game.model) == TC_BAD_HANDLE);
    CHECK(peak(game.listen(4800)) > 0);  // the body has kept its model
    CHECK(tc_destroy_body(game.engine, game.bar) == TC_OK);
    CHECK(peak(between(game.listen(24000), 0.4, 0.5)) == 0);
    CHECK(tc_create_body(game.engine, &mute, &second) == TC_OK);
    CHECK(game.report(game.under_bar(1)) == TC_BAD_HANDLE);
    CHECK(tc_destroy_body(game.engine, ~TcBody{0}) == TC_BAD_HANDLE);
}

TEST_CASE("a handle of another kind, of another engine or of a dead one is refused") {
    TcBody dead = 0;
    {
        const Game gone;
        dead = gone.bar;
    }
    const Game game({}, 1);
    const Game other;
    REQUIRE(game.report(game.under_bar(1)) == TC_OK);
    std::ignore = game.listen(2000);
    std::vector<float> mono(2000);
    for (const TcBody wrong : {dead, other.bar, game.model}) {
        CHECK(tc_set_pose(game.engine, wrong, {}, {}) == TC_BAD_HANDLE);
        CHECK(game.report({.a = game.bar, .b = wrong, .normal = {0, 1, 0}, .impulse = 1}) == TC_BAD_HANDLE);
        CHECK_THAT(tc_last_error(), Catch::StartsWith("impact->b "));
        CHECK(tc_destroy_body(game.engine, wrong) == TC_BAD_HANDLE);
        tc_read_body(game.engine, wrong, mono.data(), mono.size());
        CHECK(peak(mono) == 0);
    }
    CHECK_THAT(tc_last_error(), Contains("is a model"));
    for (const TcModel wrong : {other.model, game.bar})
        CHECK(tc_release_model(game.engine, wrong) == TC_BAD_HANDLE);
    tc_read_body(game.engine, game.bar, mono.data(), mono.size());
    CHECK(peak(mono) > 0);
}

TEST_CASE("reports that find the queue full leave no trace, and can be made again") {
    const Game game({.max_events = 16, .offline = 1});
    const Game twin({.max_events = 16, .offline = 1});
    const TcContact scrape{
        .a = game.bar, .point = {0.2F, -0.01F, -1}, .normal = {0, 1, 0}, .load = 2000, .slip_speed = 0.3F};
    const TcBubble bubble{.position = {0, 0, -1}, .radius = 0.003F};
    const auto on_both = [&](int times, auto&& call) {
        for (int i = 0; i < times; ++i) REQUIRE((call(game) == TC_OK && call(twin) == TC_OK));
    };
    const auto fill = [](const Game& each) { return tc_set_gain(each.engine, 0); };
    on_both(1, [](const Game& each) { return tc_begin_tick(each.engine, 0.1); });
    on_both(13, fill);
    CHECK(tc_report_contact(game.engine, &scrape) == TC_FULL);  // it takes six places
    on_both(3, fill);
    CHECK(game.report(game.under_bar(20)) == TC_FULL);
    CHECK(tc_report_bubble(game.engine, &bubble) == TC_FULL);
    CHECK(game.statistics().blows == 0);
    CHECK(game.statistics().events_dropped == 3);
    CHECK((game.listen(512) == twin.listen(512)));

    CHECK(game.report({.a = game.bar, .normal = {0, 1, 0}, .impulse = 1e9F, .mass = 1e-3F}) ==
          TC_BAD_ARGUMENT);
    on_both(1, [](const Game& each) { return each.report(each.under_bar(20)); });
    on_both(1, [&](const Game& each) { return tc_report_bubble(each.engine, &bubble); });
    const std::vector<float> heard = game.listen(9600);
    CHECK(peak(heard) > 0);
    CHECK((heard == twin.listen(9600)));
    CHECK(game.statistics().blows == 1);
}

TEST_CASE("after a pause in the audio, what was struck is not heard and what was set holds") {
    const int paused_ticks = GENERATE(45, 200, 610);
    const Game game;
    const auto tick = [&] { REQUIRE(tc_begin_tick(game.engine, 1.0 / 60) == TC_OK); };
    TcImpact knock = game.under_bar(0);
    knock.speed = 1;
    knock.mass = 0.001F;
    for (int i = 0; i < paused_ticks; ++i) {
        tick();
        REQUIRE(game.report(knock) == TC_OK);
        REQUIRE(tc_set_controls(game.engine, game.bar, 1, i + 1 < paused_ticks ? 1 : 1.5F, 1, 0) == TC_OK);
    }
    for (int i = 0; i < 40; ++i) {
        tick();
        REQUIRE(peak(game.listen(800)) == 0);
    }
    CHECK(std::cmp_equal(game.statistics().events_dropped, paused_ticks));

    tick();
    REQUIRE(game.report(knock) == TC_OK);
    const std::vector<float> heard = game.listen(9600);
    CHECK(peak(between(heard, 0, 0.05)) > 0);  // with no delay left over
    CHECK(amplitude_at(heard, 750) > 5 * amplitude_at(heard, 500));
}

TEST_CASE("when the clock catches up after a short pause, no setting undoes a later one") {
    const Game game;
    for (int i = 0; i < 200; ++i) {
        REQUIRE(tc_begin_tick(game.engine, 1.0 / 60) == TC_OK);
        // The lead of 0.4 s is cut at tick 120.
        if (i <= 125) REQUIRE(tc_set_controls(game.engine, game.bar, i < 125 ? 0 : 1, 1, 1, 0) == TC_OK);
        if (i >= 24) std::ignore = game.listen(800);
    }
    REQUIRE(game.report(game.under_bar(5)) == TC_OK);
    CHECK(peak(game.listen(9600)) > 0);
    CHECK(game.statistics().events_dropped == 0);
}

TEST_CASE("an error names the argument") {
    const Game game;
    const auto names = [](TcResult result, const std::string& name) {
        CHECK(result == TC_BAD_ARGUMENT);
        CHECK_THAT(tc_last_error(), Catch::StartsWith(name + " "));
    };
    TcEngine* engine = nullptr;
    const TcSettings settings{.max_events = 3};
    names(tc_create(&settings, &engine), "settings->max_events");
    names(tc_begin_tick(nullptr, 0.01), "engine");
    names(tc_begin_tick(game.engine, 2), "seconds");
    names(tc_get_statistics(game.engine, nullptr), "statistics");
    names(tc_set_gain(game.engine, 500), "decibels");
    names(tc_set_listener(game.engine, {NAN, 0, 0}, {}), "position");
    names(tc_set_pose(game.engine, game.bar, {}, {NAN, 0, 0, 1}), "rotation");
    names(tc_set_controls(game.engine, game.bar, 1, 1, 0, 0), "decay");
    TcBody made = 0;
    const TcBodySettings body{.roughness = 2};
    names(tc_create_body(game.engine, &body, &made), "settings->roughness");
    names(game.report({.a = game.bar, .impulse = 1}), "impact->normal");
    names(game.report({.point = {0, NAN, 0}, .normal = {0, 1, 0}}), "impact->point");
    names(game.report({.normal = {0, 1, 0}, .restitution = 2}), "impact->restitution");
    const TcContact contact{.normal = {0, 1, 0}, .roll_speed = -1};
    names(tc_report_contact(game.engine, &contact), "contact->roll_speed");
    const TcBubble bubble{.radius = 1};
    names(tc_report_bubble(game.engine, &bubble), "bubble->radius");
}

}  // namespace
}  // namespace tetrachord::test
