#include "tests/springgen/bodies.hpp"
#include "tools/springgen/fem/elements.hpp"

namespace tetrachord::springgen {
namespace {

System steel_system(const TetMesh& mesh) {
    return Elements(mesh).assemble({{{Elasticity(plain_steel(), DVec3(0)), plain_steel().density}}});
}

std::vector<double> lowest_hz(const TetMesh& mesh, std::size_t count) {
    return solve_spectrum(steel_system(mesh), Wanted::lowest(count)).frequencies_hz;
}

}  // namespace

TEST_CASE("no mode of a symmetric body is skipped") {
    const TetMesh ball = ball_tets(0.1, 2);
    const std::vector<double> all = lowest_hz(ball, 1000);  // so many that it is solved densely
    REQUIRE(all.size() == 3 * 125 - 6);
    CHECK(all[0] > 10'000);
    for (const std::size_t count : {1, 5, 12, 25}) {
        check_frequencies(lowest_hz(ball, count), {all.begin(), all.begin() + count}, 2e-4);
    }
}

TEST_CASE("cubic elements bend a slender bar as a beam does, with one cell across it") {
    const TetMesh bar = box_tets({0.5, 0.012, 0.008}, {16, 1, 1});
    const Elements cubic(bar, {}, std::vector(bar.tets.size(), true));
    const System system = cubic.assemble({{{Elasticity(plain_steel(), DVec3(0)), plain_steel().density}}});
    std::vector<double> bending_hz = slender_bar_hz();
    bending_hz.pop_back();  // torsion, whose warping needs more cells
    check_frequencies(solve_spectrum(system, Wanted::lowest(9)).frequencies_hz, bending_hz, 0.01);
}

TEST_CASE("cubic and quadratic tets fit together, and ring between the two") {
    const TetMesh block = box_tets({0.3, 0.1, 0.05}, {3, 2, 1});
    const auto hz_with_every = [&](std::size_t nth) {
        std::vector<bool> cubic(block.tets.size());
        for (std::size_t tet = 0; tet < cubic.size(); tet += nth) cubic[tet] = true;
        const System system = Elements(block, {}, cubic)
                                  .assemble({{{Elasticity(plain_steel(), DVec3(0)), plain_steel().density}}});
        return solve_spectrum(system, Wanted::lowest(10)).frequencies_hz;
    };
    const std::vector<double> quadratic = lowest_hz(block, 10);
    const std::vector<double> mixed = hz_with_every(5);
    const std::vector<double> cubic = hz_with_every(1);
    for (std::size_t mode = 0; mode < 10; ++mode) {
        CHECK(mixed[mode] < quadratic[mode]);
        CHECK(mixed[mode] > cubic[mode]);
    }
}

TEST_CASE("shapes are orthonormal under the mass, and carry no momentum") {
    const System system = steel_system(box_tets({0.3, 0.1, 0.05}, {6, 3, 2}));
    const Spectrum spectrum = solve_spectrum(system, Wanted::lowest(30));
    Matrix shapes(30, spectrum.unknowns);
    std::ranges::copy(spectrum.shapes, shapes.values.begin());
    const Matrix gram = product(system.times_mass(shapes), shapes.t());
    double worst = 0;
    for (int at = 0; at < 900; ++at)
        worst = std::max(worst, std::abs(gram.values[at] - (at % 31 == 0 ? 1 : 0)));
    for (const double value : product(shapes, RigidMotions(system).momenta).values)
        worst = std::max(worst, std::abs(value));
    CHECK(worst < 1e-5);
}

TEST_CASE("each separate part loses its own rigid modes, and twenty copies ring twenty times") {
    const TetMesh small = box_tets({0.1, 0.05, 0.02}, {2, 1, 1});
    const TetMesh large = box_tets({0.4, 0.05, 0.02}, {8, 2, 1});
    TetMesh all = large;
    std::vector<double> expected = lowest_hz(large, 60);
    const std::vector<double> copied = lowest_hz(small, 5);
    for (int copy = 1; copy <= 20; ++copy) {
        add_part(all, small, {0, 0.1 * copy, 0});
        expected.insert(expected.end(), copied.begin(), copied.end());
    }
    std::ranges::sort(expected);
    expected.resize(60);
    check_frequencies(lowest_hz(all, 60), expected, 2e-4);
}

TEST_CASE("a limit of frequency gives every mode below it, up to the cap") {
    const TetMesh bar = box_tets({0.4, 0.05, 0.02}, {10, 2, 1});
    const std::vector<double> all = lowest_hz(bar, 40);
    const double limit = (all[13] + all[14]) / 2;
    const Spectrum audible = solve_spectrum(steel_system(bar), {0, 128, limit});
    CHECK(audible.count() == 14);
    CHECK(audible.complete_to_hz >= limit);
    CHECK(solve_spectrum(steel_system(bar), {0, 8, limit}).count() == 8);
    CHECK(solve_spectrum(steel_system(bar), {20, 128, limit}).count() == 20);
    CHECK(solve_spectrum(steel_system(bar), {0, 128, all[0] / 2}).count() == 0);
}

TEST_CASE("stiffness and compliance are inverse, with a grain in any direction") {
    Material wood = plain_steel();
    wood.cross_young_ratio = 0.08;
    wood.shear_ratio = 0.07;
    const DVec3 grain = normalize(DVec3(1, 2, -2));
    const Elasticity law(wood, grain);
    CHECK(law.young_along(grain) == Approx(wood.young));
    CHECK(law.young_along(normalize(DVec3(0, 1, 1))) == Approx(0.08 * wood.young));
    const DMat3 stress(1, 2, 3, 2, -4, 5, 3, 5, 6);
    const DMat3 strain = law.strain(stress);
    for (int i = 0; i < 3; ++i) {
        DVec3 traction(0);
        for (int j = 0; j < 3; ++j) traction += law.block(DMat3(1)[i], DMat3(1)[j]) * strain[j];
        CHECK(distance(traction, stress[i]) < 1e-9);
    }
}

}  // namespace tetrachord::springgen
