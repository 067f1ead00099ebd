#include <random>

#include "tests/springgen/bodies.hpp"
#include "tools/geometry/topology.hpp"

namespace tetrachord::springgen {
namespace {

/// A crack or an overlap would add area, and a hole would lose volume.
void check_same_body(const TetMesh& after, const TetMesh& before) {
    CHECK(after.fault() == nullptr);
    CHECK(std::ranges::all_of(after.tets,
                              [&](const Tet& tet) { return signed_volume(after.corners(tet)) > 0; }));
    CHECK(moments(after).volume == Approx(moments(before).volume).epsilon(1e-6));
    CHECK(area(boundary_mesh(after)) == Approx(area(boundary_mesh(before))).epsilon(1e-6));
}

}  // namespace

TEST_CASE("refinement keeps the body's shape, whatever it is asked to favour") {
    const bool along_creases = GENERATE(false, true);
    std::mt19937 bits(along_creases ? 2 : 1);
    TetMesh notched = box_tets({1, 0.7, 0.3}, {3, 3, 2});
    notched.tets.resize(notched.tets.size() - 24);
    for (const TetMesh& mesh : {notched, ball_tets(1, 4), bowl_tets(1, 0.05, 12, 4)}) {
        std::vector<double> errors(mesh.tets.size());
        for (double& error : errors) error = std::pow(10, bits() % 5);
        const TetMesh fine = refined(mesh, errors, 1200, {}, {}, along_creases);
        check_same_body(fine, mesh);
        CHECK(fine.tets.size() == Approx(1200).epsilon(0.25));
    }
}

TEST_CASE("a thin wall gains width, not layers") {
    const TetMesh plate = box_tets({1, 1, 0.002});
    const TetMesh fine = refined(plate, {}, 2000, {});
    check_same_body(fine, plate);
    CHECK(boundary_mesh(fine).vertices.size() > 0.98 * fine.nodes.size());
    double longest = 0;
    for (const auto& [a, b] : unique_edges(fine))
        longest = std::max(longest, distance(fine.nodes[a], fine.nodes[b]));
    CHECK(longest < 0.15);
}

TEST_CASE("tets can shrink towards a sharp inner edge and stay long in its direction") {
    TetMesh angle = box_tets({0.1, 0.1, 1}, {2, 2, 4});
    std::erase_if(angle.tets, [&](const Tet& tet) {
        const DVec3 middle = centroid(angle.corners(tet));
        return middle.x > 0 && middle.y > 0;
    });
    angle.nodes = keep_used(std::span<const DVec3>(angle.nodes), angle.tets);
    const TetMesh fine = refined(angle, std::vector(angle.tets.size(), 1.0), 1500, {}, {}, true);
    check_same_body(fine, angle);
    DVec3 extent(0);  // of all the tets at the edge
    for (const Tet& tet : fine.tets) {
        const auto corners = fine.corners(tet);
        if (std::ranges::any_of(corners, [](const DVec3& p) { return std::hypot(p.x, p.y) < 1e-9; }))
            extent += DAabb::around(corners).size();
    }
    CHECK(extent.z > 2 * std::max(extent.x, extent.y));
}

TEST_CASE("a clamped region is cut out along its own edge") {
    const Asset cube = mesh_only_asset(box_tets(DVec3(1)));
    const auto removed = [&](std::string_view region) {
        return 1 - moments(cut_free(cube.solid.mesh, clamping_of(cube, region))).volume;
    };
    CHECK(removed("xmin") == Approx(0).margin(1e-12));
    CHECK(removed("top:0.25") == Approx(0.25));
    CHECK(removed("zmax:10%") == Approx(0.1));
    CHECK(removed("0.3,0.2,0.1,0.1,0.1,9") == Approx(0.2 * 0.1 * 0.4));
    CHECK(removed("0.1,0.5,0.2,0.2") == Approx(2 * pi / 3 * 0.008).epsilon(0.1));
    for (const char* wrong :
         {"", "up", "top:", "top:-1", "top:1,2", "1,2,3", "1,2,3,0", "1,2,3,nan", "1,2,3,4,"}) {
        CAPTURE(wrong);
        CHECK_FALSE(check_region(wrong));
    }
}

TEST_CASE("a point outside the mesh turns with it") {
    const TetMesh mesh = box_tets({1, 1, 0.1}, {2, 2, 1});
    const TetFinder finder(mesh);
    const auto rigid = [](const DVec3& point) { return DVec3(3, 2, 1) + cross(DVec3(1, -2, 0.5), point); };
    for (const DVec3& point : {DVec3(0.1, 0.2, 0.01), DVec3(0.3, -0.1, 0.4), DVec3(2, 2, 2)}) {
        DVec3 moved(0);
        for (const auto& [node, weight] : finder.linear_stencil(point))
            moved += weight * rigid(mesh.nodes[node]);
        CHECK(distance(moved, rigid(point)) < 1e-12);
    }
}

}  // namespace tetrachord::springgen
