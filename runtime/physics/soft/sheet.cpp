#include "runtime/physics/soft/sheet.hpp"

#include <algorithm>

namespace tetrachord::physics::soft {
namespace {

void pack_hinges(Sheet& sheet) {
    sheet.hinge_packs.resize((sheet.hinges.size() + pack_size - 1) / pack_size);
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        HingePack& to = sheet.hinge_packs[i / pack_size];
        for (int k = 0; k < 4; ++k) to.nodes[k][i % pack_size] = node_floats * sheet.hinges[i].nodes[k];
        to.stiffness[i % pack_size] = sheet.hinges[i].diagonal;
    }
    std::vector<int> counts(sheet.hinges.size());
    const auto couple = [&](Index hinge, Index other, float stiffness) {
        if (stiffness == 0) return;
        HingePack& to = sheet.hinge_packs[hinge / pack_size];
        to.neighbours[counts[hinge]][hinge % pack_size] = static_cast<std::int32_t>(other);
        to.couplings[counts[hinge]++][hinge % pack_size] = stiffness;
    };
    for (const Sheet::Facet& facet : sheet.facets) {
        for (int k = 0; k < 3; ++k) {
            const int next = (k + 1) % 3;
            const float stiffness = facet.curvature_stiffness * facet.weights[k] * facet.weights[next];
            couple(facet.hinges[k], facet.hinges[next], stiffness);
            couple(facet.hinges[next], facet.hinges[k], stiffness);
        }
    }
}

void pack_facets(Sheet& sheet) {
    sheet.facet_packs.resize((sheet.facets.size() + pack_size - 1) / pack_size);
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        FacetPack& to = sheet.facet_packs[i / pack_size];
        for (int k = 0; k < 3; ++k) to.nodes[k][i % pack_size] = node_floats * sheet.facets[i].nodes[k];
        to.rest[i % pack_size] = sheet.facets[i].rest_area;
        to.stiffness[i % pack_size] = sheet.facets[i].area_stiffness;
        to.curvature_stiffness[i % pack_size] = sheet.facets[i].curvature_stiffness;
    }
}

void pack_facet_edges(Sheet& sheet) {
    std::vector<std::vector<std::size_t>> edges(sheet.hinges.size());  // the places of each hinge's two
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        for (int k = 0; k < 3; ++k) {
            if (sheet.facets[i].weights[k] != 0) edges[sheet.facets[i].hinges[k]].push_back(edge_place(i, k));
        }
    }
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        FacetPack& to = sheet.facet_packs[i / pack_size];
        for (int k = 0; k < 3; ++k) {
            to.twins[k][i % pack_size] = static_cast<std::int32_t>(edge_place(i, k));
            if (facet.weights[k] == 0) continue;
            const std::vector<std::size_t>& both = edges[facet.hinges[k]];
            const std::size_t twin = both.front() == edge_place(i, k) ? both.back() : both.front();
            to.twins[k][i % pack_size] = static_cast<std::int32_t>(twin);
            to.hinge_shares[k][i % pack_size] = sheet.hinges[facet.hinges[k]].stiffness / 2;
            to.weights[k][i % pack_size] = facet.weights[k];
        }
    }
}

}  // namespace

SheetState::SheetState(const Sheet& sheet)
    : hinges(sheet.hinge_packs.size()),
      facets(sheet.facet_packs.size()),
      bends_(3 * facets.size() * pack_size),
      changes_(bends_.size()) {}

SheetTerms SheetState::terms_of(const Sheet& sheet) {
    return {sheet.hinge_packs, sheet.facet_packs, hinges.data(), facets.data(), gains,
            bends_.data(),     changes_.data()};
}

float SheetState::forces(const Kernels& kernels, const Sheet& sheet, const SheetGains& given, const Vec4* x,
                         Vec4* out) {
    gains = given;
    return kernels.sheet_forces(terms_of(sheet), x, out);
}

void SheetState::multiply(const Kernels& kernels, const Sheet& sheet, const Vec4* p, Vec4* out) {
    kernels.sheet_multiply(terms_of(sheet), p, out);
}

double SheetState::energy(const Sheet& sheet) const {
    const auto bend = [&](std::size_t i) {
        return hinges[i / pack_size].size.start[i % pack_size] - sheet.hinges[i].rest_angle;
    };
    double twice = 0;
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i)
        twice += sheet.hinges[i].stiffness * square(bend(i));
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        const Vec3 bends(bend(facet.hinges[0]), bend(facet.hinges[1]), bend(facet.hinges[2]));
        twice += facet.curvature_stiffness * square(dot(facet.weights, bends));
        if (facet.area_stiffness > 0)
            twice += facet.area_stiffness *
                     square(facets[i / pack_size].size.start[i % pack_size] - facet.rest_area);
    }
    return twice / 2;
}

std::vector<SoftNetwork::LinearTerm> settle_sheet(Sheet& sheet, std::span<const Vec3> positions) {
    std::vector<Vec4> x;
    for (const Vec3 position : positions) x.emplace_back(position, 0);
    std::vector<Vec4> unused(x.size(), Vec4(0));
    pack_hinges(sheet);
    pack_facets(sheet);
    pack_facet_edges(sheet);
    SheetState state(sheet);
    state.forces(reference_kernels(), sheet, {}, x.data(), unused.data());

    std::vector<SoftNetwork::LinearTerm> terms;
    const auto extend = [&](const auto& nodes, const auto& gradients, float weight) {
        SoftNetwork::LinearTerm& term = terms.back();
        for (std::size_t k = 0; k < nodes.size() && weight != 0; ++k) {
            const std::size_t at = std::ranges::find(term.nodes, nodes[k]) - term.nodes.begin();
            if (at == term.nodes.size()) {
                term.nodes.push_back(nodes[k]);
                term.gradients.emplace_back(0);
            }
            term.gradients[at] += weight * Vec3(gradients[k]);
        }
    };
    sheet.bending_stiffnesses.assign(x.size(), 0);
    const auto add_to_bending = [&](const SoftNetwork::LinearTerm& term) {
        for (std::size_t k = 0; k < term.nodes.size(); ++k)
            sheet.bending_stiffnesses[term.nodes[k]] +=
                term.stiffness * dot(term.gradients[k], term.gradients[k]);
    };
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        sheet.hinges[i].rest_angle = sheet.hinge_packs[i / pack_size].rest[i % pack_size] =
            state.hinges[i / pack_size].size.now[i % pack_size];
        terms.push_back({.stiffness = sheet.hinges[i].stiffness});
        extend(sheet.hinges[i].nodes, state.angle_gradients(i), 1);
        add_to_bending(terms.back());
    }
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        terms.push_back({.stiffness = facet.curvature_stiffness});
        for (int k = 0; k < 3; ++k)
            extend(sheet.hinges[facet.hinges[k]].nodes, state.angle_gradients(facet.hinges[k]),
                   facet.weights[k]);
        add_to_bending(terms.back());
        if (facet.area_stiffness == 0) continue;
        terms.push_back({.stiffness = facet.area_stiffness});
        extend(facet.nodes, state.area_gradients(i), 1);
    }
    return terms;
}

}  // namespace tetrachord::physics::soft
