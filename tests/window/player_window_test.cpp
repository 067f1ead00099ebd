#include "runtime/tetplay/launch.hpp"
#include "tests/support/catch.hpp"
#include "tests/window/listening.hpp"

namespace tetrachord::test {
namespace {

Blob await_blob(Desk& desk, Hue hue, const std::string& what,
                const std::function<bool(Vec2 centre)>& placed) {
    Blob blob;
    desk.await(what, [&] {
        blob = blob_of(desk.screen(), hue);
        return blob.pixels > 20 && placed(blob.centre);
    });
    return blob;
}

/// Of the right channel over the left, just now.
double balance_db(const Desk& desk) {
    const std::vector<float> played = desk.played(0.1);
    if (played.empty() || peak(played) < 1e-3) return 0;
    return to_db(rms(channel(played, 1)) / rms(channel(played, 0)));
}

/// The overlay is hidden, as it would cover so small a window.
void start_scene(Desk& desk, const std::string& script) {
    desk.work.write("scene.lua", script);
    desk.start({"tetplay", "scene.lua", "--cache", "cache"});
    desk.send("key h");
}

}  // namespace

TEST_CASE("flying past a source moves it across the picture and the stereo image") {
    Desk desk({320, 200});
    start_scene(desk, R"(
        camera { position = { -1, 1, 1 }, look_at = { -1, 1, 0 }, field_of_view = 100 }
        oscillator { frequency = 500, position = { 0, 1, 0 } }
        body { shape = "box", size = { 0.3, 0.3, 0.01 }, colour = "#ff0000", material = "rubber", sound = "none",
               position = { 0, 1, 0 }, fixed = true }
    )");
    await_blob(desk, Hue::red, "the source on the right", [](Vec2 centre) { return centre.x > 0.7F; });
    desk.await("sound from the right", [&] { return balance_db(desk) > 3; });

    // Taps cannot overshoot on a slow machine, as a held key would.
    desk.await("the source on the left", [&] {
        const Blob blob = blob_of(desk.screen(), Hue::red);
        if (blob.pixels > 20 && blob.centre.x < 0.3F) return true;
        desk.send("keydown d sleep 0.15 keyup d");
        return false;
    });
    desk.await("sound from the left", [&] { return balance_db(desk) < -3; });

    desk.send(desk.move_to({0.9F, 0.5F}) + "mousedown 3" + desk.move_to({0.55F, 0.5F}) + "mouseup 3");
    desk.await("sound from the right, after turning left", [&] { return balance_db(desk) > 3; });
    CHECK(desk.quit().succeeded());
}

TEST_CASE("a shot at the pointer hits its target, which sounds") {
    Desk desk({320, 200});
    start_scene(desk, R"(
        gravity { 0, 0, 0 }
        camera { position = { 0, 0, 1 }, look_at = { 0, 0, 0 } }
        local target = body { shape = "box", size = { 0.06, 0.3, 0.01 }, material = "steel", modes = 3, tets = 60,
                              colour = "#ff0000", glow = 1, position = { 0.3, 0, 0 }, fixed = true }
        on_impact(function() target.colour = "#00ff00" end)
        on_key("mouse_left", "shoot", function()
            local eye, direction = aim()
            body { shape = "sphere", size = 0.02, sound = "none", position = eye, velocity = direction * 4 }
        end)
    )");
    const Blob target = await_blob(desk, Hue::red, "the target", [](Vec2 centre) { return centre.x > 0.6F; });
    CHECK(peak(desk.played()) < 1e-4);
    desk.send(desk.move_to(target.centre) + "click 1");
    await_blob(desk, Hue::green, "the hit", [](Vec2) { return true; });

    // A thin free bar rings at 1.028 sqrt(E / density) thickness / length^2.
    const Asset cooked = must(load_asset(std::filesystem::directory_iterator(desk.work / "cache")->path()));
    const double hz = cooked.modes.frequencies_hz.front();
    CHECK(hz == Approx(1.028 * std::sqrt(cooked.material.young / cooked.material.density) * 0.01 / 0.09)
                    .epsilon(0.02));
    CHECK(pitch_near(await_tone(desk, hz), hz) == Approx(hz).epsilon(0.003));
    CHECK(desk.quit().succeeded());
}

TEST_CASE("a body can be grabbed and carried, and time can be paused, stepped and reset") {
    Desk desk({320, 200});
    start_scene(desk, R"(
        gravity { 0, 0, 0 }
        camera { position = { 0, 0, 1 }, look_at = { 0, 0, 0 } }
        local ball = body { shape = "sphere", size = 0.12, material = "rubber", colour = "#ff0000", sound = "none",
                            position = { -0.3, 0, 0 } }
        on_key("space", "send it down", function() ball:set { position = { 0, 0.3, 0 }, velocity = { 0, -12, 0 } } end)
    )");
    const auto at_start = [](Vec2 centre) { return distance(centre, Vec2(0.27F, 0.5F)) < 0.03F; };
    const Blob ball = await_blob(desk, Hue::red, "the ball", at_start);
    const Vec2 goal(0.7F, 0.3F);
    desk.send(desk.move_to(ball.centre) + "mousedown 1" + desk.move_to(goal));
    await_blob(desk, Hue::red, "the ball to follow the hand",
               [&](Vec2 centre) { return distance(centre, goal) < 0.06F; });
    desk.send("mouseup 1 key r");
    await_blob(desk, Hue::red, "the reset", at_start);

    // A tick takes it 0.2 m, and the picture is 0.83 m high.
    desk.send("key p");
    desk.send("sleep 0.3 key space");
    for (const float height : {0.1F, -0.1F}) {
        desk.send("key n");
        await_blob(desk, Hue::red, "one step",
                   [&](Vec2 centre) { return distance(centre, Vec2(0.5F, 0.5F - height / 0.83F)) < 0.03F; });
    }
    CHECK(desk.quit().succeeded());
}

TEST_CASE("the menu starts a demo and is come back to, on a dense screen too") {
    Desk desk({640, 400});
    desk.start({"tetplay"}, {"TETRACHORD_SCALE=2"});
    const auto titled = [&](const std::string& title) {
        desk.await("the title " + title, [&] { return desk.send("getwindowname WINDOW") == title + "\n"; });
    };
    desk.send("key Down key Down key Return");
    titled("bowl - tetplay");
    desk.send("key Escape");
    titled("tetplay");
    CHECK(desk.quit().succeeded());
}

TEST_CASE("in the playground, each kind of shot lands on the bell that is pointed at") {
    const std::unique_ptr<Session> session = must(launch({.scene = "playground"}, false));
    Scene& scene = session->scene();
    const EntityId bell = scene.named("bell");
    scene.aim_direction = scene.find(bell)->pose.position - scene.camera().pose.position;
    for (const auto& [key, name] :
         {std::pair{"1", "steel"}, {"2", "glass"}, {"3", "wood"}, {"4", "rubber"}, {"5", "jelly"}}) {
        session->key(key, true);
        session->key("mouse_left", true);
        session->key("mouse_left", false);
        bool hit = false;
        for (int tick = 0; tick < 30; ++tick) {
            must(session->tick());
            for (const EntityImpact& impact : scene.impacts()) {
                hit = hit || (std::minmax(impact.a, impact.b) == std::minmax(bell, scene.named(name)));
            }
        }
        INFO(name);
        CHECK(hit);
    }
}

TEST_CASE("a screenshot and a video need no display, and the video holds the picture and the sound") {
    const Workspace work;
    work.write("scene.lua", R"(
        camera { position = { 0, 0, 1 }, look_at = { 0, 0, 0 } }
        gravity { 0, 0, 0 }
        oscillator { frequency = 500 }
        body { shape = "sphere", size = 0.2, material = "rubber", colour = "#ff0000", sound = "none",
               position = { -0.3, 0, 0 }, velocity = { 1.2, 0, 0 } }
    )");
    work.run_ok({"env", "-u", "DISPLAY", program_path("tetplay").string(), "scene.lua", "--seconds", "0.5",
                 "--width", "161", "--height", "100", "--screenshot", "last.png", "--video",
                 "a clip: 1.mp4"});
    CHECK(blob_of(must(render::load_image(work / "last.png")), Hue::red).centre.x ==
          Approx(0.72).margin(0.03));

    const std::string raw = work.run_ok({"ffmpeg", "-i", "file:a clip: 1.mp4", "-vn", "-ac", "1", "-f",
                                         "f32le", "-", "-frames:v", "1", "first.png"});
    CHECK(blob_of(must(render::load_image(work / "first.png")), Hue::red).centre.x ==
          Approx(0.29).margin(0.03));
    const Signal sound(reinterpret_cast<const float*>(raw.data()), raw.size() / sizeof(float));
    CHECK(sound.size() == Approx(24000).margin(2048));
    CHECK(pitch_near(sound, 500) == Approx(500).epsilon(0.002));
}

}  // namespace tetrachord::test
