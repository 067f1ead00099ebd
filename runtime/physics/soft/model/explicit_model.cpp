// A model of particles and springs that are placed one by one.
#include <cmath>

#include "runtime/physics/soft/model/lattice.hpp"
#include "runtime/physics/soft/model/packing.hpp"

namespace tetrachord::physics::soft {
namespace {

Status check_explicit(const ExplicitDef& def) {
    const std::size_t count = def.positions.size();
    if (count == 0 || count > max_nodes || def.masses.size() != count || def.springs.size() > max_springs) {
        return Error::of("a body has " + std::to_string(count) + " particles and " +
                             std::to_string(def.springs.size()) + " springs",
                         "Give 1 to " + std::to_string(max_nodes) +
                             " particles, each with a mass, and at most " + std::to_string(max_springs) +
                             " springs");
    }
    if (!are_places(def.positions) || !in_range(def.radius, min_size, max_size) ||
        !std::ranges::all_of(def.masses, [](float mass) { return in_range(mass, 1e-9, 1e12); })) {
        return Error::of("a particle's position, mass or radius is out of range",
                         "Use positive, finite values");
    }
    for (const SoftNetwork::Spring& spring : def.springs) {
        if (std::ranges::max(spring.ends) >= count || spring.ends[0] == spring.ends[1])
            return Error::of("a spring does not join two particles", "Give two different ones");
        if (!in_range(spring.stiffness, 0, 1e12) || !in_range(spring.damper, 0, 1e9) ||
            !(spring.rest_length <= max_size))
            return Error::of("a spring is out of range",
                             "Use a stiffness of 0 to 1e12 and a damper of 0 to 1e9");
    }
    for (const Triangle& face : def.faces) {
        if (std::ranges::max(face) >= count)
            return Error::of("a face names no particle", "Count them from 0");
    }
    return {};
}

/// A particle that is in no face collides as a ball, and radiates as six patches that hold its volume.
void explicit_shell(const ExplicitDef& def, Model& model) {
    std::vector<bool> in_face(def.positions.size());
    for (const Triangle& face : def.faces) {
        for (const Index node : face) in_face[node] = true;
    }
    model.shell.faces = model.walls = def.faces;
    model.shell.radius = def.radius;
    for (Index node = 0; node < in_face.size(); ++node) {
        const Embedded& point = model.shell.points.emplace_back(Embedded{{node, node, node, node}});
        if (in_face[node]) continue;
        model.shell.faces.push_back({node, node, node});
        for (int side = 0; side < 6; ++side) {
            Vec3 arm(0);
            arm[side / 2] = side % 2 == 0 ? def.radius : -def.radius;
            model.network.patches.push_back(
                {point, def.positions[node] + arm, arm * static_cast<float>(2 * pi / 3 * def.radius)});
        }
    }
    finish_shell(model);
}

}  // namespace

Result<std::shared_ptr<const Model>> make_model(const ExplicitDef& def) {
    TETRACHORD_TRY(check_explicit(def));
    Model model{.network = {.positions = def.positions, .masses = def.masses, .springs = def.springs}};
    SoftNetwork& network = model.network;
    explicit_shell(def, model);
    centre_network(model);
    model.radius = std::max(model.radius, def.radius);
    double stiffness = 0;
    double dampers = 0;
    for (SoftNetwork::Spring& spring : network.springs) {
        if (spring.rest_length < 0)
            spring.rest_length = distance(def.positions[spring.ends[0]], def.positions[spring.ends[1]]);
        stiffness += spring.stiffness;
        dampers += spring.damper;
    }
    pack(model);
    float top = 1;  // omega^2 of the stiffest node, with its neighbours held
    for (std::size_t i = 0; i < def.masses.size(); ++i)
        top = std::max(top, 3 * model.node_stiffnesses[i] / def.masses[i]);
    network.beta = model.damping_time = stiffness > 0 ? dampers / stiffness : 0;
    model.young = std::max(1e3F, std::ranges::max(model.node_stiffnesses) / def.radius);
    model.compliance = 1 / model.young;
    model.curvature = 1 / def.radius;
    model.self_clearance = max_distance;  // its particles pass through each other
    model.step = step_share / std::sqrt(top);
    return std::make_shared<const Model>(std::move(model));
}

}  // namespace tetrachord::physics::soft
