// Authoring with no window: the settings that are saved, and the cooks behind the previews.
#include <thread>

#include "formats/similarity.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/signal.hpp"
#include "tests/tetview/props.hpp"
#include "tools/tetview/author/comparison.hpp"
#include "tools/tetview/author/settings_text.hpp"
#include "tools/tetview/author/shelf.hpp"
#include "tools/tetview/author/subject.hpp"

namespace tetrachord::view {
namespace {

using test::must;

std::string edited(const std::string& before, const auto& change) {
    SettingsText text = must(SettingsText::parse(before, "a.toml"));
    change(text);
    return text.bytes();
}

TEST_CASE("a settings file keeps its comments, its other keys and its line endings") {
    const auto change = [](SettingsText& text) {
        text.set("size", "0.5");
        text.set("material", toml_text("tin \"A\""));
        text.erase("units");
        text.set("wall", "0.002");
    };
    CHECK(edited("", change) == "size = 0.5\nmaterial = \"tin \\u0022A\\u0022\"\nwall = 0.002\n");
    CHECK(edited("\xEF\xBB\xBF# Größe\r\nunits = 'cm' # Ann's\r\nmaterial='Töpfe'  # why\r\nfix = [\r\n "
                 "'top', # a\r\n]\r\n"
                 "size = 1e-1\r\n\r\n# Grips\r\n[parts]\r\nwall = 'wood'",
                 change) ==
          "\xEF\xBB\xBF# Größe\r\n# Ann's\r\nmaterial=\"tin \\u0022A\\u0022\"  # why\r\nfix = [\r\n 'top', # "
          "a\r\n]\r\n"
          "size = 0.5\r\nwall = 0.002\r\n\r\n# Grips\r\n[parts]\r\nwall = 'wood'\r\n");
    CHECK(SettingsText::parse("size = 1\nsize =", "a.toml").error().place == "a.toml:2");
}

TEST_CASE("a table is changed in the form in which the user wrote it") {
    const auto change = [](SettingsText& text) {
        text.set_entry("parts", "lid", "'tin'");
        text.set_entry("parts", "a b", "'wood'");
    };
    const std::string inlined = "parts = { \"a b\" = 'wood', lid = 'tin' }";
    CHECK(edited("", change) == inlined + "\n");
    CHECK(edited("parts = {lid='abs'} # x\n", change) == inlined + " # x\n");
    CHECK(edited("parts = ['lid=abs']\n", change) == inlined + "\n");
    CHECK(edited("[parts] # x\nlid = 'abs' # y\n", change) ==
          "[parts] # x\n\"a b\" = 'wood'\nlid = 'tin' # y\n");
    CHECK(edited("parts.lid = 'abs'\n", change) == "parts.lid = 'tin'\nparts.\"a b\" = 'wood'\n");
    CHECK(edited("[retune]\n1 = 2 # x\n2 = 0.5\n", [](SettingsText& text) { text.erase("retune"); }) ==
          "\n# x\n");

    const auto append = [](SettingsText& text) { text.append("materials", "'b'"); };
    CHECK(edited("materials = 'a' # x\n", append) == "materials = ['a', 'b'] # x\n");
    CHECK(edited("materials = [\n'a', # x\n]\n", append) == "materials = [\n'a', 'b', # x\n]\n");
}

TEST_CASE("what is authored and saved is what a batch cooks, to the byte") {
    const test::Workspace work;
    test::put_gripped_bar(work, "art");
    work.write("art/tetconvert.toml", "wall = 0.002");
    work.write("mine.toml", "[teak]\nbase = 'wood'\nloss = 0.004");
    const std::unique_ptr<Subject> subject =
        must(Subject::open(work / "art/bar.obj", {work / "mine.toml"}, test::build_folder() / "bin"));
    subject->set_interior("solid");
    subject->wait();
    REQUIRE(subject->state() == Subject::State::exact);
    CHECK(subject->asset().wall.empty());
    const double steel_hz = subject->asset().modes.frequencies_hz[0];

    // The preview is there before any cook has been asked after.
    subject->set_size(0.1);
    CHECK(subject->state() == Subject::State::cooking);
    CHECK(subject->asset().modes.frequencies_hz[0] == Approx(2 * steel_hz));
    subject->step(-1);
    CHECK(subject->state() == Subject::State::exact);
    CHECK(subject->asset().modes.frequencies_hz[0] == steel_hz);

    subject->set_mass(100);
    subject->wait();
    CHECK(subject->state() == Subject::State::failed);
    CHECK_FALSE(subject->save());
    subject->step(-1);

    subject->set_mode({.mode = 0, .pitch = 1.5, .t60 = 2});
    subject->set_mode({.mode = 1, .gain = 0});
    CHECK(fact_sheet(subject->shown()).modes[0].frequency_hz == Approx(1.5 * steel_hz));
    subject->pick_part({0.09F, 0.01F, 0}, "teak");
    subject->wait();
    REQUIRE(subject->asset().parts.list.size() == 2);
    CHECK(subject->unsaved());
    must(subject->save());
    subject->wait();
    CHECK_FALSE(subject->unsaved());
    CHECK_FALSE(must(subject->follow_files()));

    CHECK(work.read("art/bar.toml") ==
          std::string(test::gripped_bar_settings) +
              "materials = \"../mine.toml\"\ninterior = \"solid\"\nparts = { grip = \"teak\" }\n"
              "retune = { 1 = 1.5 }\nlengthen = { 1 = 2 }\nmute = [2]\n");
    work.run_ok({"tetconvert", "art", "-o", "cooked"});
    CHECK((work.read("cooked/bar.tetc") == work.read("art/bar.tetc")));
}

TEST_CASE("an asset's source is opened with what its cook was told on the command line") {
    const test::Workspace work;
    test::put_gripped_bar(work, ".");
    work.run_ok(
        {"tetconvert", "bar.obj", "--material=glass", "--size=0.3", "--mute=1", "-o", "cooked/bar.tetc"});
    const auto source = must(must(Subject::open(work / "cooked/bar.tetc", {}, test::build_folder() / "bin"))
                                 ->open_source(work / "bar.obj"));
    must(source->save());
    source->wait();
    const Asset asset = must(load_asset(work / "cooked/bar.tetc"));
    CHECK(asset.material.name == "glass");
    CHECK(longest_side(asset.facts) == Approx(0.3));
    CHECK_THAT(work.read("bar.toml"), Catch::EndsWith("material = \"glass\"\nsize = 0.3\nmute = [1]\n"));
}

TEST_CASE("hits are compared at one loudness, whatever their level, rate and silence") {
    const auto hit = [](int rate, double level, double start) {
        Clip clip{rate, 2, std::vector<float>(4 * static_cast<std::size_t>(rate))};
        for (std::size_t frame = 0; frame < clip.frames(); ++frame) {
            const double age = static_cast<double>(frame) / rate - start;
            clip.samples[2 * frame + 1] =
                age < 0 ? 0 : level * std::exp(-5 * age) * std::sin(2 * pi * 900 * age);
        }
        return Hit(clip);
    };
    const Hit ours = hit(48000, 0.003, 0);
    const Hit recorded = hit(22050, 0.9, 0.7);
    CHECK(test::peak(recorded.clip.samples) == Approx(test::peak(ours.clip.samples)).epsilon(0.02));
    CHECK(std::ranges::max(recorded.levels_db) == Approx(std::ranges::max(ours.levels_db)).margin(1));
    CHECK(std::ranges::max_element(recorded.levels_db) - recorded.levels_db.begin() ==
          Approx(frequency_share(900) * Hit::columns).margin(1.5));
}

TEST_CASE("a folder's list is filtered by its warnings") {
    const test::Workspace work;
    Asset asset = test::mesh_only_asset(test::box_tets({1, 1, 1}));
    must(save_asset(work / "a.tetc", asset));
    asset.facts.warnings = {"It looks like a solid lump."};
    must(save_asset(work / "b.tetc", asset));
    work.write("c.tetc", "damaged");
    Shelf shelf(must(viewable_files(work / ".")));
    while (shelf.rows(true, "").size() < 2) std::this_thread::yield();
    CHECK(shelf.rows(false, "").size() == 3);
    REQUIRE(shelf.rows(true, "LUMP").size() == 1);
    CHECK(shelf.rows(true, "LUMP")[0].index == 1);
}

}  // namespace
}  // namespace tetrachord::view
