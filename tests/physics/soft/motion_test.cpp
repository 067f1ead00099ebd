#include <complex>

#include "formats/asset.hpp"
#include "runtime/base/random.hpp"
#include "runtime/physics/soft/model/lattice.hpp"
#include "tests/physics/soft/rig.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using soft::Integrator;
using soft::Kind;
using soft::SoftId;

constexpr Vec3 no_gravity{0};

const SoftShape& cooked_ball() {
    static const SoftShape shape = must(soft::make_model(*soft_ball_asset()));
    return shape;
}

SoftShape soft_block(float young, Kind kind = Kind::springs, int cells = 27, float mass = 8) {
    return soft_shape(box_surface(DVec3(0.2)), {.mass = mass, .young = young, .kind = kind, .cells = cells});
}

/// A kilogram on a spring from a pin, let go from a stretch of 1 cm. Its stretch at every sub-step.
std::vector<soft::Sample> swing(Integrator integrator, int sub_steps, double hz, double damper,
                                double seconds) {
    SoftRig rig({.gravity = no_gravity, .integrator = integrator, .sub_steps = sub_steps}, false);
    const soft::ExplicitDef def{
        {Vec3(0), Vec3(0.11F, 0, 0)},
        {1, 1},
        {{{0, 1}, 0.1F, static_cast<float>(square(2 * pi * hz)), static_cast<float>(damper)}}};
    const SoftId id = rig.add(must(soft::make_model(def)), Vec3(0));
    must(rig.world.pin(id, 0));
    rig.world.trace(id, 0);
    std::vector<soft::Sample> samples;
    rig.run(seconds, [&] {
        samples.insert(samples.end(), rig.world.samples(id).begin(), rig.world.samples(id).end());
    });
    return samples;
}

/// The largest departure from the damped oscillator's closed form, as a share of the first stretch.
double swing_error(Integrator integrator, int sub_steps) {
    const double decay = 1;
    const double omega = std::sqrt(square(2 * pi * 3) - square(decay));
    const std::vector<soft::Sample> samples = swing(integrator, sub_steps, 3, 2 * decay, 1);
    double worst = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double t = static_cast<double>(i) / (ticks_per_second * sub_steps);
        const double exact =
            std::exp(-decay * t) * (std::cos(omega * t) + decay / omega * std::sin(omega * t));
        worst = std::max(worst, std::abs(samples[i].stretch / 0.01 - exact));
    }
    return worst;
}

TEST_CASE("one spring follows the damped oscillator, to each integrator's order") {
    CHECK(swing_error(Integrator::bdf2, 16) < 0.003);
    CHECK(swing_error(Integrator::implicit_midpoint, 16) < 0.005);  // the solver stops at rounding's level
    for (const auto& [integrator, order] : {std::pair{Integrator::implicit_euler, 1},
                                            {Integrator::bdf2, 2},
                                            {Integrator::implicit_midpoint, 2}}) {
        CAPTURE(integrator);
        CHECK(std::log2(swing_error(integrator, 4) / swing_error(integrator, 8)) ==
              Approx(order).margin(0.25));
    }
}

TEST_CASE("at forty steps a cycle implicit Euler is flat and lossy, and the midpoint rule only flat") {
    const auto pole = [](Integrator integrator) {  // the logarithm of one step's factor
        const std::vector<soft::Sample> samples = swing(integrator, 8, 12, 0, 0.25);
        const auto state = [&](std::size_t i) {
            return std::complex<double>(samples[i].stretch, -samples[i].rate / (2 * pi * 12));
        };
        std::complex<double> sum = 0;
        for (std::size_t i = 0; i < 100; ++i) sum += std::log(state(i + 1) / state(i));
        return sum / 100.0;
    };
    const auto cents = [](std::complex<double> z) { return 1200 * std::log2(z.imag() / (2 * pi / 40)); };
    CHECK(cents(pole(Integrator::implicit_euler)) == Approx(-14.1).margin(0.3));
    CHECK(t60_times_decay / -pole(Integrator::implicit_euler).real() / 8000 ==
          Approx(0.071).epsilon(0.02));  // at 200 Hz
    CHECK(cents(pole(Integrator::implicit_midpoint)) == Approx(-3.6).margin(0.2));
    CHECK(std::abs(pole(Integrator::implicit_midpoint).real()) < 1e-5);
}

