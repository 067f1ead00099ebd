// The forces within a body: springs and cells through the kernels, then a sheet's terms, bonds and gas.
//
// A damper acts on the rate of its term's own length or volume, so no rigid motion feels it.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/body.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float atmosphere = 101325;     // Pa
constexpr float adiabatic_index = 1.4F;  // of air
constexpr float pump_share = 0.2F;       // of the way to the wanted pressure, in each tick
constexpr int valve_ticks = 20;          // for which the valve stays open after that

// Linear springs cannot hold every pressure. Outside these multiples of its volume, the pump gives up.
constexpr float least_inflation = 0.2F;
constexpr float most_inflation = 3;

Terms terms_of(SoftBody& body) {
    return {body.model->spring_packs, body.model->cell_packs, body.spring_states.data(),
            body.cell_states.data()};
}

bool has_gas(const SoftBody& body) {
    return body.gas.rest_volume > 0 && (body.model->hollow || body.gas.pressure != 0);
}

float gas_energy(const Gas& gas) {
    const float growth = gas.volume - gas.held_volume;
    return (gas.stiffness * growth / 2 - gas.share * gas.pressure) * growth;
}

float add_gas_forces(SoftBody& body, const Vec4* at, Vec4* out) {
    Gas& gas = body.gas;
    gas.gradient.assign(body.size(), Vec4(0));
    double volume = 0;
    for (const Triangle& wall : body.model->walls) {
        const Vec3 corner = at[wall[0]];
        const Vec3 third = cross(Vec3(at[wall[1]]) - corner, Vec3(at[wall[2]]) - corner) / 6.0F;
        volume += dot(third, corner);
        for (const Index node : wall) gas.gradient[node] += Vec4(third, 0);
    }
    gas.volume = volume;
    const float air = body.model->hollow && gas.open_ticks == 0 ? atmosphere : 0;
    gas.stiffness = gas.share * adiabatic_index * (air + std::abs(gas.pressure)) / gas.held_volume;
    const float pressure = gas.share * gas.pressure - gas.stiffness * (gas.volume - gas.held_volume);
    for (std::size_t i = 0; i < body.size(); ++i) out[i] += pressure * gas.gradient[i];
    return gas_energy(gas);
}

void fit_neighbourhoods(SoftBody& body, const Vec4* at) {
    const SoftNetwork& network = body.model->network;
    Corotation& corotation = body.corotation;
    corotation.matrices.assign(body.size(), Mat3(0));
    for (const SoftNetwork::Spring& bond : network.springs) {
        const auto [a, b] = bond.ends;
        const Mat3 share =
            outerProduct(Vec3(at[b] - at[a]) * bond.stiffness, network.positions[b] - network.positions[a]);
        corotation.matrices[a] += share;
        corotation.matrices[b] += share;
    }
    for (std::size_t i = 0; i < body.size(); ++i) {
        fit_rotation(corotation.matrices[i], corotation.rotations[i], 3);
        corotation.matrices[i] = mat3_cast(corotation.rotations[i]);
    }
}

/// How far a bond is from where each end's neighbourhood would have it.
std::array<Vec3, 2> bond_misfits(const SoftBody& body, const Edge& ends, Vec3 span) {
    const Vec3 rest = body.model->network.positions[ends[1]] - body.model->network.positions[ends[0]];
    return {span - body.corotation.matrices[ends[0]] * rest, span - body.corotation.matrices[ends[1]] * rest};
}

