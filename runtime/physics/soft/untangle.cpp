// The last resort for a body that has been scrambled or turned inside out, and has come back with its surface
// wound through itself: a knot that no real solid could have, and that no small motion undoes.
//
// An elastic body holds no more energy than its loads have done work, and a wobble holds as much as it has in
// motion. A knot shows as energy far beyond both, for longer than the body takes to spring back.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/body.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float suspect_share = 0.8F;   // of its volume; a knot always squeezes some cell to less
constexpr float knot_margin = 3;        // the energy over what is accounted for
constexpr float least_recovery = 0.1F;  // s

bool has_squeezed_cell(const SoftBody& body) {
    int squeezed = 0;
    for (std::size_t pack = 0; pack < body.cell_states.size(); ++pack) {
        const CellPack& cells = body.model->cell_packs[pack];
        for (std::size_t i = 0; i < pack_size; ++i)
            squeezed += body.cell_states[pack].volume.start[i] < suspect_share * cells.rest[i] ? 1 : 0;
    }
    return squeezed > 0;
}

/// Two swings of its slowest mode, and the time that its dampers hold it back.
float recovery_seconds(const SoftBody& body) {
    const Model& model = *body.model;
    const float period =
        model.first_omega > 0 ? 2 * static_cast<float>(pi) / model.first_omega : 10 * model.step;
    return least_recovery + (2 * period + 3 * model.damping_time * body.parameters.damping) /
                                std::sqrt(body.parameters.stiffness);
}

/// Whether the body, which would lie at `rest` with no strain, holds energy that nothing accounts for.
bool is_overstrained(SoftBody& body, const Kernels& kernels, std::span<const Vec4> rest,
                     float contact_force) {
    std::vector<Vec4> forces(body.size(), Vec4(0));
    const float energy =
        body.add_solid_forces(kernels, std::numeric_limits<float>::max(), body.x.data(), forces.data());
    float load = contact_force;
    float farthest = 0;
    float kinetic = 0;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Vec3 velocity = Vec3(body.v[i]) - body.motion.velocity.linear;
        kinetic += body.model->network.masses[i] * dot(velocity, velocity) / 2;
        farthest = std::max(farthest, distance(body.x[i], rest[i]));
        load +=
            (body.pinned[i] ? length(forces[i]) : 0) + (body.applied.empty() ? 0 : length(body.applied[i]));
    }
    for (const Anchor& anchor : body.anchors) load += length(forces[anchor.node]);
    const Gas& gas = body.gas;
    const float pressure = std::abs(gas.pressure) + gas.stiffness * std::abs(gas.volume - gas.held_volume);
    return energy >
           knot_margin * (kinetic + load * farthest + pressure * std::abs(gas.volume - gas.rest_volume));
}

}  // namespace

bool SoftBody::untangle(const Kernels& kernels, float contact_force) {
    const float seconds = std::exchange(knotted_seconds, 0.0F) + tick_seconds;
    if (drag_joint || !has_squeezed_cell(*this)) return false;
    std::vector<Vec4> rest(size());
    for (std::size_t i = 0; i < size(); ++i) rest[i] = Vec4(rotation * model->network.positions[i], 0);
    if (!is_overstrained(*this, kernels, rest, contact_force)) return false;
    if (seconds < recovery_seconds(*this)) {
        knotted_seconds = seconds;
        return false;
    }

    // It takes its rest shape where it lies, with its momenta, unless its pins would make that cost more.
    for (std::size_t i = 0; i < size(); ++i) rest[i] = pinned[i] ? x[i] : rest[i];
    for (const Anchor& anchor : anchors) rest[anchor.node] = x[anchor.node];
    const double knotted = elastic_energy();
    const Corotation turned = corotation;
    std::swap(x, rest);
    std::ranges::fill(corotation.rotations, rotation);
    measure_terms(kernels, true);
    if (!(elastic_energy() < knotted)) {
        x = rest;
        corotation = turned;
        measure_terms(kernels, true);
        return false;
    }
    std::ranges::fill(v, Vec4(0));
    add_velocity({motion.velocity.linear, rigid_motion().inverse_inertia * motion.angular_momentum}, Vec3(0));
    refresh();
    return true;
}

}  // namespace tetrachord::physics::soft
