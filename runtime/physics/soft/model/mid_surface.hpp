// The middle of a thin wall, as an even mesh of triangles.
#pragma once

#include <optional>

#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {

struct MidSurface {
    std::vector<Vec3> positions;      // m
    std::vector<Triangle> triangles;  // a manifold; wound outward if it is closed
    float thickness = 0;              // m
    bool open = false;
};

/// With about so many nodes, for the solid of that `volume` within `boundary`. Nothing unless the solid is
/// one wall of even thickness, which is thin beside the nodes' spacing.
[[nodiscard]] std::optional<MidSurface> find_mid_surface(const SurfaceView& boundary, double volume,
                                                         std::size_t nodes);

/// Fills in the network, the sheet and the shell, and embeds the drawn vertices.
void make_sheet(const MidSurface& middle, const Material& material, std::span<const Vec3> drawn,
                Model& model);

}  // namespace tetrachord::physics::soft
