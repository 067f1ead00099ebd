// Slender and stiff bodies, joints to rigid ones, rest, and self-collision.
#include <map>

#include "runtime/base/random.hpp"
#include "tests/physics/soft/rig.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

SoftShape soft_box(DVec3 size, float young, int cells, float loss = 0.05F) {
    return soft_shape(box_surface(size), {.mass = static_cast<float>(1000 * size.x * size.y * size.z),
                                          .young = young,
                                          .loss = loss,
                                          .cells = cells});
}

Mat3 inertia_of_view(const physics::BodyView& view) {
    return inverse(DMat3(view.inverse_inertia));
}

double rigid_energy(const SoftRig& rig, BodyId id) {
    const physics::BodyView view = *rig.rigid.view(id);
    const auto& [linear, angular] = view.velocity;
    return view.mass * (dot(linear, linear) / 2 - dot(rig.rigid.settings().gravity, view.pose.position)) +
           dot(angular, inertia_of_view(view) * angular) / 2;
}

TEST_CASE("a band matrix's factor solves it, with either set of kernels") {
    constexpr Index count = 40;
    std::vector<Edge> links;
    Random random(5);
    for (Index i = 0; i < count; ++i) {
        for (const Index hop : {7U, 21U}) links.push_back({i, (i + hop) % count});
    }
    const soft::Band band = soft::narrow_band(count, links);
    CHECK(4 * band.width < count);
    const auto any = [&] {
        return Vec3(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1));
    };
    for (const soft::Kernels& kernels : {soft::reference_kernels(), soft::vector_kernels()}) {
        soft::BandMatrix matrix;
        matrix.clear(band.lasts);
        std::vector<Vec3> solution(count);
        std::ranges::generate(solution, any);
        std::vector<Vec3> loads = solution;
        for (const auto& [a, b] : links) {
            const Mat3 block(any(), any(), any());
            matrix.add(band.places[a], band.places[b], block);
            loads[a] += block * solution[b];
            loads[b] += solution[a] * block;
        }
        for (Index i = 0; i < count; ++i) {
            matrix.add(band.places[i], band.places[i], Mat3(9));
            matrix.set(band.places[i], loads[i] + 8.0F * solution[i]);
        }
        matrix.factorise(kernels);
        matrix.solve(kernels);
        for (Index i = 0; i < count; ++i) REQUIRE(distance(matrix.get(band.places[i]), solution[i]) < 1e-4F);
    }
}

TEST_CASE("the vector kernels sum over nodes as the plain loops do") {
    const std::size_t count = GENERATE(2, 12, 14);
    Random random(2);
    const auto any = [&] {
        return Vec4(random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1),
                    random.uniform(-1, 1));
    };
    std::vector<Vec4> a(count);
    std::vector<Vec4> b(count);
    std::ranges::generate(a, any);
    std::ranges::generate(b, any);
    const auto run = [&](const soft::Kernels& kernels) {
        std::vector out(count, Vec4(kernels.inner(a, b.data())));
        kernels.add_transformed(kernels.outer(a, b.data()), a, out.data());
        return out;
    };
    const std::vector<Vec4> plain = run(soft::reference_kernels());
    const std::vector<Vec4> fast = run(soft::vector_kernels());
    for (std::size_t i = 0; i < count; ++i) CHECK(distance(fast[i], plain[i]) < 1e-5F);
}

TEST_CASE("a stiff rod on a hinge swings down in a compound pendulum's time") {
    const float young = GENERATE(1e9F, 1e11F);
    CAPTURE(young);
    SoftRig rig({}, false);
    const SoftShape shape = soft_box({1, 0.03, 0.03}, young, 33);
    const soft::SoftId id = rig.add(shape, {0.5F, 0, 0});
    rig.pin_where(id, [](Vec3 p) { return p.x < 0.001F && p.y > 0; });
    double fallen = 0;
    float fastest = 0;
    rig.run(0.6, [&] {
        fallen += rig.position(id).x > 0 ? physics::tick_seconds : 0;
        fastest = std::max(fastest, length(rig.world.measures(id).velocity.angular));
    });
    CHECK(fallen == Approx(1.854 * std::sqrt(2 / (3 * 9.81))).margin(0.02));  // K(1/2), for a right angle
    CHECK(fastest ==
          Approx(std::sqrt(3 * 9.81 * 0.97)).epsilon(0.01));  // its centre starts 15 mm below the hinge
}

