#include "tools/springgen/medium.hpp"

#include "tools/geometry/topology.hpp"

namespace tetrachord::springgen {

Medium::Medium(const Asset& asset, const DVec3& grain) : of_tets_(asset.parts.of_tets) {
    const auto add = [&](const Material& material) {
        substances_.push_back(
            {Elasticity(material, material.can_have_grain() ? grain : DVec3(0)), material.density});
    };
    if (asset.parts.empty()) add(asset.material);
    for (const Parts::Part& part : asset.parts.list) add(part.material);
    if (substances_.size() > 1 && !asset.solid.empty()) finder_.emplace(asset.solid.mesh);
}

Parts::Number Medium::part_at(const DVec3& point) const {
    return finder_ ? of_tets_[finder_->find(point).tet] : 0;
}

std::vector<Parts::Number> Medium::parts_of(const TetMesh& mesh) const {
    std::vector<Parts::Number> parts(mesh.tets.size());
    std::ranges::transform(mesh.tets, parts.begin(),
                           [&](const Tet& tet) { return part_at(centroid(mesh.corners(tet))); });
    return parts;
}

}  // namespace tetrachord::springgen