float add_bond_forces(SoftBody& body, const Vec4* at, Vec4* out) {
    fit_neighbourhoods(body, at);
    const SoftNetwork& network = body.model->network;
    Corotation& corotation = body.corotation;
    corotation.levers.resize(network.springs.size());
    corotation.compliances.assign(body.size(), Mat3(0));
    double energy = 0;
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
        const auto [a, b] = network.springs[i].ends;
        const float stiffness = network.springs[i].stiffness * body.parameters.stiffness;
        const Vec3 span = at[b] - at[a];
        const auto [first, second] = bond_misfits(body, {a, b}, span);
        energy += stiffness * (dot(first, first) + dot(second, second)) / 4;
        const Vec4 pull((first + second) * (stiffness / 2), 0);
        out[a] += pull;
        out[b] -= pull;
        body.spring_states[i / pack_size].along[i % pack_size] += stiffness;
        body.spring_states[i / pack_size].across[i % pack_size] += stiffness;
        corotation.levers[i] = span * (stiffness / 2);
        const Mat3 spread = outerProduct(corotation.levers[i], span);
        corotation.compliances[a] += spread;
        corotation.compliances[b] += spread;
    }
    for (Mat3& spread : corotation.compliances) {
        const float trace = spread[0][0] + spread[1][1] + spread[2][2];
        spread = trace > 0 ? inverse(Mat3(1.00001F) - spread / trace) / trace : Mat3(0);
    }
    return energy;
}

/// The kernels take each neighbourhood's rotation as fixed. This lets it follow `p`, by the Schur complement,
/// without which a slender body seems far too stiff to bend, and Newton's method hardly moves it.
void release_neighbourhoods(SoftBody& body, const Vec4* p, Vec4* out) {
    const std::vector<SoftNetwork::Spring>& bonds = body.model->network.springs;
    Corotation& corotation = body.corotation;
    std::vector<Vec3>& turns = corotation.turns;
    turns.assign(body.size(), Vec3(0));
    for (std::size_t i = 0; i < bonds.size(); ++i) {
        const auto [a, b] = bonds[i].ends;
        const Vec3 torque = cross(corotation.levers[i], Vec3(p[b] - p[a]));
        turns[a] += torque;
        turns[b] += torque;
    }
    for (std::size_t i = 0; i < turns.size(); ++i) turns[i] = corotation.compliances[i] * turns[i];
    for (std::size_t i = 0; i < bonds.size(); ++i) {
        const auto [a, b] = bonds[i].ends;
        const Vec4 relief(cross(turns[a] + turns[b], corotation.levers[i]), 0);
        out[a] += relief;
        out[b] -= relief;
    }
}

float solid_growth(const SoftBody& body, Pack<float> Sizes::*when) {
    const Model& model = *body.model;
    float growth = 0;
    for (std::size_t i = 0; i < model.fills.size(); ++i)
        growth += model.fills[i] * ((body.cell_states[i / pack_size].volume.*when)[i % pack_size] -
                                    model.cell_packs[i / pack_size].rest[i % pack_size]);
    return growth;
}

/// After the kernels, whose volumes and gradients it reads.
float add_volume_forces(SoftBody& body, Vec4* out) {
    const Model& model = *body.model;
    body.volume_gradient.assign(body.size(), Vec4(0));
    for (std::size_t i = 0; i < model.fills.size(); ++i) {
        const Tet& tet = model.network.cells[i].nodes;
        for (int k = 0; k < 3; ++k) {
            const Vec4 share = model.fills[i] * body.cell_states[i / pack_size].gradient(k, i % pack_size);
            body.volume_gradient[tet[k + 1]] += share;
            body.volume_gradient[tet[0]] -= share;
        }
    }
    const float growth = solid_growth(body, &Sizes::now);
    const float pressure = -body.parameters.stiffness * model.volume_stiffness * growth;
    for (std::size_t i = 0; i < body.size(); ++i) out[i] += pressure * body.volume_gradient[i];
    return -pressure * growth / 2;
}

/// Adds the stiffness of a term on one volume, times `p`.
void resist_growth(const std::vector<Vec4>& gradient, float stiffness, const Vec4* p, Vec4* out) {
    Vec4 growth(0);
    for (std::size_t i = 0; i < gradient.size(); ++i) growth += gradient[i] * p[i];
    const float pressure = stiffness * dot(growth, Vec4(1));
    for (std::size_t i = 0; i < gradient.size(); ++i) out[i] += pressure * gradient[i];
}

