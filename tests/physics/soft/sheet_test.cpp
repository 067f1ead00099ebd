// Thin walls, against membrane and plate theory.
#include "runtime/base/random.hpp"
#include "tests/physics/soft/rig.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

constexpr double strip_young = 2e6;
constexpr DVec3 strip_size{0.2, 0.3, 0.002};

const Asset& strip_asset() {
    static const Asset asset = cook_soft(box_surface(strip_size), strip_young, 400, 4);
    return asset;
}

const SoftShape& strip_shape() {
    static const SoftShape shape = must(soft::make_model(strip_asset()));
    return shape;
}

TEST_CASE("a thin wall becomes a sheet with its mass, and is drawn as it was") {
    const soft::Model& model = *strip_shape();
    REQUIRE(model.sheet.open);
    CHECK(model.sheet.thickness == Approx(strip_size.z).epsilon(0.01));
    CHECK(model.mass == Approx(strip_asset().mass()).epsilon(1e-4));
    SoftRig rig;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    rig.world.read_vertices(rig.add(strip_shape(), model.centre), positions, normals);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        REQUIRE(distance(positions[i], strip_asset().appearance.positions[i]) < 1e-5F);
        REQUIRE(dot(normals[i], strip_asset().appearance.normals[i]) > 0.999F);
    }
}

TEST_CASE("the vector kernels of a crumpled sheet give what the plain loops do") {
    const soft::Model& model = *strip_shape();
    Random random(1);
    std::vector<Vec4> x;
    x.reserve(model.network.positions.size());
    for (const Vec3 rest : model.network.positions)
        x.emplace_back(rest + 0.03F * Vec3(random.uniform(), random.uniform(), random.uniform()), 0);
    // Rubber's own Poisson's ratio would give it these terms on area.
    soft::Sheet sheet = model.sheet;
    for (soft::Sheet::Facet& facet : sheet.facets) facet.area_stiffness = 1e3F;
    std::ignore = soft::settle_sheet(sheet, model.network.positions);
    const auto run = [&](const soft::Kernels& kernels) {
        soft::SheetState state(sheet);
        std::vector<Vec4> out(2 * x.size(), Vec4(0));
        const float energy = state.forces(kernels, sheet, {1, 0.5F, 2}, x.data(), out.data());
        std::vector<Vec4> reversed(x.rbegin(), x.rend());
        state.multiply(kernels, sheet, reversed.data(), &out[x.size()]);
        return std::pair(energy, out);
    };
    const auto [plain_energy, plain] = run(soft::reference_kernels());
    const auto [energy, fast] = run(soft::vector_kernels());
    CHECK(energy == Approx(plain_energy).epsilon(1e-4));
    for (std::size_t i = 0; i < plain.size(); ++i)
        REQUIRE(distance(fast[i], plain[i]) < 1e-3F * length(plain[i]));
}

TEST_CASE("a strip stretches under a weight by Hooke's law") {
    SoftRig rig({}, false);
    const soft::SoftId id = must(rig.world.add({.model = strip_shape(), .tone = {.damping = 20}}));
    const BodyId weight = must(rig.rigid.add(
        {.shape = physics::Box{{0.2F, 0.01F, 0.05F}}, .pose = {{0, -0.155F, 0}}, .mass = 0.8F}));
    rig.pin_where(id, [](Vec3 p) { return p.y > 0.147F; });
    rig.pin_where(
        id, [](Vec3 p) { return p.y < -0.147F; }, weight);
    rig.run(1.5);
    const double load = 9.81 * (0.8 + strip_shape()->mass / 2);
    CHECK(-0.155 - rig.rigid.pose(weight).position.y ==
          Approx(load * strip_size.y / (strip_young * strip_size.x * strip_size.z)).epsilon(0.1));
}

