// Which modes a cook solves, and which it leaves to the tail.
#include "tests/springgen/bodies.hpp"

namespace tetrachord::springgen {
namespace {

const Options draft{.tolerance = 0.2, .effort = 0.05};

}  // namespace

TEST_CASE("a stiff body's solved modes start at 20 Hz, and the tail goes on from the last") {
    Asset rod = mesh_only_asset(box_tets({3, 0.01, 0.012}, {120, 1, 1}));
    must(cook(rod, draft));
    must(validate(rod));
    CHECK(rod.modes.count() == audible_mode_cap);
    CHECK(rod.modes.frequencies_hz.front() == Approx(free_beam_hz(rod.material, 3, 0.01, 2)).epsilon(0.02));
    CHECK(rod.tail.edges_hz.front() == Approx(rod.modes.frequencies_hz.back()).epsilon(0.05));
    CHECK(rod.tail.edges_hz.back() == Approx(highest_audible_hz));

    // Those that were left out are solved when they are asked for.
    CHECK_FALSE(must(cook(rod, {.modes = 3, .tolerance = draft.tolerance, .effort = draft.effort})).rescaled);
    CHECK(rod.modes.frequencies_hz.front() == Approx(free_beam_hz(rod.material, 3, 0.01, 0)).epsilon(0.02));
    CHECK(rod.coverage.empty());
    CHECK(rod.tail.resonators.front().frequency_hz < 60);
}

TEST_CASE("a small part beside a large one has its own modes") {
    TetMesh solid = box_tets({0.5, 0.001, 0.4}, {10, 1, 8});
    add_part(solid, box_tets({0.12, 0.01, 0.02}, {8, 1, 1}), {0, 0, 0.3});
    Asset asset = mesh_only_asset(solid);
    must(cook(asset, draft));
    must(validate(asset));
    const std::vector<Vec3>& points = asset.surface.positions;
    const auto end =
        std::ranges::max_element(points, {}, [](Vec3 p) { return 10 * p.z + p.x; }) - points.begin();
    const double hz = free_beam_hz(asset.material, 0.12, 0.01, 0);
    CHECK(point_mobility(asset, end, {0, 1, 0}, 20, 0.97 * hz) == 0);
    const double bar_mass = asset.material.density * 0.12 * 0.01 * 0.02;
    CHECK(point_mobility(asset, end, {0, 1, 0}, 0.97 * hz, 1.03 * hz) * 4 * 0.06 * hz ==
          Approx(4 / bar_mass).epsilon(0.15));
    CHECK(asset.tail.strength(end, asset.tail.band_count() - 1, {0, 1, 0}) == 0);  // it is wholly solved
    CHECK(asset.modes.count() <= audible_mode_cap);
}

TEST_CASE("the tail is a flag and a setting") {
    const test::Workspace work;
    work.write("bar.obj", test::to_obj(test::box_surface({0.4, 0.01, 0.03})));
    work.write("bar.toml", "tail = false\nmodes = 2\ntolerance = 0.2\ntets = 100\n");
    work.run_ok({"tetconvert", "bar.obj"});
    CHECK(must(load_asset(work / "bar.tetc")).tail.empty());
    work.run_ok({"tetconvert", "bar.obj", "--tail", "on"});
    CHECK_FALSE(must(load_asset(work / "bar.tetc")).tail.empty());
    CHECK_THAT(work.run({"tetconvert", "bar.obj", "--tail", "long"}).err, Catch::Contains("not on or off"));
}

}  // namespace tetrachord::springgen