template <class State>
void for_each_sizes(std::vector<State>& states, auto sizes, auto&& use) {
    for (State& state : states) {
        for (std::size_t i = 0; i < pack_size; ++i) use(state.*sizes, i);
    }
}

void for_each_sizes(SoftBody& body, auto&& use) {
    for_each_sizes(body.spring_states, &SpringState::length, use);
    for_each_sizes(body.cell_states, &CellState::volume, use);
    for_each_sizes(body.sheet_state.hinges, &HingeState::size, use);
    for_each_sizes(body.sheet_state.facets, &FacetState::size, use);
}

/// Adds  stiffness g g'  for a term whose size has the gradient g.
template <std::size_t N>
void add_term(const SoftBody& body, const std::array<Index, N>& nodes, const std::array<Vec4, N>& gradients,
              float stiffness, BandMatrix& matrix) {
    const std::vector<Index>& places = body.model->band.places;
    for (std::size_t i = 0; i < N && stiffness > 0; ++i) {
        for (std::size_t j = 0; j <= i; ++j) {
            if (body.pinned[nodes[i]] || body.pinned[nodes[j]]) continue;
            matrix.add(places[nodes[i]], places[nodes[j]],
                       outerProduct(stiffness * Vec3(gradients[i]), Vec3(gradients[j])));
        }
    }
}

}  // namespace

float SoftBody::add_solid_forces(const Kernels& kernels, float beta_h, const Vec4* at, Vec4* out) {
    const float damper = damper_factor() / beta_h;
    const Gains gains{parameters.stiffness, damper, parameters.stiffness, damper * model->damping_time};
    float energy = kernels.forces(terms_of(*this), gains, at, out);
    if (!model->sheet.empty()) {
        energy += sheet_state.forces(kernels, model->sheet,
                                     {gains.spring, gains.cell_damper, damper * model->sheet.bending_time},
                                     at, out);
    }
    if (model->network.bonded) energy += add_bond_forces(*this, at, out);
    if (!model->fills.empty()) energy += add_volume_forces(*this, out);
    return energy;
}

float SoftBody::add_forces(const Kernels& kernels, float beta_h, const Vec4* at, Vec4* out) {
    const float energy = add_solid_forces(kernels, beta_h, at, out);
    return energy + (has_gas(*this) ? add_gas_forces(*this, at, out) : 0);
}

void SoftBody::multiply(const Kernels& kernels, const Vec4* p, Vec4* out) {
    kernels.multiply(terms_of(*this), p, out);
    if (!model->sheet.empty()) sheet_state.multiply(kernels, model->sheet, p, out);
    if (model->network.bonded) release_neighbourhoods(*this, p, out);
    resist_growth(volume_gradient, parameters.stiffness * model->volume_stiffness, p, out);
    if (has_gas(*this)) resist_growth(gas.gradient, gas.stiffness, p, out);
}

void SoftBody::add_stiffness(BandMatrix& matrix) const {
    const SoftNetwork& network = model->network;
    const std::vector<Index>& places = model->band.places;
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
        const SpringState& state = spring_states[i / pack_size];
        const std::size_t lane = i % pack_size;
        const Vec3 direction(state.direction[0][lane], state.direction[1][lane], state.direction[2][lane]);
        const Mat3 block = Mat3(state.across[lane]) +
                           outerProduct((state.along[lane] - state.across[lane]) * direction, direction);
        const auto [a, b] = network.springs[i].ends;
        if (!pinned[a]) matrix.add(places[a], places[a], block);
        if (!pinned[b]) matrix.add(places[b], places[b], block);
        if (!pinned[a] && !pinned[b]) matrix.add(places[a], places[b], -block);
    }
    for (std::size_t i = 0; i < network.cells.size(); ++i) {
        const CellState& state = cell_states[i / pack_size];
        std::array<Vec4, 4> gradients{Vec4(0)};
        for (int k = 0; k < 3; ++k) gradients[0] -= gradients[k + 1] = state.gradient(k, i % pack_size);
        add_term(*this, network.cells[i].nodes, gradients, state.stiffness[i % pack_size], matrix);
    }
    const Sheet& sheet = model->sheet;
    const SheetGains& gains = sheet_state.gains;
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        add_term(*this, sheet.hinges[i].nodes, sheet_state.angle_gradients(i),
                 sheet.hinges[i].diagonal * (gains.stiffness + gains.bending_damper), matrix);
    }
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        add_term(*this, sheet.facets[i].nodes, sheet_state.area_gradients(i),
                 sheet.facets[i].area_stiffness * (gains.stiffness + gains.stretch_damper), matrix);
    }
}