TEST_CASE("a soft and a rigid body that are pinned together keep both momenta, at any ratio of masses") {
    const float mass = GENERATE(1e-3F, 1.0F, 1e3F);
    CAPTURE(mass);
    SoftRig rig({.gravity = Vec3(0)}, false);
    const soft::SoftId id = rig.add(soft_box(DVec3(0.1), 1.5e6F, 27), Vec3(0), {{0, 0, 0.5F}, {2, 6, 0}});
    const BodyId block =
        must(rig.rigid.add({.shape = physics::Box{Vec3(0.1F)}, .pose = {{0.1F, 0, 0}}, .mass = mass}));
    rig.pin_where(
        id, [](Vec3 p) { return p.x > 0.049F; }, block);
    const auto momenta = [&] {
        const soft::Measures own = rig.world.measures(id);
        const physics::BodyView other = *rig.rigid.view(block);
        const Vec3 orbit =
            cross(other.pose.position - own.pose.position, other.velocity.linear - own.velocity.linear);
        return std::pair(own.velocity.linear + mass * other.velocity.linear,
                         own.angular_momentum + inertia_of_view(other) * other.velocity.angular +
                             orbit * (mass / (1 + mass)));
    };
    const auto [linear, angular] = momenta();
    const double start = rig.world.energy(id);
    rig.run(1.5, [&] { REQUIRE(rig.world.energy(id) + rigid_energy(rig, block) < 1.0005 * start); });
    CHECK(distance(momenta().first, linear) < 0.002F * length(linear));
    CHECK(distance(momenta().second, angular) < 0.005F * length(angular));
}

TEST_CASE("no shape, stiffness, pin or weight gains energy, freezes or is reset") {
    const std::array<DVec3, 4> sizes{DVec3(0.1), {0.5, 0.02, 0.02}, {0.2, 0.012, 0.12}, {0.3, 0.02, 0.06}};
    Random random(11);
    for (int trial = 0; trial < 24; ++trial) {
        const DVec3 size = sizes.at(trial % 4);
        const float young = std::pow(10.0F, random.uniform(5, 9));
        const float ratio = std::pow(10.0F, random.uniform(-2, 1.5F));
        const bool hung = trial / 4 % 3 != 0;
        const bool weighted = trial / 4 % 3 != 1;
        CAPTURE(trial, young, ratio);
        SoftRig rig;
        const SoftShape shape = soft_box(size, young, 30);
        const soft::SoftId id = rig.add(shape, {0, 0.4F, 0});
        const auto end = static_cast<float>(size.x / 2);
        const BodyId weight = must(rig.rigid.add({.shape = physics::Box{Vec3(0.06F)},
                                                  .pose = {{end + (weighted ? 0.03F : 2), 0.4F, 0}},
                                                  .mass = ratio * shape->mass}));
        if (hung) rig.pin_where(id, [&](Vec3 p) { return p.x < 0.001F - end && p.y > 0.399F + size.y / 2; });
        if (weighted)
            rig.pin_where(
                id, [&](Vec3 p) { return p.x > end - 0.001F; }, weight);
        const auto energy = [&] { return rig.world.energy(id) + (weighted ? rigid_energy(rig, weight) : 0); };
        const double start = energy();
        float lowest = 1;
        rig.run(1, [&] {
            REQUIRE(energy() < 1.001 * start);
            lowest = std::min(lowest, rig.position(id).y);
        });
        CHECK(lowest < 0.4F - 0.3F * end);
    }
}

