#include <thread>

#include "runtime/sound/wav.hpp"
#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

namespace {

/// Ticks, whatever the script's faults, until something has happened.
bool tick_until(Session& session, const std::function<bool()>& happened) {
    for (int tick = 0; tick < 20000 && !happened(); ++tick) {
        std::ignore = session.tick();
        std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
    return happened();
}

}  // namespace

TEST_CASE("saving a script reloads it, and a broken save leaves the old scene running") {
    Rehearsal rehearsal;
    must(rehearsal.open(with_balls + "ball { name = 'old' }", {.live = true}));
    Session& session = *rehearsal.session;
    must(rehearsal.run(30));
    const VoiceId old_voice = rehearsal.entity("old").voice_id();

    rehearsal.work.write("scene.lua", "ball {{");
    REQUIRE(tick_until(session, [&] { return session.problem().has_value(); }));
    CHECK(session.scene().time() > 0.5);
    CHECK(session.generation() == 0);

    rehearsal.work.write("scene.lua", with_balls + "ball { name = 'new' } at(0.1, error) at(0.2, print)");
    REQUIRE(tick_until(session, [&] { return session.generation() == 1; }));
    CHECK_FALSE(session.problem());
    CHECK_FALSE(session.engine().contains(old_voice));

    REQUIRE(tick_until(session, [&] { return session.scene().time() > 0.5; }));
    CHECK(session.problem());
    CHECK(rehearsal.printed.empty());
    CHECK(rehearsal.entity("new").pose.position.y < -1);
    CHECK(session.generation() == 1);
}

TEST_CASE("a live scene runs on while a mesh cooks, and reloads when the mesh is saved") {
    Rehearsal rehearsal;
    const Workspace& work = rehearsal.work;
    // The real tetconvert, whose cook is held back until the test lets it go.
    work.write("tools/tetconvert",
               "#!/bin/sh\ncd \"$(dirname \"$0\")\"\nuntil [ -e go ] || [ $4 = --scan ]; do sleep 0.02; "
               "done\nexec ./real \"$@\"\n");
    std::filesystem::permissions(work / "tools/tetconvert", std::filesystem::perms::owner_all);
    std::filesystem::create_symlink(program_path("tetconvert"), work / "tools/real");
    work.write("bar.obj", to_obj(box_surface({0.2, 0.02, 0.01})));
    must(rehearsal.open(
        "at(0.1, function() body { mesh = 'bar.obj', modes = 1, tolerance = 0.3, origin = { 0, 1, 0 } } end)",
        {.live = true, .cache = {.tools = work / "tools"}}));
    Session& session = *rehearsal.session;

    REQUIRE(tick_until(session, [&] { return !session.progress().empty() && session.scene().time() > 1; }));
    CHECK_THAT(session.progress(), Catch::StartsWith("cooking bar.obj (1 of 1)"));
    CHECK_FALSE(rehearsal.entity("bar").asset);
    work.write("tools/go", "");
    REQUIRE(tick_until(session, [&] { return rehearsal.entity("bar").asset != nullptr; }));
    CHECK(rehearsal.entity("bar").pose.position.y == Approx(1).margin(0.01));

    work.write("bar.obj", to_obj(box_surface({0.1, 0.02, 0.01})) + "\n");
    REQUIRE(tick_until(session, [&] { return session.generation() == 1 && session.scene().time() > 0.2; }));
    REQUIRE(tick_until(session, [&] { return rehearsal.entity("bar").asset != nullptr; }));
    CHECK(rehearsal.entity("bar").asset->facts.volume == Approx(2e-5));
    CHECK_FALSE(session.problem());
}

TEST_CASE("slow motion spreads a tick's sound over the beats that it lasts") {
    Rehearsal rehearsal;
    rehearsal.work.write("step.wav", must(sound::encode_wav({48000, 1, std::vector<float>(480, 0.25F)})));
    must(rehearsal.open("at(0.0567, function() player { file = 'step.wav' } end)"));
    Session& session = *rehearsal.session;
    constexpr std::size_t beat_samples = 2 * default_sample_rate / ticks_per_second;
    std::vector<float> stereo(20 * beat_samples);
    for (std::size_t beat = 0; beat < 20; ++beat) {
        if (beat % 4 == 0) must(session.tick(4));
        if (beat % 4 != 0) session.hold(true);
        session.engine().render(std::span(stereo).subspan(beat * beat_samples, beat_samples));
    }
    const auto onset = (std::ranges::find_if(stereo, [](float x) { return x > 0.05F; }) - stereo.begin()) / 2;
    CHECK(onset - sound::latency_frames == Approx(4 * 0.0567 * default_sample_rate).margin(24));
}
