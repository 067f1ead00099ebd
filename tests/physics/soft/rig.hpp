// Soft shapes and a world to drop them in, for the tests and the benchmark.
#pragma once

#include "formats/os/files.hpp"
#include "runtime/physics/soft/world.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

namespace soft = physics::soft;
using SoftShape = std::shared_ptr<const soft::Model>;

/// Straight from a mesh, with no cooking. `def` gives the rest.
inline SoftShape soft_shape(const TriangleMesh& mesh, soft::MeshDef def) {
    const std::vector<Vec3> vertices(mesh.vertices.begin(), mesh.vertices.end());
    std::vector<Index> indices;
    for (const Triangle& triangle : mesh.triangles)
        indices.insert(indices.end(), triangle.begin(), triangle.end());
    def.vertices = vertices;
    def.indices = indices;
    return must(soft::make_model(def));
}

/// Through the real cook, with the density of water and a Poisson's ratio of 0.3.
inline Asset cook_soft(const TriangleMesh& mesh, double young, int tets, int modes = 20) {
    const Workspace space;
    space.write("shape.obj", to_obj(mesh));
    space.run_ok({"tetconvert", "shape.obj", "--material=rubber", "--young=" + std::to_string(young),
                  "--poisson=0.3", "--density=1000", "--loss=0.02", "--modes=" + std::to_string(modes),
                  "--tolerance=0.05", "--tail=off", "--tets=" + std::to_string(tets)});
    return must(load_asset(space / "shape.tetc"));
}

/// 0.2 m across, of 1 MPa.
inline const std::shared_ptr<const Asset>& soft_ball_asset() {
    static const auto asset = std::make_shared<const Asset>(cook_soft(sphere_surface(0.1, 3), 1e6, 400, 40));
    return asset;
}

struct SoftRig {
    explicit SoftRig(const soft::Settings& settings = {}, bool ground = true)
        : rigid(must(physics::World::create({.gravity = settings.gravity}))),
          world(must(soft::World::create(settings))) {
        if (ground) must(rigid.add({.shape = physics::Plane{}, .motion = physics::Motion::fixed}));
    }

    soft::SoftId add(const SoftShape& shape, Vec3 position, const physics::Velocity& velocity = {}) {
        return must(world.add({.model = shape, .pose = {position}, .velocity = velocity}));
    }

    /// Holds the nodes that `chosen` accepts the position of: in the world, or on a rigid body.
    void pin_where(soft::SoftId id, auto&& chosen, BodyId holder = {}) {
        std::vector<Vec3> nodes;
        world.read_nodes(id, nodes);
        for (Index node = 0; node < nodes.size(); ++node) {
            if (chosen(nodes[node])) must(world.pin(id, node, rigid.view(holder)));
        }
    }

    /// A last resort that acts is a failure, unless the test expects some.
    void run(double seconds, auto&& each_tick) {
        for (long tick = 0; tick < std::lround(seconds * ticks_per_second); ++tick) {
            world.step(rigid);
            if (world.counts().resets > 0 && !may_reset) must(Status(Error::of("a soft body was reset", "")));
            each_tick();
        }
    }
    void run(double seconds) {
        run(seconds, [] {});
    }

    [[nodiscard]] Vec3 position(soft::SoftId id) const { return world.measures(id).pose.position; }
    [[nodiscard]] Vec3 size(soft::SoftId id) const {
        return world.shell(id).bounds.upper - world.shell(id).bounds.lower;
    }

    physics::World rigid;
    soft::World world;
    bool may_reset = false;
};

}  // namespace tetrachord::test
