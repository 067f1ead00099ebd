#include <set>

#include "tests/springgen/acoustics/bodies.hpp"
#include "tests/support/catch.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::test {
namespace {

double enclosed_volume(const TriangleMesh& mesh) {
    double volume = 0;
    for (const Triangle& t : mesh.triangles)
        volume += dot(vector_area(mesh.vertices, t), mesh.vertices[t[0]]) / 3;
    return volume;
}

bool is_closed_manifold(const TriangleMesh& mesh) {
    std::set<Edge> sides;
    for (const Triangle& t : mesh.triangles) sides.insert({{t[0], t[1]}, {t[1], t[2]}, {t[2], t[0]}});
    return sides.size() == 3 * mesh.triangles.size() && std::ranges::all_of(sides, [&](const Edge& e) {
               return sides.contains({e[1], e[0]});
           });
}

double longest_side(const TriangleMesh& mesh) {
    double longest = 0;
    for (const Triangle& t : mesh.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            longest = std::max(longest, distance(mesh.vertices[t[i]], mesh.vertices[t[(i + 1) % 3]]));
        }
    }
    return longest;
}

}  // namespace

TEST_CASE("a twelve-triangle box is meshed evenly and keeps its shape, however thin") {
    const DVec3 size = GENERATE(DVec3(0.1), DVec3(0.3, 0.2, 0.0005), DVec3(0.3, 0.004, 0.002));
    const Asset asset = with_surface(box_tets(size));
    const TriangleMesh mesh = mesh_of(asset.surface);
    CHECK(asset.surface.fault() == nullptr);
    CHECK(mesh.vertices.size() == 2000);
    CHECK(is_closed_manifold(mesh));
    CHECK(enclosed_volume(mesh) == Approx(asset.facts.volume).epsilon(0.005));
    CHECK(longest_side(mesh) < 2.2 * springgen::even_spacing(asset.facts.area, mesh.vertices.size()));
}

TEST_CASE("a hair's slivers are split without multiplying") {
    const Surface surface = with_surface(box_tets({1, 2e-5, 2e-5})).surface;
    CHECK(surface.positions.size() == 2000);
    CHECK(is_closed_manifold(mesh_of(surface)));
}

TEST_CASE("a cube's faces are flat and its edges are sharp") {
    const Surface surface = with_surface(box_tets(DVec3(0.1))).surface;
    for (std::size_t i = 0; i < surface.positions.size(); ++i) {
        const Vec3 sides = trunc(surface.positions[i] * 20.0001F);  // 1 or -1 for each face that it lies on
        if (length(sides) == 1) {
            REQUIRE(dot(surface.normals[i], sides) == Approx(1));
            REQUIRE(surface.curvatures[i] == Approx(0).margin(1e-6));
        } else {
            REQUIRE(surface.curvatures[i] > 50);
        }
    }
}

TEST_CASE("a faceted ball is round, whether it gains vertices or loses them") {
    const Asset asset = with_surface(ball_tets(0.05, GENERATE(2, 5)));
    const geometry::TriangleTree boundary(boundary_mesh(asset.solid.mesh));
    const Surface& surface = asset.surface;
    CHECK(surface.positions.size() == 2000);
    CHECK(is_closed_manifold(mesh_of(surface)));
    for (std::size_t i = 0; i < surface.positions.size(); ++i) {
        REQUIRE(boundary.nearest(surface.positions[i]).distance < 1e-8);
        REQUIRE(surface.curvatures[i] == Approx(1 / 0.05).epsilon(0.15));
        REQUIRE(dot(surface.normals[i], normalize(surface.positions[i])) > 0.98);
    }
}

TEST_CASE("a body with no modes still has a click") {
    Asset asset = with_surface(ball_tets(0.005, 3));
    CHECK(cook_with(asset, {}).resonators == 0);
    CHECK(validate(asset));
    CHECK(asset.can_sound());
    CHECK(asset.acoustics.click_radius == Approx(0.005).epsilon(0.02));
    for (int axis = 0; axis < 3; ++axis) {
        CHECK(asset.acoustics.click_volume[axis][axis] / asset.facts.volume == Approx(1.5).epsilon(0.02));
    }
}

}  // namespace tetrachord::test
