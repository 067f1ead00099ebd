#include "runtime/sound/modal/strike.hpp"

#include <cmath>
#include <numeric>

namespace tetrachord::sound {

VoiceImpact strike(const Model& model, VoiceId body, Vec3 point_local, const Striker& striker, Frame when) {
    const Asset& asset = model.asset();
    std::vector<Index> everywhere(asset.surface.triangles.size());
    std::iota(everywhere.begin(), everywhere.end(), 0);
    const SurfacePoint at = nearest_on(asset.surface, everywhere, point_local);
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
    constexpr std::size_t low_modes = 10;
    constexpr float forgiven =
        0.02F;  // of a typical shape: a mode that no strike can reach should not decide
    const Surface& surface = model.asset().surface;
    const float typical = 1 / std::sqrt(static_cast<float>(model.asset().mass()));
    std::vector<float> inputs(model.resonators().size());
    Index best = 0;
    float best_score = -INFINITY;
    for (Index vertex = 0; vertex < surface.positions.size(); ++vertex) {
        model.excitation({.corners = {vertex, vertex, vertex}}, surface.normals[vertex], inputs);
        float score = 0;
        for (std::size_t r = 0; r < std::min(low_modes, inputs.size()); ++r) {
            score += std::log(std::min(std::abs(inputs[r]) / typical, 1.0F) + forgiven);
        }
        if (score > best_score) {
            best_score = score;
            best = vertex;
        }
    }
    return surface.positions[best];
}

Vec3 listening_point(const Model& model, float clearance) {
    // Well away from the axes, and from the diagonal planes of squares and cubes.
    const Vec3 direction = normalize(Vec3(0.36F, 0.55F, 0.75F));
    float reach = 0;
    for (const Vec3& position : model.asset().surface.positions)
        reach = std::max(reach, dot(position, direction));
    return direction * (reach + clearance);
}

}  // namespace tetrachord::sound
