#include <complex>
#include <future>

#include "tests/springgen/acoustics/bodies.hpp"
#include "tests/support/catch.hpp"
#include "tools/springgen/acoustics/boundary_elements.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::test {
namespace {

using springgen::BoundaryElements;
using springgen::Directions;
using springgen::Radiator;

constexpr double rho_c = air_density * sound_speed;

double decibels(double power_ratio) {
    return 10 * std::log10(power_ratio);
}

double hz_at(double wavenumber) {
    return wavenumber * sound_speed / (2 * pi);
}

/// The motions below are not steel's. This is soft enough that any of them could be a mode's.
Material yielding() {
    Material material = plain_steel();
    material.young = 1;
    return material;
}

const Field pulsating = [](const DVec3& p) { return normalize(p); };
const Field oscillating = [](const DVec3&) { return DVec3(0, 1, 0); };
const Field order_two = [](const DVec3& p) { return DVec3(p.y, p.x, 0) / length(p); };

std::array<double, 3> sphere_efficiencies(double ka) {
    const double x = ka * ka;
    return {x / (1 + x), x * x / (4 + x * x), x * x * x / (81 + 9 * x - 2 * x * x + x * x * x)};
}

/// The normal motion of a shell about the origin with `waves` waves around its axis.
Field ring_wave(int waves) {
    return [waves](const DVec3& p) {
        const DVec3 unit = normalize(p);
        return unit * std::pow(std::complex(unit.x, unit.z), waves).real();
    };
}

/// The pressure times the distance, for unit modal velocity.
double pattern_towards(const Acoustics& acoustics, Index mode, const DVec3& direction) {
    const auto member = std::ranges::find(acoustics.members, mode);
    REQUIRE(member != acoustics.members.end());
    return acoustics.pattern(member - acoustics.members.begin(), direction);
}

TetMesh joined(TetMesh mesh, const TetMesh& other, const DVec3& offset = DVec3(0)) {
    const auto first = static_cast<Index>(mesh.nodes.size());
    for (const DVec3& node : other.nodes) mesh.nodes.push_back(node + offset);
    for (const Tet& t : other.tets)
        mesh.tets.push_back({first + t[0], first + t[1], first + t[2], first + t[3]});
    return mesh;
}

}  // namespace

TEST_CASE("spheres radiate as their closed forms say, at the interior's resonances too") {
    // From 2.08 to 9.1 these are zeros of j_n or j_n', where either equation alone has no single solution.
    const std::vector kas{0.3,    0.6,    1.0,    2.0816, pi,   3.3421, 4.4934,
                          5.7635, 2 * pi, 7.7253, 9.095,  10.0, 30.0};
    std::vector<GivenMode> modes;
    for (const double ka : kas) {
        for (const Field& shape : {pulsating, oscillating, order_two})
            modes.push_back({hz_at(ka / 0.1), shape});
    }
    Asset asset = with_surface(ball_tets(0.1, 4), yielding());
    CHECK(cook_with(asset, modes).asymptotic == 3);
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        CAPTURE(kas[mode / 3], mode % 3);
        const double exact = sphere_efficiencies(kas[mode / 3])[mode % 3];
        CHECK(decibels(asset.acoustics.efficiencies[mode] / exact) == Approx(0).margin(0.3));
    }
}

TEST_CASE("modes between the frequencies that are solved are as right as those on them") {
    std::vector<GivenMode> modes;
    modes.reserve(60);
    const auto ka_of = [](std::size_t mode) {
        return 0.3 * std::pow(10 / 0.3, static_cast<double>(mode) / 59);
    };
    for (std::size_t mode = 0; mode < 60; ++mode) modes.push_back({hz_at(ka_of(mode) / 0.1), order_two});
    Asset asset = with_surface(ball_tets(0.1, 3), yielding());
    CHECK(cook_with(asset, modes).asymptotic == 0);
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
        const double exact = sphere_efficiencies(ka_of(mode))[2];
        CHECK(decibels(asset.acoustics.efficiencies[mode] / exact) == Approx(0).margin(1));
    }
}

TEST_CASE("patterns are in pascals, and the power that they carry damps the mode") {
    const double radius = 0.1;
    const double hz = hz_at(2 / radius);
    Asset asset = with_surface(ball_tets(radius, 4), yielding());
    cook_with(asset, {{hz, pulsating}, {hz, oscillating}});
    const auto exact = sphere_efficiencies(2);
    for (const DVec3& direction : {DVec3(0, 1, 0), normalize(DVec3(1, -2, 3)), normalize(DVec3(-3, 2, -1))}) {
        CHECK(pattern_towards(asset.acoustics, 0, direction) ==
              Approx(rho_c * radius * std::sqrt(exact[0])).epsilon(0.02));
        CHECK(pattern_towards(asset.acoustics, 1, direction) ==
              Approx(rho_c * radius * std::sqrt(exact[1]) * std::abs(direction.y)).epsilon(0.02));
    }
    CHECK(asset.acoustics.decay_rates[0] - asset.material.decay_rate(hz) ==
          Approx(rho_c * exact[0] * asset.facts.area / 2).epsilon(0.02));
}

