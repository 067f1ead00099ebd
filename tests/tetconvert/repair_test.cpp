#include "runtime/base/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/tetconvert/shapes.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

TriangleMesh block(const DVec3& lower, const DVec3& upper) {
    return moved(box_surface(upper - lower), (lower + upper) / 2.0);
}

const TriangleMesh unit_block = block(DVec3(0), DVec3(1));

std::size_t parts_of(const Asset& asset) {
    return tet_parts(asset.solid.mesh).size();
}

/// Without the triangles whose middles pass the test.
TriangleMesh holed(TriangleMesh mesh, auto&& gone) {
    std::erase_if(mesh.triangles, [&](const Triangle& t) { return gone(centroid(mesh.vertices, t)); });
    return mesh;
}

DVec3 random_vector(Random& random) {
    return {random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
}

/// Does each kind of harm to about half of the meshes, and to a few of the faces of each.
TriangleMesh damaged(TriangleMesh mesh, Random& random) {
    const auto rate = [&](float most) { return random.uniform() < 0.5F ? random.uniform(0, most) : 0; };
    const std::array rates{rate(0.04F), rate(0.6F), rate(0.2F), rate(0.05F), rate(0.2F), rate(0.005F)};
    const auto add_vertex = [&](const DVec3& point) {
        mesh.vertices.push_back(point);
        return static_cast<Index>(mesh.vertices.size() - 1);
    };
    for (auto [a, b, c] : std::exchange(mesh.triangles, {})) {
        const auto [lost, turned, doubled, degenerate, split, finned] = rates;
        if (random.uniform() < lost) continue;
        if (random.uniform() < turned) std::swap(b, c);
        if (random.uniform() < degenerate) mesh.triangles.push_back({a, b, b});
        if (random.uniform() < finned)
            mesh.triangles.push_back({a, b, add_vertex(mesh.vertices[a] + 0.005 * random_vector(random))});
        if (random.uniform() < split) {
            const Index junction =
                add_vertex(mix(mesh.vertices[a], mesh.vertices[b], double{random.uniform(0.3F, 0.7F)}));
            mesh.triangles.push_back({std::exchange(a, junction), junction, c});
        }
        mesh.triangles.push_back({a, b, c});
        if (random.uniform() < doubled)
            mesh.triangles.push_back(random.uniform() < 0.5F ? Triangle{b, c, a} : Triangle{a, c, b});
    }
    if (random.uniform() < 0.6F) mesh = unwelded(mesh);
    const double jitter = std::pow(10.0, random.uniform(-12, -4.3F));
    for (DVec3& vertex : mesh.vertices) vertex += jitter * random_vector(random);
    return moved(mesh, random_vector(random),
                 mat3_cast(normalize(glm::dquat(random.uniform(), random_vector(random)))));
}

}  // namespace

TEST_CASE("a clean mesh needs no repair and keeps its measurements") {
    const Asset asset = converted(block({1, 2, 3}, {1.1, 2.2, 3.3}));
    CHECK(story_of(asset).empty());
    CHECK(asset.facts.volume == Approx(0.006).epsilon(1e-5));
    CHECK(asset.facts.area == Approx(0.22).epsilon(1e-5));
    CHECK(distance(asset.facts.origin, DVec3(1.05, 2.1, 3.15)) < 1e-6);
}