double SoftBody::elastic_energy() const {
    const SoftNetwork& network = model->network;
    double twice = model->volume_stiffness * square(solid_growth(*this, &Sizes::start)) +
                   2 * sheet_state.energy(model->sheet);
    for (const SoftNetwork::Spring& spring : network.springs) {
        const Vec3 span = x[spring.ends[1]] - x[spring.ends[0]];
        if (network.bonded) {
            for (const Vec3 misfit : bond_misfits(*this, spring.ends, span))
                twice += spring.stiffness * dot(misfit, misfit) / 2;
        } else {
            twice += spring.stiffness * square(length(span) - spring.rest_length);
        }
    }
    for (std::size_t pack = 0; pack < cell_states.size(); ++pack) {
        const CellPack& cells = model->cell_packs[pack];
        for (std::size_t i = 0; i < pack_size; ++i) {
            const double volume = cell_states[pack].volume.start[i];
            twice += cells.stiffness[i] * square(volume - cells.rest[i]) +
                     cells.barrier[i] * square(std::min(0.0, volume - crushed_share * cells.rest[i]));
        }
    }
    return parameters.stiffness * twice / 2 + (has_gas(*this) ? gas_energy(gas) : 0);
}

void SoftBody::measure_terms(const Kernels& kernels, bool forget) {
    std::vector<Vec4> unused(size(), Vec4(0));
    add_forces(kernels, 1, x.data(), unused.data());
    if (!forget) return;
    for_each_sizes(*this, [](Sizes& sizes, std::size_t i) {
        sizes.start[i] = sizes.now[i];
        sizes.trend[i] = 0;
    });
    std::ranges::fill(v_trend, Vec4(0));
    std::ranges::fill(pulls, Vec4(0));
    step = 0;
}

void SoftBody::open_terms(const Scheme& scheme) {
    const float history = scheme.history;
    for_each_sizes(*this, [=](Sizes& sizes, std::size_t i) {
        sizes.base[i] = sizes.start[i] + history * sizes.trend[i];
    });
    if (gas.open_ticks > 0 && gas.rest_volume > 0)
        gas.held_volume =
            std::clamp(gas.volume, least_inflation * gas.rest_volume, most_inflation * gas.rest_volume);
}

void SoftBody::close_terms() {
    for_each_sizes(*this, [](Sizes& sizes, std::size_t i) {
        sizes.trend[i] = sizes.now[i] - sizes.start[i];
        sizes.start[i] = sizes.now[i];
    });
}

void SoftBody::pump() {
    if (gas.pressure == parameters.pressure) {
        // It is not sealed in the middle of an impact, which would leave it short of air.
        if (gas.open_ticks > (impact_ticks > 0 ? 2 : 0)) --gas.open_ticks;
        return;
    }
    gas.pressure += pump_share * (parameters.pressure - gas.pressure);
    if (std::abs(parameters.pressure - gas.pressure) < 1e-3F * (1 + std::abs(parameters.pressure)))
        gas.pressure = parameters.pressure;
    gas.open_ticks = valve_ticks;
    wake();
}

}  // namespace tetrachord::physics::soft
