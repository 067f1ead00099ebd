// An asset at another size, stiffness or density. Frequencies go as sqrt(stiffness / density) / size and
// shapes keep their form, so none of the three needs an eigensolve.
#pragma once

#include <cmath>

#include "formats/asset.hpp"

namespace tetrachord {

/// New over old.
struct Similarity {
    double length = 1;
    double young = 1;
    double density = 1;

    [[nodiscard]] double wave_speed() const { return std::sqrt(young / density); }
    [[nodiscard]] double frequency() const { return wave_speed() / length; }
    [[nodiscard]] double mass() const { return density * length * length * length; }
};

/// Of the solid's bounding box, in m.
[[nodiscard]] double longest_side(const Facts& facts);

void scale_geometry(Collision& collision, double factor);

/// Scales every mesh and measurement, the clamps, the click, the air and the collision shape.
void scale_geometry(Asset& asset, double factor);

/// Scales the modes, the tail and the springs. Dampers, decays and radiation follow no such law, and are the
/// caller's.
void scale_vibration(Asset& asset, const Similarity& by);

}  // namespace tetrachord
