// Whole cooks, through the library and through the program.
#include "formats/materials/materials.hpp"
#include "tests/springgen/bodies.hpp"

namespace tetrachord::springgen {
namespace {

constexpr double rough = 0.05;  // a tolerance that one solve meets

Asset plain_bar() {
    return mesh_only_asset(box_tets({0.3, 0.04, 0.02}, {10, 2, 1}));
}

const Asset& cooked_bar() {
    static const Asset bar = [] {
        Asset asset = plain_bar();
        must(cook(asset, {.tolerance = rough}));
        return asset;
    }();
    return bar;
}

/// A mode's largest movement, which does not depend on its sign.
double peak_of(const Asset& asset, std::size_t mode) {
    float peak = 0;
    for (std::size_t v = 0; v < asset.surface.positions.size(); ++v)
        peak = std::max(peak, length(asset.modes.shape(mode, v)));
    return peak;
}

}  // namespace

TEST_CASE("a cook holds every audible mode, with mass-normalised shapes") {
    const Asset& bar = cooked_bar();
    must(validate(bar));
    CHECK(bar.can_sound());
    CHECK(bar.modes.frequencies_hz.back() < highest_audible_hz);
    CHECK(bar.modes.solved.complete_to_hz > highest_audible_hz);
    CHECK(bar.modes.error_estimate > 0);
    CHECK(bar.modes.error_estimate < rough);
    CHECK(bar.modes.warnings.empty());
    CHECK(peak_of(bar, 0) == Approx(2 / std::sqrt(bar.mass())).epsilon(0.05));  // a free beam's end
}

TEST_CASE("rescaling gives what a new solve would") {
    const auto change = [](Asset asset) {
        resize(asset, 0.24);
        asset.material.young *= 2;
        asset.material.density *= 0.7;
        return asset;
    };
    Asset rescaled = change(cooked_bar());
    Asset fresh = change(plain_bar());
    CHECK(must(cook(rescaled, {.tolerance = rough})).rescaled);
    CHECK_FALSE(must(cook(fresh, {.tolerance = rough})).rescaled);
    REQUIRE(rescaled.modes.count() == fresh.modes.count());
    CHECK(rescaled.modes.count() < cooked_bar().modes.count());
    check_frequencies(rescaled.modes.frequencies_hz, fresh.modes.frequencies_hz, 0.005);
    CHECK(rescaled.springs.stable_rate_hz / cooked_bar().springs.stable_rate_hz ==
          Approx(std::sqrt(2 / 0.7) / 0.8).epsilon(1e-3));
    check_frequencies(must(spring_modes(problem_of(rescaled, 10))).spectrum.frequencies_hz,
                      rescaled.springs.frequencies_hz, 1e-3);
    CHECK(peak_of(rescaled, 0) == Approx(peak_of(fresh, 0)).epsilon(0.01));
    CHECK(rescaled.acoustics.efficiencies[0] == Approx(fresh.acoustics.efficiencies[0]).epsilon(0.05));
}

TEST_CASE("a body twice the size keeps its modes an octave lower, and gains those that became audible") {
    Asset large = cooked_bar();
    resize(large, 0.6);
    must(cook(large, {.tolerance = rough}));
    CHECK(large.modes.frequencies_hz[0] == Approx(cooked_bar().modes.frequencies_hz[0] / 2).epsilon(1e-12));
    CHECK(large.modes.count() > 3 * cooked_bar().modes.count() / 2);
    CHECK(large.modes.solved.complete_to_hz > highest_audible_hz);
    must(validate(large));
}

TEST_CASE("a body with no audible mode cooks, says so, and can click") {
    Asset die = mesh_only_asset(box_tets(DVec3(0.01), glm::ivec3(2)));
    must(cook(die, {.tolerance = rough}));
    CHECK(die.modes.count() == 0);
    CHECK(die.can_sound());
    REQUIRE(die.modes.warnings.size() == 1);
    CHECK_THAT(die.modes.warnings[0], Catch::StartsWith("No mode is audible"));
    resize(die, 0.1);
    must(cook(die, {.tolerance = rough}));
    CHECK(die.modes.count() > 0);
    CHECK(die.modes.warnings.empty());
}

TEST_CASE("every preset is a possible material, and the hard ones ring longest") {
    const MaterialLibrary library;
    CHECK(library.names().size() >= 15);
    for (const std::string& name : library.names()) CHECK(must(library.find(name)).fault() == nullptr);
    const std::array order{"bell_bronze", "bronze", "ceramic", "glass", "cast_iron",
                           "earthenware", "stone",  "wood",    "abs",   "rubber"};
    CHECK(std::ranges::is_sorted(
        order, {}, [&](const char* name) { return must(library.find(name)).decay_rate(1000); }));
}

TEST_CASE("springgen gives the same bytes at any number of jobs") {
    const test::Workspace work;
    for (const char* name : {"in/a.tetc", "in/b.tetc"}) must(save_asset(work / name, plain_bar()));
    work.run_ok({"springgen", "in", "-o", "two", "-j", "2", "--modes", "3", "--tolerance", "0.05"});
    const std::string json =
        work.run_ok({"springgen", "in/a.tetc", "--json", "--modes", "3", "--tolerance", "0.05"});
    CHECK_THAT(json, Catch::Contains("\"cooked\""));
    CHECK((work.read("two/a.tetc") == work.read("in/a.tetc")));
    CHECK((work.read("two/b.tetc") == work.read("in/a.tetc")));
    CHECK(must(load_asset(work / "in/a.tetc")).modes.count() == 3);
}

TEST_CASE(
    "an asset keeps its clamp and grain until told otherwise, and a stripped one can only be rescaled") {
    const test::Workspace work;
    must(save_asset(work / "bar.tetc", plain_bar()));
    const auto recook = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"springgen", "bar.tetc", "--modes", "2", "--tolerance", "0.05", "-v"});
        return work.run(words);
    };
    const Outcome first = recook({"--material", "wood", "--grain", "2,0,0", "--fix", "xmin:10%"});
    CHECK_THAT(first.err, Catch::Contains("before the fit") && Catch::Contains("Step rate"));
    const Asset held = must(load_asset(work / "bar.tetc"));
    CHECK(held.modes.grain == DVec3(1, 0, 0));

    CHECK_THAT(recook({"--size", "0.6", "--strip"}).err, Catch::Contains("no eigensolve"));
    const Asset stripped = must(load_asset(work / "bar.tetc"));
    CHECK(stripped.solid.empty());
    CHECK(stripped.can_sound());
    CHECK(stripped.modes.frequencies_hz[0] == Approx(held.modes.frequencies_hz[0] / 2));

    const std::string before = work.read("bar.tetc");
    const Outcome refused = recook({"--fix", "none"});
    CHECK(refused.status == 1);
    CHECK_THAT(refused.err, Catch::Contains("bar.tetc") && Catch::Contains("stripped"));
    CHECK((work.read("bar.tetc") == before));
}

