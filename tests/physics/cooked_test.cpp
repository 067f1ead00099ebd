// The cooked distance field against the shapes that it stands for, and cooked bodies in motion.
#include <cmath>
#include <map>
#include <utility>

#include "formats/field/distance.hpp"
#include "formats/similarity.hpp"
#include "tests/physics/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tools/springgen/collision/collision.hpp"

namespace tetrachord::test {

using namespace physics;

namespace {

/// Each triangle in four, in its own plane, as a mesher would leave it.
TriangleMesh subdivided(const TriangleMesh& mesh) {
    TriangleMesh finer{mesh.vertices};
    std::map<Edge, Index> middles;
    const auto middle = [&](Index a, Index b) {
        const auto [at, fresh] = middles.try_emplace({std::min(a, b), std::max(a, b)}, finer.vertices.size());
        if (fresh) finer.vertices.push_back((mesh.vertices[a] + mesh.vertices[b]) / 2.0);
        return at->second;
    };
    for (const auto& [a, b, c] : mesh.triangles) {
        const Triangle inner{middle(a, b), middle(b, c), middle(c, a)};
        finer.triangles.insert(
            finer.triangles.end(),
            {inner, {a, inner[0], inner[2]}, {b, inner[1], inner[0]}, {c, inner[2], inner[1]}});
    }
    return finer;
}

}  // namespace

TEST_CASE("the field of a faceted bowl is that of a round one, on both sides of a 2 mm wall") {
    const bool split = GENERATE(false, true);
    const TriangleMesh surface = bowl_surface(0.148, 0.002, 48);
    const Collision bowl = springgen::cook_collision(split ? subdivided(surface) : surface);
    REQUIRE(bowl.fault() == nullptr);
    Random random(1);
    float worst_distance = 0;
    float worst_normal = 0;
    for (int i = 0; i < 20000; ++i) {
        const Vec3 outward = random_rotation(random) * Vec3(0, 1, 0);
        const float offset = random.uniform(-0.012F, 0.012F);  // from the middle of the wall
        if (outward.y > -0.2F || outward.y < -0.7F || std::abs(offset) < 5e-4F) continue;
        const Distance found = field::signed_distance(bowl, outward * (0.149F + offset));
        worst_distance = std::max(worst_distance, std::abs(found.distance - (std::abs(offset) - 0.001F)));
        worst_normal = std::max(worst_normal, distance(found.normal, outward * std::copysign(1.0F, offset)));
    }
    // The flat facets are up to 0.6 mm and 0.09 radians out.
    CHECK(worst_distance < 1e-5F);
    CHECK(worst_normal < 0.003F);
}

TEST_CASE("a cooked box or cylinder has the field of the primitive, sharp edges and all") {
    const bool round = GENERATE(false, true);
    const TriangleMesh surface = round ? lathe({{0, -0.02}, {0.05, -0.02}, {0.05, 0.02}, {0, 0.02}}, 32)
                                       : box_surface({0.1, 0.04, 0.07});
    Collision shape = springgen::cook_collision(subdivided(surface));
    scale_geometry(shape, 2);
    Rig rig;
    const BodyView exact = *rig.world.view(
        rig.add({.shape = round ? Shape(Cylinder{0.1F, 0.08F}) : Shape(Box{{0.2F, 0.08F, 0.14F}})}));
    Random random(2);
    float worst = 0;
    float worst_bound = 0;
    for (int i = 0; i < 20000; ++i) {
        const Vec3 point{random.uniform(-0.15F, 0.15F), random.uniform(-0.1F, 0.1F),
                         random.uniform(-0.15F, 0.15F)};
        const float truth = exact.distance(point).distance;
        // Further out, the grid may round the field by a fiftieth of a cell.
        const float allowance = std::abs(truth) < 0.005F ? 0 : 0.02F * shape.grid.cell;
        if (truth > -0.005F)
            worst =
                std::max(worst, std::abs(field::signed_distance(shape, point).distance - truth) - allowance);
        worst_bound = std::max(worst_bound, field::distance_bound(shape.grid, point) - truth);
    }
    CHECK(worst < 1.5e-4F);  // the cylinder's flat facets are 0.48 mm out
    CHECK(worst_bound < 3e-4F);
}

TEST_CASE("the field is negative inside parts that are pushed into each other") {
    TriangleMesh parts = box_surface(DVec3(0.1));
    const TriangleMesh peg = box_surface({0.2, 0.02, 0.02});
    const auto first = static_cast<Index>(parts.vertices.size());
    parts.vertices.insert(parts.vertices.end(), peg.vertices.begin(), peg.vertices.end());
    for (const auto& [a, b, c] : peg.triangles) parts.triangles.push_back({first + a, first + b, first + c});
    const Collision shape = springgen::cook_collision(parts);
    for (const float y : {0.018F, 0.025F, 0.04F})
        CHECK(field::signed_distance(shape, {0.01F, y, 0}).distance < 0);
    CHECK(field::signed_distance(shape, {0.08F, 0.02F, 0}).distance == Approx(0.01).margin(1e-4));
}

TEST_CASE("collision data is small, survives the file, and is checked when it is read") {
    Asset asset = mesh_only_asset(box_tets(DVec3(0.1)));
    asset.collision = springgen::cook_collision(sphere_surface(0.1, 5));
    const Result<std::vector<std::byte>> bytes = encode_asset(asset);
    REQUIRE(bytes);
    CHECK(bytes->size() < 2'000'000);
    const Collision reread = decode_asset(*bytes)->collision;
    CHECK(field::signed_distance(reread, {0.06F, 0.08F, 0}).distance == Approx(0).margin(3e-5));

    const auto is_refused = [&](auto&& damage) {
        Collision copy = reread;
        damage(copy);
        return copy.fault() != nullptr;
    };
    CHECK(is_refused([](Collision& c) { c.skin.links[0] = {0, 0}; }));
    CHECK(is_refused([](Collision& c) { c.skin.triangles[5][1] = 1 << 30; }));
    CHECK(is_refused([](Collision& c) { c.skin.curves.pop_back(); }));
    CHECK(is_refused([](Collision& c) { c.grid.headings[9][3] = -32768; }));
    CHECK(is_refused([](Collision& c) { ++c.grid.size[1]; }));
    CHECK(is_refused([](Collision& c) { c.probes.probes.pop_back(); }));
    CHECK(springgen::cook_collision({}).empty());
}

TEST_CASE("a dropped bowl bounces, wobbles and comes to rest on its foot") {
    static const Mesh bowl = cooked(bowl_surface(0.07, 0.003, 48));
    const float tilt = GENERATE(0.0F, 0.1F, 0.3F);
    CAPTURE(tilt);
    Rig rig;
    rig.add_ground();
    const BodyId body = rig.add({.shape = bowl,
                                 .pose = {{0, 0.12F, 0}, angleAxis(tilt, Vec3(0.6F, 0, 0.8F))},
                                 .velocity = {.angular = {0, 3, 0}}});
    const double start = rig.energy(body);
    double before = start;
    double gain = 0;
    rig.run(12, [&] { gain = std::max(gain, rig.energy(body) - std::exchange(before, rig.energy(body))); });
    CHECK(gain < 0.003 * start);
    CHECK(rig.impacts.size() > 3);
    CHECK(rig.impacts.size() < 120);
    CHECK(rig.world.asleep(body));
    CHECK(rig.position(body).y == Approx(0.073 + bowl.asset->facts.origin.y).margin(2e-4));
}

TEST_CASE("a lumpy stone rocks to rest and does not tick on for ever") {
    const double radius = GENERATE(0.015, 0.1);
    const int seed = GENERATE(1, 2, 3);
    CAPTURE(radius, seed);
    Random random(seed);
    TriangleMesh stone = sphere_surface(radius, 3);
    for (DVec3& vertex : stone.vertices) vertex *= DVec3(1, 0.6, 0.8) * double{random.uniform(0.99F, 1.01F)};
    Rig rig;
    rig.add_ground();
    const BodyId body =
        rig.add({.shape = cooked(stone), .pose = {{0, 2 * radius, 0}, random_rotation(random)}});
    rig.run(40);
    CHECK(rig.world.asleep(body));
}

TEST_CASE("a rough flint stands still on whichever bumps it lands on") {
    // Its normals say little about where it is lowest, as on a scan.
    Random random(3);
    TriangleMesh surface = sphere_surface(0.1, 3);
    for (DVec3& vertex : surface.vertices) vertex *= DVec3(1, 0.3, 0.5) * double{random.uniform(0.9F, 1.1F)};
    const Mesh flint = cooked(surface);
    for (int drop = 0; drop < 12; ++drop) {
        CAPTURE(drop);
        Rig rig;
        rig.add_ground();
        const BodyId body = rig.add({.shape = flint, .pose = {{0, 0.2F, 0}, random_rotation(random)}});
        rig.run(8);
        CHECK(rig.world.asleep(body));
    }
}

TEST_CASE("a spun ring rolls round on its rim with no impact") {
    // Steady precession with the centre at rest: the rate is sqrt(m g / (I sin tilt) * arm), nearly.
    constexpr float radius = 0.03F;
    constexpr float tilt = 0.5F;
    Rig rig;
    rig.add_ground({.friction = 1});
    const Quat leaning = angleAxis(tilt, Vec3(0, 0, 1));
    const float rate = std::sqrt(2 * earth_gravity / (radius * std::sin(tilt)));
    const BodyId ring = rig.add({.shape = cooked(ring_surface(radius, 0.0015)),
                                 .pose = {{0, radius * std::sin(tilt) + 0.0015F, 0}, leaning},
                                 .velocity = {.angular = leaning * Vec3(rate * std::sin(tilt), 0, 0)},
                                 .finish = {.friction = 1}});
    const double start = rig.energy(ring);
    rig.run(0.5);
    REQUIRE(rig.world.contacts().size() == 1);
    CHECK(rig.world.contacts()[0].travel_speed_a == Approx(rate * radius).epsilon(0.2));
    rig.run(1.5);
    CHECK(rig.impacts.empty());
    CHECK(rig.energy(ring) < start);
    CHECK(rig.energy(ring) > 0.5 * start);
}

TEST_CASE("cooked boxes stack flush, and cross edge on edge") {
    static const Mesh cube = cooked(box_surface(DVec3(0.1)));
    Rig rig({.sleeping = false});
    rig.add_ground();
    BodyId top;
    for (int i = 0; i < 10; ++i) top = rig.add({.shape = cube, .pose = {{0, 0.05F + 0.1F * i, 0}}});

    const float eighth = pi / 4;
    rig.add({.shape = cube, .motion = Motion::fixed, .pose = {{1, 1, 0}, angleAxis(eighth, Vec3(1, 0, 0))}});
    rig.run(10);
    CHECK(rig.impacts.empty());
    CHECK(distance(rig.position(top), Vec3(0, 0.95F, 0)) < 0.002F);

    rig.add({.shape = cube, .pose = {{1.013F, 1.2414F, 0.007F}, angleAxis(eighth, Vec3(0, 0, 1))}});
    rig.run(0.15);
    REQUIRE(!rig.impacts.empty());
    CHECK(rig.seconds_of(rig.impacts[0]) - 10 == Approx(std::sqrt(0.2 / earth_gravity)).margin(5e-4));
}

TEST_CASE("a shower of rings settles without sinking into each other, and falls silent") {
    static const Mesh ring = cooked(ring_surface(0.027, 0.003));
    Rig rig;
    for (const BodyDef& def : pen(0.2F)) rig.add(def);
    Random random(9);
    std::vector<BodyId> rings(30);
    for (std::size_t i = 0; i < rings.size(); ++i) {
        rings[i] = rig.add(
            {.shape = ring,
             .pose = {{random.uniform(-0.05F, 0.05F), 0.05F + 0.065F * i, random.uniform(-0.05F, 0.05F)},
                      random_rotation(random)}});
    }
    rig.run(8);
    CHECK(rig.impacts.size() > 200);
    CHECK(rig.world.counts().awake == 0);
    float deepest = 0;
    for (const BodyId a : rings) {
        for (int i = 0; i < 200; ++i) {
            const Vec3 core =
                rig.world.pose(a).to_world(0.027F * Vec3(std::cos(pi * i / 100), 0, std::sin(pi * i / 100)));
            for (const BodyId b : rings) {
                if (a != b)
                    deepest = std::max(deepest, 0.003F - rig.world.view(b)->distance(core, 0.003F).distance);
            }
        }
    }
    CHECK(deepest < 5e-4F);
}

}  // namespace tetrachord::test
