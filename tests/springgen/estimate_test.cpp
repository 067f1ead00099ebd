// Bodies that a first mesh cannot resolve: their pitch, and whether each reported error covers the true one.
#include "tests/springgen/bodies.hpp"
#include "tools/springgen/fem/convergence.hpp"

namespace tetrachord::springgen {
namespace {

/// `doubt` is how far out the reference itself may be.
void check_covered(const Vibration& found, const std::vector<double>& true_hz, double doubt) {
    REQUIRE(found.errors.size() >= true_hz.size());
    for (std::size_t mode = 0; mode < true_hz.size(); ++mode) {
        CAPTURE(mode);
        CHECK(found.spectrum.frequencies_hz[mode] / true_hz[mode] - 1 <= found.errors[mode] + doubt);
    }
}

Asset thin_box() {
    constexpr double wall = 0.001;
    const DVec3 half(0.6, 0.35, 0.25);
    TetMesh box = box_tets(DVec3(3), glm::ivec3(3));
    std::erase_if(box.tets, [&](const Tet& tet) {
        return std::ranges::all_of(box.corners(tet), [](const DVec3& p) { return length(p) < 1; });
    });
    for (DVec3& node : box.nodes) node = sign(node) * (half + (abs(node) - 1.0) * wall);
    Asset asset = mesh_only_asset(box);
    asset.solid.sheet = test::box_surface(2.0 * half);
    asset.solid.sheet_thickness = wall;
    return asset;
}

}  // namespace

TEST_CASE("each of many parts rings at its own pitch, and moves alone") {
    constexpr int count = 120;  // their plain tets alone fill a first mesh
    const auto length_of = [](int bar) { return 0.1 * std::pow(0.99, bar); };
    TetMesh bars;
    for (int bar = 0; bar < count; ++bar)
        add_part(bars, box_tets({length_of(bar), 0.004, 0.012}), {0, 0.01 * bar, 0});
    const Asset asset = mesh_only_asset(bars);
    const Vibration found = must(fem_modes(problem_of(asset, 4)));

    std::vector<double> expected;
    expected.reserve(4);
    for (int bar = 0; bar < 4; ++bar)
        expected.push_back(free_beam_hz(asset.material, length_of(bar), 0.004, 0));
    check_frequencies(found.spectrum.frequencies_hz, expected, 0.01);
    check_covered(found, expected, 0.001);
    CHECK(found.warnings.empty());

    const std::array end_of_third{asset.solid.mesh.nodes[2 * bars.nodes.size() / count]};
    const auto shapes = found.shapes_at(end_of_third, 4);
    const double mass = asset.material.density * length_of(2) * 0.004 * 0.012;
    for (std::size_t mode = 0; mode < 4; ++mode)
        CHECK(length(shapes[mode][0]) == Approx(mode == 2 ? 2 / std::sqrt(mass) : 0).epsilon(0.03));
}

TEST_CASE("the errors cover a comb whose tines are one cell long") {
    constexpr int cells = 81;
    TetMesh comb = box_tets({0.004 * cells, 2, 0.004}, {cells, 2, 1});
    std::erase_if(comb.tets, [&](const Tet& tet) {
        const auto [a, b, c, d] = comb.corners(tet);
        const DVec3 centre = (a + b + c + d) / 4.0;
        return centre.y > 0 && static_cast<int>(centre.x / 0.004 + cells / 2.0) % 2 == 1;
    });
    for (DVec3& node : comb.nodes) node.y *= node.y > 0 ? 0.2 : 0.004;
    const Asset asset = mesh_only_asset(comb);
    Problem problem = problem_of(asset, 10);
    problem.clamping = clamping_of(asset, "ymin:0.004");  // leaves the tines as cantilevers
    const double hz = 3.516 * 0.004 * std::sqrt(2e11 / (12 * 7850.0)) / (2 * pi * 0.2 * 0.2);
    problem.options.effort = 0.01;
    check_covered(must(fem_modes(problem)), std::vector(10, hz), 0.005);

    problem.clamping = clamping_of(asset, "ymin");  // the back joins them, and its give only lowers them
    check_covered(must(fem_modes(problem)), std::vector(10, hz), 0);
}

TEST_CASE("the errors cover a thin box's modes where the budget ends, and the warning says what to do") {
    const Asset asset = thin_box();
    Problem problem = problem_of(asset, 100);
    const std::vector<double> true_hz = must(shell_modes(problem)).spectrum.frequencies_hz;

    problem.options.effort = 0.01;
    const Vibration found = must(fem_modes(problem));
    REQUIRE(found.spectrum.frequencies_hz.back() > 1.5 * true_hz.back());
    check_covered(found, true_hz, 0.03);
    REQUIRE(found.warnings.size() == 1);
    CHECK_THAT(found.warnings[0], Catch::Contains("--effort") && Catch::Contains("--model shell"));
}

TEST_CASE("the errors cover hundreds of a thin box's modes, and are no more than a few times the true ones",
          "[.accuracy]") {
    const Asset asset = thin_box();
    const Problem problem = problem_of(asset, 300);
    const std::vector<double> true_hz = must(shell_modes(problem)).spectrum.frequencies_hz;
    const Vibration found = must(fem_modes(problem));
    check_covered(found, true_hz, 0.03);
    CHECK(found.spectrum.frequencies_hz.back() / (1 + found.errors.back()) > true_hz.back() / 2);
}

TEST_CASE("a frequency that halves between two close meshes is not taken to be a hundred times too high") {
    const std::vector<float> errors = extrapolated_errors({1000, {200}, {0.2F}}, {1300, {100}, {0.2F}});
    CHECK(errors[0] > 1);
    CHECK(errors[0] < 2);
}

}  // namespace tetrachord::springgen