TEST_CASE("the same strip sags between two edges as a plate does") {
    constexpr float factor = 3000;
    SoftRig rig({.gravity = {0, 0, -9.81F}}, false);
    const soft::SoftId id = must(rig.world.add({.model = strip_shape(), .tone = {factor, 10}}));
    rig.pin_where(id, [](Vec3 p) { return std::abs(p.y) > 0.147F; });
    rig.run(1);
    // So wide a strip is halfway between a beam and an endless plate.
    const double beam = factor * strip_young * std::pow(strip_size.z, 3) / (12 * (1 - square(0.3) / 2));
    const double mean_sag = 1000 * 9.81 * strip_size.z * std::pow(strip_size.y, 4) / (120 * beam);
    CHECK(-rig.position(id).z == Approx(mean_sag).epsilon(0.15));
}

/// How many of one strip's edges pass through another's faces, or through its own.
int crossings(const SoftRig& rig, soft::SoftId of_edges, soft::SoftId of_faces) {
    const std::span<const Vec3> ends = rig.world.shell(of_edges).points;
    const soft::ShellView shell = rig.world.shell(of_faces);
    int count = 0;
    for (const SoftNetwork::Spring& spring : strip_shape()->network.springs) {
        const Edge& edge = spring.ends;
        for (const Triangle& face : shell.faces) {
            if (of_edges == of_faces && std::ranges::find_first_of(edge, face) != edge.end()) continue;
            const Vec3 corner = shell.points[face[0]];
            const Mat3 frame(shell.points[face[1]] - corner, shell.points[face[2]] - corner,
                             ends[edge[0]] - ends[edge[1]]);
            const Vec3 at = inverse(frame) * (ends[edge[0]] - corner);
            count += std::min({at.x, at.y, 1 - at.x - at.y, at.z, 1 - at.z}) > 0.02F ? 1 : 0;
        }
    }
    return count;
}

TEST_CASE(
    "a sheet that falls on its rim or corner folds without passing through itself, and gains no energy") {
    const float roll = GENERATE(0.0F, 0.6F);
    // Folding is chaotic, so one fall says little.
    std::array<int, 7> counts{};
    for (std::size_t i = 0; i < counts.size(); ++i) {
        SoftRig rig;
        const Quat lean = angleAxis(0.05F + 1e-3F * i, Vec3(1, 0, 0)) * angleAxis(roll, Vec3(0, 0, 1));
        const soft::SoftId id = must(rig.world.add(
            {.model = strip_shape(), .pose = {{0, 0.2F, 0}, lean}, .tone = {0.1F}, .finish = {0.9F}}));
        const double start = rig.world.energy(id);
        rig.run(1.2, [&] { REQUIRE(rig.world.energy(id) < 1.001 * start); });
        CHECK(rig.size(id).z < 0.25F);
        counts[i] = crossings(rig, id, id);
    }
    CAPTURE(roll, counts);
    CHECK(std::ranges::count(counts, 0) >= 5);
    CHECK(std::ranges::max(counts) < 0.02 * strip_shape()->network.springs.size());
}

TEST_CASE("two sheets that meet rim across rim do not cut into each other") {
    const float speed = GENERATE(0.2F, 2.0F);
    const float aside = GENERATE(0.004F, 0.011F, 0.027F);
    CAPTURE(speed, aside);
    SoftRig rig({.gravity = Vec3(0)}, false);
    const soft::SoftId struck = rig.add(strip_shape(), Vec3(0));
    const soft::SoftId thrown =
        must(rig.world.add({.model = strip_shape(),
                            .pose = {{aside, 0.32F, aside}, angleAxis(1.5F, Vec3(0, 1, 0))},
                            .velocity = {{0, -speed, 0}}}));
    rig.run(0.06 / speed + 0.03,
            [&] { REQUIRE(crossings(rig, struck, thrown) + crossings(rig, thrown, struck) == 0); });
    CHECK(rig.world.measures(struck).velocity.linear.y < -0.3F * speed);
}

