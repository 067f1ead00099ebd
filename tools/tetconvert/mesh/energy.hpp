// What the remesher minimises: a price for each tet, penalties for its shape, and one for leaving the
// surface.
#pragma once

#include "tools/geometry/tet_editor.hpp"
#include "tools/tetconvert/mesh/quadric.hpp"

namespace tetrachord::convert {

/// Volume over the cube of the root-mean-square edge, scaled to 1 for a regular tet. Negative if inside out.
[[nodiscard]] double roundness(const std::array<DVec3, 4>& corners);

/// The tets that have, or would have, one node in common.
struct Star {
    struct Spoke {
        Triangle face;  // opposite the node, wound away from it
        Label label;
    };
    std::vector<Spoke> spokes;
    Quadric surface;  // empty for a node inside
};

struct Energy {
    /// A tet costs 1 + (fair / roundness)^2. With the square, splitting pays where it removes a sliver, but
    /// never on a thin wall, where each tet's gain is lost to their number.
    double fair = 0.25;

    /// It also costs barrier * (least_sine / sine - 1)^2, where its worst dihedral angle has a smaller sine.
    double least_sine = 0;
    double barrier = 0;

    /// And 30 * (least_height / height - 1)^2, where it is lower. The lowest tet sets a simulation's time
    /// step.
    double least_height = 0;

    /// A node costs (distance from the surface / tolerance)^2, times a weight. If the surface is `firm`, the
    /// weight grows with the energy nearby, so that no gain in shape can buy more than about the tolerance.
    double tolerance = 0;
    bool firm = true;

    /// Infinite for a tet that is inside out.
    [[nodiscard]] double of(const std::array<DVec3, 4>& corners, Label label) const;

    /// Of the tets alone, with the common node at `point`. Stops counting beyond `enough`.
    [[nodiscard]] double of(const Star& star, std::span<const DVec3> nodes, const DVec3& point,
                            double enough) const;

    /// The cost of a unit of squared distance from the surface, among tets of this much energy.
    [[nodiscard]] double surface_price(double nearby) const {
        return (firm ? nearby / 2 : 1) / square(tolerance);
    }

    /// A better place for the common node, by damped Gauss-Newton steps; `point` itself if none is found.
    [[nodiscard]] DVec3 relax(const Star& star, std::span<const DVec3> nodes, DVec3 point, int steps) const;
};

}  // namespace tetrachord::convert