TEST_CASE("the vector kernels of motion give what the plain loops do") {
    const soft::Model& model = *cooked_ball();
    Random random(1);
    std::vector<Vec4> x;
    x.reserve(model.network.positions.size());
    for (const Vec3 rest : model.network.positions)
        x.emplace_back(rest + 0.02F * Vec3(random.uniform(), random.uniform(), random.uniform()), 0);
    const auto run = [&](const soft::Kernels& kernels) {
        std::vector<soft::SpringState> springs(model.spring_packs.size());
        std::vector<soft::CellState> cells(model.cell_packs.size());
        const soft::Terms terms{model.spring_packs, model.cell_packs, springs.data(), cells.data()};
        std::vector<Vec4> out(x.size(), Vec4(0));
        const float energy = kernels.forces(terms, {1, 30, 1, 0.01F}, x.data(), out.data());
        kernels.multiply(terms, x.data(), out.data());
        return std::pair(energy, out);
    };
    const auto [plain_energy, plain] = run(soft::reference_kernels());
    const auto [energy, fast] = run(soft::vector_kernels());
    CHECK(energy == Approx(plain_energy).epsilon(1e-4));
    for (std::size_t i = 0; i < x.size(); ++i)
        REQUIRE(distance(fast[i], plain[i]) < 0.1F + 1e-4F * length(plain[i]));
}

TEST_CASE("a ball with a loss of 0.02 flattens, rebounds, and is struck at its true time") {
    const float stiffness = GENERATE(0.1F, 0.2F, 1.0F, 10.0F, 1000.0F);
    CAPTURE(stiffness);
    SoftRig rig;
    const SoftId id =
        must(rig.world.add({.model = cooked_ball(), .pose = {{0, 1.1F, 0}}, .tone = {stiffness}}));
    float flattest = 1;
    float highest = 0;
    double time = 0;
    std::vector<double> impacts;
    rig.run(1, [&] {
        for (const soft::SoftImpact& impact : rig.world.impacts()) impacts.push_back(time + impact.time);
        time += physics::tick_seconds;
        flattest = std::min(flattest, rig.size(id).y);
        if (time > 0.5) highest = std::max(highest, rig.position(id).y - 0.1F);
    });
    if (stiffness <= 1) CHECK(flattest < 0.19F);
    // Squashed by a third of its height, a ball keeps more as wobble; ten times the tets give 0.61 m.
    CHECK(highest > (stiffness < 0.2F ? 0.53F : 0.6F));
    CHECK(highest < 1);
    REQUIRE(impacts.size() == 1);
    CHECK(impacts[0] == Approx(std::sqrt(2 / 9.81)).margin(0.0005));
}

TEST_CASE("a free body keeps its spin") {
    for (const Kind kind : {Kind::springs, Kind::shape_matched, Kind::particles}) {
        SoftRig rig({.gravity = no_gravity}, false);
        const SoftShape shape =
            soft_shape(box_surface({0.3, 0.1, 0.2}), {.mass = 6, .kind = kind, .cells = 20});
        const SoftId id = rig.add(shape, Vec3(0), {{1, 0, 0}, {2, 10, 3}});
        const Vec3 before = rig.world.measures(id).angular_momentum;
        rig.run(5);
        CHECK(distance(rig.world.measures(id).angular_momentum, before) < 0.01F * length(before));
        CHECK(distance(rig.position(id), Vec3(5, 0, 0)) < 0.002F);
    }
}

TEST_CASE("energy never grows, whatever the stiffness, mass, resolution and height") {
    Random random(7);
    for (int trial = 0; trial < 28; ++trial) {
        const float young = std::pow(10.0F, 3.0F + static_cast<float>(trial % 7));
        const float mass = std::pow(10.0F, random.uniform(-0.5F, 1.8F));
        const int cells = static_cast<int>(random.uniform(8, 130));
        const float height = random.uniform(0.2F, 3);
        CAPTURE(young, mass, cells, height);
        SoftRig rig;
        const Quat tilt = angleAxis(random.uniform(0, 1), normalize(Vec3(1, 0, 0.4F)));
        const SoftId id = must(rig.world.add(
            {.model = soft_block(young, Kind::springs, cells, mass), .pose = {{0, height, 0}, tilt}}));
        const double start = rig.world.energy(id);
        double most = 0;
        rig.run(1.3, [&] { most = std::max(most, rig.world.energy(id)); });
        CHECK(most <= start * 1.0005);
        CHECK(rig.world.energy(id) < 0.98 * start);
        CHECK(rig.world.shell(id).bounds.lower.y > -0.01F);
    }
}

