#include "tools/tetview/window/cutaway.hpp"

#include "formats/connectivity.hpp"
#include "tools/tetview/window/colours.hpp"

namespace tetrachord::view {

Cutaway::Cutaway(const TetMesh& mesh) : mesh_(mesh), neighbours_(tet_neighbours(mesh)) {}

Appearance Cutaway::faces(Vec4 plane, bool by_quality) const {
    std::vector<bool> kept;
    for (const Tet& tet : mesh_.tets) {
        const std::array<DVec3, 4> p = mesh_.corners(tet);
        kept.push_back(dot(plane, Vec4((p[0] + p[1] + p[2] + p[3]) / 4.0, 1)) >= 0);
    }

    Appearance seen;
    for (Index t = 0; t < mesh_.tets.size(); ++t) {
        for (int face = 0; face < 4 && kept[t]; ++face) {
            const Index beyond = neighbours_[t][face];
            if (beyond != no_neighbour && kept[beyond]) continue;
            const std::array<DVec3, 4> corners = mesh_.corners(mesh_.tets[t]);
            const Vec3 plain = beyond == no_neighbour ? Vec3(0.72F, 0.76F, 0.82F) : Vec3(0.98F, 0.70F, 0.32F);
            const render::Rgba colour =
                by_quality ? colour_at(quality_ramp, min_dihedral_deg(corners) / good_dihedral_deg)
                           : render::to_rgba(plain);
            const auto first = static_cast<Index>(seen.positions.size());
            for (const Index corner : tet_faces[face]) seen.positions.emplace_back(corners[corner]);
            seen.colours.insert(seen.colours.end(), 3, colour);
            seen.triangles.push_back({first, first + 1, first + 2});
        }
    }
    return seen;
}

Appearance cap_of(const Asset& asset, Vec4 plane) {
    constexpr Vec3 cap_colour(0.98F, 0.55F, 0.2F);
    const TetMesh& mesh = asset.solid.mesh;
    Appearance cap;
    for (std::size_t t = 0; t < mesh.tets.size(); ++t) {
        std::array<DVec3, 4> corners = mesh.corners(mesh.tets[t]);
        const auto height = [&](const DVec3& point) { return dot(DVec3(plane), point) + plane.w; };
        const auto kept =
            std::ranges::partition(corners, [&](const DVec3& point) { return height(point) >= 0; }).begin() -
            corners.begin();
        if (kept == 0 || kept == 4) continue;
        std::vector<Vec3> section;  // a triangle, or a quadrilateral as a strip
        for (int in = 0; in < kept; ++in) {
            for (auto out = kept; out < 4; ++out) {
                const double share = height(corners[in]) / (height(corners[in]) - height(corners[out]));
                section.emplace_back(mix(corners[in], corners[out], share));
            }
        }
        const Vec3 colour =
            asset.parts.empty()
                ? cap_colour
                : mix(cap_colour, asset.parts.list[asset.parts.of_tets[t]].material.colour, 0.6F);
        for (std::size_t i = 0; i + 2 < section.size(); ++i) {
            const auto first = static_cast<Index>(cap.positions.size());
            const bool turned =
                dot(cross(section[i + 1] - section[i], section[i + 2] - section[i]), Vec3(plane)) > 0;
            cap.positions.insert(cap.positions.end(),
                                 {section[i], section[i + (turned ? 2 : 1)], section[i + (turned ? 1 : 2)]});
            cap.normals.insert(cap.normals.end(), 3, -Vec3(plane));
            cap.colours.insert(cap.colours.end(), 3, render::to_rgba(colour));
            cap.triangles.push_back({first, first + 1, first + 2});
        }
    }
    return cap;
}

}  // namespace tetrachord::view