TEST_CASE("a mallet lands, lies still and sleeps, however light its handle") {
    const float mass = GENERATE(0.003F, 0.13F);
    CAPTURE(mass);
    SoftRig rig;
    const soft::SoftId head = rig.add(soft_box({0.06, 0.06, 0.1}, 1.5e6F, 20, 0.1F), {0, 0.1F, 0});
    const BodyId handle = must(rig.rigid.add(
        {.shape = physics::Box{{0.3F, 0.025F, 0.025F}}, .pose = {{0.18F, 0.1F, 0}}, .mass = mass}));
    rig.pin_where(
        head, [](Vec3 p) { return p.x > 0.029F; }, handle);
    rig.run(3, [&] { REQUIRE(rig.rigid.pose(handle).position.y < 0.15F); });
    CHECK(rig.world.measures(head).asleep);
    CHECK(rig.rigid.pose(handle).position.y > 0.012F);
}

TEST_CASE("a heavy block sleeps on a coarse pad, and both wake when it is pushed") {
    SoftRig rig;
    const soft::SoftId pad = rig.add(soft_box({0.2, 0.05, 0.2}, 1.5e6F, 16), {0, 0.025F, 0});
    const BodyId block =
        must(rig.rigid.add({.shape = physics::Box{Vec3(0.21F)}, .pose = {{0, 0.156F, 0}}, .mass = 63}));
    rig.run(2);
    CHECK(rig.world.measures(pad).asleep);
    const Vec3 rest = rig.rigid.pose(block).position;
    CHECK(distance(rest, Vec3(0, 0.155F - 63 * 9.81F * 0.05F / (1.5e6F * 0.04F), 0)) < 5e-4F);
    rig.run(1, [&] { REQUIRE(rig.world.impacts().size() + rig.world.counts().awake == 0); });
    CHECK(rig.rigid.pose(block).position == rest);
    must(rig.rigid.apply_impulse(block, {0, -20, 0}, rest));
    rig.run(0.2, [&] { REQUIRE(rig.rigid.pose(block).position.y > rest.y - 0.003F); });
    CHECK(!rig.world.measures(pad).asleep);
}

TEST_CASE("balls that are wedged in a bin fall asleep") {
    SoftRig rig;
    for (const Vec3 side : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)})
        must(rig.rigid.add(
            {.shape = physics::Box{Vec3(2)}, .motion = physics::Motion::fixed, .pose = {1.15F * side}}));
    const SoftShape ball =
        soft_shape(sphere_surface(0.1, 2), {.mass = 4, .young = 1e6F, .loss = 0.2F, .cells = 27});
    for (int i = 0; i < 4; ++i) {
        const float side = i % 2 == 0 ? 0.045F : -0.045F;
        must(rig.world.add({.model = ball,
                            .pose = {{side, 0.1F + 0.17F * static_cast<float>(i), 0.9F * side}},
                            .finish = {0.9F, 0.5F, 0.015F}}));
    }
    rig.run(4);
    CHECK(rig.world.counts().awake == 0);
}

TEST_CASE("a hoop that is pressed flat keeps two walls") {
    constexpr Index around = 32;
    constexpr float wall = 0.024F;
    TriangleMesh hoop;
    for (Index i = 0; i < 4 * around; ++i) {
        const Index ring = i / 4;
        const double angle = 2 * pi * ring / around;
        const double radius = i % 4 < 2 ? 0.12 : 0.12 - wall;
        hoop.vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle),
                                   i % 4 == 1 || i % 4 == 2 ? 0.025 : -0.025);
        const Index next = 4 * ring + (i + 1) % 4;
        hoop.triangles.push_back({i, (i + 4) % (4 * around), next});
        hoop.triangles.push_back({next, (i + 4) % (4 * around), (next + 4) % (4 * around)});
    }
    SoftRig rig({.gravity = Vec3(0)});
    const SoftShape shape = soft_shape(hoop, {.mass = 0.8F, .young = 2e5F, .loss = 0.3F, .cells = 120});
    const soft::SoftId id = rig.add(shape, {0, 0.121F, 0});
    const BodyId press = must(rig.rigid.add({.shape = physics::Box{{0.06F, 0.1F, 0.2F}},
                                             .motion = physics::Motion::kinematic,
                                             .pose = {{0, 0.295F, 0}},
                                             .velocity = {{0, -0.2F, 0}}}));
    rig.run(1.05);
    REQUIRE(rig.rigid.pose(press).position.y - 0.05F < 1.5F * wall);
    // Under the press the two walls share the squeeze, where else they would overlap by half their thickness.
    const soft::ShellView shell = rig.world.shell(id);
    float upper = 1;
    float lower = 0;
    for (std::size_t i = 0; i < shell.points.size(); ++i) {
        if (std::abs(shell.points[i].x) > 0.015F) continue;
        if (shape->shell.rest_points[i].y > 0) {
            upper = std::min(upper, shell.points[i].y);
        } else {
            lower = std::max(lower, shell.points[i].y);
        }
    }
    CHECK(upper > lower - wall / 4);
    CHECK(lower > 0.6F * wall);
}

