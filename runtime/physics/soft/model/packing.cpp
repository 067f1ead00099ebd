#include "runtime/physics/soft/model/packing.hpp"

#include "formats/tet_mesh.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float barrier_moduli = 12;  // shear moduli; enough to push a mirrored cell through flat

Mat3 cell_sides(const SoftNetwork& network, const Tet& tet) {
    const std::vector<Vec3>& p = network.positions;
    return {p[tet[1]] - p[tet[0]], p[tet[2]] - p[tet[0]], p[tet[3]] - p[tet[0]]};
}

void pack_sheet(Model& model) {
    for (const SoftNetwork::LinearTerm& term : model.network.linear_terms) {
        for (std::size_t i = 0; i < term.nodes.size(); ++i)
            model.node_stiffnesses[term.nodes[i]] +=
                term.stiffness * dot(term.gradients[i], term.gradients[i]) / 3;
    }
}

Band band_of(const Model& model) {
    std::vector<Edge> links;
    links.reserve(model.network.springs.size());
    for (const SoftNetwork::Spring& spring : model.network.springs) links.push_back(spring.ends);
    for (const SoftNetwork::Cell& cell : model.network.cells) {
        for (const auto& [a, b] : tet_edges) links.push_back({cell.nodes[a], cell.nodes[b]});
    }
    for (const Sheet::Hinge& hinge : model.sheet.hinges) links.push_back({hinge.nodes[2], hinge.nodes[3]});
    for (Edge& link : links) std::ranges::sort(link);
    std::ranges::sort(links);
    links.erase(std::unique(links.begin(), links.end()), links.end());
    return narrow_band(model.network.masses.size(), links);
}

}  // namespace

// Bonds pull by themselves, so only their dampers go in the packs.
void pack(Model& model) {
    const SoftNetwork& network = model.network;
    model.node_stiffnesses.assign(network.masses.size(), 0);
    model.spring_packs.resize((network.springs.size() + pack_size - 1) / pack_size);
    float spring_moment = 0;
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
        const SoftNetwork::Spring& spring = network.springs[i];
        SpringPack& to = model.spring_packs[i / pack_size];
        for (int end = 0; end < 2; ++end) {
            to.nodes[end][i % pack_size] = node_floats * spring.ends[end];
            model.node_stiffnesses[spring.ends[end]] += spring.stiffness / (network.bonded ? 1.0F : 3.0F);
        }
        to.rest[i % pack_size] = spring.rest_length;
        to.stiffness[i % pack_size] = network.bonded ? 0 : spring.stiffness;
        to.damper[i % pack_size] = spring.damper;
        spring_moment += spring.stiffness * square(spring.rest_length);
    }
    float volume = 0;
    for (const SoftNetwork::Cell& cell : network.cells)
        volume += determinant(cell_sides(network, cell.nodes)) / 6;
    model.cell_packs.resize((network.cells.size() + pack_size - 1) / pack_size);
    for (std::size_t i = 0; i < network.cells.size(); ++i) {
        const SoftNetwork::Cell& cell = network.cells[i];
        const Mat3 sides = cell_sides(network, cell.nodes);
        const float rest = determinant(sides) / 6;
        const Mat3 slopes = transpose(inverse(sides));
        CellPack& to = model.cell_packs[i / pack_size];
        for (int corner = 0; corner < 4; ++corner) {
            to.nodes[corner][i % pack_size] = node_floats * cell.nodes[corner];
            const Vec3 slope = corner == 0 ? slopes * Vec3(1) : slopes[corner - 1];
            model.node_stiffnesses[cell.nodes[corner]] += cell.modulus * rest * dot(slope, slope) / 3;
        }
        to.rest[i % pack_size] = rest;
        to.stiffness[i % pack_size] = cell.modulus / rest;
        to.barrier[i % pack_size] =
            barrier_moduli * spring_moment / ((network.bonded ? 6.0F : 15.0F) * volume) / rest;
    }
    pack_sheet(model);
    model.band = band_of(model);
}

void centre_network(Model& model) {
    SoftNetwork& network = model.network;
    DVec3 moment(0);
    double mass = 0;
    for (std::size_t i = 0; i < network.masses.size(); ++i) {
        moment += DVec3(network.positions[i] * network.masses[i]);
        mass += network.masses[i];
    }
    model.mass = mass;
    model.centre = moment / mass;
    for (Vec3& position : network.positions) {
        position -= model.centre;
        model.radius = std::max(model.radius, length(position));
    }
    for (SoftNetwork::SurfaceElement& patch : network.patches) patch.position -= model.centre;
    for (Vec3& point : model.shell.rest_points) point -= model.centre;
}

}  // namespace tetrachord::physics::soft
