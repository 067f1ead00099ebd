// Soft bodies as middleware: a mesh goes in, and its vertices come back on every tick. There is no window,
// script, sound or cooking.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "runtime/physics/soft/world.hpp"

using namespace tetrachord;
namespace soft = physics::soft;

namespace {

/// Stands for the client's own mesh: a globe, with a seam down one side.
void make_globe(float radius, std::vector<Vec3>& vertices, std::vector<Index>& indices) {
    constexpr Index rings = 12;
    constexpr Index segments = 24;
    for (Index ring = 0; ring <= rings; ++ring) {
        for (Index segment = 0; segment <= segments; ++segment) {
            const double down = pi * ring / rings;
            const double around = 2 * pi * segment / segments;
            vertices.push_back(radius * Vec3(std::sin(down) * std::cos(around), std::cos(down),
                                             std::sin(down) * std::sin(around)));
            if (ring == rings || segment == segments) continue;
            const Index here = ring * (segments + 1) + segment;
            const Index below = here + segments + 1;
            indices.insert(indices.end(), {here, here + 1, below, here + 1, below + 1, below});
        }
    }
}

Status drop_ball() {
    std::vector<Vec3> vertices;
    std::vector<Index> indices;
    make_globe(0.1F, vertices, indices);
    const auto model =
        soft::make_model(soft::MeshDef{.vertices = vertices, .indices = indices, .mass = 4, .young = 1e5F});
    TETRACHORD_TRY(model);

    Result<physics::World> rigid = physics::World::create();
    Result<soft::World> world = soft::World::create();
    TETRACHORD_TRY(rigid);
    TETRACHORD_TRY(world);
    TETRACHORD_TRY(rigid->add({.shape = physics::Plane{}, .motion = physics::Motion::fixed}));
    const Result<soft::SoftId> ball =
        world->add({.model = *model, .pose = {{0, 1.1F, 0}}, .velocity = {{0.5F, 0, 0}}});
    TETRACHORD_TRY(ball);

    std::vector<Vec3> normals;
    for (int tick = 0; tick < ticks_per_second; ++tick) {
        world->step(*rigid);
        world->read_vertices(*ball, vertices, normals);

        const double time = 1.0 * tick / ticks_per_second;
        for (const soft::SoftImpact& impact : world->impacts())
            std::printf("impact at %.4f s: %.1f N s\n", time + impact.time, impact.impulse);
        const auto [lowest, highest] =
            std::ranges::minmax(vertices, {}, [](Vec3 vertex) { return vertex.y; });
        std::printf("%.3f s: %.3f m up, %.3f m tall\n", time + physics::tick_seconds, lowest.y,
                    highest.y - lowest.y);
    }
    return {};
}

}  // namespace

int main() {
    const Status status = drop_ball();
    if (!status) std::fprintf(stderr, "soft_ball: %s\n", status.error().message().c_str());
    return status ? 0 : 1;
}
