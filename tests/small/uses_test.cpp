// --for, through the real cooks.
#include "formats/container.hpp"
#include "runtime/physics/soft/world.hpp"
#include "tests/small/cooked_bowl.hpp"
#include "tests/small/likeness.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tools/springgen/compact/compact.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

Asset bowl_for(const std::string& use) {
    return must(load_asset(cooked_bowl() / bowl_file_for(use)));
}

/// The refusal, or nothing.
std::string as_rigid(const Asset& asset) {
    const auto body =
        must(physics::World::create()).add({.shape = physics::Mesh{std::make_shared<const Asset>(asset)}});
    return body ? "" : body.error().message();
}

std::string as_soft(const Asset& asset) {
    const auto model = physics::soft::make_model(asset);
    return model ? "" : model.error().message();
}

TEST_CASE("an asset for sound is small, keeps its pitch, decay and mass, and strikes alike") {
    const Asset whole = bowl_for("all");
    const Asset small = bowl_for("sound");
    REQUIRE(!whole.tail.empty());
    REQUIRE(!whole.air.empty());
    CHECK(whole.modes.count() == 24);  // a new cook would have solved all the audible ones
    CHECK(file_size(cooked_bowl() / "sound.tetc") <= 128'000);
    CHECK(small.modes.frequencies_hz == whole.modes.frequencies_hz);
    CHECK(small.acoustics.decay_rates == whole.acoustics.decay_rates);
    CHECK(small.air.count() == whole.air.count());
    CHECK(small.tail.resonators.size() == whole.tail.resonators.size());
    CHECK(small.mass() == whole.mass());
    const Difference difference = strike_difference(whole, small, 12);
    CHECK(difference.rms < 2);
    CHECK(difference.audition < 1);
}

TEST_CASE("a place that moves 40 dB less than the rest stays that much quieter") {
    Asset whole = ringing_asset({300, 700, 1500, 3100, 6000});
    std::vector<std::vector<Vec3>> shapes(whole.modes.count());
    for (std::size_t mode = 0; mode < shapes.size(); ++mode) {
        for (std::size_t vertex = 0; vertex < whole.surface.positions.size(); ++vertex)
            shapes[mode].push_back(whole.modes.shape(mode, vertex) *
                                   (whole.surface.positions[vertex].x < 0 ? 0.01F : 1));
    }
    whole.modes.set_shapes(shapes);
    const Asset small = must(decode_asset(must(encode_for(springgen::Use::sound, whole))));
    CHECK(strike_difference(whole, small, 12).rms < 2);
}

TEST_CASE("each use keeps what it needs, and what an asset lacks is refused with the flag that keeps it") {
    CHECK_THAT(as_rigid(bowl_for("sound")), Contains("--for rigid"));
    CHECK_THAT(as_soft(bowl_for("sound")), Contains("--for soft"));
    CHECK(as_rigid(bowl_for("rigid")).empty());
    CHECK_THAT(as_soft(bowl_for("rigid")), Contains("--for soft"));
    CHECK_THAT(as_rigid(bowl_for("soft")), Contains("--for rigid"));
    CHECK(as_rigid(bowl_for("scene")).empty());
    const auto whole = must(physics::soft::make_model(bowl_for("all")));
    for (const char* use : {"soft", "scene"}) {
        const auto model = must(physics::soft::make_model(bowl_for(use)));
        CHECK(model->network.positions == whole->network.positions);
        CHECK(model->shell.faces == whole->shell.faces);
    }

    const Workspace& here = cooked_bowl();
    for (const auto& [input, flag, remedy] :
         {std::array{"sound.tetc", "--for=rigid", "tetconvert --for rigid"},
          {"rigid.tetc", "--for=soft", "tetconvert --for soft"},
          {"soft.tetc", "--for=all", "tetconvert --for all"},
          {"scene.tetc", "--size=1", "--for all"}}) {
        const std::string before = here.read(input);
        const Outcome outcome = here.run({"springgen", input, flag});
        CHECK(!outcome.succeeded());
        CHECK_THAT(outcome.err, Contains(input) && Contains(remedy));
        CHECK((here.read(input) == before));
    }
}

TEST_CASE("a small asset is repeatable, and a reader that does not know its chunk must refuse it") {
    const std::vector<std::byte> bytes = must(encode_for(springgen::Use::sound, bowl_for("all")));
    CHECK((bytes == must(encode_for(springgen::Use::sound, bowl_for("all")))));
    std::vector<Chunk> chunks = must(unpack_chunks(bytes, format_version));
    REQUIRE(chunks.back().tag == "PACK");
    chunks.back().tag = "NEXT";
    CHECK_THAT(decode_asset(pack_chunks(chunks, format_version)).error().message(),
               Contains("from a newer Tetrachord"));
}

TEST_CASE("tetconvert takes `for` from a settings file, and cooks again when it changes") {
    const Workspace here;
    here.write("die.obj", to_obj(box_surface(DVec3(0.016))));  // too small for any audible mode
    here.write("die.toml", "for = 'sound'\ntets = 24\ntolerance = 0.5\n");
    here.run_ok({"tetconvert", "die.obj"});
    const Asset small = must(load_asset(here / "die.tetc"));
    CHECK((small.can_sound() && small.modes.count() == 0 && small.collision.empty()));
    here.run_ok({"tetconvert", "die.obj", "--for", "rigid"});
    CHECK(as_rigid(must(load_asset(here / "die.tetc"))).empty());
    CHECK_THAT(here.run({"tetconvert", "die.obj", "--mesh-only"}).err,
               Contains("--for") && Contains("--mesh-only"));
}

}  // namespace
}  // namespace tetrachord::test
