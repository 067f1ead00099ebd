// runtime/physics/soft/world.hpp, with the library tetrachord_soft. The argument is whole.tetc.
#include <fstream>

#include "formats/asset.hpp"
#include "runtime/physics/soft/world.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;

// Inside the namespace, the soft BodyDef and World hide the rigid ones.
namespace tetrachord::physics::soft {
namespace {

void names() {
    AGGREGATE(Settings, FIELD(gravity, Vec3), FIELD(integrator, Integrator), FIELD(sub_steps, int),
              FIELD(sleeping, bool), FIELD(capacity, std::uint32_t));
    AGGREGATE(Tone, FIELD(stiffness, float), FIELD(damping, float), FIELD(pressure, float));
    AGGREGATE(BodyDef, FIELD(model, std::shared_ptr<const Model>), FIELD(pose, Pose),
              FIELD(velocity, Velocity), FIELD(tone, Tone), FIELD(finish, Finish));
    AGGREGATE(Blow::Side, FIELD(soft, SoftId), FIELD(force, NodeForce), FIELD(touch, Touch));
    AGGREGATE(Blow, FIELD(a, Blow::Side), FIELD(b, Blow::Side), FIELD(time, float), FIELD(point, Vec3),
              FIELD(impulse, float), FIELD(speed, float), FIELD(restitution, float));
    AGGREGATE(Load, FIELD(soft, SoftId), FIELD(rigid, Touch), FIELD(force, float), FIELD(slip_speed, float),
              FIELD(scrape, NodeForce));
    AGGREGATE(ShellView, FIELD(points, std::span<const Vec3>), FIELD(velocities, std::span<const Vec3>),
              FIELD(faces, std::span<const Triangle>), FIELD(radius, float), FIELD(bounds, Bounds),
              FIELD(mass, float));
    AGGREGATE(Measures, FIELD(pose, Pose), FIELD(velocity, Velocity), FIELD(angular_momentum, Vec3),
              FIELD(volume, double), FIELD(inverted_cells, int), FIELD(asleep, bool));
    AGGREGATE(Node, FIELD(position, Vec3), FIELD(velocity, Vec3));
    AGGREGATE(Sample, FIELD(time, float), FIELD(length, float), FIELD(stretch, float), FIELD(rate, float),
              FIELD(tension, float));
    AGGREGATE(Counts, FIELD(awake, std::uint32_t), FIELD(sub_steps, std::uint32_t),
              FIELD(iterations, std::uint32_t), FIELD(collision_ms, float), FIELD(motion_ms, float));
    are<Integrator>(Integrator::implicit_euler, Integrator::bdf2, Integrator::implicit_midpoint);
    are<int>(max_soft_sub_steps);
    are<float>(max_pressure, max_factor);
    AGGREGATE(MeshDef, FIELD(vertices, std::span<const Vec3>), FIELD(indices, std::span<const Index>),
              FIELD(mass, float), FIELD(young, float), FIELD(poisson, float), FIELD(loss, float),
              FIELD(kind, Kind), FIELD(cells, int));
    AGGREGATE(HandDef, FIELD(positions, std::vector<Vec3>), FIELD(masses, std::vector<float>),
              FIELD(springs, std::vector<SoftNetwork::Spring>), FIELD(faces, std::vector<Triangle>),
              FIELD(radius, float));
    are<Kind>(Kind::springs, Kind::shape_matched, Kind::particles);
    are<std::size_t>(max_nodes, max_springs, max_mesh_triangles);
}

std::shared_ptr<const Model> cube() {
    std::vector<Vec3> vertices(8);
    for (int i = 0; i < 8; ++i) vertices[i] = 0.1F * Vec3(i & 1, i >> 1 & 1, i >> 2);
    const std::vector<Index> indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                     2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    return must(
        make_model(MeshDef{.vertices = vertices, .indices = indices, .mass = 1, .young = 1e5F, .cells = 27}));
}

void models(const char* file) {
    const std::shared_ptr<const Model> model = cube();
    EXPECT(model->kind == Kind::springs && within(model->mass, 1, 1e-3) &&
           within(model->centre.x, 0.05, 0.05));
    EXPECT(!model->hollow && model->radius > 0 && model->young > 0 && !model->network.springs.empty());
    EXPECT(model->vertices.size() == 8 && model->normals.size() == 8);
    const Shell& shell = model->shell;
    EXPECT(!shell.points.empty() && !shell.faces.empty() && shell.radius >= 0);

    std::ifstream stream(file, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(stream), {});
    const Asset bar = must(decode_asset(std::as_bytes(std::span(bytes))));
    EXPECT(within(must(make_model(bar))->mass, bar.mass(), 0.01));
    EXPECT(make_model(bar, Kind::shape_matched) && make_model(bar, Kind::particles, Vec3(1, 2, 1)));
    are<std::shared_ptr<const Asset>>(divided_for_bending(bar));
}

void drop() {
    physics::World rigid = must(physics::World::create());
    EXPECT(rigid.add({.shape = Plane{}, .motion = Motion::fixed}));
    World world = must(World::create());
    const SoftId body = must(world.add({.model = cube(), .pose = {{0, 0.25F, 0}}}));
    const double energy = world.energy(body);
    float speed = 0;
    bool bore = false;
    for (int tick = 0; tick < 90; ++tick) {
        world.step(rigid);
        for (const Blow& blow : world.blows()) speed = std::max(speed, blow.speed);
        for (const Load& load : world.loads()) bore |= load.soft == body;
    }
    EXPECT(bore && within(speed, std::sqrt(2 * 9.81 * 0.2), 0.15) && world.energy(body) < energy);
    const Measures measures = world.measures(body);
    EXPECT(measures.pose.position.y > 0.04F && measures.inverted_cells == 0 &&
           within(measures.volume, 1e-3, 0.1));

    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    world.read_vertices(body, positions, normals);
    EXPECT(positions.size() == 8 && normals.size() == 8);
    const std::optional<float> reach =
        world.cast_ray(body, measures.pose.position + Vec3(0.01F, 1, 0.003F), {0, -1, 0});
    EXPECT(reach && within(*reach, 0.95, 0.05));

    const ShellView shell = world.shell(body);
    EXPECT(world.apply_forces(body, std::vector<Vec3>(shell.points.size(), Vec3(0))));
    const NodeForce dealt = must(world.apply_impulse(body, {0, -0.01F, 0}, positions[7]));
    const NodeForce told = world.node_force(body, {0, -0.01F, 0}, positions[7], 1);
    EXPECT(dealt.duration > 0 && told.duration > 0);
    EXPECT(world.set_tone(body, Tone{2, 1, 0}) && Tone{} == Tone{1, 1, 0});
    EXPECT(world.set_pose(body, {{0, 1, 0}}) && world.set_velocity(body, {}) &&
           world.nudge(body, {{0, 1, 0}}, {}));
    EXPECT(world.drag(body, Vec3(0.05F), {0, 1, 0}));
    world.remove(body);
    EXPECT(world.bodies().empty());
}

/// A weight of 0.1 kg stretches a spring of 100 N/m by m g / k.
void hang() {
    physics::World rigid = must(physics::World::create());
    World world = must(World::create(Settings{{0, -9.81F, 0}, Integrator::implicit_midpoint, 0, true, 4}));
    EXPECT(world.configure({.integrator = Integrator::implicit_euler, .sub_steps = 4, .sleeping = false}));
    EXPECT(world.settings().sub_steps == 4);
    const HandDef def{{{0, 0.1F, 0}, {0, -0.1F, 0}}, {0.1F, 0.1F}, {{{0, 1}, -1, 100, 3}}, {}, 0.01F};
    const SoftId body = must(world.add(BodyDef{must(make_model(def)), Pose{}, Velocity{}, Tone{}, Finish{}}));
    std::vector<Vec3> nodes;
    world.read_nodes(body, nodes);
    EXPECT(world.set_nodes(body, nodes) && world.set_node(body, 1, Node{nodes[1], Vec3(0)}));
    EXPECT(world.pin(body, 1, std::nullopt) && world.pin(body, 0));
    world.unpin(body, 1);
    world.trace(body, 0);
    for (int tick = 0; tick < 60; ++tick) {
        world.begin_step(rigid);
        rigid.step();
        world.end_step(rigid);
    }
    EXPECT(within(nodes[1].y - world.node(body, 1).position.y, 0.00981, 0.02));
    const std::span<const Sample> samples = world.samples(body);
    EXPECT(!samples.empty() && within(samples.back().tension, 0.981, 0.02));
    are<std::span<const float>>(world.tensions(body));
    const Counts counts = world.counts();
    EXPECT(counts.awake == 1);
}

}  // namespace
}  // namespace tetrachord::physics::soft

int main(int /*count*/, char** arguments) {
    physics::soft::names();
    physics::soft::models(arguments[1]);
    physics::soft::drop();
    physics::soft::hang();
}