TEST_CASE("a sphere's torsional modes are silent") {
    const double ka = GENERATE(3.0, 23.0);  // the second is steel's
    Asset asset = with_surface(ball_tets(0.1, GENERATE(2, 4)));
    const Field twisting = [](const DVec3& p) { return DVec3(p.y * p.z, -p.x * p.z, 0) / dot(p, p); };
    CHECK(cook_with(asset, {{hz_at(ka / 0.1), twisting}, {hz_at(ka / 0.1), order_two}}).dropped == 1);
    CHECK(asset.acoustics.members == std::vector<Index>{1});
    CHECK(asset.acoustics.efficiencies[0] == 0);
}

TEST_CASE("a thin rod's lengthwise mode is heard, though only its ends push the air") {
    Asset asset = with_surface(box_tets({0.5, 0.003, 0.003}));
    CHECK(cook_with(asset, {{5100, [](const DVec3& p) { return DVec3(std::sin(2 * pi * p.x), 0, 0); }}})
              .dropped == 0);
}

TEST_CASE("a flat bar's first mode is weak in the bar's own plane, however the bar is turned") {
    const DMat3 turn = mat3_cast(angleAxis(GENERATE(0.0, 0.9), normalize(DVec3(1, 2, 3))));
    const DVec3 size(0.3, 0.01, 0.04);
    Asset asset = with_surface(mapped_box(size, {1, 1, 1}, [&](const DVec3& p) { return turn * p; }));
    const Field bending = [&](const DVec3& p) {
        const DVec3 at = p * turn * (4.73 / size.x);
        return turn * DVec3(at.y * (std::sin(at.x) + 0.1329 * std::sinh(at.x)),
                            std::cos(at.x) - 0.1329 * std::cosh(at.x), 0);
    };
    cook_with(asset, {{580, bending}});
    const double loudest = asset.acoustics.pattern_scales.at(0) * UINT16_MAX;
    for (int degrees = 0; degrees < 360; degrees += 5) {
        const double angle = glm::radians(static_cast<double>(degrees));
        const double in_plane =
            pattern_towards(asset.acoustics, 0, turn * DVec3(std::cos(angle), 0, std::sin(angle)));
        CHECK(2 * decibels(in_plane / loudest) < -40);
    }
}

TEST_CASE("a disc as thin as foil radiates and clicks as Lamb's does") {
    Asset asset = with_surface(disc_tets(0.1, 1e-5));
    const double ka = 0.2;
    cook_with(asset, {{hz_at(ka / 0.1), oscillating}});
    CHECK(decibels(asset.acoustics.efficiencies[0] / (8 * std::pow(ka, 4) / (27 * pi * pi))) ==
          Approx(0).margin(0.4));
    CHECK(asset.acoustics.click_volume[1][1] == Approx(8e-3 / 3).epsilon(0.04));
    CHECK(asset.acoustics.click_volume[0][0] == Approx(0).margin(1e-5));
}

TEST_CASE("a bowl whose coarse walls cross radiates like one whose walls do not") {
    const auto efficiencies = [](double thickness) {
        Asset asset = with_surface(bowl_tets(0.1, thickness));
        cook_with(asset, {{hz_at(15), ring_wave(2)}, {hz_at(30), ring_wave(2)}, {hz_at(60), ring_wave(4)}});
        return asset.acoustics.efficiencies;
    };
    const std::vector<float> thick = efficiencies(1e-3);
    const std::vector<float> thin = efficiencies(1e-5);
    for (std::size_t mode = 0; mode < thin.size(); ++mode) {
        CHECK(decibels(thin[mode] / thick[mode]) == Approx(0).margin(1));
    }
}

TEST_CASE(
    "a wide plate's waves radiate as an endless plate's do, where the mesh is at its limit and beyond") {
    const double k = GENERATE(200.0, 340.0);
    Asset asset = with_surface(disc_tets(0.1, 0.002));
    const Field wave = [&](const DVec3& p) { return DVec3(0, std::cos(0.5 * k * p.x), 0); };
    CHECK(cook_with(asset, {{hz_at(k), wave}}).asymptotic == (k > 200 ? 1 : 0));
    CHECK(decibels(asset.acoustics.efficiencies[0] * std::sqrt(1 - square(0.5))) == Approx(0).margin(1));
}

