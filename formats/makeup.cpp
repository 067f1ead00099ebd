#include "formats/makeup.hpp"

#include "formats/asset.hpp"

namespace tetrachord {
namespace {

void shift_origin(Asset& asset, const DVec3& by) {
    const auto shift = [&]<class Vec>(std::vector<Vec>& points) {
        for (Vec& point : points) point = Vec(DVec3(point) - by);
    };
    for (auto* points : {&asset.solid.mesh.nodes, &asset.solid.sheet.vertices, &asset.lattice.mesh.nodes,
                         &asset.wall.envelope.vertices})
        shift(*points);
    shift(asset.appearance.positions);
    shift(asset.facts.repair_sites);
    for (Clamp& clamp : asset.modes.clamps) clamp = {clamp.lower - by, clamp.upper - by, clamp.radius};
    asset.facts.origin += by;
}

/// Returns the moments of the solid, with each part weighted by its density over the mean.
Moments weigh_parts(Asset& asset) {
    std::vector<Parts::Part>& parts = asset.parts.list;
    std::vector<TetMesh> meshes(parts.size(), {asset.solid.mesh.nodes});
    for (std::size_t tet = 0; tet < asset.solid.mesh.tets.size(); ++tet)
        meshes[asset.parts.of_tets[tet]].tets.push_back(asset.solid.mesh.tets[tet]);
    Moments whole;  // about the origin, until the end
    double mass = 0;
    const auto spread = [](const DVec3& arm) { return DMat3(dot(arm, arm)) - outerProduct(arm, arm); };
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Moments own = moments(meshes[i]);
        parts[i].volume = own.volume;
        mass += parts[i].mass();
        whole.centre += parts[i].mass() * own.centre;
        whole.inertia += parts[i].material.density * own.inertia + parts[i].mass() * spread(own.centre);
    }
    asset.material = asset.parts.mixture();
    whole.centre /= mass;
    whole.inertia = (whole.inertia - mass * spread(whole.centre)) / asset.material.density;
    return whole;
}

}  // namespace

Fault Wall::fault() const {
    if (thickness <= 0 || envelope_volume <= 0 || envelope_area <= 0) return "a measure is not positive";
    if (const double depth = envelope_volume / envelope_area; depth < 1e-12 || depth > 1e12)
        return "the area does not fit the volume";
    return all_below(envelope.triangles, envelope.vertices.size()) ? nullptr : "an index is out of range";
}

Material Parts::mixture() const {
    double mass = 0;
    double volume = 0;
    for (const Part& part : list) {
        mass += part.mass();
        volume += part.volume;
    }
    Material material = std::ranges::max(list, {}, &Part::mass).material;
    material.density = mass / volume;
    return material;
}

Fault Parts::fault(const Solid& solid, const Surface& surface, const Modes& modes) const {
    if (list.size() > most) return "there are too many parts";
    for (const Part& part : list) {
        if (part.volume <= 0) return "a part has no volume";
        if (const Fault bad = part.material.fault()) return bad;
    }
    if (of_tets.size() != solid.mesh.tets.size() || of_vertices.size() != surface.positions.size() ||
        strain_shares.size() != modes.count() * list.size())
        return "the arrays differ in length";
    const auto known = [&](Number part) { return part < list.size(); };
    if (!std::ranges::all_of(of_tets, known) || !std::ranges::all_of(of_vertices, known))
        return "an index is out of range";
    const auto is_share = [](float share) { return share >= 0 && share <= 1; };
    return std::ranges::all_of(strain_shares, is_share) ? nullptr : "a share is not between 0 and 1";
}

void weigh(Asset& asset) {
    Facts& facts = asset.facts;
    if (asset.parts.empty()) {
        facts.measure(asset.solid.mesh);
    } else {
        const Moments weighted = weigh_parts(asset);
        shift_origin(asset, weighted.centre);
        facts.measure(asset.solid.mesh);
        facts.inertia = weighted.inertia;
    }
    for (const DVec3& vertex : asset.wall.envelope.vertices) {
        facts.lower = min(facts.lower, vertex);
        facts.upper = max(facts.upper, vertex);
    }
}

const Material& base_material(const Asset& asset) {
    if (asset.parts.empty()) return asset.material;
    const auto rest = std::ranges::find(asset.parts.list, "", &Parts::Part::name);
    return rest == asset.parts.list.end() ? asset.material : rest->material;
}

const Material& material_at(const Asset& asset, std::size_t vertex) noexcept {
    return asset.parts.empty() ? asset.material : asset.parts.list[asset.parts.of_vertices[vertex]].material;
}

double material_decay_rate(const Asset& asset, std::size_t mode) {
    const double hz = asset.modes.frequencies_hz[mode];
    const std::vector<Parts::Part>& parts = asset.parts.list;
    if (parts.empty()) return asset.material.decay_rate(hz);
    double rate = 0;
    for (std::size_t part = 0; part < parts.size(); ++part)
        rate += asset.parts.strain_shares[mode * parts.size() + part] * parts[part].material.decay_rate(hz);
    return rate;
}

}  // namespace tetrachord