TEST_CASE("a body recovers from being flattened, mirrored or scrambled") {
    for (const Kind kind : {Kind::springs, Kind::shape_matched, Kind::particles}) {
        for (int harm = 0; harm < 3; ++harm) {
            CAPTURE(kind, harm);
            SoftRig rig({.gravity = no_gravity}, false);
            rig.may_reset = true;
            const SoftId id =
                rig.add(kind == Kind::springs ? cooked_ball() : soft_block(1e5F, kind), Vec3(0));
            const double volume = rig.world.measures(id).volume;
            std::vector<Vec3> nodes;
            rig.world.read_nodes(id, nodes);
            Random random(3);
            for (Vec3& node : nodes)
                node.y = harm == 0 ? 0 : (harm == 1 ? -node.y : random.uniform(-0.1F, 0.1F));
            must(rig.world.set_nodes(id, nodes));
            rig.run(2);
            CHECK(rig.world.measures(id).inverted_cells == 0);
            CHECK(rig.world.measures(id).volume == Approx(volume).epsilon(0.005));
            CHECK(length(rig.world.measures(id).velocity.linear) < 0.01F);
        }
    }
}

TEST_CASE("a thin blade, whose lattice is mostly air, lands with its volume and gains no energy") {
    const Asset asset = cook_soft(box_surface({0.02, 0.3, 0.0006}), 1e7, 60, 10);
    SoftRig rig;
    const SoftId id =
        must(rig.world.add({.model = must(soft::make_model(asset)),
                            .pose = {{0, 0.4F, 0}, angleAxis(0.1F, normalize(Vec3(1, 0, 1)))}}));
    const double start = rig.world.energy(id);
    rig.run(1, [&] {
        REQUIRE(rig.world.energy(id) < 1.0005 * start);
        REQUIRE(rig.world.measures(id).volume == Approx(asset.facts.volume).epsilon(0.05));
    });
}

TEST_CASE("pressure swells a solid by its bulk modulus, and lets it down again") {
    SoftRig rig({.gravity = no_gravity}, false);
    const SoftId id = rig.add(cooked_ball(), Vec3(0));
    const double rest = rig.world.measures(id).volume;
    for (const float pressure : {1e4F, -1e4F, 0.0F}) {
        must(rig.world.set_parameters(id, {.pressure = pressure}));
        rig.run(1.5);
        CHECK(rig.world.measures(id).volume / rest - 1 == Approx(pressure / (1e6 / 1.2)).margin(0.0015));
    }
    rig.may_reset = true;
    must(rig.world.set_parameters(id, {.pressure = soft::max_pressure}));
    rig.run(1);
    CHECK(std::isfinite(rig.world.energy(id)));
}

TEST_CASE("two soft balls collide, keep their momentum and part") {
    SoftRig rig({.gravity = no_gravity}, false);
    const SoftId a = rig.add(cooked_ball(), {-0.4F, 0, 0}, {{4, 0, 0}});
    const SoftId b = rig.add(cooked_ball(), Vec3(0));
    std::size_t impacts = 0;
    rig.run(0.4, [&] { impacts += rig.world.impacts().size(); });
    CHECK(impacts == 1);
    CHECK(distance(rig.world.measures(a).velocity.linear + rig.world.measures(b).velocity.linear,
                   Vec3(4, 0, 0)) < 0.004F);
    CHECK(rig.world.measures(b).velocity.linear.x > 3.4F);
    CHECK(rig.world.measures(b).velocity.linear.x < 4);
}

