// The air in rigid walls, against closed forms.
#include "formats/similarity.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/vessels.hpp"
#include "tools/springgen/air/air.hpp"
#include "tools/springgen/air/survey.hpp"
#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::test {
namespace {

constexpr double unflanged_end = 0.6133;  // radii (Levine and Schwinger)
constexpr double flanged_end = 0.8216;

Air air_of(const TriangleMesh& mesh, const Surface& surface = {}) {
    springgen::use_one_thread();
    return springgen::solve_air(mesh, surface);
}

TriangleMesh askew(TriangleMesh mesh) {
    for (DVec3& vertex : mesh.vertices) vertex = glm::angleAxis(0.7, normalize(DVec3(1, 2, 0.5))) * vertex;
    return mesh;
}

void add_part(TriangleMesh& mesh, const TriangleMesh& part, const DVec3& offset) {
    const auto first = static_cast<Index>(mesh.vertices.size());
    for (const DVec3& vertex : part.vertices) mesh.vertices.push_back(vertex + offset);
    for (const Triangle& t : part.triangles)
        mesh.triangles.push_back({t[0] + first, t[1] + first, t[2] + first});
}

double quarter_wave_hz(double depth, double radius) {
    return sound_speed / (4 * (depth + 0.62 * radius));
}

TEST_CASE("a sealed sphere rings at the zeros of the Bessel functions' slopes, through a wall of foil") {
    constexpr double radius = 0.1;
    const Surface probes{.positions = {{radius, 0, 0}, {0, 0, radius + 1e-4}},
                         .normals = {{-1, 0, 0}, {0, 0, 1}}};
    const Air air =
        air_of(lathe({arc(radius + 1e-4, -pi / 2, pi / 2), arc(radius, pi / 2, -pi / 2)}), probes);
    REQUIRE(air.hollows.size() == 1);
    CHECK(air.hollows[0].sealed());
    REQUIRE(air.count() >= 16);
    std::size_t mode = 0;
    for (const auto& [zero, repeats] :
         {std::pair{2.0816, 3}, {3.3421, 5}, {4.5115, 8}}) {  // 4.4934 once, then 4.5141
        for (int i = 0; i < repeats; ++i)
            CHECK(air.modes[mode++].frequency_hz ==
                  Approx(zero * sound_speed / (2 * pi * radius)).epsilon(0.02));
    }

    // The first three together have psi^2 = 6 z^2 / (z^2 - 2) / (4 pi a^3) all over the wall, and none
    // outside.
    double squares = 0;
    for (mode = 0; mode < 3; ++mode) {
        squares += square(air.pressure(mode, 0));
        CHECK(air.pressure(mode, 1) == 0);
        CHECK(air.modes[mode].mouth_rate == 0);
    }
    CHECK(squares * 4 * pi * std::pow(radius, 3) == Approx(6 * 4.333 / 2.333).epsilon(0.05));
}

TEST_CASE("a slanting tube rings in harmonics, with Kirchhoff's losses and two ends' radiation") {
    constexpr double radius = 0.015;
    constexpr double length = 0.4;
    const Air air = air_of(askew(lathe({{{radius, 0}, {0.0155, 0}, {0.0155, length}, {radius, length}}})));
    const double sounding = length + 2 * unflanged_end * radius;
    REQUIRE(air.count() >= 4);
    for (int n = 1; n <= 4; ++n) {
        const AirMode& mode = air.modes[n - 1];
        const double hz = n * sound_speed / (2 * sounding);
        const double k = 2 * pi * hz / sound_speed;
        CHECK(mode.frequency_hz == Approx(hz).epsilon(0.01));
        CHECK(mode.boundary_rate == Approx(2.96e-5 * std::sqrt(hz) / radius * sound_speed).epsilon(0.08));
        CHECK(mode.mouth_rate == Approx(sound_speed * square(k * radius) / (2 * sounding)).epsilon(0.15));
    }
}

TEST_CASE("a flask rings at Helmholtz's note, which follows the air that is left and the size") {
    constexpr double radius = 0.05;
    constexpr double neck = 0.01;
    constexpr double neck_length = 0.04;
    Asset asset;
    asset.air = air_of(askew(lathe({flask_outline(radius, neck, neck_length, 0.002)})));
    REQUIRE(asset.air.hollows.size() == 1);
    const double volume = 4 * pi / 3 * std::pow(radius, 3);
    const double sounding = neck_length + (unflanged_end + flanged_end) * neck;
    const double hz = sound_speed / (2 * pi) * std::sqrt(pi * square(neck) / (volume * sounding));
    const AirMode mode = asset.air.modes[0];
    CHECK(mode.frequency_hz == Approx(hz).epsilon(0.04));
    CHECK(asset.air.hollows[0].column(volume / 2)[0].frequency_hz == Approx(hz * std::sqrt(2)).epsilon(0.04));

    // Radiation loses the same share in each cycle at any size, and the boundary layers less in a larger one.
    scale_geometry(asset, 4);
    CHECK(asset.air.modes[0].frequency_hz == Approx(mode.frequency_hz / 4));
    CHECK(asset.air.modes[0].mouth_rate == Approx(mode.mouth_rate / 4));
    CHECK(asset.air.modes[0].boundary_rate == Approx(mode.boundary_rate / 8));
    CHECK(asset.air.hollows[0].column(32 * volume)[0].frequency_hz ==
          Approx(hz * std::sqrt(2) / 4).epsilon(0.04));
}

TEST_CASE("each of two glasses on a tray has its own note, which rises as a quarter wave's as it fills") {
    constexpr double radius = 0.03;
    TriangleMesh tray = box_surface({0.4, 0.01, 0.25});
    add_part(tray, lathe({cup_outline(radius, 0.16, 0.002)}), {-0.1, 0.006, 0});
    add_part(tray, lathe({cup_outline(radius, 0.12, 0.002)}), {0.1, 0.006, 0});
    const Air air = air_of(tray);
    REQUIRE(air.hollows.size() == 2);
    CHECK(air.modes[0].frequency_hz == Approx(quarter_wave_hz(0.16, radius)).epsilon(0.02));
    CHECK(air.modes[1].frequency_hz == Approx(quarter_wave_hz(0.12, radius)).epsilon(0.02));

    const Hollow& tall = air.hollows[air.modes[0].hollow];
    CHECK(tall.contains({-0.1 + radius - 0.003, 0.01, 0}));
    CHECK_FALSE(tall.contains({-0.1 + radius + 0.005, 0.05, 0}));
    CHECK_FALSE(tall.contains({0.1, 0.05, 0}));
    float last = 0;
    for (int mm = 0; mm < 155; mm += 5) {
        const double depth = 0.16 - mm * 1e-3;
        const float hz = tall.column(pi * square(radius) * mm * 1e-3)[0].frequency_hz;
        CHECK(hz > std::exchange(last, hz));
        if (depth > 1.5 * radius) CHECK(hz == Approx(quarter_wave_hz(depth, radius)).epsilon(0.03));
    }
}

TEST_CASE("solid things, dishes, rings and furniture have no hollow") {
    TriangleMesh table = box_surface({1, 0.03, 0.6});
    for (const double x : {-0.45, 0.45}) {
        for (const double z : {-0.25, 0.25}) add_part(table, box_surface({0.05, 0.7, 0.05}), {x, -0.36, z});
    }
    const Outline ring{{0.04, 0}, {0.05, 0}, {0.05, 0.02}, {0.04, 0.02}};
    for (const TriangleMesh& mesh :
         {box_surface({0.3, 0.01, 0.02}), box_surface({2, 1e-4, 1}), sphere_surface(0.1, 3), table,
          lathe({ring}), lathe({cup_outline(0.1, 0.025, 0.003)})}) {
        CHECK(springgen::survey_hollows(mesh).empty());
        CHECK(springgen::survey_hollows(askew(mesh)).empty());
    }
}

}  // namespace
}  // namespace tetrachord::test
