#include "runtime/sound/modal/strike.hpp"

#include <cmath>

#include "formats/support/liveliest.hpp"

namespace tetrachord::sound {
namespace {

/// Well away from the axes, and from the diagonal planes of squares and cubes.
Vec3 listening_direction() {
    return normalize(Vec3(0.36F, 0.55F, 0.75F));
}

}  // namespace

VoiceImpact strike(const Model& model, VoiceId body, Vec3 point_local, const Striker& striker, Frame when) {
    const Asset& asset = model.asset();
    const Index liveliest = liveliest_vertex(asset);
    const SurfacePoint at = point_local == asset.surface.positions[liveliest]
                                ? SurfacePoint{{liveliest, liveliest, liveliest}}
                                : model.grid().nearest_of_all(point_local, -listening_direction());
    const Vec3 point = model.position(at);
    const Vec3 push = -model.normal(at);

    const DVec3 arm = cross(point, push);
    const double ball_mass = striker.material.density * pi / 6 * std::pow(striker.diameter, 3);
    const double mobility = 1 / ball_mass + 1 / asset.mass() +
                            dot(arm, inverse(asset.facts.inertia) * arm) / asset.material.density;
    const double restitution = std::sqrt(asset.material.restitution * striker.material.restitution);
    return {.start = when,
            .a = {.body = body, .point_local = point, .push_local = push},
            .b = {.body = striker.body, .push_local = -push, .curvature = 2 / striker.diameter},
            .impulse = static_cast<float>((1 + restitution) * striker.speed / mobility),
            .speed = striker.speed,
            .restitution = static_cast<float>(restitution)};
}

Vec3 liveliest_point(const Model& model) {
    return model.asset().surface.positions[liveliest_vertex(model.asset())];
}

Vec3 listening_point(const Model& model, float clearance) {
    const Vec3 direction = listening_direction();
    float reach = 0;
    for (const Vec3& position : model.asset().surface.positions)
        reach = std::max(reach, dot(position, direction));
    return direction * (reach + clearance);
}

}  // namespace tetrachord::sound
