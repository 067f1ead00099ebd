// Walls under solids and fat vessels, against the volumes of the true ones.
#include "formats/support/aabb.hpp"
#include "formats/support/disjoint_sets.hpp"
#include "runtime/base/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/tetconvert/shapes.hpp"
#include "tools/tetconvert/wall/carve.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

convert::Options walled(double wall, convert::Interior interior = convert::Interior::automatic) {
    return {.tets = 100, .wall = wall, .interior = interior, .material = plain_steel()};
}

TriangleMesh turned_at_random(const TriangleMesh& mesh, std::uint64_t seed) {
    Random random(seed);
    const auto any = [&] { return double{random.uniform(-1, 1)}; };
    return moved(mesh, {any(), any(), any()}, mat3_cast(normalize(glm::dquat{any(), any(), any(), any()})));
}

/// A sixteen-sided pot of radius 0.1 and height 0.12, open at the top.
TriangleMesh pot_surface(double wall) {
    const double inner = 0.1 - wall / std::cos(pi / 16);
    return revolved({{0, 0}, {0.1, 0}, {0.1, 0.12}, {inner, 0.12}, {inner, wall}, {0, wall}}, 16);
}

/// How many closed surfaces bound the solid: one for an open vessel, and two for a hollow thing.
std::size_t skins_of(const Asset& asset) {
    const TriangleMesh boundary = boundary_mesh(asset.solid.mesh);
    DisjointSets skins(boundary.vertices.size());
    for (const auto& [a, b, c] : boundary.triangles) {
        skins.join(a, b);
        skins.join(a, c);
    }
    return skins.sets().size();
}

}  // namespace

TEST_CASE("a solid is hollowed, and has a hollow box's mass and inertia") {
    const DVec3 outer(0.3, 0.2, 0.15);
    const DVec3 inner = outer - 0.004;
    const Asset asset = converted(box_surface(outer), walled(0.002));
    const auto volume = [](DVec3 v) { return v.x * v.y * v.z; };
    const auto inertia = [&](DVec3 v) { return volume(v) * (v.y * v.y + v.z * v.z) / 12; };
    CHECK(asset.facts.volume == Approx(volume(outer) - volume(inner)).epsilon(0.02));
    CHECK(asset.facts.inertia[0][0] == Approx(inertia(outer) - inertia(inner)).epsilon(0.02));
    CHECK(asset.wall.thickness == 0.002);
    CHECK(asset.wall.envelope_volume == Approx(volume(outer)));
    CHECK(distance(asset.facts.upper - asset.facts.lower, outer) < 1e-4);
    CHECK(skins_of(asset) == 2);
}

TEST_CASE("a fat vessel becomes one thin wall, however it is turned") {
    const std::uint64_t seed = GENERATE(1, 2, 3);
    const Asset asset = converted(turned_at_random(pot_surface(0.008 * seed), seed), walled(0.0015));
    CHECK(asset.facts.volume == Approx(enclosed_volume(pot_surface(0.0015))).epsilon(0.02));
    CHECK(skins_of(asset) == 1);
    CHECK(asset.facts.warnings.empty());
}

TEST_CASE("a round rim and a shallow dish lose their inside, and keep their outside") {
    const double radius = 0.1;
    std::vector<glm::dvec2> mug{{0, 0}, {radius, 0}};
    for (int step = 0; step <= 6; ++step)
        mug.emplace_back(radius - 0.01 + 0.01 * std::cos(step * pi / 6),
                         0.2 + 0.01 * std::sin(step * pi / 6));
    mug.insert(mug.end(), {{0.08, 0.02}, {0, 0.02}});
    const double mug_area = pi * radius * (radius + 2 * 0.205);
    CHECK(converted(revolved(mug, 24), walled(0.001)).facts.volume == Approx(0.001 * mug_area).epsilon(0.05));

    const Asset dish =
        converted(revolved({{0, 0}, {0.07, 0}, {0.13, 0.02}, {0.13, 0.03}, {0.07, 0.01}, {0, 0.01}}, 24),
                  walled(0.002));
    const double dish_area = pi * (square(0.07) + 0.2 * std::hypot(0.06, 0.02));
    CHECK(dish.facts.volume == Approx(0.002 * dish_area).epsilon(0.05));

    // A plate with a broad brim keeps its underside. A pot that closes in has the area of its middle surface,
    // with no flange at its mouth.
    const auto lowest_and_area = [](const std::vector<glm::dvec2>& profile) {
        const Asset asset = converted(revolved(profile, 24), walled(0.002));
        const double lowest = DAabb::around(asset.solid.mesh.nodes).lower.y + asset.facts.origin.y;
        return std::pair(lowest, asset.facts.volume / 0.002);
    };
    CHECK(lowest_and_area({{0, 0},
                           {0.07, 0},
                           {0.09, 0.015},
                           {0.13, 0.015},
                           {0.13, 0.025},
                           {0.087, 0.025},
                           {0.067, 0.01},
                           {0, 0.01}})
              .first == Approx(0).margin(1e-4));
    CHECK(lowest_and_area({{0, 0},
                           {0.15, 0},
                           {0.15, 0.1},
                           {0.08, 0.16},
                           {0.05, 0.16},
                           {0.13, 0.09},
                           {0.13, 0.02},
                           {0, 0.02}})
              .second == Approx(pi * (square(0.149) + 0.298 * 0.0986 + 0.228 * 0.0915)).epsilon(0.025));
}