TEST_CASE("short waves leave a bowl mostly by its mouth") {
    Asset asset = with_surface(bowl_tets(0.2, 0.002));
    REQUIRE(cook_with(asset, {{15000, pulsating}}).asymptotic == 1);
    CHECK(asset.acoustics.efficiencies[0] == Approx(1).epsilon(0.1));
    // The inside's half all goes up, and the outside's half goes down.
    CHECK(pattern_towards(asset.acoustics, 0, {0, 1, 0}) >
          0.7 * pattern_towards(asset.acoustics, 0, {0, -1, 0}));
}

TEST_CASE("separate parts that move as a point source's field does radiate that source's power") {
    // The source is inside the cube, so the field is an exact solution around both bodies.
    const Asset asset = with_surface(joined(box_tets(DVec3(0.1)), ball_tets(0.04, 3), {0.1, 0.02, 0}));
    const Radiator radiator(asset.surface);
    const DVec3 source = asset.facts.lower + DVec3(0.06, 0.055, 0.05);
    const double k = 40;
    std::array<std::vector<DVec3>, 2> parts;  // real and imaginary
    for (const DVec3& vertex : radiator.mesh.vertices) {
        const double r = distance(vertex, source);
        const std::complex<double> slope = std::polar(1.0, k * r) * std::complex(-1.0, k * r) / (r * r * r);
        parts[0].push_back((vertex - source) * slope.real());
        parts[1].push_back((vertex - source) * slope.imag());
    }
    const std::vector<springgen::Motion> motions{{radiator, parts[0], hz_at(k)},
                                                 {radiator, parts[1], hz_at(k)}};
    const BoundaryElements elements(radiator, springgen::coarsened(radiator.mesh, 500));
    const Directions directions(Mat3(1), 9);
    const auto fields = elements.far_fields(k, motions, directions);
    // By reciprocity, the powers of two motions in quadrature add.
    CHECK(decibels((directions.integral(fields[0]) + directions.integral(fields[1])) / (4 * pi * k * k)) ==
          Approx(0).margin(0.2));
}

TEST_CASE("a sealed cavity is silent, and so is what lies in it") {
    TetMesh hollow = box_tets(DVec3(0.1), {5, 5, 5});
    std::erase_if(hollow.tets, [&](const Tet& tet) {
        const auto corners = hollow.corners(tet);
        return all(lessThan(abs(corners[0] + corners[1] + corners[2] + corners[3]) / 4.0, DVec3(0.03)));
    });
    Asset rattle = with_surface(joined(hollow, ball_tets(0.02, 2)), yielding());
    Asset cube = with_surface(box_tets(DVec3(0.1)), yielding());
    const Field inside_only = [](const DVec3& p) {
        return all(lessThan(abs(p), DVec3(0.04))) ? p : DVec3(0);
    };
    CHECK(cook_with(rattle, {{1000, order_two}, {1000, inside_only}}).dropped == 1);
    cook_with(cube, {{1000, order_two}});
    CHECK(rattle.acoustics.efficiencies[1] == 0);
    CHECK(rattle.acoustics.efficiencies[0] == Approx(cube.acoustics.efficiencies[0]).epsilon(0.05));
    CHECK(rattle.acoustics.click_volume[0][0] ==
          Approx(1.64e-3).epsilon(0.03));  // a cube adds 0.64 of itself
    CHECK(validate(rattle));
}

TEST_CASE("cooks that run side by side give the same bytes") {
    const auto cook = [] {
        Asset asset = with_surface(bowl_tets(0.1, 0.003));
        cook_with(asset, {{700, ring_wave(2)}, {15000, ring_wave(9)}});
        return *encode_asset(asset);
    };
    auto other = std::async(std::launch::async, cook);
    const bool same = cook() == other.get();
    CHECK(same);
}

TEST_CASE("a body in more parts than the boundary elements can take still cooks") {
    TetMesh gravel;
    for (int i = 0; i < 512; ++i) {
        gravel = joined(std::move(gravel), box_tets(DVec3(0.01)),
                        DVec3(glm::ivec3(i % 8, i / 8 % 8, i / 64)) * 0.02);
    }
    Asset asset = with_surface(gravel);
    CHECK(Radiator(asset.surface).area == Approx(asset.facts.area).epsilon(0.01));
    CHECK(cook_with(asset, {{5000, oscillating}}).asymptotic == 1);
    CHECK(validate(asset));
    CHECK(asset.can_sound());
}

}  // namespace tetrachord::test
