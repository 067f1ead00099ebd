// What describes the object outlasts later cooks; effort does not.
#include "tests/springgen/bodies.hpp"

namespace tetrachord::springgen {
namespace {

/// A block that is cooked in place again and again, with little effort.
class Recooked {
public:
    Recooked() { must(save_asset(path(), mesh_only_asset(box_tets({0.3, 0.1, 0.08}, {3, 1, 1})))); }

    [[nodiscard]] Path path() const { return work / "block.tetc"; }

    Asset with(std::vector<std::string> words) const {
        words.insert(words.begin(), {"springgen", "block.tetc", "--modes=2", "--effort=0.03"});
        work.run_ok(words);
        return must(load_asset(path()));
    }

    test::Workspace work;
};

double lowest_of(const Asset& asset) {
    return asset.modes.frequencies_hz.at(0);
}

}  // namespace

TEST_CASE("a square bar's two bendings ring apart by its imperfection, which later cooks keep") {
    const Recooked block;
    must(save_asset(block.path(), mesh_only_asset(box_tets({0.3, 0.02, 0.02}, {12, 1, 1}))));
    const auto split = [&](const std::vector<std::string>& words) {
        const Asset bar = block.with(words);
        CHECK(bar.modes.frequencies_hz[1] == Approx(lowest_of(bar)).epsilon(0.002));
        return bar.imperfection.ringing_hz(bar.modes, 1) / bar.imperfection.ringing_hz(bar.modes, 0) - 1;
    };
    CHECK(split({}) == Approx(0.002).epsilon(0.01));
    CHECK(split({"--imperfection=0.01"}) == Approx(0.01).epsilon(0.01));
    CHECK(split({"--size=0.5"}) == Approx(0.01).epsilon(0.01));
    CHECK(block.with({"--imperfection=0"}).imperfection.detunings == std::vector{1.0F, 1.0F});
    CHECK(block.with({}).imperfection.share == 0);
}

TEST_CASE("an asset keeps its model and its shell's thickness through every later cook") {
    const Recooked block;
    const double hz = lowest_of(block.with({"--model=shell", "--thickness=0.002"}));
    CHECK(lowest_of(block.with({"--loss=0.01"})) == Approx(hz));
    CHECK(lowest_of(block.with({"--model=shell"})) == Approx(hz));
    CHECK(lowest_of(block.with({"--size=0.6"})) == Approx(hz / 2));

    const Asset glass = block.with({"--material=glass"});  // another Poisson's ratio, so a new solve
    CHECK(glass.modes.model == "shell");
    CHECK(description_of(glass).shell_thickness == Approx(0.004).epsilon(1e-4));

    const double thinner = lowest_of(block.with({"--thickness=0.002"}));
    CHECK(thinner == Approx(lowest_of(glass) / 2).epsilon(0.02));
    CHECK(lowest_of(block.with({"--strip"})) == Approx(thinner));
    CHECK(lowest_of(block.with({"--size=0.3"})) == Approx(2 * thinner));
}

TEST_CASE("the model changes when it is given, and effort returns to its default") {
    const Recooked block;
    const double hz = lowest_of(block.with({"--model=springs", "--tolerance=0.2"}));
    const Asset again = block.with({});
    CHECK(again.modes.model == "springs");
    CHECK(lowest_of(again) == Approx(hz).epsilon(0.03));
    CHECK_THAT(again.modes.solved.recipe, Catch::Contains("tolerance 0.01 "));
    CHECK(block.with({"--model=fem"}).modes.model == "fem");
}

TEST_CASE("a grain outlasts a material that has none") {
    const Recooked block;
    const double hz = lowest_of(block.with({"--material=wood", "--grain=0,1,0"}));
    CHECK(block.with({"--material=steel"}).modes.grain == DVec3(0, 1, 0));
    CHECK(lowest_of(block.with({"--material=wood"})) == Approx(hz).epsilon(0.01));
    CHECK(lowest_of(block.with({"--grain=none"})) > 2 * hz);
}

TEST_CASE("the first release's recipe gives back its shell's thickness, at the present size") {
    Asset asset = mesh_only_asset(box_tets({0.4, 0.1, 0.1}));
    asset.modes = {.model = "shell",
                   .solved = {"shell tolerance 0.01 effort 1 poisson 0.29 wall 0.0100000", 0.2}};
    const Description description = description_of(asset);
    CHECK(description.model == Model::shell);
    CHECK(description.shell_thickness == Approx(0.004));
    CHECK(solved_recipe(description, asset) == " wall 0.0100000");
}

}  // namespace tetrachord::springgen
