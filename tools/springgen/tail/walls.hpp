// A solid as a bending wave meets it: the wall under each point of the surface, and the edges of each part.
#pragma once

#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord::springgen {

/// Lengths are in m, and are infinite where there is no such edge.
struct WallSample {
    DVec3 axis{0, 1, 0};  // unit: the thinnest way through
    double thickness = 0;
    double width = HUGE_VAL;  // from the nearest edge to the one opposite
    double rim = HUGE_VAL;    // to the nearest free edge
    double end = HUGE_VAL;    // to the nearest free edge that runs across that one
    double joint = HUGE_VAL;  // to the nearest corner that the wall goes round

    // The principal curvatures are the mean plus and minus the spread, in 1/m.
    double mean_curvature = 0;
    double curvature_spread = 0;

    double facing = 1;  // the squared cosine between the surface's normal and the axis
    double area = 0;    // m^2 of surface that the sample stands for
    double volume = 0;  // m^3 of solid, likewise
    Index part = 0;
};

/// One connected solid, with the walls of its cavities.
struct WallPart {
    std::vector<Index> vertices;  // of the Surface
    double volume = 0;            // m^3
    double area = 0;              // m^2, of both sides
    double rims = 0;              // m of free edge
    double joints = 0;            // m of panel edge that is joined to another at an angle
};

struct Walls {
    std::vector<WallSample> samples;  // for each vertex of the Surface
    std::vector<WallPart> parts;
};

/// From the solid, or from what a stripped asset has left of it.
[[nodiscard]] Walls measure_walls(const Asset& asset);

/// Makes the walls what the shell model takes them for: sheets of this thickness, or else a hollow skin.
void assume_shell(Walls& walls, const Surface& surface, double thickness, bool sheets);

}  // namespace tetrachord::springgen