TEST_CASE("each fault of a surface is repaired and reported") {
    TriangleMesh mesh = unit_block;
    std::string said;
    SECTION("seams") {
        mesh = unwelded(mesh);
        said = "Welded 28 vertices";
    }
    SECTION("jitter") {
        mesh = unwelded(mesh);
        Random random;
        for (DVec3& vertex : mesh.vertices) vertex += 1e-4 * random_vector(random);
        said = "Closed cracks";
    }
    SECTION("a flipped face") {
        mesh.triangles[3] = flipped(mesh.triangles[3]);
        said = "Turned 1 flipped face";
    }
    SECTION("inside out") {
        mesh = inside_out(mesh);
        said = "Turned 1 part the right way out";
    }
    SECTION("two sides on the same vertices") {
        for (const Triangle& triangle : unit_block.triangles) mesh.triangles.push_back(flipped(triangle));
        said = "Dropped 12 doubled faces";
    }
    SECTION("two sides on vertices of their own") {
        mesh = together({mesh, inside_out(mesh)});
        said = "Dropped 1 doubled part";
    }
    SECTION("a degenerate face") {
        mesh.triangles.push_back({0, 1, 1});
        said = "Dropped 1 degenerate face";
    }
    SECTION("a lost face") {
        mesh.triangles.pop_back();
        said = "Capped 1 hole";
    }
    SECTION("a T-junction") {
        const auto [a, b, c] = mesh.triangles[0];
        mesh.vertices.push_back(mix(mesh.vertices[a], mesh.vertices[b], 0.3));
        mesh.triangles[0] = {a, 8, c};
        mesh.triangles.push_back({8, b, c});
        said = "Stitched 1 T-junction";
    }
    SECTION("a label stuck on a face") {
        mesh = together({mesh, {{{0.2, 0.2, 1.0001}, {0.8, 0.2, 1.0001}, {0.2, 0.8, 1.0001}}, {{0, 1, 2}}}});
        said = "Dropped 1 stray or hidden piece";
    }
    const Asset asset = converted(mesh);
    CHECK_THAT(story_of(asset), Contains(said) && !Contains("warning"));
    CHECK(asset.facts.volume == Approx(1).epsilon(1e-3));
    CHECK(asset.facts.area == Approx(6).epsilon(1e-3));
    CHECK(asset.appearance.triangles.size() == mesh.triangles.size());
}

TEST_CASE("parts are united, kept apart or left hollow as they lie") {
    struct Case {
        const char* name;
        TriangleMesh other;
        double volume;
        double area;
        std::size_t parts;
    };
    const TriangleMesh core = block(DVec3(0.25), DVec3(0.75));
    const Case row = GENERATE_COPY(values<Case>({
        {"overlapping", block(DVec3(0.5), DVec3(1.5)), 1.875, 10.5, 1},
        {"overlapping and inside out", inside_out(block(DVec3(0.5), DVec3(1.5))), 1.875, 10.5, 1},
        {"overlapping flush", block({0.5, 0, 0}, {1.5, 1, 1}), 1.5, 8, 1},
        {"sharing a face", block({1, 0, 0}, {2, 1, 1}), 2, 10, 1},
        {"resting on a face", block({1, 0.25, 0.25}, {1.5, 0.75, 0.75}), 1.125, 7, 1},
        {"a rounding error apart", block({1.00005, 0.25, 0.25}, {1.5, 0.75, 0.75}), 1.125, 7, 1},
        {"sharing only an edge", block({1, 1, 0}, {2, 2, 1}), 2, 12, 2},
        {"apart", block({1.01, 0, 0}, {2.01, 1, 1}), 2, 12, 2},
        {"a cavity", inside_out(core), 0.875, 7.5, 1},
        {"buried", core, 1, 6, 1},
        {"loose in a cavity", together({inside_out(core), block(DVec3(0.4), DVec3(0.6))}), 0.883, 7.74, 2},
    }));
    const bool split = GENERATE(false, true);
    CAPTURE(row.name, split);
    const TriangleMesh mesh = together({unit_block, row.other});
    const Asset asset = converted(split ? unwelded(mesh) : mesh);
    CHECK(asset.facts.volume == Approx(row.volume).epsilon(1e-3));
    CHECK(asset.facts.area == Approx(row.area).epsilon(1e-3));
    CHECK(parts_of(asset) == row.parts);
    CHECK(tet_parts(asset.lattice.mesh).size() == row.parts);
}

TEST_CASE("a sheet becomes a wall of the thickness asked for") {
    const TriangleMesh square{{{0, 0, 0}, {0.2, 0, 0}, {0.2, 0, 0.2}, {0, 0, 0.2}}, {{0, 1, 2}, {0, 2, 3}}};
    const TriangleMesh bin = holed(box_surface(DVec3(0.2)), [](const DVec3& at) { return at.y > 0.099; });
    const TriangleMesh pipe = revolved({{0.01, 0}, {0.01, 0.1}, {0.01, 0.2}}, 24);
    const TriangleMesh sheet = std::array{square, bin, pipe, bowl_surface(0.1, 0)}[GENERATE(0, 1, 2, 3)];
    const Asset asset = converted(sheet, {.thickness = 0.002, .tets = 400});
    CHECK(asset.facts.volume == Approx(area(sheet) * 0.002).epsilon(0.015));
    CHECK(area(asset.solid.sheet) == Approx(area(sheet)));
    CHECK(asset.solid.sheet_thickness == Approx(0.002));
    CHECK(asset.facts.warnings.empty());
}

