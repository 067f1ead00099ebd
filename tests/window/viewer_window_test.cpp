#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/window/listening.hpp"

namespace tetrachord::test {
namespace {

void put_green_bar(const Desk& desk, const Path& name, const std::vector<double>& frequencies_hz) {
    Material material = plain_steel();
    material.colour = {0.1F, 0.9F, 0.1F};
    material.loss = 1e-3;
    must(save_asset(desk.work / name, ringing_asset(frequencies_hz, material)));
}

Blob await_green(Desk& desk, const std::function<bool(const Blob&)>& wanted) {
    Blob blob;
    desk.await("the bar to be seen as it should",
               [&] { return wanted(blob = blob_of(desk.screen(), Hue::green)); });
    return blob;
}

}  // namespace

TEST_CASE("in tetview, a click on the object sounds its partials, and drags move the camera in silence") {
    Desk desk({320, 240});
    put_green_bar(desk, "bar.tetc", {700, 1900, 3100});
    desk.start({"tetview", "bar.tetc", "--no-panels"});
    const Blob whole = await_green(desk, [](const Blob& blob) { return blob.pixels > 1000; });

    desk.send(desk.move_to({0.05F, 0.05F}) + "click 1 click --repeat 3 --delay 1 5");
    const Blob far = await_green(desk, [&](const Blob& blob) { return blob.pixels < 0.5 * whole.pixels; });
    desk.send(desk.move_to(far.centre) + "mousedown 3" + desk.move_to(far.centre + Vec2(0, 0.25F)) +
              "mouseup 3");
    const Blob panned =
        await_green(desk, [&](const Blob& blob) { return blob.centre.y > far.centre.y + 0.2F; });
    desk.send(desk.move_to(panned.centre) + "mousedown 1" + desk.move_to(panned.centre - Vec2(0.22F, 0)) +
              "mouseup 1");
    await_green(desk, [&](const Blob& blob) { return blob.pixels < 0.7 * panned.pixels; });
    desk.send("key f");
    await_green(desk, [&](const Blob& blob) { return blob.pixels == whole.pixels; });
    CHECK(peak(desk.played()) < 1e-4);

    // At its middle the bar's second mode has a node.
    desk.send(desk.move_to({0.5F, 0.49F}) + "click 1");
    const std::vector<float> struck = await_tone(desk, 3100);
    CHECK(pitch_near(struck, 700) == Approx(700).epsilon(0.003));
    CHECK(amplitude_at(struck, 1900) < 0.5 * amplitude_at(struck, 700));

    desk.send("key Down key Down");
    const std::vector<float> alone = await_tone(desk, 1900, desk.played().size());
    CHECK(pitch_near(alone, 1900) == Approx(1900).epsilon(0.003));

    desk.send("key equal");
    await_tone(desk, 350);
    CHECK(desk.quit().succeeded());
}

TEST_CASE("tetview steps through a folder, past a broken file, and follows its window's size") {
    Desk desk({640, 440});
    put_green_bar(desk, "shelf/a.tetc", {500});
    desk.work.write("shelf/b.tetc", "not an asset");
    put_green_bar(desk, "shelf/deeper/c.tetc", {1200});
    desk.start({"tetview", "shelf"});
    await_green(desk, [](const Blob& blob) { return blob.pixels > 1000 && blob.centre.x > 0.6F; });

    desk.send("key Right");
    await_green(desk, [](const Blob& blob) { return blob.pixels == 0; });
    desk.send("key Right");
    desk.await("the third title", [&] { return desk.send("getwindowname WINDOW").starts_with("c.tetc"); });

    // The Strike button.
    desk.send("mousemove 70 388 click 1");
    await_tone(desk, 1200);

    desk.send("windowsize WINDOW 200 160");
    await_green(desk, [](const Blob& blob) {
        return blob.pixels > 100 && std::abs(blob.centre.x - 100.0F / 640) < 0.03F;
    });
    CHECK(desk.quit().succeeded());
}

TEST_CASE("tetview drops an asset as a soft body, and saves a remake once it is cooked") {
    Desk desk({540, 540});
    desk.work.write("block.obj", to_obj(box_surface({0.08, 0.02, 0.04})));
    desk.work.run_ok({"tetconvert", "block.obj", "--modes", "2", "--tets", "100", "--tolerance", "0.1"});
    const std::string before = desk.work.read("block.tetc");
    desk.start({"tetview", "block.tetc"});

    desk.send("key d");
    desk.await("red rubber", [&] { return blob_of(desk.screen(), Hue::red).pixels > 500; });
    desk.await("the thud", [&] { return peak(desk.played()) > 1e-3; });

    desk.send("key 1 key equal");
    desk.await("the copy", [&] {
        desk.send("mousemove 200 467 click 1 sleep 0.3");  // Save a copy
        return exists(desk.work / "block-steel-160mm.tetc");
    });
    CHECK(desk.quit().succeeded());
    const Asset copy = must(load_asset(desk.work / "block-steel-160mm.tetc"));
    const Asset original = must(load_asset(desk.work / "block.tetc"));
    CHECK(copy.modes.frequencies_hz[0] == Approx(original.modes.frequencies_hz[0] / 2).epsilon(0.05));
    CHECK(desk.work.read("block.tetc") == before);
}

TEST_CASE("with no display or too old an OpenGL, both programs say so and name the offline options") {
    Desk desk({320, 240});
    put_green_bar(desk, "bar.tetc", {500});
    for (const std::vector<std::string>& words :
         {std::vector<std::string>{"tetview", "bar.tetc"}, {"tetplay", "tones"}}) {
        for (const auto& [setting, cause] :
             {std::pair{"DISPLAY=", "no display"}, {"MESA_GL_VERSION_OVERRIDE=2.1", "OpenGL 3.3"}}) {
            const Outcome outcome = desk.run(words, {setting});
            CHECK(outcome.end == Outcome::End::exited);
            CHECK(outcome.status == 1);
            CHECK_THAT(outcome.err, Catch::Contains(cause) && Catch::Contains("--screenshot"));
        }
    }
}

}  // namespace tetrachord::test