TEST_CASE("handles that overlap a pot stay on it, as does a post that stands inside") {
    const TriangleMesh handle = moved(box_surface({0.07, 0.015, 0.015}), {0.13, 0.08, 0});
    const TriangleMesh post = moved(box_surface({0.012, 0.16, 0.012}), {0.01, 0.09, 0.02});
    const Asset asset =
        converted(turned_at_random(together({pot_surface(0.015), handle, post}), 4), walled(0.0015));
    CHECK(tet_parts(asset.solid.mesh).size() == 1);
    const double tubes = 4 * 0.0015 * (0.065 * 0.0135 + 0.16 * 0.0105);
    CHECK(asset.facts.volume == Approx(enclosed_volume(pot_surface(0.0015)) + tubes).epsilon(0.05));
}

TEST_CASE("a slab is one sheet or two skins, as it is told") {
    const TriangleMesh slab = box_surface({0.4, 0.02, 0.3});
    const Asset sheet = converted(slab, walled(0.002));
    CHECK(sheet.facts.volume == Approx(0.4 * 0.3 * 0.002).epsilon(0.02));
    CHECK_THAT(story_of(sheet), Contains("--interior hollow"));
    CHECK((sheet.facts.upper - sheet.facts.lower).y == Approx(0.02));
    const Asset hollow = converted(slab, walled(0.002, convert::Interior::hollow));
    CHECK(hollow.facts.volume == Approx(0.4 * 0.02 * 0.3 - 0.396 * 0.016 * 0.296).epsilon(0.02));
}

TEST_CASE("what is thinner than two walls stays solid, with a note") {
    const TriangleMesh rod = box_surface({0.3, 0.003, 0.003});
    const Asset alone = converted(rod, walled(0.002));
    CHECK(alone.wall.empty());
    CHECK_THAT(story_of(alone), Contains("as drawn"));

    const Asset club =
        converted(together({rod, moved(box_surface(DVec3(0.04)), {0.16, 0, 0})}), walled(0.002));
    CHECK(club.facts.volume == Approx(0.29 * 9e-6 + std::pow(0.04, 3) - std::pow(0.036, 3)).epsilon(0.03));
    CHECK(tet_parts(club.solid.mesh).size() == 1);
    CHECK_THAT(story_of(club), Contains("too thin there"));
}

TEST_CASE("carving leaves a closed wall that is nowhere thin") {
    const TetMesh cube = box_tets(DVec3(1), glm::ivec3(6));
    const TetMesh wall = convert::carved(cube, geometry::TriangleTree(boundary_mesh(cube)), 0.02);
    const double exact = 1 - std::pow(0.96, 3);
    CHECK(moments(wall).volume == Approx(1.1 * exact).epsilon(0.1));
    CHECK(skins_of(mesh_only_asset(wall)) == 2);
}

TEST_CASE("a mass finds its wall, in a solid, a vessel and an open sheet") {
    const double density = plain_steel().density;
    const auto wall_for = [&](const TriangleMesh& mesh, double volume) {
        const Asset asset =
            converted(mesh, {.tets = 100, .mass = volume * density, .material = plain_steel()});
        CHECK(asset.mass() == Approx(volume * density).epsilon(0.005));
        return asset.wall.thickness;
    };
    CHECK(wall_for(box_surface(DVec3(0.2)), 0.008 - std::pow(0.16, 3)) == Approx(0.02).epsilon(0.02));
    CHECK(wall_for(pot_surface(0.012), enclosed_volume(pot_surface(0.002))) == Approx(0.002).epsilon(0.02));
    const TriangleMesh open = bowl_surface(0.1, 0, 12);
    CHECK(wall_for(open, 0.003 * area(open)) == Approx(0.003).epsilon(0.03));
}

TEST_CASE("a lump and a fat vessel are warned of, with their mass") {
    const auto warnings = [](const TriangleMesh& mesh,
                             convert::Interior interior = convert::Interior::automatic) {
        std::string text;
        for (const std::string& warning :
             converted(mesh, {.tets = 100, .interior = interior, .material = plain_steel()}).facts.warnings)
            text += warning;
        return text;
    };
    CHECK_THAT(warnings(box_surface(DVec3(0.1))),
               Contains("7.85 kg") && Contains("--wall") && Contains("--mass"));
    CHECK_THAT(warnings(pot_surface(0.012)), Contains("vessel") && Contains("--wall"));
    CHECK(warnings(pot_surface(0.002)).empty());
    CHECK(warnings(box_surface({0.4, 0.02, 0.03})).empty());
    CHECK(warnings(box_surface(DVec3(0.1)), convert::Interior::solid).empty());
}

}  // namespace tetrachord::test