TEST_CASE("a sheet whose sides are cut differently is thickened once") {
    const TriangleMesh pillow{{{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}},
                              {{0, 1, 2}, {0, 2, 3}, {1, 0, 3}, {1, 3, 2}}};
    const Asset asset = converted(pillow);
    CHECK(asset.facts.volume == Approx(0.01).epsilon(0.005));
    CHECK_THAT(story_of(asset),
               Contains("warning: Open sheets were given a wall of 0.01 m") && Contains("--thickness"));
}

TEST_CASE("a wide opening makes a sheet and a narrow one a solid, unless the user says otherwise") {
    const TriangleMesh bowl = bowl_surface(0.1, 0);
    CHECK(converted(bowl).facts.volume == Approx(area(bowl) * 0.002).epsilon(0.015));
    CHECK(converted(bowl, {.openings = convert::Openings::cap, .tets = 200}).facts.volume ==
          Approx(enclosed_volume(bowl)).epsilon(0.005));

    const TriangleMesh vase = revolved({{0, -0.2}, {0.1, -0.2}, {0.1, -0.05}, {0.04, 0}}, 16);
    const Asset solid = converted(vase);
    CHECK(solid.facts.volume == Approx(enclosed_volume(vase)).epsilon(0.005));
    CHECK_THAT(story_of(solid), Contains("was capped") && Contains("--thickness"));
    CHECK(converted(vase, {.openings = convert::Openings::keep, .tets = 200}).facts.volume ==
          Approx(area(vase) * 0.002).epsilon(0.015));
}

TEST_CASE("a thin bowl keeps its wall when open handles are pushed through it") {
    const TriangleMesh bowl = bowl_surface(0.1, 0.002, 32);
    const TriangleMesh peg = revolved({{0.004, -0.1}, {0.004, -0.08}, {0, -0.08}}, 8);
    const TriangleMesh rod = revolved({{0, -0.11}, {0.003, -0.11}, {0.003, -0.09}, {0, -0.09}}, 8);
    const auto tilted = [](const TriangleMesh& mesh, double angle) {
        return moved(mesh, DVec3(0), mat3_cast(angleAxis(angle, DVec3(0, 0, 1))));
    };
    const Asset asset = converted(together({bowl, tilted(peg, 1.2), tilted(rod, -1.2)}), {.tets = 800});
    const double handles = 2 * std::numbers::sqrt2 * (square(0.004) * 0.0187 + square(0.003) * 0.018);
    CHECK(asset.facts.volume == Approx(enclosed_volume(bowl) + handles).epsilon(0.002));
    CHECK(parts_of(asset) == 1);
    CHECK(asset.solid.sheet.triangles.empty());
}

TEST_CASE("a mesh with no area is refused") {
    convert::Source source{
        .positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, .corners = {{0}, {1}, {2}}, .faces = {{3}}};
    CHECK_THAT(convert::convert(source, {}, {}).error().fault, Contains("degenerate"));
    source.positions.assign(3, DVec3(1));
    CHECK_THAT(convert::convert(source, {}, {}).error().fault, Contains("one point"));
}

// Other seeds are tried with --rng-seed.
TEST_CASE("shapes damaged at random come out valid, with about the right volume") {
    const std::uint64_t seed = 1000 * std::uint64_t{Catch::rngSeed()} + GENERATE(range(0, 50));
    CAPTURE(seed);
    Random random(seed);
    const auto grid_box = [](const DVec3& size) { return boundary_mesh(box_tets(size, {4, 4, 4})); };
    const DVec3 shift = 0.03 + 0.02 * random_vector(random);
    const DVec3 overlap = 0.1 - shift;
    const std::array<TriangleMesh, 5> shapes{
        sphere_surface(0.1, 2), torus_surface(0.08, 0.02), bowl_surface(0.1, 0.006),
        grid_box({0.2, 0.1, 0.01}), together({grid_box(DVec3(0.1)), moved(grid_box(DVec3(0.1)), shift)})};
    const TriangleMesh& shape = shapes[seed % shapes.size()];
    const double volume =
        enclosed_volume(shape) - (&shape == &shapes.back() ? overlap.x * overlap.y * overlap.z : 0);
    const Asset asset = converted(damaged(shape, random), {.tets = 300});
    INFO(story_of(asset));
    CHECK(asset.facts.volume == Approx(volume).epsilon(0.02));
}
