// A sheet's springs, hinges and masses, from its material and its thickness.
#include <cmath>
#include <map>

#include "formats/support/nearest_point.hpp"
#include "runtime/physics/soft/model/mid_surface.hpp"
#include "runtime/physics/soft/model/packing.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float least_cotangent = 0.15F;  // for an edge's two triangles together; even ones give 1.15

Vec3 facet_normal(std::span<const Vec3> p, const Triangle& t) {
    return cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]);
}

/// Springs with the cotangents of the angles opposite make both of the plane's Lame constants equal to
/// `shear`, in N/m. That is a Poisson's ratio of 1/3, which the area terms can only raise.
void add_membrane(const MidSurface& middle, const Material& material, float thickness, Model& model) {
    const double poisson = std::max(material.poisson, 1.0 / 3);
    // A closed wall is mostly stretched both ways at once, and an open one only one way.
    const double young = material.young * (middle.open ? 1 : (1 - poisson) / (1 - material.poisson));
    const double shear = young * thickness / (2 + 2 * poisson);
    const double swelling =
        material.poisson > 1.0 / 3 ? young * thickness * poisson / (1 - square(poisson)) - shear : 0;
    const std::vector<Vec3>& p = middle.positions;
    std::map<Edge, float> cotangents;
    for (const Triangle& t : middle.triangles) {
        const float area = length(facet_normal(p, t)) / 2;
        model.sheet.facets.push_back({t, area, static_cast<float>(swelling / area)});
        for (int i = 0; i < 3; ++i) {
            const Index a = t[(i + 1) % 3];
            const Index b = t[(i + 2) % 3];
            cotangents[{std::min(a, b), std::max(a, b)}] += dot(p[a] - p[t[i]], p[b] - p[t[i]]) / (2 * area);
            model.network.masses[t[i]] += material.density * thickness * area / 3;
        }
    }
    for (const auto& [ends, cotangent] : cotangents) {
        model.network.springs.push_back(
            {ends, distance(p[ends[0]], p[ends[1]]),
             static_cast<float>(2 * shear * std::max(cotangent, least_cotangent))});
    }
}

/// A triangle's curvature is the sum over its hinges of s t t', with s the angle times the edge over the
/// two triangles' area, and t across the edge. In an even triangle, a plate's energy over D area / 2 is then
/// 3/4 (1 - nu) sum(s^2) + (1 + 3 nu) / 4 sum(s)^2. At the rim, the missing s is free to lower it.
void add_hinges(std::span<const Vec3> p, const Material& material, float thickness, Sheet& sheet) {
    const double rigidity = material.young * std::pow(thickness, 3) / (12 * (1 - square(material.poisson)));
    const double own = 0.75 * (1 - material.poisson);
    const double shared = (1 + 3 * material.poisson) / 4;
    std::map<Edge, std::pair<Index, int>> sides;  // the facet, and its corner opposite
    for (Index f = 0; f < sheet.facets.size(); ++f) {
        Sheet::Facet& right = sheet.facets[f];
        for (int i = 0; i < 3; ++i) {
            const Index a = right.nodes[(i + 2) % 3];
            const Index b = right.nodes[(i + 1) % 3];
            sides[{b, a}] = {f, i};
            const auto twin = sides.find({a, b});
            if (twin == sides.end()) continue;
            Sheet::Facet& left = sheet.facets[twin->second.first];
            const int k = twin->second.second;
            const float area = left.rest_area + right.rest_area;
            left.hinges[k] = right.hinges[i] = sheet.hinges.size();
            left.weights[k] = right.weights[i] = distance(p[a], p[b]) / area;
            const auto stiffness = static_cast<float>(rigidity * own * area * square(left.weights[k]));
            sheet.hinges.push_back({{a, b, left.nodes[k], right.nodes[i]}, 0, stiffness, stiffness});
        }
    }
    for (Sheet::Facet& facet : sheet.facets) {
        const float missing = dot(Vec3(equal(facet.weights, Vec3(0))), Vec3(1));
        facet.curvature_stiffness = rigidity * facet.rest_area * own * shared / (own + missing * shared);
        for (int k = 0; k < 3; ++k)
            sheet.hinges[facet.hinges[k]].diagonal += facet.curvature_stiffness * square(facet.weights[k]);
    }
}

