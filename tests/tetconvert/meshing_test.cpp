#include "runtime/base/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/tetconvert/shapes.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/tetconvert/mesh/lattice.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

/// The furthest that a vertex of either surface lies from the other.
double furthest_apart(const TriangleMesh& one, const TriangleMesh& other) {
    double furthest = 0;
    for (const auto& [from, to] : {std::pair(&one, &other), std::pair(&other, &one)}) {
        const geometry::TriangleTree tree(*to);
        for (const DVec3& vertex : from->vertices)
            furthest = std::max(furthest, tree.nearest(vertex).distance);
    }
    return furthest;
}

}  // namespace

TEST_CASE("the lattice uses its budget, and hugs a thin bowl") {
    const Asset asset = converted(bowl_surface(0.08, 0.004, 40), {});
    CHECK(asset.lattice.mesh.tets.size() > 1300);
    CHECK(moments(asset.lattice.mesh).volume == Approx(asset.facts.volume).epsilon(0.1));
    CHECK(furthest_apart(boundary_mesh(asset.lattice.mesh), boundary_mesh(asset.solid.mesh)) < 0.002);
}

TEST_CASE("a box's lattice is that box at any budget, with each tet standing for its own volume") {
    const std::size_t budget = GENERATE(24, 300, 5000);
    const Asset asset = converted(box_surface({0.1, 0.2, 0.3}), {.tets = budget});
    const TetMesh& lattice = asset.lattice.mesh;
    CHECK(lattice.tets.size() > 0.7 * budget);
    CHECK(moments(lattice).volume == Approx(0.006).epsilon(0.005));
    double worst = 0;
    double least = 1;
    for (std::size_t i = 0; i < lattice.tets.size(); ++i) {
        const double volume = signed_volume(lattice.corners(lattice.tets[i]));
        worst = std::max(worst, std::abs(asset.lattice.solid_volumes[i] / volume - 1));
        least = std::min(least, volume);
    }
    CHECK(worst < 0.03);
    CHECK(least > 0.1 * 0.006 / budget);
}

TEST_CASE("the lattice swells around foil and wire, and still carries their mass") {
    const DVec3 size = GENERATE(DVec3(0.3, 0.0002, 0.2), DVec3(0.0005, 0.3, 0.0005));
    const Asset asset = converted(box_surface(size));
    CHECK(asset.facts.volume == Approx(size.x * size.y * size.z).epsilon(0.005));
    CHECK(furthest_apart(boundary_mesh(asset.lattice.mesh), boundary_mesh(asset.solid.mesh)) < 0.02);
}

TEST_CASE("a lattice with too few tets for the holes or the parts is made of cubes") {
    std::vector<TriangleMesh> bars;
    SECTION("a grating") {
        for (int i = -3; i <= 3; ++i) {
            bars.push_back(moved(box_surface({0.2, 0.01, 0.01}), {0, 0, 0.03 * i}));
            bars.push_back(moved(box_surface({0.01, 0.01, 0.2}), {0.03 * i, 0, 0}));
        }
        const Asset asset = converted(together(bars), {.tets = 100});
        CHECK(asset.facts.volume == Approx(14 * 0.2e-4 - 49e-6).epsilon(0.005));
        CHECK(tet_parts(asset.lattice.mesh).size() == 1);
    }
    SECTION("a row of beads") {
        for (int i = 0; i < 30; ++i) bars.push_back(moved(box_surface(DVec3(0.01)), {0.02 * i, 0, 0}));
        const Asset asset = converted(together(bars), {.tets = 48});
        CHECK(asset.facts.volume == Approx(30e-6).epsilon(0.005));
        CHECK_THAT(story_of(asset), Contains("30 separate parts") && Contains("Raise --tets"));
    }
}

TEST_CASE("cubes drawn in to a surface give about its volume") {
    const TriangleMesh ball = sphere_surface(0.5, 2);
    const TetMesh mesh = convert::wrap_in_cubes(
        ball, [](const DVec3& point) { return length(point) < 0.48; }, 1500);
    CHECK(mesh.fault() == nullptr);
    CHECK(moments(mesh).volume == Approx(enclosed_volume(ball)).epsilon(0.08));
}

TEST_CASE("a dense scan is reduced, and keeps its volume and its thin wall") {
    const TriangleMesh scan = bowl_surface(0.1, 0.002, 240);
    const Asset asset = converted(scan);
    CHECK_THAT(story_of(asset), Contains("Reduced the surface") && !Contains("crosses"));
    CHECK(asset.solid.mesh.tets.size() < 20'000);
    CHECK(asset.facts.volume == Approx(enclosed_volume(scan)).epsilon(0.003));
    CHECK(furthest_apart(moved(scan, -asset.facts.origin), boundary_mesh(asset.solid.mesh)) < 0.0003);
    CHECK(asset.appearance.triangles.size() == scan.triangles.size());
}

TEST_CASE("a heap of crossing boxes has the volume that sampling finds") {
    Random random(GENERATE(1, 2));
    const auto any = [&] {
        return DVec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
    };
    const DVec3 size(0.8, 0.3, 0.2);
    std::vector<std::pair<DVec3, DMat3>> poses;
    std::vector<TriangleMesh> boxes;
    for (int i = 0; i < 12; ++i) {
        const DVec3 place = 0.25 * any();
        poses.emplace_back(place, mat3_cast(normalize(glm::dquat(0.5, any()))));
        boxes.push_back(moved(box_surface(size), place, poses.back().second));
    }
    // Each point of each box counts for one over the number of boxes that hold it.
    constexpr int samples = 24'000;
    double volume = 0;
    for (int i = 0; i < samples; ++i) {
        const DVec3 point = poses[i % 12].first + poses[i % 12].second * (0.4999 * size * any());
        const auto holds = [&](const auto& pose) {
            return all(lessThan(abs((point - pose.first) * pose.second), size / 2.0));
        };
        volume += 12 * size.x * size.y * size.z / samples /
                  static_cast<double>(std::ranges::count_if(poses, holds));
    }
    CHECK(converted(together(boxes), {.tets = 500}).facts.volume == Approx(volume).epsilon(0.01));
}

TEST_CASE("cutting takes over when TetGen is missing, crashes or returns nonsense") {
    const Workspace work;
    const std::string script = GENERATE("", "kill -SEGV $$", "exit 0",
                                        "printf '4\\n0 0 0 0\\n1 1 0 0\\n2 0 1 0\\n3 0 0 1\\n' > s.1.node; "
                                        "printf '1\\n0 0 1 2 3\\n' > s.1.ele");
    work.write("tetgen", "#!/bin/sh\n" + script + "\n");
    std::filesystem::permissions(work / "tetgen", std::filesystem::perms::owner_all);
    const TriangleMesh ring = torus_surface(0.08, 0.02);
    const Asset asset =
        converted(ring, {.tets = 200}, script.empty() ? std::nullopt : std::optional(work / "tetgen"));
    CHECK_THAT(story_of(asset), Contains("without TetGen"));
    CHECK(asset.facts.volume == Approx(enclosed_volume(ring)).epsilon(0.002));
}