TEST_CASE("springgen explains what it cannot do") {
    const test::Workspace work;
    must(save_asset(work / "ball.tetc", mesh_only_asset(ball_tets(0.1, 4))));
    const auto [flag, value, status, words] = GENERATE(table<const char*, const char*, int, const char*>({
        {"--material", "stele", 1, "'steel'"},
        {"--poisson", "0.5", 1, "0.499"},
        {"--density", "-1", 1, "density"},
        {"--grain", "1,0,0", 1, "no grain"},
        {"--grain", "0,0,0", 2, "direction"},
        {"--model", "fe", 2, "particles"},
        {"--modes", "0", 2, "1000"},
        {"--fix", "up", 2, "xmin"},
        {"--fix", "top", 1, "top:5%"},
        {"--fix", "5,5,5,1", 1, "--fix"},
        {"--fix", "top:100%", 1, "whole object"},
        {"--thickness", "0.01", 2, "shell"},
    }));
    const Outcome outcome = work.run({"springgen", "ball.tetc", flag, value});
    CAPTURE(flag, value);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, Catch::Contains(words));
}

TEST_CASE("one cook gives the same bytes on one thread and on three") {
    const test::Workspace work;
    test::must(
        save_asset(work / "bar.tetc", test::mesh_only_asset(test::box_tets({0.1, 0.02, 0.01}, {8, 2, 1}))));
    for (const std::string threads : {"1", "3"})
        work.run_ok({"springgen", "bar.tetc", "--modes", "20", "-j", threads, "-o", threads + ".tetc"});
    CHECK((work.read("1.tetc") == work.read("3.tetc")));
}

}  // namespace tetrachord::springgen