TEST_CASE("a rope that is let down coils, and never passes through itself") {
    constexpr float width = 0.02F;
    SoftRig rig;
    const SoftShape shape = soft_box({width, 1.2, width}, 5e4F, 60, 0.3F);
    const soft::SoftId id = must(rig.world.add(
        {.model = shape, .pose = {{0, 0.61F, 0}, angleAxis(0.02F, normalize(Vec3(1, 0, 0.6F)))}}));
    const double start = rig.world.energy(id);
    float nearest = 1;
    std::vector<Vec3> nodes;
    rig.run(1.5, [&] {
        REQUIRE(rig.world.energy(id) < 1.001 * start);
        rig.world.read_nodes(id, nodes);
        std::map<long, Vec4> sections;
        for (std::size_t i = 0; i < nodes.size(); ++i)
            sections[std::lround(1000 * shape->network.positions[i].y)] += Vec4(nodes[i], 1);
        for (const auto& [along, a] : sections) {
            for (auto b = sections.lower_bound(along + 80); b != sections.end(); ++b)
                nearest = std::min(nearest, distance(a / a.w, b->second / b->second.w));
        }
    });
    CHECK(rig.size(id).y < 0.1F);
    CHECK(nearest < 1.5F * width);
    CHECK(nearest > 0.6F * width);
}

TEST_CASE("soft bodies that slide on each other both rub, and what lies still gains a loss") {
    SoftRig rig;
    const soft::SoftId bed = rig.add(soft_box({0.6, 0.06, 0.2}, 1e6F, 30), {0, 0.03F, 0});
    // Flat and slippery, so that it slides and does not tumble.
    const soft::SoftId slider = must(rig.world.add({.model = soft_box({0.16, 0.04, 0.12}, 1e6F, 12),
                                                    .pose = {{-0.2F, 0.08F, 0}},
                                                    .velocity = {{1.2F, 0, 0}},
                                                    .finish = {.friction = 0.3F}}));
    std::array<double, 2> energies{};
    rig.run(1, [&] {
        for (const soft::Rub& rub : rig.world.rubs())
            energies.at(rub.soft == bed ? 0 : 1) += rub.scrape.energy;
        for (const soft::SoftImpact& impact : rig.world.impacts()) CHECK(impact.speed < 0.3F);  // no snag
    });
    CHECK(energies[0] == energies[1]);
    const double kinetic = 0.768 * square(1.2) / 2;
    CHECK(energies[0] > 0.5 * kinetic);  // of the work of friction; bumps take the rest
    CHECK(energies[0] < kinetic);
    CHECK(rig.position(slider).x + 0.2 ==
          Approx(square(1.2) / (2 * std::sqrt(0.3 * 0.5) * 9.81)).epsilon(0.1));
    CHECK(rig.world.rubs().empty());
    CHECK(rig.world.measures(slider).contact_loss > 0.05F);
    must(rig.world.set_pose(slider, {{0, 2, 0}}));
    rig.run(0.1);
    CHECK(rig.world.measures(slider).contact_loss == 0);
}

}  // namespace
}  // namespace tetrachord::test