TEST_CASE("a sheet sleeps on beside one that moves, until they are about to touch") {
    SoftRig rig({.gravity = Vec3(0)}, false);
    const soft::SoftId still = rig.add(strip_shape(), Vec3(0));
    rig.run(1);
    REQUIRE(rig.world.measures(still).asleep);
    // It comes down on the other's edge at a slant, so their bounds overlap from the start.
    const Quat slant = angleAxis(0.8F, Vec3(1, 0, 0));
    const Vec3 heading = slant * Vec3(0, 0, 1);
    must(rig.world.add({.model = strip_shape(),
                        .pose = {Vec3(0, strip_size.y / 2, 0) - 0.1F * heading, slant},
                        .velocity = {0.2F * heading}}));
    rig.run(0.2);
    CHECK(rig.world.measures(still).asleep);
    rig.run(0.6);
    CHECK(dot(rig.position(still), heading) > 0.005F);
}

TriangleMesh hollow_ball(double radius, double wall) {
    TriangleMesh mesh = sphere_surface(radius, 3);
    const TriangleMesh inner = sphere_surface(radius - wall, 3);
    const auto first = static_cast<Index>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), inner.vertices.begin(), inner.vertices.end());
    for (const auto& [a, b, c] : inner.triangles) mesh.triangles.push_back({first + a, first + c, first + b});
    return mesh;
}

TEST_CASE("a ball whose wall is too thick for a sheet swells as Lame says") {
    const double wall = GENERATE(0.01, 0.02);
    const SoftShape shape = must(soft::make_model(cook_soft(hollow_ball(0.1, wall), 4e6, 600)));
    REQUIRE(shape->sheet.empty());
    const auto pressure = static_cast<float>(8e5 * wall);
    SoftRig rig({.gravity = Vec3(0)}, false);
    const soft::SoftId slack = rig.add(shape, {1, 0, 0});
    const soft::SoftId pumped = must(rig.world.add({.model = shape, .tone = {.pressure = pressure}}));
    const double hollow = std::pow(1 - wall / 0.1, 3);
    const double strain = pressure / 4e6 * 1.5 * (1 - 0.3) * hollow / (1 - hollow);
    CHECK(rig.world.measures(pumped).volume - rig.world.measures(slack).volume ==
          Approx(4 * pi * 1e-3 * strain).epsilon(0.12));
}

TEST_CASE("a thin ball swells as a membrane does, and bounces once for as long as its pressure says") {
    constexpr double radius = 0.099;
    const SoftShape shape = must(soft::make_model(cook_soft(hollow_ball(0.1, 0.002), 4e7, 500, 4)));
    const soft::Parameters pumped{.pressure = 2e4F};
    SoftRig rig({.sub_steps = 24});
    const soft::SoftId slack = rig.add(shape, {2, 1, 0});
    const std::vector<Vec3> inflated = soft::inflated_shape(shape, pumped);
    const soft::SoftId id = must(rig.world.add({.model = shape,
                                                .pose = {{0, 0.12F, 0}},
                                                .velocity = {{0, -3, 0}},
                                                .tone = pumped,
                                                .shape = inflated}));
    const double strain = pumped.pressure * radius * (1 - 0.3) / (2 * 4e7 * 0.002);
    CHECK(rig.world.measures(id).volume - rig.world.measures(slack).volume ==
          Approx(3 * strain * 4 * pi / 3 * std::pow(radius, 3)).epsilon(0.06));
    std::vector<soft::SoftImpact> impacts;
    rig.run(0.05,
            [&] { impacts.insert(impacts.end(), rig.world.impacts().begin(), rig.world.impacts().end()); });
    REQUIRE(impacts.size() == 1);
    CHECK(impacts[0].a.force.duration ==
          Approx(pi * std::sqrt(shape->mass / (2 * pi * radius * pumped.pressure))).epsilon(0.15));
    CHECK(rig.world.measures(id).velocity.linear.y > 2);
}

}  // namespace
}  // namespace tetrachord::test
