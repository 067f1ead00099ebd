// Scenes that no one means, and that someone will write.

#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"

namespace tetrachord::test {
namespace {

/// Lua, on one line, for `bar { ... }`: 0.4 m and 0.27 kg of aluminium that is cooked already.
std::string with_bars() {
    return with_balls + "function bar(t) t.mesh = [[" +
           (source_folder() / "tests/tetplay/fixtures/bar_version_1.tetc").string() +
           "]] return body(t) end ground { sound = 'none' } ";
}

struct Aftermath {
    std::vector<float> heard;
    sound::Statistics sound;
    float fastest = 0;  // m/s, of any body at any time
    std::size_t most_blows = 0;
};

/// Plays a script, which must run with no fault and no bad number, and stay under the limiter's ceiling.
Aftermath endure(const std::string& script, int ticks) {
    static const Workspace cache;
    Rehearsal rehearsal;
    must(rehearsal.open(with_bars() + script,
                        {.sound = {.max_voices = max_entities},
                         .cache = {.folder = cache / "cache", .tools = build_folder() / "bin"}}));
    Aftermath after;
    const Scene& scene = rehearsal.session->scene();
    bool finite = true;
    std::array<float, 1600> stereo{};
    for (int tick = 0; tick < ticks; ++tick) {
        must(rehearsal.run(1));
        rehearsal.session->engine().render(stereo);
        after.heard.insert(after.heard.end(), stereo.begin(), stereo.end());
        after.most_blows = std::max(after.most_blows, scene.impacts().size());
        for (const EntityId id : scene.entities()) {
            const Entity& entity = *scene.find(id);
            const float speed = length(scene.part(entity).velocity(scene, entity).linear);
            finite = finite && std::isfinite(speed + length(entity.pose.position));
            after.fastest = std::max(after.fastest, speed);
        }
    }
    after.sound = rehearsal.session->engine().statistics();
    CHECK(finite);
    CHECK(after.sound.voices_reset == 0);
    CHECK(std::ranges::all_of(after.heard, [](float sample) { return std::abs(sample) < 0.8913F; }));
    return after;
}

TEST_CASE("a scene beyond the limits is refused at its line, with the range") {
    const auto [script, cause] = GENERATE(table<std::string, std::string>({
        {"body { shape = 'sphere', size = 1e-6 }", "size"},
        {"bar { size = 1e-6 }", "size"},
        {"bar { velocity = { 1000, 0, 0 } }", "velocity"},
        {"bar { velocity = { 400, 400, 400 } }", "500 m/s"},
        {"bar { position = { 0 / 0, 0, 0 } }", "position"},
        {"bar { material = { base = 'steel', density = 1 / 0 } }", "density"},
        {"gravity { 0, 0 / 0, 0 }", "gravity"},
        {"local b = bar {} at(0.02, function() b.velocity = { 0, 1000, 0 } end)", "velocity"},
        {"local b = bar {} at(0.02, function() b:push { 0 / 0, 0, 0 } end)", "impulse"},
        {"bar { move = function(t) return { 0, 0 / 0, 0 } end }", "position"},
        {"body { shape = 'sphere', kind = 'soft', size = 1e-6 }", "size"},
        {"tap { velocity = { 0, -1000, 0 } }", "velocity"},
        {"water { min = { 0, 0, 0 }, max = { 1000, 1000, 1000 } }", "water"},
        {"bubble { radius = 1e-6 }", "radius"},
    }));
    INFO(script);
    Rehearsal rehearsal;
    Status status = rehearsal.open("\n" + with_bars() + script);
    if (status) status = rehearsal.run(4);
    REQUIRE_FALSE(status);
    CHECK_THAT(status.error().message(), Catch::Contains("scene.lua:2") && Catch::Contains(cause));
    CHECK_FALSE(status.error().remedy.empty());
}

TEST_CASE("bodies spawned inside each other part slowly, and no louder than they would fall") {
    const std::string script =
        GENERATE("for i = 1, 6 do bar { position = { 0, 0.005, 0 } } end",
                 "for i = 1, 6 do bar { position = { 0, 0.01, 0 }, rotation = { 40 * i, 30 * i, 0 } } end",
                 "bar { position = { 0, -0.1, 0 } }",
                 "ball { shape = 'box', size = 1, fixed = true } bar { position = { 0, 0.4, 0 } }");
    INFO(script);
    const Aftermath after = endure("listener { position = { 0, 1, 2 } } " + script, 40);
    CHECK(after.fastest < 3);
    CHECK(after.sound.peak_before_limiter < 1);
}

TEST_CASE("a body of 1 km, or a million times the mass of what it lands on, stays slow") {
    const std::string script = GENERATE(
        "body { shape = 'box', size = 1000, modes = 2, tolerance = 0.3, tets = 24, position = { 0, 500.1, "
        "-600 } }",
        "bar { position = { 0, 0.005, 0 } } ball { shape = 'box', size = 3.25, position = { 0, 1.7, 0 } }",
        "bar { position = { 0, 0.005, 0 } } ball { size = 4e-4, position = { 0, 0.1, 0 } }");
    INFO(script);
    const Aftermath after = endure(script, 60);
    CHECK(after.most_blows > 0);
    CHECK(after.fastest < 5);
}

TEST_CASE("a shot at the highest speed, or a push far beyond it, is held to the limits") {
    const std::string script =
        GENERATE("bar { position = { 0, 1, 0 }, velocity = { 0, -500, 0 }, spin = { 0, 0, 5000 } }",
                 "local b = bar { position = { 0, 1, 0 } } b:push({ 0, -1e6, 0 }, { 0.1, 1, 0 })");
    INFO(script);
    const Aftermath after = endure(script, 30);
    CHECK(after.most_blows > 0);
    CHECK(after.fastest <= Approx(physics::max_speed));
}

TEST_CASE("ten thousand balls that land in one tick are all reported") {
    const Aftermath after = endure(
        "for i = 0, 9999 do ball { size = 0.01, position = { i % 100 / 10, 0.01, i // 100 / 10 }, "
        "velocity = { 0, -1, 0 } } end",
        2);
    CHECK(after.most_blows >= 10'000);
    CHECK(after.fastest < 1.1F);
}

}  // namespace
}  // namespace tetrachord::test