void scatter_terms(Model& model) {
    Sheet& sheet = model.sheet;
    std::vector<Index> order(sheet.hinges.size());
    std::iota(order.begin(), order.end(), 0);
    scatter(order);
    std::vector<Index> places(std::max<std::size_t>(order.size(), 1));
    for (Index place = 0; place < order.size(); ++place) places[order[place]] = place;
    for (Sheet::Facet& facet : sheet.facets) {
        for (Index& hinge : facet.hinges) hinge = places[hinge];
    }
    scatter(sheet.hinges);
    scatter(sheet.facets);
    scatter(model.network.springs);
}

/// Each drawn vertex is a blend of one triangle's corners, plus an offset along the same blend of normals.
void embed_drawn(const MidSurface& middle, std::span<const Vec3> drawn, Model& model) {
    const std::vector<Vec3>& p = middle.positions;
    const Shell& shell = model.shell;
    for (const Vec3 vertex : drawn) {
        const auto node =
            std::ranges::min_element(p, {}, [&](Vec3 at) { return dot(at - vertex, at - vertex); }) -
            p.begin();
        const auto gap = [&](Index face) {
            const auto [a, b, c] = shell.faces[face];
            return distance(Mat3(p[a], p[b], p[c]) * nearest_weights(vertex, p[a], p[b], p[c]), vertex);
        };
        const auto [a, b, c] = shell.faces[*std::ranges::min_element(shell.fan(node), {}, gap)];
        const Mat3 normals(shell.rest_normals[a], shell.rest_normals[b], shell.rest_normals[c]);
        Vec3 weights(1.0F / 3);
        float offset = 0;
        for (int round = 0; round < 4; ++round) {
            const Vec3 found =
                inverse(DMat3(Mat3(p[b] - p[a], p[c] - p[a], normals * weights))) * DVec3(vertex - p[a]);
            weights = {1 - found.x - found.y, found.x, found.y};
            offset = found.z;
        }
        model.vertices.push_back({{a, b, c, a}, Vec4(weights, 0)});
        model.sheet.offsets.push_back(offset);
    }
}

}  // namespace

void make_sheet(const MidSurface& middle, const Material& material, std::span<const Vec3> drawn,
                Model& model) {
    SoftNetwork& network = model.network;
    Sheet& sheet = model.sheet;
    network.positions = middle.positions;
    network.masses.assign(middle.positions.size(), 0);
    float area = 0;
    for (const Triangle& t : middle.triangles) area += length(facet_normal(middle.positions, t)) / 2;
    sheet.thickness = middle.thickness;
    sheet.open = middle.open;
    add_membrane(middle, material, sheet.thickness, model);
    for (float& mass : network.masses) mass *= sheet.volume / (area * sheet.thickness);
    add_hinges(middle.positions, material, sheet.thickness, sheet);
    scatter_terms(model);
    network.linear_terms = settle_sheet(sheet, network.positions);

    model.shell.faces = middle.triangles;
    model.shell.radius = sheet.thickness / 2;
    for (Index node = 0; node < network.masses.size(); ++node)
        model.shell.points.push_back({{node, node, node, node}});
    finish_shell(model);
    model.hollow = !sheet.open;
    if (model.hollow) model.walls = middle.triangles;
    for (const SoftNetwork::SurfaceElement& element : std::exchange(network.patches, {})) {
        const Vec3 out = normalize(element.area) * model.shell.radius;
        network.patches.push_back({element.at, element.position + out, element.area});
        if (sheet.open) network.patches.push_back({element.at, element.position - out, -element.area});
    }
    embed_drawn(middle, drawn, model);
}

}  // namespace tetrachord::physics::soft
