// Refining the solid where the error is, without moving its boundary.
#pragma once

#include <span>

#include "formats/makeup.hpp"

namespace tetrachord::springgen {

/// The regions that hold a body still.
struct Clamping {
    std::vector<Clamp> clamps;
    double slack = 0;  // m; a point this near to a region is in it

    [[nodiscard]] bool holds(const DVec3& point) const {
        return std::ranges::any_of(clamps,
                                   [&](const Clamp& clamp) { return clamp.distance(point) <= slack; });
    }
};

/// Returns a mesh of about `tet_target` tets. `errors` has one entry for each tet; if it is empty, the error
/// is taken to be alike everywhere. So has `parts`, if it is given, and no tet comes to lie across two of
/// them. `along_creases` draws tets out along the sharp inner edges, which suits only cubic ones.
[[nodiscard]] TetMesh refined(const TetMesh& mesh, const std::vector<double>& errors, std::size_t tet_target,
                              const Clamping& clamping, std::span<const Parts::Number> parts = {},
                              bool along_creases = false);

/// Cuts the mesh along the edges of the regions, and removes what lies inside them.
[[nodiscard]] TetMesh cut_free(const TetMesh& mesh, const Clamping& clamping);

/// Gives each face-connected part nodes of its own: a point or a line of contact carries no load.
[[nodiscard]] TetMesh separated(const TetMesh& mesh);

}  // namespace tetrachord::springgen
