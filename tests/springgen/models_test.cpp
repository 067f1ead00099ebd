// Each model against theory.
#include "formats/materials/materials.hpp"
#include "tests/springgen/bodies.hpp"

namespace tetrachord::springgen {
namespace {

std::vector<double> hz_of(Result<Vibration> vibration) {
    return must(std::move(vibration)).spectrum.frequencies_hz;
}

Asset square_sheet(double side, double thickness) {
    Asset asset = mesh_only_asset(box_tets({side, side, thickness}), steel_with_poisson(0.3));
    const double half = side / 2;
    asset.solid.sheet = {{{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}},
                         {{0, 1, 2}, {0, 3, 2}}};  // wound both ways, which must not matter
    asset.solid.sheet_thickness = thickness;
    return asset;
}

}  // namespace

TEST_CASE("finite elements give Lamb's frequencies for a ball") {
    const Asset ball = mesh_only_asset(ball_tets(0.1, 6), steel_with_poisson(0.25));
    check_frequencies(hz_of(fem_modes(problem_of(ball, 10))), free_ball_hz(ball.facts.volume), 0.01);
}

TEST_CASE("finite elements give a bar's frequencies from six tets") {
    const Asset bar = mesh_only_asset(box_tets({0.5, 0.012, 0.008}));
    check_frequencies(hz_of(fem_modes(problem_of(bar, 10))), slender_bar_hz(), 0.01);
}

TEST_CASE("finite elements give a plate's frequencies from six tets") {
    const Asset plate = square_sheet(0.2, 0.001);
    check_frequencies(hz_of(fem_modes(problem_of(plate, 10))), free_plate_hz(plate.material, 0.2, 0.001),
                      0.01);
}

TEST_CASE("the error estimate is of the size of the error, and a spent budget is reported") {
    const Asset plate = square_sheet(0.2, 0.001);
    Problem problem = problem_of(plate, 10);
    problem.options.effort = 0.01;
    problem.options.tolerance = 0.001;
    const Vibration coarse = must(fem_modes(problem));
    const double error = coarse.spectrum.frequencies_hz[9] / free_plate_hz(plate.material, 0.2, 0.001)[9] - 1;
    CHECK(coarse.errors[9] > error / 2);
    CHECK(coarse.errors[9] < error * 3);
    REQUIRE(coarse.warnings.size() == 1);
    CHECK_THAT(coarse.warnings[0], Catch::Contains("budget") && Catch::Contains("--effort"));
}

TEST_CASE("a clamped ruler rings as a cantilever of its free length") {
    const Asset ruler = mesh_only_asset(box_tets({0.3, 0.004, 0.002}));
    const auto [region, length] = GENERATE(table<const char*, double>(
        {{"xmin", 0.3}, {"xmax:0.1", 0.2}, {"-1,-1,-1,-0.09,1,1", 0.24}, {"0.15,0,0,0.05", 0.25}}));
    Problem problem = problem_of(ruler, 3);
    problem.clamping = clamping_of(ruler, region);
    const double unit = 0.002 * std::sqrt(2e11 / (12 * 7850.0)) / (2 * pi * length * length);
    check_frequencies(hz_of(fem_modes(problem)), {3.516 * unit, 2 * 3.516 * unit, 22.034 * unit}, 0.01);
}

TEST_CASE("parts that touch at a corner ring apart") {
    TetMesh pair = box_tets({0.1, 0.1, 0.1});
    const Asset one = mesh_only_asset(pair);
    add_part(pair, box_tets({0.1, 0.1, 0.1}), DVec3(0.1));
    for (Tet& tet : pair.tets) std::ranges::replace(tet, 8, 7);
    const double alone = hz_of(fem_modes(problem_of(one, 1)))[0];
    check_frequencies(hz_of(fem_modes(problem_of(mesh_only_asset(pair), 4))), std::vector(4, alone), 0.01);
}

TEST_CASE("particles give a bar's frequencies") {
    const Asset bar = mesh_only_asset(box_tets({0.5, 0.012, 0.008}));
    Problem problem = problem_of(bar, 5);
    problem.options.effort = 0.5;
    const std::vector<double> expected = slender_bar_hz();
    check_frequencies(hz_of(particle_modes(problem)), {expected.begin(), expected.begin() + 5}, 0.05);
}

TEST_CASE("turning the grain across a bar lowers its pitch by the root of the moduli") {
    const Material wood = must(MaterialLibrary().find("wood"));
    const Asset bar = mesh_only_asset(box_tets({0.5, 0.012, 0.008}), wood);
    const auto solver = GENERATE(&fem_modes, &particle_modes);
    const auto pitch = [&](const DVec3& grain) {
        Problem problem = problem_of(bar, 1, grain);
        problem.options.effort = 0.5;
        return hz_of(solver(problem))[0];
    };
    const double along = pitch({1, 0, 0});
    CHECK(along == Approx(free_beam_hz(wood, 0.5, 0.008, 0)).epsilon(0.02));
    CHECK(pitch({0, 1, 0}) / along == Approx(std::sqrt(wood.cross_young_ratio)).epsilon(0.02));
}

TEST_CASE("the shell gives a plate's frequencies, free or clamped") {
    const Asset sheet = square_sheet(0.2, 0.001);
    Problem problem = problem_of(sheet, 10);
    problem.options.effort = 0.5;
    const std::vector<double> free = free_plate_hz(sheet.material, 0.2, 0.001);
    check_frequencies(hz_of(shell_modes(problem)), free, 0.03);
    problem.clamping = clamping_of(sheet, "xmin");
    const double unit = free[0] / 13.468;
    check_frequencies(hz_of(shell_modes(problem)), {3.471 * unit, 8.506 * unit, 21.28 * unit}, 0.03);
}

TEST_CASE("the shell and the finite elements agree on a bowl") {
    Asset bowl = mesh_only_asset(bowl_tets(0.08, 0.004, 24, 6));
    const TetMesh skin = bowl_tets(0.08, 1e-9, 24, 6);
    bowl.solid.sheet = {skin.nodes, boundary_faces(skin)};
    std::erase_if(bowl.solid.sheet.triangles,
                  [](const Triangle& t) { return std::ranges::max(t) >= 24 * 7; });
    bowl.solid.sheet_thickness = 0.004;
    Problem problem = problem_of(bowl, 5);
    const std::vector<double> solid = hz_of(fem_modes(problem));
    problem.options.effort = 0.4;
    check_frequencies(hz_of(shell_modes(problem)), solid, 0.05);
}

}  // namespace tetrachord::springgen