TEST_CASE("soft and rigid bodies stack on each other, and come to rest") {
    SoftRig rig;
    const BodyId plank = must(
        rig.rigid.add({.shape = physics::Box{{0.5F, 0.02F, 0.3F}}, .pose = {{0, 0.01F, 0}}, .mass = 0.5F}));
    const SoftId lower = rig.add(soft_block(3e5F), {0.1F, 0.125F, 0});
    const SoftId upper = rig.add(soft_block(3e5F), {0.11F, 0.34F, 0.01F});
    const BodyId lid = must(
        rig.rigid.add({.shape = physics::Box{{0.1F, 0.04F, 0.1F}}, .pose = {{0.11F, 0.48F, 0}}, .mass = 1}));
    rig.run(4);
    CHECK(rig.rigid.pose(plank).position.y == Approx(0.01).margin(0.001));
    CHECK(rig.position(lower).y == Approx(0.119).margin(0.003));
    CHECK(rig.position(upper).y == Approx(0.317).margin(0.004));
    CHECK(rig.rigid.pose(lid).position.y == Approx(0.436).margin(0.005));
    std::size_t impacts = 0;
    rig.run(0.5, [&] { impacts += rig.world.impacts().size() + rig.rigid.impacts().size(); });
    CHECK(impacts == 0);
}

TEST_CASE("a blade thinner than the shell's spacing holds a block up") {
    SoftRig rig;
    must(rig.rigid.add({.shape = physics::Box{{0.008F, 0.3F, 0.5F}},
                        .motion = physics::Motion::fixed,
                        .pose = {{0.012F, 0.15F, 0}}}));
    const SoftId id = rig.add(soft_block(5e5F), {0, 0.45F, 0});
    float lowest = 1;
    rig.run(0.3, [&] { lowest = std::min(lowest, rig.position(id).y); });
    CHECK(lowest > 0.382F);
}

TEST_CASE("a shot particle bounces off, and leaves its momentum behind") {
    const float speed = GENERATE(3.0F, 20.0F, 80.0F);
    CAPTURE(speed);
    SoftRig rig({.gravity = no_gravity}, false);
    const SoftId ball = rig.add(cooked_ball(), Vec3(0));
    const BodyId shot = must(rig.rigid.add({.shape = physics::Particle{0.004F},
                                            .pose = {{-0.9F, 0.004F, 0.007F}},
                                            .velocity = {{speed, 0, 0}},
                                            .mass = 0.01F}));
    rig.run(0.5);
    const float after = rig.rigid.velocity(shot).linear.x;
    CHECK(after < -0.2F * speed);
    CHECK(after > -speed);
    CHECK(rig.world.measures(ball).velocity.linear.x * cooked_ball()->mass ==
          Approx(0.01F * (speed - after)).epsilon(0.01));
}

TEST_CASE("friction holds a block below its angle, and lets it slide by Coulomb's law above") {
    const auto travel = [](float slope) {
        SoftRig rig({.gravity = 9.81F * Vec3(std::sin(slope), -std::cos(slope), 0)});
        const SoftId id = rig.add(soft_block(1e6F), {0, 0.1F, 0});
        rig.run(1.5);
        CHECK(rig.world.measures(id).asleep == (std::tan(slope) < 0.5F));
        return rig.position(id).x;
    };
    CHECK(travel(0.35F) < 0.002F);
    CHECK(travel(0.6F) ==
          Approx(9.81 * (std::sin(0.6) - 0.5 * std::cos(0.6)) * square(1.5) / 2).epsilon(0.06));
}

TEST_CASE("a body hangs from a pin, carries an anchored weight, and follows a drag") {
    SoftRig rig({}, false);
    const soft::ExplicitDef def{{Vec3(0), Vec3(0, -0.2F, 0)}, {0.1F, 0.1F}, {{{0, 1}, -1, 500, 20}}};
    const SoftId hanger = rig.add(must(soft::make_model(def)), {0, -0.1F, 0});
    const BodyId weight =
        must(rig.rigid.add({.shape = physics::Sphere{0.05F}, .pose = {{0, -0.25F, 0}}, .mass = 2}));
    must(rig.world.pin(hanger, 0));
    must(rig.world.pin(hanger, 1, rig.rigid.view(weight)));
    const SoftId ball = rig.add(cooked_ball(), {2, 0, 0});
    rig.run(3, [&] { must(rig.world.drag(ball, {0, 0.1F, 0}, {3, 1, 0})); });
    CHECK(length(rig.world.node(hanger, 0).position) < 1e-5F);
    CHECK(rig.rigid.pose(weight).position.y == Approx(-0.25 - 2.1 * 9.81 / 500).margin(0.003));
    CHECK(distance(rig.position(ball), Vec3(3, 0.88F, 0)) < 0.04F);
}

