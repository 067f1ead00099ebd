// The tail against closed forms, and against the solved modes that it stands for.
#include "formats/connectivity.hpp"
#include "formats/similarity.hpp"
#include "tests/springgen/bodies.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/stored_modes.hpp"
#include "tools/springgen/tail/tail.hpp"
#include "tools/springgen/tail/walls.hpp"

namespace tetrachord::springgen {
namespace {

double decibels(double ratio) {
    return 10 * std::log10(ratio);
}

/// A body with no solved modes, whose tail starts at `from_hz`.
Asset unsolved(TetMesh solid, double from_hz) {
    Asset asset = mesh_only_asset(std::move(solid));
    asset.surface = make_surface(asset);
    asset.modes = {.model = "fem", .solved = {.complete_to_hz = from_hz}};
    asset.acoustics = {.pattern_side = 3, .patterns = {}, .click_radius = 1};
    asset.tail = cook_tail(asset);
    must(validate(asset));
    return asset;
}

Index vertex_near(const Asset& asset, Vec3 point) {
    const std::vector<Vec3>& points = asset.surface.positions;
    return std::ranges::min_element(points, {}, [&](Vec3 p) { return distance(p, point); }) - points.begin();
}

/// The energy that a short unit impulse along the normal sends into the air between two frequencies.
double radiated(const Asset& asset, Index vertex, double from_hz, double to_hz) {
    const Vec3 normal = asset.surface.normals[vertex];
    double energy = 0;
    for (std::size_t mode = 0; mode < asset.modes.count(); ++mode) {
        const double hz = asset.modes.frequencies_hz[mode];
        if (hz < from_hz || hz >= to_hz) continue;
        energy += square(dot(asset.modes.shape(mode, vertex), normal)) / 2 *
                  (1 - asset.material.decay_rate(hz) / asset.acoustics.decay_rates[mode]);
    }
    for (const TailResonator& r : asset.tail.resonators) {
        if (r.frequency_hz >= from_hz && r.frequency_hz < to_hz)
            energy +=
                r.share * asset.tail.strength(vertex, r.band, normal) / 2 * r.radiation_rate / r.decay_rate;
    }
    return energy;
}

double plate_speed(const Material& m) {
    return std::sqrt(m.young / m.density / (1 - square(m.poisson)));
}

double plate_mobility(const Material& m, double thickness) {
    return std::sqrt(12.0) / (8 * m.density * plate_speed(m) * square(thickness));
}

TetMesh tube_tets(double radius, double wall, double length) {
    constexpr int around = 24;
    TetMesh mesh = box_tets(DVec3(1), {around, 6, 1});
    for (DVec3& p : mesh.nodes)
        p = {(radius + wall * p.z) * std::sin(2 * pi * p.x), length * p.y,
             (radius + wall * p.z) * std::cos(2 * pi * p.x)};
    for (Tet& tet : mesh.tets) {
        for (Index& node : tet) node -= node % (around + 1) == around ? around : 0;
    }
    mesh.nodes = keep_used(std::span<const DVec3>(mesh.nodes), mesh.tets);
    return mesh;
}

}  // namespace

TEST_CASE("a plate's tail has the modes, mobility and radiated energy of the closed forms") {
    const auto [side, wall] = GENERATE(table<double, double>({{0.4, 0.004}, {1.2, 0.003}, {3, 0.006}}));
    const Asset plate = unsolved(box_tets({side, wall, 0.7 * side}), 500);
    const Material& steel = plate.material;
    const Index middle = vertex_near(plate, {0.1 * side, wall / 2, 0.05 * side});
    CHECK(plate.tail.mode_count() ==
          Approx(std::sqrt(3.0) * 0.7 * side * side / (plate_speed(steel) * wall) * 19500).epsilon(0.3));
    const double mobility = plate_mobility(steel, wall);
    CHECK(point_mobility(plate, middle, {0, 1, 0}, 1000, 8000) == Approx(mobility).epsilon(0.2));
    CHECK(point_mobility(plate, middle, {1, 0, 0}, 1000, 2000) < 0.05 * mobility);

    const double coincidence_hz = std::sqrt(3.0) * square(sound_speed) / (pi * plate_speed(steel) * wall);
    for (double top_hz = 20000; top_hz > 2.2 * coincidence_hz; top_hz /= 2) {
        const double hz = 0.75 * top_hz;
        const double to_air =
            air_density * sound_speed / std::sqrt(1 - coincidence_hz / hz) / (steel.density * wall);
        const double energy = mobility * top_hz * to_air / (to_air + steel.decay_rate(hz));
        CAPTURE(side, hz);
        CHECK(std::abs(decibels(radiated(plate, middle, top_hz / 2, top_hz) / energy)) < 1);
    }
}

TEST_CASE("a free edge gives 3.5 times as much as the middle, and a beam as a beam does") {
    const Asset plate = unsolved(box_tets({1, 0.002, 0.8}), 500);
    const auto at = [](const Asset& asset, Vec3 point, Vec3 way) {
        return point_mobility(asset, vertex_near(asset, point), way, 1000, 4000);
    };
    CHECK(at(plate, {0.5, 0.001, 0}, {0, 1, 0}) / at(plate, {0, 0.001, 0}, {0, 1, 0}) ==
          Approx(3.5).epsilon(0.2));

    const Asset rail = unsolved(box_tets({6, 0.006, 0.012}, {60, 1, 1}), 500);
    const auto beam = [&](double depth) {  // the real part of an endless beam's, at the band's middle
        const double speed =
            std::sqrt(2 * pi * 2250 * depth * std::sqrt(rail.material.young / rail.material.density / 12));
        return 1 / (4 * rail.material.density * 0.006 * 0.012 * speed);
    };
    CHECK(std::abs(decibels(at(rail, {0.3, 0, 0}, {0, 0, 1}) / beam(0.012))) < 1.5);
    CHECK(decibels(at(rail, {0.3, 0, 0}, {0, 1, 0}) / beam(0.006)) ==
          Approx(1).margin(2));  // a corner twists it too
}

TEST_CASE("walls are measured part by part, and each part has its own mobility") {
    TetMesh solid = box_tets({0.8, 0.001, 0.6});
    add_part(solid, box_tets({0.8, 0.008, 0.6}), {0, 0.5, 0});
    const Asset pair = unsolved(solid, 500);
    const Walls walls = measure_walls(pair);
    REQUIRE(walls.parts.size() == 2);
    CHECK(pair.tail.group_count == 2);
    for (const auto& [height, wall] : {std::pair(-1.0, 0.001), std::pair(1.0, 0.008)}) {
        const Index vertex = vertex_near(pair, {0, height, 0});
        CHECK(walls.samples[vertex].thickness == Approx(wall));
        CHECK(walls.parts[walls.samples[vertex].part].rims == Approx(2.8).epsilon(0.01));
        CHECK(point_mobility(pair, vertex, {0, 1, 0}, 1000, 8000) ==
              Approx(plate_mobility(pair.material, wall)).epsilon(0.2));
    }
}

TEST_CASE("a tail above 32 modes radiates in each octave as the solved modes do") {
    const auto [name, solid] =
        GENERATE(table<std::string, TetMesh>({{"plate", box_tets({0.3, 0.003, 0.2}, {12, 1, 8})},
                                              {"bowl", bowl_tets(0.1, 0.004, 32, 8)},
                                              {"tube", tube_tets(0.04, 0.003, 0.25)}}));
    Asset whole = mesh_only_asset(solid);
    Problem problem = problem_of(whole, 80);
    problem.options = {.tolerance = 0.05, .effort = 0.2};
    whole.surface = make_surface(whole);
    store_modes(whole, problem, must(fem_modes(problem)));
    cook_acoustics(whole);
    Asset capped = whole;
    capped.modes.solved.complete_to_hz = whole.modes.frequencies_hz[32];
    capped.tail = cook_tail(capped);
    capped.modes.frequencies_hz.clear();
    const double top_hz = std::min(whole.modes.frequencies_hz.back(), highest_audible_hz);
    for (double hz = whole.modes.frequencies_hz[32]; 1.3 * hz < top_hz; hz *= 2) {
        double solved = 0;
        double counted = 0;
        for (Index vertex = 0; vertex < whole.surface.positions.size(); vertex += 37) {
            solved += radiated(whole, vertex, hz, std::min(2 * hz, top_hz));
            counted += radiated(capped, vertex, hz, std::min(2 * hz, top_hz));
        }
        CAPTURE(name, hz);
        CHECK(std::abs(decibels(counted / solved)) < 3);
    }
}

TEST_CASE("two bodies share no comb, one body always has the same tail, and it scales") {
    Asset one = unsolved(box_tets({1, 0.002, 0.8}), 500);
    const Asset other = unsolved(box_tets({1, 0.002, 0.801}), 500);
    std::size_t shared = 0;
    for (const TailResonator& r : one.tail.resonators) {
        shared += std::ranges::any_of(other.tail.resonators, [&](const TailResonator& s) {
            return std::abs(s.frequency_hz / r.frequency_hz - 1) < 5e-4;
        });
    }
    CHECK(shared < one.tail.resonators.size() / 6);  // chance gives one in thirteen
    Asset again = one;
    again.tail = cook_tail(again);
    CHECK((must(encode_asset(again)) == must(encode_asset(one))));

    const Index middle = vertex_near(one, {0, 0.001, 0});
    const double before = point_mobility(one, middle, {0, 1, 0}, 2000, 8000);
    scale_vibration(one, {.length = 2});
    CHECK(point_mobility(one, middle, {0, 1, 0}, 1000, 4000) == Approx(before / 4));
}

TEST_CASE("a damaged tail is refused") {
    const Asset plate = unsolved(box_tets({0.5, 0.002, 0.4}), 5000);
    const std::array<void (*)(Asset&), 6> damages{[](Asset& a) { a.tail.levels.pop_back(); },
                                                  [](Asset& a) { a.tail.patterns.pop_back(); },
                                                  [](Asset& a) { a.tail.groups[7] = 3; },
                                                  [](Asset& a) { a.tail.resonators[0].band = 29; },
                                                  [](Asset& a) { a.tail.resonators[0].modes = 0; },
                                                  [](Asset& a) { a.coverage.complete_to_hz = {100}; }};
    for (const auto damage : damages) {
        Asset asset = plate;
        damage(asset);
        CHECK_FALSE(validate(asset));
    }
}

}  // namespace tetrachord::springgen