TEST_CASE("an orthotropic solid gives most along its weak axis") {
    Material material = plain_steel();
    material.young = 1e5;
    material.density = 1000;
    material.loss = 0.02;
    const Asset asset = mesh_only_asset(box_tets(DVec3(0.2), {3, 3, 3}), material);
    const auto sag = [&](Vec3 orthotropy) {
        SoftRig rig;
        const SoftShape shape = must(soft::make_model(asset, Kind::particles, orthotropy));
        const SoftId id = must(rig.world.add(
            {.model = shape, .pose = {{0, 0.1F, 0}}, .tone = {.damping = 30}, .finish = {.friction = 0}}));
        rig.run(1);
        return 0.1 - rig.position(id).y;
    };
    CHECK(sag(Vec3(1)) == Approx(1000 * 9.81 * square(0.2) / (3 * 1e5)).epsilon(0.2));
    CHECK(sag({1, 0.2F, 1}) > 1.4 * sag({0.2F, 1, 1}));
}

TEST_CASE("both sides of a seam move as one, and normals turn with the body") {
    TriangleMesh mesh = sphere_surface(0.1, 2);
    const auto twin = static_cast<Index>(mesh.vertices.size());
    const Index seam = mesh.triangles[0][0];
    mesh.vertices.push_back(mesh.vertices[seam]);
    mesh.triangles[0][0] = twin;
    SoftRig rig;
    const SoftId id =
        rig.add(soft_shape(mesh, {.mass = 4, .young = 3e4F}), {0, 0.3F, 0}, {Vec3(0), {0, 0, 6}});
    rig.run(0.25);
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    rig.world.read_vertices(id, positions, normals);
    CHECK(positions[twin] == positions[seam]);
    std::vector<Vec3> areas;
    soft::vector_areas(positions, mesh.triangles, areas);
    for (std::size_t i = 0; i < positions.size(); ++i) REQUIRE(dot(normals[i], normalize(areas[i])) > 0.9F);
}

TEST_CASE("a box is divided until it can be seen to bend, and keeps its area and its shape") {
    const Asset asset = cook_soft(box_surface(DVec3(0.2)), 1e5, 200, 4);
    const std::shared_ptr<const Asset> divided = soft::divided_for_bending(asset);
    REQUIRE(divided);
    must(validate(*divided));
    const Appearance& drawn = divided->appearance;
    CHECK(drawn.triangles.size() > 300);
    CHECK(area({{drawn.positions.begin(), drawn.positions.end()}, drawn.triangles}) ==
          Approx(6 * square(0.2)));
    const SoftShape shape = must(soft::make_model(*divided));
    for (std::size_t i = 0; i < drawn.positions.size(); ++i)
        REQUIRE(distance(shape->vertices[i].of(shape->network.positions) + shape->centre,
                         drawn.positions[i]) < 1e-5F);
}

TEST_CASE("bad soft input is refused, and a removed body is harmless") {
    const std::vector<Vec3> vertices{Vec3(0), {1, 0, 0}, {0, 1, 0}};
    const std::vector<Index> good{0, 1, 2};
    const std::vector<Index> stray{0, 1, 3};
    CHECK(!soft::make_model(soft::MeshDef{vertices, stray}));
    CHECK(!soft::make_model(soft::MeshDef{vertices, std::span(good).first(2)}));
    CHECK(!soft::make_model(soft::MeshDef{vertices, good, NAN}));
    CHECK(!soft::make_model(mesh_only_asset(box_tets(DVec3(1)))));
    SoftRig rig;
    const SoftId sheet = rig.add(must(soft::make_model(soft::MeshDef{vertices, good})), {0, 1, 0});
    rig.run(1);
    CHECK(std::isfinite(rig.world.energy(sheet)));
    CHECK(!rig.world.set_parameters(sheet, {.stiffness = 0}));
    rig.world.remove(sheet);
    rig.run(0.1);
    CHECK(!rig.world.set_velocity(sheet, {}));
    CHECK(rig.world.shell(sheet).points.empty());
}

}  // namespace
}  // namespace tetrachord::test
